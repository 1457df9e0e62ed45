package geom

// Mat4 is a 4x4 matrix stored by columns, as in OpenGL and glTF: element
// 4*column+row. It multiplies column vectors, so a.Mul(b) applies b first.
type Mat4 [16]float64

// Identity returns the matrix that changes nothing.
func Identity() Mat4 { return Mat4{0: 1, 5: 1, 10: 1, 15: 1} }

// Translate returns the matrix that moves by v.
func Translate(v Vec3) Mat4 { return Mat4{0: 1, 5: 1, 10: 1, 12: v[0], 13: v[1], 14: v[2], 15: 1} }

// Scale returns the matrix that scales each axis by its component of v.
func Scale(v Vec3) Mat4 { return Mat4{0: v[0], 5: v[1], 10: v[2], 15: 1} }

// Rotate returns the matrix that turns counter-clockwise about axis, seen from its tip.
func Rotate(axis Vec3, radians float64) Mat4 {
	half := float64(radians / 2)
	v := axis.Unit().Scale(Sin(half))
	return Quaternion([4]float64{v[0], v[1], v[2], Cos(half)})
}

// Quaternion returns the rotation of q, given as x, y, z, w and of any length.
func Quaternion(q [4]float64) Mat4 {
	v := Vec3{q[0], q[1], q[2]}
	norm := v.Dot(v) + float64(q[3]*q[3])
	if norm == 0 {
		return Identity()
	}
	var columns [3]Vec3
	for i := range columns {
		columns[i][i] = 1
		turn := v.Cross(columns[i]).Scale(2 / norm)
		columns[i] = columns[i].Add(turn.Scale(q[3])).Add(v.Cross(turn))
	}
	return FromAxes(columns[0], columns[1], columns[2], Vec3{})
}

// FromAxes returns the affine matrix that takes the unit axes to x, y and z, and the origin to origin.
func FromAxes(x, y, z, origin Vec3) Mat4 {
	return Mat4{x[0], x[1], x[2], 0, y[0], y[1], y[2], 0, z[0], z[1], z[2], 0, origin[0], origin[1], origin[2], 1}
}

// OrIdentity returns m, or the identity if m is the zero value.
func (m Mat4) OrIdentity() Mat4 {
	if m[15] == 0 && m == (Mat4{}) {
		return Identity()
	}
	return m
}

// Column returns the first three elements of a column: an axis, or for 3 the translation.
func (m Mat4) Column(i int) Vec3 { return Vec3(m[4*i:]) }

// Mul returns the matrix that applies n, then m.
func (m Mat4) Mul(n Mat4) (product Mat4) {
	for c := 0; c <= 12; c += 4 {
		x, y, z, w := n[c], n[c+1], n[c+2], n[c+3]
		product[c], product[c+1], product[c+2], product[c+3] = m.row(0, x, y, z, w), m.row(1, x, y, z, w), m.row(2, x, y, z, w), m.row(3, x, y, z, w)
	}
	return product
}

func (m *Mat4) row(r int, x, y, z, w float64) float64 {
	return float64(m[r]*x) + float64(m[4+r]*y) + float64(m[8+r]*z) + float64(m[12+r]*w)
}

// Point transforms a point, dividing by w where m is a projection.
func (m Mat4) Point(p Vec3) Vec3 {
	x, y, z := p[0], p[1], p[2]
	return Vec3{m.row(0, x, y, z, 1), m.row(1, x, y, z, 1), m.row(2, x, y, z, 1)}.Scale(1 / m.row(3, x, y, z, 1))
}

// Direction transforms a direction, which translation leaves alone.
func (m Mat4) Direction(d Vec3) Vec3 {
	x, y, z := d[0], d[1], d[2]
	return Vec3{m.row(0, x, y, z, 0), m.row(1, x, y, z, 0), m.row(2, x, y, z, 0)}
}

// Determinant returns that of the upper 3x3 part. It is negative where m mirrors.
func (m Mat4) Determinant() float64 {
	minor := func(a, b int) float64 { return float64(m[4+a]*m[8+b]) - float64(m[4+b]*m[8+a]) }
	return float64(m[0]*minor(1, 2)) + float64(m[1]*minor(2, 0)) + float64(m[2]*minor(0, 1))
}

// Normals returns the matrix that transforms normals as m transforms points,
// up to a positive factor. It exists even where m flattens an axis.
func (m Mat4) Normals() Mat4 {
	x, y, z := m.Column(0), m.Column(1), m.Column(2)
	scale := 3 / (x.Dot(x) + y.Dot(y) + z.Dot(z))
	if m.Determinant() < 0 {
		scale = -scale
	}
	return FromAxes(y.Cross(z).Scale(scale), z.Cross(x).Scale(scale), x.Cross(y).Scale(scale), Vec3{})
}

// Inverse returns the inverse of m. That of a singular matrix is not finite.
func (m Mat4) Inverse() Mat4 {
	a, b, c, d := m.Column(0), m.Column(1), m.Column(2), m.Column(3)
	x, y, z, w := m[3], m[7], m[11], m[15]
	s, t := a.Cross(b), c.Cross(d)
	u, v := a.Scale(y).Sub(b.Scale(x)), c.Scale(w).Sub(d.Scale(z))
	scale := 1 / (s.Dot(v) + t.Dot(u))
	s, t, u, v = s.Scale(scale), t.Scale(scale), u.Scale(scale), v.Scale(scale)
	r0, r1 := b.Cross(v).Add(t.Scale(y)), v.Cross(a).Sub(t.Scale(x))
	r2, r3 := d.Cross(u).Add(s.Scale(w)), u.Cross(c).Sub(s.Scale(z))
	return Mat4{
		r0[0], r1[0], r2[0], r3[0],
		r0[1], r1[1], r2[1], r3[1],
		r0[2], r1[2], r2[2], r3[2],
		-b.Dot(t), a.Dot(t), -d.Dot(s), c.Dot(s),
	}
}
