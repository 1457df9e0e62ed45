package material_test

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"math/cmplx"
	"slices"
	"testing"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/props"
	"github.com/trigon/trigon/internal/simd"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/texture"
)

func TestLayersFollowTheirSpecifications(t *testing.T) {
	plain := func(l, v geom.Vec3) float64 { return core(l, v, .6, 0, .5, .04, 1) }
	for name, c := range map[string]struct {
		change func(*material.PBR)
		want   func(l, v geom.Vec3) float64
	}{
		"ior":       {func(m *material.PBR) { m.IOR = 3 }, func(l, v geom.Vec3) float64 { return core(l, v, .6, 0, .5, .25, 1) }},
		"unset ior": {func(m *material.PBR) { m.IOR = 0 }, plain},
		"specular": {
			func(m *material.PBR) {
				m.Specular = &material.Specular{Factor: 1, Map: texel(0, 0, 0, 102), Color: [3]float32{2, 2, 2}}
			},
			func(l, v geom.Vec3) float64 { return core(l, v, .6, 0, .5, .4*.08, .4) },
		},
		"infinite ior": {
			func(m *material.PBR) {
				m.IOR, m.Specular = 0, &material.Specular{Factor: 1, Color: [3]float32{.3, .3, .3}}
			},
			func(l, v geom.Vec3) float64 { return core(l, v, .6, 0, .5, .3, 1) },
		},
		"glossiness": {
			func(m *material.PBR) {
				m.SpecularGlossiness = &material.SpecularGlossiness{Specular: [3]float32{.3, .3, .3}, Glossiness: 1, Map: texel(255, 255, 255, 153)}
			},
			func(l, v geom.Vec3) float64 { return core(l, v, .6, 0, .4, .3, 1) },
		},
		"clearcoat": {
			func(m *material.PBR) {
				m.Clearcoat = &material.Clearcoat{Factor: 1, Map: texel(204, 0, 0, 255), Roughness: .5, RoughnessMap: texel(0, 153, 0, 255)}
			},
			func(l, v geom.Vec3) float64 {
				share := .8 * fresnel(.04, 1, v[2])
				return (1-share)*plain(l, v) + share*l[2]*microfacets(l, v, .09, .09)
			},
		},
		"anisotropy":             {brushed(material.Anisotropy{Strength: .6}), brushedMetal(.52, .25)},
		"rotated anisotropy":     {brushed(material.Anisotropy{Strength: .6, Rotation: math.Pi / 2}), brushedMetal(.25, .52)},
		"mapped anisotropy":      {brushed(material.Anisotropy{Strength: 1, Rotation: math.Pi / 4, Map: texel(255, 255, 153, 255)}), brushedMetal(.25, .52)},
		"a film of no thickness": {func(m *material.PBR) { m.Iridescence = &material.Iridescence{Factor: 1, IOR: 1.3} }, plain},
	} {
		for _, a := range angles {
			near(t, fmt.Sprint(name, a), probe(t, with(pbr(.6, 0, .5), c.change), sun(a[0]), a[1])[0], c.want(a[0], a[1]))
		}
	}
}

func brushed(a material.Anisotropy) func(*material.PBR) {
	return func(m *material.PBR) { m.Metallic, m.Anisotropy = 1, &a }
}

func brushedMetal(ax, ay float64) func(l, v geom.Vec3) float64 {
	return func(l, v geom.Vec3) float64 {
		return l[2] * fresnel(.6, 1, v.Dot(l.Add(v).Unit())) * microfacets(l, v, ax, ay)
	}
}

func TestSheen(t *testing.T) {
	charlie := func(l, v geom.Vec3, roughness float64) float64 {
		power, nh := 1/(roughness*roughness), l.Add(v).Unit()[2]
		return l[2] * (2 + power) * math.Pow(max(1-nh*nh, 0), power/2) / (2 * math.Pi) / (4 * (l[2] + v[2] - l[2]*v[2]))
	}
	velvet := func(roughness float64) *material.PBR {
		return with(pbr(0, 0, 1), func(m *material.PBR) {
			m.Specular, m.Sheen = &material.Specular{}, &material.Sheen{Color: [3]float32{1, 0, 0}, Roughness: float32(roughness)}
		})
	}
	for _, roughness := range []float64{.3, .6, 1} {
		for _, a := range angles {
			got := probe(t, velvet(roughness), sun(a[0]), a[1])
			near(t, fmt.Sprint(roughness, a), got[0], charlie(a[0], a[1], roughness))
			near(t, "green", got[1], 0)

			var albedo float64
			for i := range 64 * 64 {
				z, around := (float64(i/64)+.5)/64, props.Circle((float64(i%64)+.5)/64)
				out := math.Sqrt(1 - z*z)
				albedo += charlie(geom.Vec3{out * around[0], out * around[2], z}, a[1], roughness) * 2 * math.Pi / (64 * 64)
			}
			if got := probe(t, velvet(roughness), material.Lighting{Ambient: white}, a[1])[0]; math.Abs(got-albedo) > .06 {
				t.Errorf("roughness %v from %v returns %.3f of even light, want %.3f", roughness, a[1], got, albedo)
			}
		}
	}
}

