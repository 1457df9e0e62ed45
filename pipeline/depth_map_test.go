package pipeline_test

import (
	"image"
	"math"
	"testing"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/pipeline"
)

func TestDepthMapSaysWhatIsHidden(t *testing.T) {
	f := newSheet()
	f.Draw(patch(image.Rect(0, 10, 20, 96), .5), nil, pipeline.State{})
	m := checked(f.RenderDepthMap(t.Context()))
	for p, want := range map[geom.Vec3]float64{
		{5, 50, .25}: 0, {5, 50, .75}: 1, {50, 50, .25}: 1, {.1, 95.9, .25}: 0,
		{20, 50, .25}: .5, {19.75, 50, .25}: .25, {20, 10, .25}: .75,
		{-1, 50, .25}: 1, {5, 1e30, .25}: 1, {50, 50, -1}: 1, {math.NaN(), 50, .25}: 1,
	} {
		if got := m.Visible(p); math.Abs(got-want) > 1e-9 {
			t.Errorf("%v: got %v, want %v", p, got, want)
		}
	}

	f.Camera.Projection = geom.Perspective(1, 1, 1, 10)
	f.Draw(patch(image.Rect(-9, -9, 9, 9), -2), nil, pipeline.State{})
	m = checked(f.RenderDepthMap(t.Context()))
	if behind, before, back := m.Visible(geom.Vec3{0, 0, -3}), m.Visible(geom.Vec3{0, 0, -1.5}), m.Visible(geom.Vec3{0, 0, 3}); behind != 0 || before != 1 || back != 1 {
		t.Errorf("%v behind the wall, %v before it and %v behind the camera", behind, before, back)
	}
}
