// Package meshdata holds the work on a mesh's arrays that the loaders and package mesh share.
package meshdata

import "github.com/trigon/trigon/internal/bulk"

// Roomy returns n elements with the spare one that saves pipeline.NewMesh a copy.
func Roomy[T any](n int) []T { return bulk.Make[T](n, n+1) }

// Gather returns the first keep values, followed by those that picks name. Nil stays nil.
func Gather[T any](values []T, keep int, picks []uint32) []T {
	if values == nil {
		return nil
	}
	out := Roomy[T](keep + len(picks))
	copy(out, values[:keep])
	for i, pick := range picks {
		out[keep+i] = values[pick]
	}
	return out
}

// FaceNormal returns the normal of a triangle, twice as long as its area.
func FaceNormal(a, b, c *[3]float32) (x, y, z float32) {
	ux, uy, uz := b[0]-a[0], b[1]-a[1], b[2]-a[2]
	vx, vy, vz := c[0]-a[0], c[1]-a[1], c[2]-a[2]
	return float32(uy*vz) - float32(uz*vy), float32(uz*vx) - float32(ux*vz), float32(ux*vy) - float32(uy*vx)
}
