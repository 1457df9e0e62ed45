package material

import (
	"cmp"
	"sync"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/texture"
)

// Lit is a shader: a PBR material under a lighting.
type Lit struct {
	pbr      PBR
	lighting Lighting
	lamps    []lamp
	custom   bool       // see PBR.customFinish
	plain    bool       // core glTF under punctual lights, which has a kernel of its own
	turn     [2]float32 // the cosine and sine of the anisotropy's rotation
	glass    *glass
}

// Under returns the shader that draws m, as it is now, under a lighting. Nil is no light.
func (m *PBR) Under(lighting *Lighting) *Lit {
	l := &Lit{pbr: *m, custom: m.customFinish()}
	if lighting != nil {
		l.lighting = *lighting
	}
	lighting = &l.lighting
	lighting.Exposure = cmp.Or(lighting.Exposure, 1)
	if lighting.Environment == nil && lighting.Ambient != [3]float32{} {
		lighting.Environment = evenLight(lighting.Ambient)
	}
	l.plain = !l.custom && m.Anisotropy == nil && m.Sheen == nil && m.Clearcoat == nil && lighting.Environment == nil && lighting.Occluder == nil
	for _, light := range lighting.Lights {
		l.lamps, l.plain = append(l.lamps, newLamp(light)), l.plain && !light.Soft
	}
	if a := m.Anisotropy; a != nil {
		l.turn = [2]float32{float32(geom.Cos(float64(a.Rotation))), float32(geom.Sin(float64(a.Rotation)))}
	}
	if m.Transmits() {
		l.glass = newGlass(m.Transmission, m.ior(), lighting)
	}
	return l
}

// Transmits reports whether m is glass, which shows a Backdrop. It may be called on nil.
func (m *PBR) Transmits() bool { return m != nil && m.Transmission != nil && !m.Unlit }

// Blend returns the mode to draw with.
func (l *Lit) Blend() pipeline.Blend {
	switch {
	case l.pbr.Alpha == Blend || l.glass != nil && l.lighting.Backdrop == nil:
		return pipeline.Over
	case l.glass != nil:
		return pipeline.Replace
	}
	return pipeline.Opaque
}

// Discards implements pipeline.Discarder.
func (l *Lit) Discards() bool {
	m := &l.pbr
	return m.Alpha == Mask && m.AlphaCutoff > 0
}

// A surface is a material's properties at a batch of fragments, but for the base colour.
type surface struct {
	normal, view        [3]geom.Lanes // unit, and on the side that is seen
	metallic, roughness geom.Lanes
	light               [3]geom.Lanes // what leaves toward the eye
	texels              [4]geom.Lanes

	shadow, occlusion               geom.Lanes    // the shares of the first lamp and of the environment that arrive
	direction, radiance, irradiance [3]geom.Lanes // where the environment is mirrored from, and what it gives

	color  [3]geom.Lanes // of the layer at hand
	amount geom.Lanes

	diffuse, f0 [3]geom.Lanes // the finish, if custom
	f90         geom.Lanes
	tangent     [3]geom.Lanes // along which highlights stretch, if brushed
	stretch     geom.Lanes
	blur        geom.Lanes // the one roughness that stands for the two

	through, bent   [3]geom.Lanes // the share of the light from behind that passes, and its way, if clear
	thickness, haze geom.Lanes

	custom, brushed, clear bool
}

var spareSurfaces = sync.Pool{New: func() any { return new(surface) }}

