package studio

import (
	"context"
	"image"
	"math"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/pipeline"
)

// A shadowMap is the scene's depth as the key light sees it.
type shadowMap struct {
	pass   pipeline.Frame
	lookup shadowLookup
}

type shadowLookup struct {
	depths []float32
	toMap  geom.Rows // to texels, in depth too
	turn   geom.Rows // the same for unit vectors
	side   int32
	quads  int // the filter is so many times four texels wide
}

func (m *shadowMap) draw(ctx context.Context, sh shoot, direction geom.Vec3) error {
	// The filter widens with the map, so that a shadow is as soft in a large picture, and as smooth.
	side, quads := 256, 1
	if sh.side() > 640 {
		side, quads = 512, 2
	}
	up := geom.Vec3{0, 1, 0}
	if math.Abs(direction[1]) > .99 {
		up = geom.Vec3{1, 0, 0}
	}
	r := float64(sh.radius * 1.04) // the filter stays inside the map
	m.pass.Width, m.pass.Height = side, side
	m.pass.Camera = pipeline.Camera{
		// Rolled, the map has no row or column close to an upright model's edges, which would step at long intervals.
		View:       geom.Rotate(geom.Vec3{0, 0, 1}, geom.Radians(29)).Mul(geom.LookAt(geom.Vec3{}, direction, up)).Mul(geom.Translate(sh.center.Scale(-1))),
		Projection: geom.Orthographic(-r, r, -r, r, -r, r),
	}
	err := sh.drawDepth(ctx, &m.pass, blockers{})
	toMap := geom.Scale(geom.Vec3{1, 1, float64(side)}).Mul(m.pass.Camera.ToScreen(image.Rect(0, 0, side, side)))
	texel := 2 * r / float64(side)
	turn := geom.Scale(geom.Vec3{texel, texel, texel}).Mul(toMap)
	m.lookup = shadowLookup{m.pass.Depth(), toMap.Rows(), turn.Rows(), int32(side), quads}
	return err
}
