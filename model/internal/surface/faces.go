package surface

import (
	"slices"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/model/internal/source"
)

// span is how many triangles or polygons a thread takes at a time.
const span = 1 << 14

// Faces are polygons as triangles. Each is a fan until Recut has seen its points.
type Faces struct {
	Indices  []uint32
	polygons []polygon
}

// A polygon is a fan of more than one triangle.
type polygon struct{ first, triangles uint32 }

// Len returns the number of triangles.
func (f *Faces) Len() int { return len(f.Indices) / 3 }

// Reset empties f and keeps its memory.
func (f *Faces) Reset() { f.Indices, f.polygons = f.Indices[:0], f.polygons[:0] }

// Reserve makes room for a polygon of n corners. If that takes a copy, it makes room for all that are to come.
func (f *Faces) Reserve(n int, toCome int64) {
	if need := 3 * (n - 2); len(f.Indices)+need >= cap(f.Indices) && n >= 3 {
		f.Indices = reserve(f.Indices, need, float64(toCome-1)*min(1, 6/float64(need))) // a rare n-gon is no guide
	}
	if len(f.polygons) == cap(f.polygons) && n > 3 {
		f.polygons = reserve(f.polygons, 1, float64(toCome-1))
	}
}

// Add appends a polygon. One of under three corners has no area, and is left out.
func (f *Faces) Add(corners []uint32) {
	start := len(f.Indices)
	f.Skip(len(corners))
	AppendFan(f.Indices[:start], corners)
}

// Skip is Add for a polygon of n corners whose fan the caller will write into Indices.
func (f *Faces) Skip(n int) {
	if n > 3 {
		f.polygons = append(f.polygons, polygon{uint32(f.Len()), uint32(n - 2)})
	}
	n = 3 * max(0, n-2)
	f.Indices = slices.Grow(f.Indices, n)[:len(f.Indices)+n]
}

// AppendFan appends the corners of the triangles that Add makes of a polygon.
func AppendFan[T any](list, corners []T) []T {
	for i := 2; i < len(corners); i++ {
		list = append(list, corners[0], corners[i-1], corners[i])
	}
	return list
}

// Append adds a copy of more. See Extend for share.
func (f *Faces) Append(more *Faces, share float64) {
	var added []polygon
	f.polygons, added = Extend(f.polygons, len(more.polygons), share)
	for i, p := range more.polygons {
		added[i] = polygon{p.first + uint32(f.Len()), p.triangles}
	}
	f.Indices = Append(f.Indices, more.Indices, share)
}

// Recut cuts anew the polygons that a fan overfills. The number of triangles stays the same.
func (f *Faces) Recut(file *source.File, positions [][3]float32) error {
	type scratch struct {
		corners []uint32
		points  []geom.Vec3
	}
	return source.Each(file.Job, (len(f.polygons)+span-1)/span, func(batch int, s *scratch) error {
		for _, p := range f.polygons[batch*span : min((batch+1)*span, len(f.polygons))] {
			fan := f.Indices[3*int(p.first):][:3*int(p.triangles)]
			if p.triangles == 2 { // most quads are convex, and this is the quick way to tell
				x, y, z := faceNormal(positions, fan)
				if u, v, w := faceNormal(positions, fan[3:]); float32(x*u)+float32(y*v)+float32(z*w) > 0 {
					continue
				}
			}
			s.corners, s.points = append(s.corners[:0], fan[0], fan[1]), s.points[:0]
			for i := 2; i < len(fan); i += 3 {
				s.corners = append(s.corners, fan[i])
			}
			for _, corner := range s.corners {
				s.points = append(s.points, geom.Widen(positions[corner]))
			}
			order, err := Triangulate(file, s.points)
			if err != nil {
				return err
			}
			for i, corner := range order {
				fan[i] = s.corners[corner]
			}
		}
		return nil
	})
}
