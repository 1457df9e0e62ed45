package material

import (
	"cmp"
	"math"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/texture"
)

// glass is a Transmission as the kernels take it.
type glass struct {
	absorption [3]float32 // halvings of light for each unit of the world
	perIOR     float32
	haze       float32 // the share of the roughness that blurs what is behind: none where light is not bent
	toPicture  geom.Rows
}

func newGlass(t *Transmission, ior float32, lighting *Lighting) *glass {
	g := &glass{perIOR: 1 / ior, haze: min(2*(ior-1), 1)}
	distance := float64(cmp.Or(t.AttenuationDistance, math.MaxFloat32)) * float64(cmp.Or(lighting.Unit, 1))
	for k, kept := range t.AttenuationColor {
		g.absorption[k] = float32(min(-geom.Log(float64(min(max(kept, 1e-9), 1)))/math.Ln2/distance, 1e30))
	}
	if lighting.Backdrop != nil {
		g.toPicture = lighting.Backdrop.ToPicture.Rows()
	}
	return g
}

// transmit takes the light that passes through the surface out of its finish.
func (l *Lit) transmit(s *surface, f *pipeline.Fragments) {
	t, world := l.pbr.Transmission, &f.State().Transform
	scale := (world.Column(0).Length() + world.Column(1).Length() + world.Column(2).Length()) / 3
	s.pick(&s.amount, t.Factor, &t.Map, red, f)
	s.pick(&s.thickness, max(t.Thickness, 0)*float32(scale), &t.ThicknessMap, green, f)
	refract(s, l.glass, f.N)
}

// finishGlass exposes the surface's light, and adds what is behind it.
func (l *Lit) finishGlass(s *surface, f *pipeline.Fragments) {
	lighting := &l.lighting
	if lighting.ToneMap == Neutral {
		keepGlints(s, lighting.Exposure, f.N)
	}
	expose(&f.Color, &s.light, lighting.Exposure, lighting.ToneMap, f.N)

	var background [4]float32
	if b := lighting.Backdrop; b != nil {
		at := spareCoords.Get().(*texture.Coords)
		defer spareCoords.Put(at)
		aim(at, s, f.Position(), &l.glass.toPicture, f.N)
		b.Picture.Sample(&s.texels, at, f.N, texture.Sampler{WrapU: texture.Clamp, WrapV: texture.Clamp}, f.Encoding())
		background = b.Background
	} else {
		fill(&s.texels, &background, f.N)
	}
	if lighting.Environment != nil {
		lighting.Environment.Specular(&s.radiance, &s.bent, &s.haze, f.N)
	} else {
		evenLight{}.Diffuse(&s.radiance, nil, f.N)
	}
	seeThrough(&f.Color, s, &background, lighting.Exposure, l.pbr.Alpha == Blend, f.N)
}
