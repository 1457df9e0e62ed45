package geom_test

import (
	"fmt"

	"github.com/trigon/trigon/geom"
)

// The matrix on the right applies first.
func ExampleMat4_Mul() {
	m := geom.Translate(geom.Vec3{10, 0, 0}).Mul(geom.Rotate(geom.Vec3{0, 0, 1}, geom.Radians(90)))
	fmt.Printf("%.1f\n", m.Point(geom.Vec3{1, 0, 2}))
	// Output: [10.0 1.0 2.0]
}

// A camera takes what it sees to x, y and z from -1 to 1.
func ExamplePerspective() {
	view := geom.LookAt(geom.Vec3{0, 0, 3}, geom.Vec3{}, geom.Vec3{0, 1, 0})
	projection := geom.Perspective(geom.Radians(90), 2, 1, 3)
	fmt.Printf("%.1f\n", projection.Mul(view).Point(geom.Vec3{3, 3, 0}))
	// Output: [0.5 1.0 1.0]
}

func ExampleBox() {
	box := geom.EmptyBox().Include(geom.Vec3{1, 2, 3}).Include(geom.Vec3{-1, 4, 3})
	fmt.Println(box.Center(), box.Size())
	// Output: [0 3 3] [2 2 0]
}
