package tds

import (
	"slices"

	"github.com/trigon/trigon/geom"
)

// mostFans bounds the work at one point. Faces with further mixes of groups are flat there.
const mostFans = 32

// A fan is the faces around a point that are in just the same smoothing groups.
type fan struct {
	groups uint32
	normal geom.Vec3 // their sum, weighted by area
}

// smooth returns the normal at each corner of each face, or nil if all are flat. Faces
// that share a group are smoothed where they meet, even if a seam gives each its own vertex.
func smooth(o *object) [][3][3]float32 {
	if !slices.ContainsFunc(o.faces, func(f face) bool { return f.smoothing != 0 }) {
		return nil
	}
	points, firstAt := make([]int, len(o.positions)), make(map[[3]float32]int, len(o.positions))
	for i, p := range o.positions {
		first, seen := firstAt[p]
		if !seen {
			first, firstAt[p] = i, i
		}
		points[i] = first
	}

	fans, flat := make([][]fan, len(points)), make([]geom.Vec3, len(o.faces))
	for i, f := range o.faces {
		a, b, c := geom.Widen(o.positions[f.corners[0]]), geom.Widen(o.positions[f.corners[1]]), geom.Widen(o.positions[f.corners[2]])
		if flat[i] = b.Sub(a).Cross(c.Sub(a)); f.smoothing == 0 || !flat[i].Finite() {
			continue
		}
		for _, index := range f.corners {
			around := &fans[points[index]]
			if n := slices.IndexFunc(*around, func(g fan) bool { return g.groups == f.smoothing }); n >= 0 {
				(*around)[n].normal = (*around)[n].normal.Add(flat[i])
			} else if len(*around) < mostFans {
				*around = append(*around, fan{f.smoothing, flat[i]})
			}
		}
	}

	normals := make([][3][3]float32, len(o.faces))
	for i, f := range o.faces {
		for corner, index := range f.corners {
			var sum geom.Vec3
			for _, g := range fans[points[index]] {
				if g.groups&f.smoothing != 0 {
					sum = sum.Add(g.normal)
				}
			}
			if sum.Dot(flat[i]) <= 0 { // as where a sheet has a back of flipped faces
				sum = flat[i]
			}
			normals[i][corner] = sum.Unit().Narrow()
		}
	}
	return normals
}
