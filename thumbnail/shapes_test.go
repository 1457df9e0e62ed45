package thumbnail

import (
	"errors"
	"flag"
	"os"
	"testing"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/scene"
)

func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var cubeCorners = [][3]float32{{-1, -1, 1}, {1, -1, 1}, {1, 1, 1}, {-1, 1, 1}, {-1, -1, -1}, {1, -1, -1}, {1, 1, -1}, {-1, 1, -1}}

// cube spans -1 to 1.
func cube() *pipeline.Mesh {
	return must(pipeline.NewMesh(pipeline.Triangles, pipeline.Vertices{Positions: cubeCorners}, []uint8{
		0, 1, 2, 2, 3, 0, 1, 5, 6, 6, 2, 1, 7, 6, 5, 5, 4, 7, 4, 0, 3, 3, 7, 4, 4, 5, 1, 1, 0, 4, 3, 2, 6, 6, 7, 3,
	}))
}

// wall spans -1 to 1, and faces +Z.
func wall() *pipeline.Mesh {
	return must(pipeline.NewMesh(pipeline.Triangles, pipeline.Vertices{
		Positions: [][3]float32{{-1, -1, 0}, {1, -1, 0}, {-1, 1, 0}, {1, 1, 0}},
		UVs:       [][2]float32{{0, 1}, {1, 1}, {0, 0}, {1, 0}},
	}, []uint8{0, 1, 3, 0, 3, 2}))
}

// unlit returns a one-sided material that shows its colour as it is.
func unlit(r, g, b float32) *material.PBR {
	m := material.NewPBR([4]float32{r, g, b, 1})
	m.Unlit = true
	return m
}

func node(name string, mesh *pipeline.Mesh, m *material.PBR, transforms ...geom.Mat4) *scene.Node {
	n := &scene.Node{Name: name, Transform: geom.Identity(), Parts: []scene.Part{{Mesh: mesh, Material: m}}}
	for _, transform := range transforms {
		n.Transform = n.Transform.Mul(transform)
	}
	return n
}

func sceneOf(roots ...*scene.Node) *scene.Scene { return &scene.Scene{Roots: roots} }

func move(x, y, z float64) geom.Mat4    { return geom.Translate(geom.Vec3{x, y, z}) }
func stretch(x, y, z float64) geom.Mat4 { return geom.Scale(geom.Vec3{x, y, z}) }
func turn(x, y, z, degrees float64) geom.Mat4 {
	return geom.Rotate(geom.Vec3{x, y, z}, geom.Radians(degrees))
}

// chair has no symmetry, so that any wrong turn shows.
func chair(transforms ...geom.Mat4) *scene.Scene {
	root := node("seat", cube(), nil, transforms...)
	root.Children = []*scene.Node{
		node("back", cube(), nil, move(0, 2, -.75), stretch(1, 1, .25)),
		node("arm", cube(), nil, move(1.25, 1, 0), stretch(.25, .25, 1)),
	}
	return sceneOf(root)
}

func near(t *testing.T, what string, got, want geom.Vec3, tolerance float64) {
	t.Helper()
	if !(got.Sub(want).Length() <= tolerance) {
		t.Errorf("%s is %.5g, want %.5g", what, got, want)
	}
}
