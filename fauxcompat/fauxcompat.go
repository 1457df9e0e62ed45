// Package fauxcompat connects this library to github.com/fogleman/fauxgl. A [Context] runs a
// fauxgl.Shader unchanged, and functions convert meshes, shapes and matrices.
//
// Colours are never converted. fauxgl computes with those of the screen, as a frame does when it is
// Raw; any other frame takes them as linear light, which looks lighter.
//
// fauxgl's own arithmetic, in its shaders and matrices, may round differently from one processor
// to another, and so may the pictures that depend on it.
package fauxcompat

import (
	"github.com/fogleman/fauxgl"

	"github.com/trigon/trigon/geom"
)

// Matrix converts one of fauxgl's matrices. Both libraries follow OpenGL, so it means the same.
func Matrix(m fauxgl.Matrix) geom.Mat4 {
	return geom.Mat4{
		m.X00, m.X10, m.X20, m.X30,
		m.X01, m.X11, m.X21, m.X31,
		m.X02, m.X12, m.X22, m.X32,
		m.X03, m.X13, m.X23, m.X33,
	}
}

// ToMatrix undoes Matrix.
func ToMatrix(m geom.Mat4) fauxgl.Matrix {
	return fauxgl.Matrix{
		X00: m[0], X10: m[1], X20: m[2], X30: m[3],
		X01: m[4], X11: m[5], X21: m[6], X31: m[7],
		X02: m[8], X12: m[9], X22: m[10], X32: m[11],
		X03: m[12], X13: m[13], X23: m[14], X33: m[15],
	}
}

// Vector converts a point or direction.
func Vector(v fauxgl.Vector) geom.Vec3 { return geom.Vec3{v.X, v.Y, v.Z} }

// Color converts a colour, for a Raw frame.
func Color(c fauxgl.Color) [4]float32 {
	return [4]float32{float32(c.R), float32(c.G), float32(c.B), float32(c.A)}
}

// These store in place, because Go copies an array that a function returns through memory, and stalls on it.

func put3(to []float32, a, b, c float64) { to[2], to[1], to[0] = float32(c), float32(b), float32(a) }

func put4(to []float32, a, b, c, d float64) {
	to[3], to[2], to[1], to[0] = float32(d), float32(c), float32(b), float32(a)
}

func widen(v *[3]float32) fauxgl.Vector {
	return fauxgl.Vector{X: float64(v[0]), Y: float64(v[1]), Z: float64(v[2])}
}
