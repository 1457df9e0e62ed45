//go:build kernel

package lane

import "github.com/trigon/trigon/geom"

// Abs returns x without its sign.
func Abs(x float32) float32 { return FromBits(Bits(x) & 0x7fffffff) }

// Clamp limits x to a range. NaN becomes low.
func Clamp(x, low, high float32) float32 { return min(max(x, low), high) }

// Saturate limits x to 0..1. NaN becomes 0.
func Saturate(x float32) float32 { return Clamp(x, 0, 1) }

// Mix returns a at t = 0 and b at t = 1.
func Mix(a, b, t float32) float32 { return a + (b-a)*t }

// Round returns the nearest integer, ties to even, of a number below 2^22 in size.
// Adding 1.5 * 2^23 leaves that integer in the low bits.
func Round(x float32) int32 { return Bits(x+0x1.8p23) - 0x4b400000 }

// Log2 returns the base-2 logarithm of a positive x, to within 2e-4.
func Log2(x float32) float32 {
	bits := Bits(x)
	f := FromBits(bits&0x7fffff|0x3f800000) - 1
	return float32(bits>>23-127) + f*(1.4387257+f*(-0.6777837+f*(0.3211886-f*0.0821306)))
}

// Exp2 returns 2 to the power x, to within 1e-5 of its size.
func Exp2(x float32) float32 {
	x = Clamp(x, -126, 126)
	whole := Floor(x)
	f := x - whole
	return FromBits((Round(whole)+127)<<23) * (1 + f*(0.69303212+f*(0.24137976+f*(0.05203237+f*0.01355575))))
}

// Vec3 is a vector or a colour in each lane.
type Vec3 struct{ X, Y, Z float32 }

// Splat returns the vector with x in each component.
func Splat(x float32) Vec3 { return Vec3{x, x, x} }

// Vec returns an array as a vector.
func Vec(a [3]float32) Vec3 { return Vec3{a[0], a[1], a[2]} }

// Add returns a+b.
func (a Vec3) Add(b Vec3) Vec3 { return Vec3{a.X + b.X, a.Y + b.Y, a.Z + b.Z} }

// Sub returns a-b.
func (a Vec3) Sub(b Vec3) Vec3 { return Vec3{a.X - b.X, a.Y - b.Y, a.Z - b.Z} }

// Mul multiplies component by component.
func (a Vec3) Mul(b Vec3) Vec3 { return Vec3{a.X * b.X, a.Y * b.Y, a.Z * b.Z} }

// Scale returns a times s.
func (a Vec3) Scale(s float32) Vec3 { return Vec3{a.X * s, a.Y * s, a.Z * s} }

// Mix returns a at t = 0 and b at t = 1.
func (a Vec3) Mix(b Vec3, t float32) Vec3 { return a.Add(b.Sub(a).Scale(t)) }

// Dot returns the dot product.
func (a Vec3) Dot(b Vec3) float32 { return a.X*b.X + a.Y*b.Y + a.Z*b.Z }

// Cross returns the cross product.
func (a Vec3) Cross(b Vec3) Vec3 {
	return Vec3{a.Y*b.Z - a.Z*b.Y, a.Z*b.X - a.X*b.Z, a.X*b.Y - a.Y*b.X}
}

// Unit returns a at length 1. The zero vector stays zero.
func (a Vec3) Unit() Vec3 { return a.Scale(1 / Sqrt(max(a.Dot(a), 1e-37))) }

// At returns one lane of a batch of vectors.
func At(batch *[3]geom.Lanes, i int) Vec3 { return Vec3{batch[0][i], batch[1][i], batch[2][i]} }

// Put stores a in one lane of a batch of vectors.
func (a Vec3) Put(batch *[3]geom.Lanes, i int) { batch[0][i], batch[1][i], batch[2][i] = a.X, a.Y, a.Z }

// RGB returns one lane of the first three components of a batch.
func RGB(batch *[4]geom.Lanes, i int) Vec3 { return Vec3{batch[0][i], batch[1][i], batch[2][i]} }

// PutRGB stores a in one lane of the first three components of a batch.
func (a Vec3) PutRGB(batch *[4]geom.Lanes, i int) {
	batch[0][i], batch[1][i], batch[2][i] = a.X, a.Y, a.Z
}

// Saturate limits each component to 0..1.
func (a Vec3) Saturate() Vec3 { return Vec3{Saturate(a.X), Saturate(a.Y), Saturate(a.Z)} }

// Row applies one row of a matrix to the point a.
func (a Vec3) Row(row *[4]float32) float32 { return a.X*row[0] + a.Y*row[1] + a.Z*row[2] + row[3] }

// Transform applies an affine matrix, given by rows, to the point a.
func (a Vec3) Transform(rows *geom.Rows) Vec3 {
	return Vec3{a.Row(&rows[0]), a.Row(&rows[1]), a.Row(&rows[2])}
}

// Turn applies a matrix, given by rows, to the direction a.
func (a Vec3) Turn(rows *geom.Rows) Vec3 {
	return Vec3{
		a.Dot(Vec3{rows[0][0], rows[0][1], rows[0][2]}),
		a.Dot(Vec3{rows[1][0], rows[1][1], rows[1][2]}),
		a.Dot(Vec3{rows[2][0], rows[2][1], rows[2][2]}),
	}
}