// Shade implements pipeline.Shader.
func (l *Lit) Shade(f *pipeline.Fragments) {
	m := &l.pbr
	baseColor(f, &m.Color, &m.ColorMap)
	if l.Discards() {
		cut(f.Discarded(), &f.Color[3], m.AlphaCutoff, f.N)
	}
	if m.Unlit || f.CoverageOnly() {
		return
	}
	s := spareSurfaces.Get().(*surface)
	defer spareSurfaces.Put(s)
	if !f.HasNormals() {
		l.shadeWithoutNormals(s, f)
		return
	}
	s.custom, s.brushed, s.clear = l.custom, m.Anisotropy != nil, l.glass != nil
	s.orient(f)
	if !l.plain {
		l.occlude(s, f)
	}
	s.bend(&m.NormalMap, m.NormalScale, f)
	setFinish(s, m.Metallic, m.Roughness, m.MetallicRoughnessMap.sample(&s.texels, f, texture.Raw), f.N)
	if s.custom {
		l.customize(s, f)
	}
	if s.brushed {
		l.brush(s, f)
	}
	if around := l.lighting.Environment; around != nil {
		around.Diffuse(&s.irradiance, &s.normal, f.N)
	}
	l.reflect(s, s, f)
	if m.Sheen != nil {
		l.addSheen(s, f)
	}
	if m.Emissive != [3]float32{} {
		emit(s, &m.Emissive, m.EmissiveMap.sample(&s.texels, f, f.Encoding()), f.N)
	}
	if m.Clearcoat != nil {
		l.addCoat(s, f)
	}
	if s.clear {
		l.finishGlass(s, f)
	} else {
		expose(&f.Color, &s.light, l.lighting.Exposure, l.lighting.ToneMap, f.N)
	}
}

// shadeWithoutNormals leaves lines and points in their own colour. The occluder gives a cloud of points its shape.
func (l *Lit) shadeWithoutNormals(s *surface, f *pipeline.Fragments) {
	if l.lighting.Occluder != nil {
		findView(s, f.Position(), f.Eye(), f.N)
		l.lighting.Occluder.Occlusion(&s.occlusion, f, &s.view)
		occlude(&f.Color, &s.occlusion, f.N)
	}
}

func (s *surface) orient(f *pipeline.Fragments) {
	orient(s, f.Normal(), f.Facing(), f.N)
	findView(s, f.Position(), f.Eye(), f.N)
	if f.Mesh().Topology() != pipeline.Triangles { // these have no winding to say which side is seen
		faceEye(s, f.N)
	}
}

func (s *surface) bend(m *Map, strength float32, f *pipeline.Fragments) {
	if m.sample(&s.texels, f, texture.Raw) {
		bend(&s.normal, f.Normal(), f.Tangent(m.UVSet), &s.texels, f.Facing(), strength, f.N)
	}
}

// occlude finds how much light arrives.
func (l *Lit) occlude(s *surface, f *pipeline.Fragments) {
	m, occluder, ambient := &l.pbr, l.lighting.Occluder, l.lighting.Environment != nil
	if occluder != nil && len(l.lamps) > 0 {
		occluder.Shadow(&s.shadow, f, &s.normal)
	} else {
		pick(&s.shadow, nil, 1, false, f.N)
	}
	if occluder != nil && ambient {
		occluder.Occlusion(&s.occlusion, f, &s.normal)
	} else {
		pick(&s.occlusion, nil, 1, false, f.N)
	}
	if ambient && m.OcclusionMap.sample(&s.texels, f, texture.Raw) {
		darken(s, m.OcclusionStrength, f.N)
	}
}

// reflect sets a layer's light, from what arrives at the base.
func (l *Lit) reflect(layer, base *surface, f *pipeline.Fragments) {
	if l.plain {
		illuminate(layer, &f.Color, f.Position(), l.lamps, f.N)
		return
	}
	illuminateFully(layer, &f.Color, f.Position(), l.lamps, &base.shadow, f.N)
	if around := l.lighting.Environment; around != nil {
		mirror(layer, f.N)
		blur := &layer.roughness
		if layer.brushed {
			blur = &layer.blur
		}
		around.Specular(&layer.radiance, &layer.direction, blur, f.N)
		addAmbient(layer, &f.Color, &base.irradiance, &base.occlusion, f.N)
	}
}
