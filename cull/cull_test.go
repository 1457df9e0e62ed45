package cull

import (
	"image"
	"testing"

	"github.com/trigon/trigon/geom"
)

func TestDrops(t *testing.T) {
	for _, c := range []struct {
		face  Face
		front Winding
		want  Windings
	}{
		{None, Clockwise, Windings{}},
		{Back, CounterClockwise, Windings{Clockwise: true}},
		{Back, Clockwise, Windings{CounterClockwise: true}},
		{Front, CounterClockwise, Windings{CounterClockwise: true}},
		{Front, CounterClockwise.Opposite(), Windings{Clockwise: true}},
	} {
		if got := c.face.Drops(c.front); got != c.want {
			t.Errorf("face %d with front %d drops %+v", c.face, c.front, got)
		}
	}
}

func TestFrustum(t *testing.T) {
	frustum := NewFrustum(new(geom.Identity()), image.Rect(10, 20, 30, 40))
	inside := geom.Box{Min: geom.Vec3{15, 25, .25}, Max: geom.Vec3{25, 35, .75}}
	if frustum.Test(inside) != Inside || frustum.Test(geom.EmptyBox()) != Outside {
		t.Error("wrong about a box inside, or an empty one")
	}
	for axis, size := range inside.Size() {
		for steps, want := range map[float64]Side{-1.6: Outside, -1.5: Across, 1: Across, 1.5: Across, 1.6: Outside} {
			var move geom.Vec3
			move[axis] = steps * size
			if got := frustum.Test(inside.Transform(geom.Translate(move))); got != want {
				t.Errorf("moved by %v, the box is on side %d, want %d", move, got, want)
			}
		}
	}
}
