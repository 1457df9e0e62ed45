package geom

import "math"

// Box is an axis-aligned bounding box.
type Box struct{ Min, Max Vec3 }

// EmptyBox returns the box that holds nothing, from which others are grown.
func EmptyBox() Box {
	inf := math.Inf(1)
	return Box{Vec3{inf, inf, inf}, Vec3{-inf, -inf, -inf}}
}

// Empty reports whether the box holds no point.
func (b Box) Empty() bool { return b.Min[0] > b.Max[0] }

// Include returns the box grown to hold p. A point that is not finite is ignored.
func (b Box) Include(p Vec3) Box {
	if !p.Finite() {
		return b
	}
	return b.Union(Box{p, p})
}

// Union returns the smallest box that holds both.
func (b Box) Union(c Box) Box {
	for i := range 3 {
		b.Min[i], b.Max[i] = min(b.Min[i], c.Min[i]), max(b.Max[i], c.Max[i])
	}
	return b
}

// Center returns the middle of the box.
func (b Box) Center() Vec3 { return b.Min.Add(b.Max).Scale(.5) }

// Size returns the box's extent along each axis.
func (b Box) Size() Vec3 { return b.Max.Sub(b.Min) }

// Transform returns the bounds of the box after the affine transform m.
func (b Box) Transform(m Mat4) Box {
	if b.Empty() {
		return b
	}
	center, half := m.Point(b.Center()), b.Size().Scale(.5)
	var reach Vec3
	for i := range 3 {
		reach[i] = half.Dot(Vec3{math.Abs(m[i]), math.Abs(m[4+i]), math.Abs(m[8+i])})
	}
	return Box{center.Sub(reach), center.Add(reach)}
}
