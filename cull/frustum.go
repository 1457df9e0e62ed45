package cull

import (
	"image"
	"math"

	"github.com/trigon/trigon/geom"
)

// A Frustum is the six planes around what a camera sees, in a mesh's coordinates.
type Frustum struct{ planes [6]plane }

type plane struct {
	normal geom.Vec3
	offset float64
	// slack bounds the rounding of a vertex's distance: so much for each unit of each coordinate, and fixed.
	slack      geom.Vec3
	fixedSlack float64
}

// rounding is well above the relative error of a transform in single precision.
const rounding = 0x1p-20

// NewFrustum returns the frustum of a window. toScreen gives (x, y, z, w) such
// that x/w and y/w are in pixels, and z/w runs from 0 to 1 between the clip planes.
func NewFrustum(toScreen *geom.Mat4, window image.Rectangle) (f Frustum) {
	m := toScreen
	w := geom.Vec3{m[3], m[7], m[11]}
	// side returns the plane where sign*(row - at*w) is 0.
	side := func(row int, sign, at float64) plane {
		r := geom.Vec3{m[row], m[4+row], m[8+row]}
		return plane{
			normal:     r.Sub(w.Scale(at)).Scale(sign),
			offset:     float64(sign * (m[12+row] - float64(at*m[15]))),
			slack:      abs(r).Add(abs(w.Scale(at))).Scale(rounding),
			fixedSlack: float64(rounding * (math.Abs(m[12+row]) + math.Abs(at*m[15]))),
		}
	}
	f.planes = [6]plane{
		side(0, 1, float64(window.Min.X)), side(0, -1, float64(window.Max.X)),
		side(1, 1, float64(window.Min.Y)), side(1, -1, float64(window.Max.Y)),
		side(2, 1, 0), side(2, -1, 1),
	}
	return f
}

func abs(v geom.Vec3) geom.Vec3 { return geom.Vec3{math.Abs(v[0]), math.Abs(v[1]), math.Abs(v[2])} }

// Side says where a box lies.
type Side uint8

// The sides of a frustum.
const (
	Outside Side = iota // nothing in the box can be drawn
	Across
	Inside
)

// Test says where box lies. It allows for the rounding of the vertices
// inside, so leaving out what is Outside never changes a pixel.
func (f *Frustum) Test(box geom.Box) Side {
	if box.Empty() {
		return Outside
	}
	center, half := box.Center(), box.Size().Scale(.5)
	farthest, side := abs(center).Add(half), Inside
	for i := range f.planes {
		p := &f.planes[i]
		distance, reach := p.normal.Dot(center)+p.offset, abs(p.normal).Dot(half)
		if distance+reach+p.slack.Dot(farthest)+p.fixedSlack < 0 {
			return Outside
		}
		if distance < reach {
			side = Across
		}
	}
	return side
}
