// Package geom has the vectors, matrices and boxes that place things in a
// picture, and the elementary functions that they need.
//
// Every result is the same to the bit on every target. Products are wrapped
// in float64() before they are added, because Go may otherwise fuse the two
// operations and round once where other machines round twice.
package geom

import "math"

// Vec3 is a point or a direction.
type Vec3 [3]float64

// Widen returns a vertex attribute as a Vec3.
func Widen(v [3]float32) Vec3 { return Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }

// Narrow returns a as a vertex attribute.
func (a Vec3) Narrow() [3]float32 { return [3]float32{float32(a[0]), float32(a[1]), float32(a[2])} }

// Add returns a+b.
func (a Vec3) Add(b Vec3) Vec3 { return Vec3{a[0] + b[0], a[1] + b[1], a[2] + b[2]} }

// Sub returns a-b.
func (a Vec3) Sub(b Vec3) Vec3 { return Vec3{a[0] - b[0], a[1] - b[1], a[2] - b[2]} }

// Scale returns a times s.
func (a Vec3) Scale(s float64) Vec3 {
	return Vec3{float64(a[0] * s), float64(a[1] * s), float64(a[2] * s)}
}

// Dot returns the dot product.
func (a Vec3) Dot(b Vec3) float64 {
	return float64(a[0]*b[0]) + float64(a[1]*b[1]) + float64(a[2]*b[2])
}

// Cross returns the cross product.
func (a Vec3) Cross(b Vec3) Vec3 {
	return Vec3{
		float64(a[1]*b[2]) - float64(a[2]*b[1]),
		float64(a[2]*b[0]) - float64(a[0]*b[2]),
		float64(a[0]*b[1]) - float64(a[1]*b[0]),
	}
}

// Length returns the Euclidean length.
func (a Vec3) Length() float64 { return math.Sqrt(a.Dot(a)) }

// Unit returns a at length 1. The zero vector stays zero.
func (a Vec3) Unit() Vec3 {
	if length := a.Length(); length > 0 {
		return a.Scale(1 / length)
	}
	return Vec3{}
}

// Finite reports whether no component is NaN or infinite.
func (a Vec3) Finite() bool { return a.Scale(0) == Vec3{} }
