package fauxcompat

import (
	"math"

	"github.com/fogleman/fauxgl"

	"github.com/trigon/trigon/internal/parallel"
	"github.com/trigon/trigon/pipeline"
)

// Triangles returns a mesh's triangles in single precision, with most equal vertices shared; mesh.Weld finds the rest.
//
// An attribute that is zero everywhere is left out. V is turned over, since fauxgl's grows upwards,
// and a third texture coordinate becomes Extra[0].
func Triangles(m *fauxgl.Mesh) (*pipeline.Mesh, error) {
	return convert(pipeline.Triangles, 3*len(m.Triangles), func(corner int) *fauxgl.Vertex {
		t := m.Triangles[corner/3]
		return [...]*fauxgl.Vertex{&t.V1, &t.V2, &t.V3}[corner%3]
	})
}

// Lines is Triangles for a mesh's lines.
func Lines(m *fauxgl.Mesh) (*pipeline.Mesh, error) {
	return convert(pipeline.Lines, 2*len(m.Lines), func(corner int) *fauxgl.Vertex {
		l := m.Lines[corner/2]
		return [...]*fauxgl.Vertex{&l.V1, &l.V2}[corner%2]
	})
}

const (
	// spanSize is the number of corners that a thread takes at a time, and among which vertices are shared.
	spanSize = 3 << 14
	// recentBits is the logarithm of the number of vertices that are remembered for sharing.
	recentBits = 12
)

// A span is what a run of corners needs.
type span struct {
	first, count int // of its vertices
	uses         uses
}

type uses struct{ normals, colors, uvs, depths bool }

func (u uses) or(v uses) uses {
	return uses{u.normals || v.normals, u.colors || v.colors, u.uvs || v.uvs, u.depths || v.depths}
}

func convert(topology pipeline.Topology, corners int, at func(corner int) *fauxgl.Vertex) (*pipeline.Mesh, error) {
	indices, spans := roomy[uint32](corners, true), make([]span, (corners+spanSize-1)/spanSize)
	parallel.Spans(corners, spanSize, func(start, end int) { spans[start/spanSize] = share(indices[start:end], start, at) })
	var all span
	for i := range spans {
		spans[i].first = all.count
		all.count, all.uses = all.count+spans[i].count, all.uses.or(spans[i].uses)
	}
	v := pipeline.Vertices{
		Positions: roomy[[3]float32](all.count, true), Normals: roomy[[3]float32](all.count, all.uses.normals),
		Colors: roomy[[4]float32](all.count, all.uses.colors), UVs: roomy[[2]float32](all.count, all.uses.uvs),
	}
	if all.uses.depths {
		v.Extra = []pipeline.Attribute{{Values: make([]float32, all.count), Size: 1}}
	}
	parallel.Spans(corners, spanSize, func(start, end int) {
		first := uint32(spans[start/spanSize].first)
		for corner, next := start, first; corner < end; corner++ {
			if indices[corner] += first; indices[corner] == next {
				putVertex(&v, int(next), at(corner))
				next++
			}
		}
	})
	return pipeline.NewMesh(topology, v, indices)
}

// roomy returns n elements if they are wanted, with the spare capacity that saves pipeline.NewMesh a copy.
func roomy[T any](n int, wanted bool) []T {
	if !wanted {
		return nil
	}
	return make([]T, n, n+1)
}

// share numbers the vertices of the corners from start on. A corner that equals a recent one takes its number.
func share(indices []uint32, start int, at func(corner int) *fauxgl.Vertex) (s span) {
	var recent [1 << recentBits]uint16 // corners; the first is as good a guess as any
	for i := range indices {
		v := at(start + i)
		const odd = 0x9e3779b97f4a7c15
		hash := (math.Float64bits(v.Position.X)>>29*odd + math.Float64bits(v.Position.Y)>>29) * odd
		slot := &recent[(hash+math.Float64bits(v.Position.Z)>>29)*odd>>(64-recentBits)]
		if other := at(start + int(*slot)); i > 0 &&
			other.Position == v.Position && other.Normal == v.Normal && other.Texture == v.Texture && other.Color == v.Color {
			indices[i] = indices[*slot]
			continue
		}
		*slot, indices[i] = uint16(i), uint32(s.count)
		s.count++
		s.uses = s.uses.or(uses{v.Normal != fauxgl.Vector{}, v.Color != fauxgl.Color{}, v.Texture != fauxgl.Vector{}, v.Texture.Z != 0})
	}
	return s
}

func putVertex(to *pipeline.Vertices, i int, v *fauxgl.Vertex) {
	to.Positions[i] = narrow(v.Position)
	if to.Normals != nil {
		to.Normals[i] = narrow(v.Normal)
	}
	if to.Colors != nil {
		to.Colors[i] = Color(v.Color)
	}
	if to.UVs != nil {
		to.UVs[i] = [2]float32{float32(v.Texture.X), float32(1 - v.Texture.Y)}
	}
	if to.Extra != nil {
		to.Extra[0].Values[i] = float32(v.Texture.Z)
	}
}

// getVertex undoes putVertex. It leaves the attributes that the mesh lacks as they are.
func getVertex(v *fauxgl.Vertex, from *pipeline.Vertices, i int) {
	v.Position = widen(&from.Positions[i])
	if len(from.Normals) > 0 {
		v.Normal = widen(&from.Normals[i])
	}
	if len(from.Colors) > 0 {
		c := &from.Colors[i]
		v.Color = fauxgl.Color{R: float64(c[0]), G: float64(c[1]), B: float64(c[2]), A: float64(c[3])}
	}
	if len(from.UVs) > 0 {
		v.Texture.X, v.Texture.Y = float64(from.UVs[i][0]), 1-float64(from.UVs[i][1])
	}
	if len(from.Extra) > 0 && from.Extra[0].Size == 1 {
		v.Texture.Z = float64(from.Extra[0].Values[i])
	}
}

// ToMesh undoes Triangles and Lines. Triangles without normals get flat ones. fauxgl has no points, so they become lines of no length.
func ToMesh(m *pipeline.Mesh) *fauxgl.Mesh {
	vertices, corners, out := m.Vertices(), m.Topology().Corners(), fauxgl.NewEmptyMesh()
	for primitive := range m.Len() {
		var v [3]fauxgl.Vertex
		for k := range v {
			getVertex(&v[k], &vertices, m.Vertex(primitive, min(k, corners-1)))
		}
		if m.Topology() == pipeline.Triangles {
			out.Triangles = append(out.Triangles, fauxgl.NewTriangle(v[0], v[1], v[2]))
		} else {
			out.Lines = append(out.Lines, fauxgl.NewLine(v[0], v[1]))
		}
	}
	return out
}
