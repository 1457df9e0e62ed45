package cull

import (
	"image"
	"math"

	"github.com/trigon/trigon/geom"
)

// A Frustum is the six planes around what a camera sees, in a mesh's coordinates.
type Frustum struct {
	x, y, z, w               row
	left, top, right, bottom float64
}

// A row is a linear function of a point. Unlike an array, the compiler keeps it in registers.
type row struct{ x, y, z, offset float64 }

func (r row) at(p row) float64 {
	return float64(r.x*p.x) + float64(r.y*p.y) + float64(r.z*p.z) + float64(r.offset*p.offset)
}

func (r row) abs() row { return row{math.Abs(r.x), math.Abs(r.y), math.Abs(r.z), math.Abs(r.offset)} }

// NewFrustum returns the frustum of a window. toScreen gives (x, y, z, w) such
// that x/w and y/w are in pixels, and z/w runs from 0 to 1 between the clip planes.
func NewFrustum(toScreen *geom.Mat4, window image.Rectangle) Frustum {
	m := toScreen
	return Frustum{
		row{m[0], m[4], m[8], m[12]}, row{m[1], m[5], m[9], m[13]}, row{m[2], m[6], m[10], m[14]}, row{m[3], m[7], m[11], m[15]},
		float64(window.Min.X), float64(window.Min.Y), float64(window.Max.X), float64(window.Max.Y),
	}
}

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
	half := row{float64((box.Max[0] - box.Min[0]) / 2), float64((box.Max[1] - box.Min[1]) / 2), float64((box.Max[2] - box.Min[2]) / 2), 0}
	center := row{box.Min[0] + half.x, box.Min[1] + half.y, box.Min[2] + half.z, 1}
	// rounding is well above the relative error of a transform in single precision.
	const rounding = 0x1p-20
	errors := row{(math.Abs(center.x) + half.x) * rounding, (math.Abs(center.y) + half.y) * rounding, (math.Abs(center.z) + half.z) * rounding, rounding}
	w, slackW, side := f.w, f.w.abs().at(errors), Inside
	// beyond tests the plane where sign*(r - limit*w) is 0.
	beyond := func(r row, sign, limit float64) bool {
		plane := row{r.x - float64(limit*w.x), r.y - float64(limit*w.y), r.z - float64(limit*w.z), r.offset - float64(limit*w.offset)}
		distance, reach := float64(sign*plane.at(center)), plane.abs().at(half)
		if distance >= reach {
			return false
		}
		side = Across
		return distance+reach+r.abs().at(errors)+float64(math.Abs(limit)*slackW) < 0
	}
	if beyond(f.x, 1, f.left) || beyond(f.x, -1, f.right) || beyond(f.y, 1, f.top) || beyond(f.y, -1, f.bottom) || beyond(f.z, 1, 0) || beyond(f.z, -1, 1) {
		return Outside
	}
	return side
}
