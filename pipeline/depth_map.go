package pipeline

import (
	"context"
	"math"

	"github.com/trigon/trigon/geom"
)

// A DepthMap says what a camera saw, as a shadow map does for a light. It is safe to share between goroutines.
type DepthMap struct {
	toScreen      geom.Mat4
	width, height int
	depth         []float32
}

// RenderDepthMap is RenderDepth for draws that fill the frame, from its present camera.
// The map shares the memory of Depth, so it is good until the frame renders again.
func (f *Frame) RenderDepthMap(ctx context.Context) (DepthMap, error) {
	if err := f.RenderDepth(ctx); err != nil {
		return DepthMap{}, err
	}
	return DepthMap{f.Camera.ToScreen(f.rect()), f.Width, f.Height, f.depth}, nil
}

// Visible returns 0 for a point of the world that is hidden, and 1 for one that is seen or is out of view.
// It blends the answers of the four nearest pixels. To keep a surface from hiding itself, draw it
// into the map with a SlopeBias of about -2 and a small negative DepthBias.
func (m *DepthMap) Visible(p geom.Vec3) float64 {
	at := m.toScreen.Point(p)
	w := p.Dot(geom.Vec3{m.toScreen[3], m.toScreen[7], m.toScreen[11]}) + m.toScreen[15]
	if !(w > 0 && at[0] >= 0 && at[1] >= 0 && at[0] < float64(m.width) && at[1] < float64(m.height) && at[2] >= 0) {
		return 1
	}
	left, top := math.Floor(at[0]-.5), math.Floor(at[1]-.5)
	seen := func(x, y int) float64 {
		if float64(m.depth[min(max(y, 0), m.height-1)*m.width+min(max(x, 0), m.width-1)]) > at[2] {
			return 0
		}
		return 1
	}
	mix := func(a, b, t float64) float64 { return a + float64((b-a)*t) }
	x, y, across := int(left), int(top), at[0]-.5-left
	return mix(mix(seen(x, y), seen(x+1, y), across), mix(seen(x, y+1), seen(x+1, y+1), across), at[1]-.5-top)
}
