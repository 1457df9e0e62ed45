package mesh

import (
	"errors"
	"math"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/meshdata"
	"github.com/trigon/trigon/internal/parallel"
	"github.com/trigon/trigon/pipeline"
)

// Tangents returns m with tangents for normal maps, by glTF's convention: a
// tangent points along increasing u, and the normal's cross product with it,
// times w, points up the texture. Each is the mean over the triangles that share
// its vertex, by area, so [Weld] a soup first. Vertices are split where the
// texture is mirrored. The mesh must be triangles, with normals and UVs.
func Tangents(m *pipeline.Mesh) (*pipeline.Mesh, error) {
	v := m.Vertices()
	if m.Topology() != pipeline.Triangles || v.Normals == nil || v.UVs == nil {
		return nil, errors.New("mesh: tangents need triangles with normals and UVs")
	}
	count, indices := len(v.Positions), meshdata.Gather(corners(m), 3*m.Len(), nil)
	sums := meshdata.Roomy[[4]float32](count)
	twins := map[uint32]uint32{} // of the vertices that have both handednesses
	var split []uint32
	for c := indices; len(c) > 0; c = c[3:] {
		x, y, z, hand := faceTangent(&v, c)
		if hand == 0 {
			continue
		}
		for i, vertex := range c[:3] {
			if sums[vertex][3] == -hand {
				if twins[vertex] == 0 {
					twins[vertex], split, sums = uint32(len(sums)), append(split, vertex), append(sums, [4]float32{})
				}
				c[i] = twins[vertex]
			}
			sum := &sums[c[i]]
			sum[0], sum[1], sum[2], sum[3] = sum[0]+x, sum[1]+y, sum[2]+z, hand
		}
	}
	if v.Tangents = nil; len(split) > 0 {
		v = gather(v, count, split)
	}
	parallel.Spans(len(sums), span, func(start, end int) {
		for i := start; i < end; i++ {
			sums[i] = upright(sums[i], v.Normals[i])
		}
	})
	v.Tangents = sums
	return rebuild(m, v, indices), nil
}

// faceTangent returns a triangle's direction of increasing u, in proportion to its area, and the
// handedness on the side that its normals face. That is 0 if it has no area in space or in the texture.
func faceTangent(v *pipeline.Vertices, corners []uint32) (x, y, z, hand float32) {
	a, b, c := &v.Positions[corners[0]], &v.Positions[corners[1]], &v.Positions[corners[2]]
	from, toB, toC := &v.UVs[corners[0]], &v.UVs[corners[1]], &v.UVs[corners[2]]
	uB, vB, uC, vC := float64(toB[0]-from[0]), float64(toB[1]-from[1]), float64(toC[0]-from[0]), float64(toC[1]-from[1])
	turn := float64(uB*vC) - float64(uC*vB)
	along := func(axis int) float64 {
		return float64(float64(b[axis]-a[axis])*vC) - float64(float64(c[axis]-a[axis])*vB)
	}
	tx, ty, tz := along(0), along(1), along(2)
	nx, ny, nz := meshdata.FaceNormal(a, b, c)
	scale := math.Copysign(math.Sqrt(square(float64(nx), float64(ny), float64(nz))/square(tx, ty, tz)), turn)
	if turn == 0 || scale == 0 || scale*0 != 0 {
		return 0, 0, 0, 0
	}
	n := &v.Normals[corners[0]]
	facing := float32(n[0]*nx) + float32(n[1]*ny) + float32(n[2]*nz)
	if hand = 1; (turn > 0) == (facing >= 0) { // v runs down the texture.
		hand = -1
	}
	return float32(tx * scale), float32(ty * scale), float32(tz * scale), hand
}

func square(x, y, z float64) float64 { return float64(x*x) + float64(y*y) + float64(z*z) }

// upright makes a sum of tangents a unit vector at right angles to the normal. Without a sum, any will do.
func upright(sum [4]float32, normal [3]float32) [4]float32 {
	n := geom.Widen(normal)
	t := n.Cross(geom.Widen([3]float32(sum[:3]))).Cross(n).Unit()
	for axis := 0; axis < 2 && t == (geom.Vec3{}); axis++ {
		t[axis] = 1
		t = n.Cross(t).Cross(n).Unit()
	}
	if sum[3] == 0 {
		sum[3] = 1
	}
	return [4]float32{float32(t[0]), float32(t[1]), float32(t[2]), sum[3]}
}
