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

// A vertex is a fauxgl.Vertex in single precision. Reading theirs takes most of the time, so it is done only once.
type vertex struct {
	position, normal, texture [3]float32
	color                     [4]float32
}

// A span is the vertices of a run of corners.
type span struct {
	vertices []vertex
	first    int // their place in the mesh
	uses     uses
}

type uses struct{ normals, colors, uvs, depths bool }

func (u uses) or(v uses) uses {
	return uses{u.normals || v.normals, u.colors || v.colors, u.uvs || v.uvs, u.depths || v.depths}
}

func convert(topology pipeline.Topology, corners int, at func(corner int) *fauxgl.Vertex) (*pipeline.Mesh, error) {
	indices, spans := roomy[uint32](corners, true), make([]span, (corners+spanSize-1)/spanSize)
	parallel.Spans(corners, spanSize, func(start, end int) { spans[start/spanSize] = share(indices[start:end], start, at) })
	var n int
	var all uses
	for i := range spans {
		spans[i].first = n
		n, all = n+len(spans[i].vertices), all.or(spans[i].uses)
	}
	v := pipeline.Vertices{
		Positions: roomy[[3]float32](n, true), Normals: roomy[[3]float32](n, all.normals),
		Colors: roomy[[4]float32](n, all.colors), UVs: roomy[[2]float32](n, all.uvs),
	}
	if all.depths {
		v.Extra = []pipeline.Attribute{{Values: make([]float32, n), Size: 1}}
	}
	parallel.Spans(corners, spanSize, func(start, end int) {
		s := &spans[start/spanSize]
		for corner := start; corner < end; corner++ {
			indices[corner] += uint32(s.first)
		}
		for i := range s.vertices {
			putVertex(&v, s.first+i, &s.vertices[i])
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
func share(indices []uint32, start int, at func(corner int) *fauxgl.Vertex) span {
	s := span{vertices: make([]vertex, 0, len(indices)/4)}
	var recent [1 << recentBits]uint16
	var v vertex
	for i := range indices {
		v.set(at(start + i))
		const odd = 0x9e3779b1
		hash := ((math.Float32bits(v.position[0])*odd+math.Float32bits(v.position[1]))*odd + math.Float32bits(v.position[2])) * odd
		slot := &recent[hash>>(32-recentBits)]
		if i == 0 || s.vertices[*slot] != v {
			*slot, s.vertices = uint16(len(s.vertices)), append(s.vertices, v)
			s.uses = s.uses.or(uses{v.normal != [3]float32{}, v.color != [4]float32{}, v.texture != [3]float32{}, v.texture[2] != 0})
		}
		indices[i] = uint32(*slot)
	}
	return s
}

func (v *vertex) set(from *fauxgl.Vertex) {
	put3(v.position[:], from.Position.X, from.Position.Y, from.Position.Z)
	put3(v.normal[:], from.Normal.X, from.Normal.Y, from.Normal.Z)
	put3(v.texture[:], from.Texture.X, from.Texture.Y, from.Texture.Z)
	put4(v.color[:], from.Color.R, from.Color.G, from.Color.B, from.Color.A)
}

func putVertex(to *pipeline.Vertices, i int, v *vertex) {
	to.Positions[i] = v.position
	if to.Normals != nil {
		to.Normals[i] = v.normal
	}
	if to.Colors != nil {
		to.Colors[i] = v.color
	}
	if to.UVs != nil {
		to.UVs[i] = [2]float32{v.texture[0], 1 - v.texture[1]}
	}
	if to.Extra != nil {
		to.Extra[0].Values[i] = v.texture[2]
	}
}

// getVertex reads one of our vertices as fauxgl's. It leaves the attributes that the mesh lacks as they are.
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