// Airy's formula is exact for one wavelength, and the eye's luminance is about a Gaussian of 42 nm around 557 nm.
func TestIridescenceFollowsWaveOptics(t *testing.T) {
	for _, ior := range []float64{1.22, 2} {
		for _, thickness := range []float64{30, 550 / 4 / ior, 550 / 2 / ior} {
			m := with(pbr(0, 0, 0), func(m *material.PBR) {
				m.Iridescence = &material.Iridescence{Factor: 1, IOR: float32(ior), MaxThickness: float32(5 * thickness), ThicknessMap: texel(0, 51, 0, 255)}
			})
			c := probe(t, m, material.Lighting{Ambient: white}, front)
			var want float64
			for nm := 400.; nm < 720; nm++ {
				top, bottom := complex((1-ior)/(1+ior), 0), complex((ior-1.5)/(ior+1.5), 0)*cmplx.Rect(1, 4*math.Pi*ior*thickness/nm)
				want += math.Pow(cmplx.Abs((top+bottom)/(1+top*bottom)), 2) * math.Exp(-(nm-557)*(nm-557)/(2*42*42)) / (42 * math.Sqrt(2*math.Pi))
			}
			if got := .2126*c[0] + .7152*c[1] + .0722*c[2]; math.Abs(got-want) > .01 {
				t.Errorf("%.0f nm of index %v mirror %.4f, want %.4f", thickness, ior, got, want)
			}
		}
	}
	bubble := with(pbr(0, 0, 0), func(m *material.PBR) { m.Iridescence = &material.Iridescence{Factor: 1, IOR: 2, MaxThickness: 169} })
	if c := probe(t, bubble, material.Lighting{Ambient: white}, front); c[2] < 2*c[0] {
		t.Errorf("three quarters of a blue wave mirror %v, want blue", c)
	}
}

// halves is a backdrop that is red where x < 0.2, and green elsewhere.
func halves() *material.Backdrop {
	img := image.NewNRGBA(image.Rect(0, 0, 64, 1))
	for x := range 64 {
		img.SetNRGBA(x, 0, []color.NRGBA{{255, 0, 0, 255}, {0, 255, 0, 255}}[x/32])
	}
	return &material.Backdrop{Picture: texture.New(img), ToPicture: geom.Translate(geom.Vec3{.3, .5, 0})}
}

func glass(change func(*material.Transmission)) *material.PBR {
	m := pbr(1, 0, 0)
	m.Transmission = material.NewTransmission(1)
	change(m.Transmission)
	return m
}

