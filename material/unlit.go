package material

import (
	"sync"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/texture"
)

// Unlit is a shader that multiplies a colour, a texture and the vertex colours. The zero value shows just the last.
type Unlit struct {
	Color [4]float32 // linear RGB and straight alpha; the zero value is white
	Map   Map
}

var white = [4]float32{1, 1, 1, 1}

// Shade implements pipeline.Shader.
func (u Unlit) Shade(f *pipeline.Fragments) {
	if u.Color == [4]float32{} {
		u.Color = white
	}
	baseColor(f, &u.Color, &u.Map)
}

// baseColor sets the fragments' colour to the product of a factor, a map and the vertex colours.
func baseColor(f *pipeline.Fragments, factor *[4]float32, m *Map) {
	mapped := m.sample(&f.Color, f, f.Encoding())
	switch {
	case mapped && f.HasColors():
		multiply(&f.Color, f.VertexColor(), factor, f.N)
	case f.HasColors():
		scale(&f.Color, f.VertexColor(), factor, f.N)
	case !mapped:
		fill(&f.Color, factor, f.N)
	case *factor != white:
		scale(&f.Color, &f.Color, factor, f.N)
	}
}

var spareCoords = sync.Pool{New: func() any { return new(texture.Coords) }}

// sample reads the map at the fragments, and reports whether there is one.
func (m *Map) sample(out *[4]geom.Lanes, f *pipeline.Fragments, encoding texture.Encoding) bool {
	if m.Texture == nil {
		return false
	}
	at := f.UV(m.UVSet)
	if m.Transform != nil {
		moved := spareCoords.Get().(*texture.Coords)
		defer spareCoords.Put(moved)
		moved.Transform(at, f.N, m.Transform)
		at = moved
	}
	m.Texture.Sample(out, at, f.N, m.Sampler, encoding)
	return true
}
