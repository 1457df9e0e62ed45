package material

import (
	"cmp"
	"sync"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/texture"
)

// Lighting is what shines on materials, and how their light becomes a colour.
type Lighting struct {
	Lights   []Light    // in the world's coordinates
	Ambient  [3]float32 // light that comes evenly from all sides
	Exposure float32    // multiplies all light; 0 means 1
	ToneMap  ToneMap
}

// A ToneMap fits bright light into a picture's range.
type ToneMap uint8

// The tone maps.
const (
	Clamp   ToneMap = iota // cut each channel off at 1
	Neutral                // Khronos PBR Neutral
)

// Lit is a shader: a PBR material under a lighting.
type Lit struct {
	pbr      PBR
	lighting Lighting
	lamps    []lamp
}

// Under returns the shader that draws m, as it is now, under a lighting. Nil is no light.
func (m *PBR) Under(lighting *Lighting) *Lit {
	l := &Lit{pbr: *m}
	if lighting != nil {
		l.lighting = *lighting
	}
	l.lighting.Exposure = cmp.Or(l.lighting.Exposure, 1)
	for _, light := range l.lighting.Lights {
		l.lamps = append(l.lamps, newLamp(light))
	}
	return l
}

// Discards implements pipeline.Discarder.
func (l *Lit) Discards() bool {
	m := &l.pbr
	return m.Alpha == Mask && m.AlphaCutoff > 0
}

// A surface is a material's properties at a batch of fragments, but for the base colour.
type surface struct {
	normal, view                   [3]geom.Lanes // unit, and on the side that is seen
	metallic, roughness, occlusion geom.Lanes
	light                          [3]geom.Lanes // what leaves toward the eye
	texels                         [4]geom.Lanes
}

var spareSurfaces = sync.Pool{New: func() any { return new(surface) }}

// Shade implements pipeline.Shader.
func (l *Lit) Shade(f *pipeline.Fragments) {
	m := &l.pbr
	baseColor(f, &m.Color, &m.ColorMap)
	if l.Discards() {
		cut(f.Discarded(), &f.Color[3], m.AlphaCutoff, f.N)
	}
	if m.Unlit || f.CoverageOnly() || !f.HasNormals() {
		return
	}
	s := spareSurfaces.Get().(*surface)
	defer spareSurfaces.Put(s)

	normal := f.Normal()
	if m.NormalMap.sample(&s.texels, f, texture.Raw) {
		bend(&s.normal, normal, f.Tangent(m.NormalMap.UVSet), &s.texels, m.NormalScale, f.N)
		normal = &s.normal
	}
	orient(s, normal, f.Facing(), f.Position(), f.Eye(), f.N)
	setFinish(s, m.Metallic, m.Roughness, m.MetallicRoughnessMap.sample(&s.texels, f, texture.Raw), f.N)
	ambient := l.lighting.Ambient != [3]float32{}
	if ambient {
		setOcclusion(s, m.OcclusionStrength, m.OcclusionMap.sample(&s.texels, f, texture.Raw), f.N)
	}
	illuminate(s, &f.Color, f.Position(), l.lamps, f.N)
	if ambient {
		addAmbient(s, &f.Color, &l.lighting.Ambient, f.N)
	}
	if m.Emissive != [3]float32{} {
		emit(s, &m.Emissive, m.EmissiveMap.sample(&s.texels, f, f.Encoding()), f.N)
	}
	expose(&f.Color, &s.light, l.lighting.Exposure, l.lighting.ToneMap, f.N)
}
