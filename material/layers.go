package material

import (
	"math"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/texture"
)

// The channels of a texel.
const (
	red = iota
	green
	_
	alpha
)

// pick sets out to a factor times one channel of a map.
func (s *surface) pick(out *geom.Lanes, factor float32, m *Map, channel int, f *pipeline.Fragments) {
	pick(out, &s.texels[channel], factor, m.sample(&s.texels, f, texture.Raw), f.N)
}

// tint sets color to a factor times a map.
func (s *surface) tint(factor *[3]float32, m *Map, f *pipeline.Fragments) {
	tint(&s.color, &s.texels, factor, m.sample(&s.texels, f, f.Encoding()), f.N)
}

func (m *PBR) ior() float32 {
	switch {
	case m.IOR != 0:
		return min(max(m.IOR, 1), 1e9)
	case m.Specular != nil:
		return 1e9
	}
	return 1.5
}

// customFinish reports whether the base layer reflects otherwise than in core glTF.
func (m *PBR) customFinish() bool {
	return m.ior() != 1.5 || m.Specular != nil || m.SpecularGlossiness != nil || m.Iridescence != nil || m.Transmission != nil
}

var fullSpecular = Specular{Factor: 1, Color: [3]float32{1, 1, 1}}

// customize stores the finish that the extensions give.
func (l *Lit) customize(s *surface, f *pipeline.Fragments) {
	m := &l.pbr
	if older := m.SpecularGlossiness; older != nil {
		s.tint(&older.Specular, &older.Map, f)
		pick(&s.amount, &s.texels[alpha], older.Glossiness, older.Map.Texture != nil, f.N)
		setGlossy(s, &f.Color, f.N)
	} else {
		specular, root := m.Specular, (m.ior()-1)/(m.ior()+1)
		if specular == nil {
			specular = &fullSpecular
		}
		s.pick(&s.amount, specular.Factor, &specular.Map, alpha, f)
		s.tint(&specular.Color, &specular.ColorMap, f)
		setDielectric(s, &f.Color, root*root, f.N)
	}
	if film := m.Iridescence; film != nil {
		s.pick(&s.amount, film.Factor, &film.Map, red, f)
		mapped := film.ThicknessMap.sample(&s.texels, f, texture.Raw)
		addFilm(s, min(max(film.IOR, 1), math.MaxInt16), film.MinThickness, film.MaxThickness, mapped, f.N)
	}
	if s.clear {
		l.transmit(s, f)
	}
}

func (l *Lit) brush(s *surface, f *pipeline.Fragments) {
	a, set := l.pbr.Anisotropy, l.pbr.NormalMap.UVSet
	if l.pbr.NormalMap.Texture == nil {
		set = a.Map.UVSet
	}
	brush(s, f.Normal(), f.Tangent(set), &l.turn, a.Strength, a.Map.sample(&s.texels, f, texture.Raw), f.N)
}

func (l *Lit) addSheen(s *surface, f *pipeline.Fragments) {
	sheen := l.pbr.Sheen
	s.tint(&sheen.Color, &sheen.ColorMap, f)
	s.pick(&s.amount, sheen.Roughness, &sheen.RoughnessMap, alpha, f)
	addSheen(s, f.Position(), l.lamps, l.lighting.Environment != nil, f.N)
}

// addCoat lights the clearcoat as a surface of its own, and lays it over s.
func (l *Lit) addCoat(s *surface, f *pipeline.Fragments) {
	c, coat := l.pbr.Clearcoat, spareSurfaces.Get().(*surface)
	defer spareSurfaces.Put(coat)
	coat.custom, coat.brushed = true, false
	coat.orient(f)
	coat.bend(&c.NormalMap, c.NormalScale, f)
	coat.pick(&coat.amount, c.Roughness, &c.RoughnessMap, green, f)
	setCoat(coat, f.N)
	l.reflect(coat, s, f)
	coat.pick(&coat.amount, c.Factor, &c.Map, red, f)
	addCoat(s, coat, f.N)
}
