package mesh

import (
	"slices"

	"github.com/trigon/trigon/internal/meshdata"
	"github.com/trigon/trigon/pipeline"
)

// Weld returns m in indexed form, with one vertex for all those that are equal
// in every attribute, and none that is unused. It draws the same picture.
func Weld(m *pipeline.Mesh) *pipeline.Mesh {
	v := m.Vertices()
	seen := newMatcher(len(v.Positions))
	numbers := make([]uint32, len(v.Positions)) // the new ones, plus one
	indices := meshdata.Gather(corners(m), m.Len()*m.Topology().Corners(), nil)
	var kept []uint32
	var mine, theirs []float32
	for i, vertex := range indices {
		if numbers[vertex] == 0 {
			mine = appendVertex(mine[:0], &v, vertex)
			hash := seen.seed
			for _, value := range mine {
				hash = mix(hash, uint64(key(value)))
			}
			first := seen.first(vertex, hash, func(other uint32) bool {
				theirs = appendVertex(theirs[:0], &v, other)
				return slices.EqualFunc(mine, theirs, func(a, b float32) bool { return key(a) == key(b) })
			})
			if first == vertex {
				kept = append(kept, vertex)
				numbers[first] = uint32(len(kept))
			}
			numbers[vertex] = numbers[first]
		}
		indices[i] = numbers[vertex] - 1
	}
	return rebuild(m, gather(v, 0, kept), indices)
}

// appendVertex appends all the attributes of a vertex.
func appendVertex(values []float32, v *pipeline.Vertices, vertex uint32) []float32 {
	p := &v.Positions[vertex]
	values = append(values, p[0], p[1], p[2])
	if v.Normals != nil {
		n := &v.Normals[vertex]
		values = append(values, n[0], n[1], n[2])
	}
	for _, list := range [...][][4]float32{v.Tangents, v.Colors} {
		if list != nil {
			values = append(values, list[vertex][0], list[vertex][1], list[vertex][2], list[vertex][3])
		}
	}
	for _, list := range [...][][2]float32{v.UVs, v.UVs1} {
		if list != nil {
			values = append(values, list[vertex][0], list[vertex][1])
		}
	}
	for _, extra := range v.Extra {
		values = append(values, extra.Values[int(vertex)*extra.Size:][:extra.Size]...)
	}
	return values
}