func TestTransmission(t *testing.T) {
	thin, lighting := glass(func(*material.Transmission) {}), material.Lighting{Backdrop: halves()}
	c := probe(t, thin, lighting, front)
	near(t, "what passes a pane", c[0], .96)
	near(t, "its alpha", c[3], 1)
	near(t, "the alpha of a pane with nothing behind", probe(t, thin, material.Lighting{}, front)[3], .04)
	near(t, "a share of 0.2", probe(t, glass(func(g *material.Transmission) { g.Map = texel(51, 0, 0, 255) }), lighting, front)[0], .2*.96)
	near(t, "a metal", probe(t, with(thin, func(m *material.PBR) { m.Metallic = 1 }), lighting, front)[0], 0)

	tinted := glass(func(g *material.Transmission) { g.Thickness, g.AttenuationColor[0], g.AttenuationDistance = 2, .5, 1 })
	near(t, "two attenuation distances", probe(t, tinted, lighting, front)[0], .96/4)
	twice := pipeline.State{Transform: geom.Scale(geom.Vec3{2, 2, 2})}
	near(t, "a mesh twice as large", probeMesh(t, props.Square(), tinted.Under(&lighting), front, twice)[0], .96/16)
	lighting.Unit = 2
	near(t, "a world twice as large", probeMesh(t, props.Square(), tinted.Under(&lighting), front, twice)[0], .96/4)

	// From 30 degrees, Snell's law gives a sine of 1/3, so the ray reaches x = 0.2 after 0.6.
	for thickness, channel := range map[float32]int{.52: 0, .68: 1} {
		if c := probe(t, glass(func(g *material.Transmission) { g.Thickness = thickness }), lighting, tilted(-30)); c[channel] < .9 {
			t.Errorf("a thickness of %v shows %v, want channel %d", thickness, c, channel)
		}
	}
	frosted := with(thin, func(m *material.PBR) { m.Roughness = 1 })
	lighting.Backdrop.ToPicture = geom.Translate(geom.Vec3{.47, .5, 0})
	if sharp, blurred := probe(t, thin, lighting, front), probe(t, frosted, lighting, front); sharp[1] > .01 || blurred[1] < .2 {
		t.Errorf("beside an edge, smooth glass shows %v and rough glass %v", sharp, blurred)
	}
}

func TestBlend(t *testing.T) {
	pane := glass(func(*material.Transmission) {})
	for i, c := range []struct {
		m        *material.PBR
		backdrop *material.Backdrop
		want     pipeline.Blend
	}{
		{pbr(1, 0, 1), halves(), pipeline.Opaque},
		{with(pbr(1, 0, 1), func(m *material.PBR) { m.Alpha = material.Blend }), nil, pipeline.Over},
		{pane, nil, pipeline.Over},
		{pane, halves(), pipeline.Replace},
		{with(pane, func(m *material.PBR) { m.Unlit = true }), halves(), pipeline.Opaque},
	} {
		if got := c.m.Under(&material.Lighting{Backdrop: c.backdrop}).Blend(); got != c.want {
			t.Errorf("case %d blends with %v, want %v", i, got, c.want)
		}
	}
}

// Surfaces are reused between batches, so this also finds one that reads what another left behind.
func TestEveryBackEndGivesTheSamePixels(t *testing.T) {
	defer func(path simd.Path) { simd.Active = path }(simd.Active)
	lighting := material.Lighting{Ambient: [3]float32{.2, .3, .4}, Backdrop: halves(), ToneMap: material.Neutral, Lights: []material.Light{
		{Color: white, Direction: geom.Vec3{1, -1, -1}, Soft: true},
		{Kind: material.Spot, Color: white, Position: geom.Vec3{1, 0, 2}, Direction: geom.Vec3{-1, 0, -2}, OuterCone: .5},
	}}
	some := texel(200, 150, 220, 180)
	base := with(pbr(.7, .4, .3), func(m *material.PBR) { m.NormalMap, m.OcclusionMap = some, some })
	layered := with(base, func(m *material.PBR) {
		m.Specular, m.Sheen = &material.Specular{Factor: .7, Color: white}, &material.Sheen{Color: white, ColorMap: some, Roughness: .4}
		m.Clearcoat, m.Anisotropy = &material.Clearcoat{Factor: 1, NormalMap: some, NormalScale: 1}, &material.Anisotropy{Strength: .7, Map: some}
		m.Iridescence = &material.Iridescence{Factor: .8, IOR: 1.4, MaxThickness: 500}
		m.Transmission = &material.Transmission{Factor: .6, Thickness: 1, AttenuationColor: [3]float32{1, .5, 0}, AttenuationDistance: 2}
	})
	var want []uint8
	for _, simd.Active = range simd.Available() {
		frame := pipeline.NewFrame(120, 40)
		frame.Samples, frame.Camera.Projection = 4, geom.Orthographic(-1, 5, -1, 1, -2, 2)
		for i, shader := range []*material.Lit{base.Under(&lighting), layered.Under(&lighting), base.Under(new(sun(front)))} {
			frame.Draw(props.Sphere(12), shader, pipeline.State{Transform: geom.Translate(geom.Vec3{float64(2 * i)}), Blend: shader.Blend()})
		}
		img, err := frame.Render(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if want == nil {
			want = img.Pix
		} else if !slices.Equal(img.Pix, want) {
			t.Errorf("%v differs from portable Go", simd.Active)
		}
	}
}
