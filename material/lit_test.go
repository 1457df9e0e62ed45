package material_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/props"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/pipeline"
)

// angles are pairs of directions to a light and to the eye.
var angles = [][2]geom.Vec3{
	{front, front}, {tilted(-30), tilted(40)}, {tilted(-70), tilted(75)}, {tilted(60), tilted(20)}, {geom.Vec3{.1, .5, 1}.Unit(), tilted(10)},
}

func TestCoreBRDF(t *testing.T) {
	for _, a := range angles {
		for _, metallic := range []float32{0, .3, 1} {
			for _, roughness := range []float32{.2, .5, 1} {
				got := probe(t, pbr(.6, metallic, roughness), sun(a[0]), a[1])
				near(t, fmt.Sprint(a, metallic, roughness), got[0], core(a[0], a[1], .6, float64(metallic), float64(roughness), .04, 1))
			}
		}
	}
	near(t, "light from behind", probe(t, pbr(.6, 0, .5), sun(tilted(100)), front)[0], 0)
	near(t, "the back", probe(t, pbr(.6, 0, .5), sun(tilted(180)), tilted(180))[0], core(front, front, .6, 0, .5, .04, 1))
}

func TestPointAndSpotLights(t *testing.T) {
	above := geom.Vec3{0, 0, 2}
	spot := func(degrees float64) material.Light {
		return material.Light{Kind: material.Spot, Position: above, Direction: tilted(180 + degrees), InnerCone: geom.Radians(20), OuterCone: geom.Radians(60)}
	}
	between := (math.Cos(geom.Radians(40)) - .5) / (math.Cos(geom.Radians(20)) - .5)
	for name, c := range map[string]struct {
		light material.Light
		share float64
	}{
		"point":         {material.Light{Kind: material.Point, Position: above}, 1. / 4},
		"within range":  {material.Light{Kind: material.Point, Position: above, Range: 4}, (1 - 1./16) / 4},
		"out of range":  {material.Light{Kind: material.Point, Position: above, Range: 1.9}, 0},
		"inner cone":    {spot(15), 1. / 4},
		"between cones": {spot(40), between * between / 4},
		"outside":       {spot(61), 0},
	} {
		c.light.Color = white
		got := probe(t, pbr(.6, 0, 1), material.Lighting{Lights: []material.Light{c.light, c.light}}, front)
		near(t, name, got[0], 2*c.share*core(front, front, .6, 0, 1, .04, 1))
	}
}

// In even light, a surface that absorbs nothing cannot be told from its surroundings.
func TestWhiteFurnace(t *testing.T) {
	for name, change := range map[string]func(*material.PBR){
		"plastic":    func(*material.PBR) {},
		"metal":      func(m *material.PBR) { m.Metallic = 1 },
		"half metal": func(m *material.PBR) { m.Metallic = .5 },
		"ior":        func(m *material.PBR) { m.IOR = 2.4 },
		"specular":   func(m *material.PBR) { m.Specular = &material.Specular{Factor: .3, Color: white} },
		"clearcoat":  func(m *material.PBR) { m.Clearcoat = &material.Clearcoat{Factor: 1, Roughness: .2} },
		"sheen":      func(m *material.PBR) { m.Sheen = &material.Sheen{Color: white, Roughness: .4} },
		"anisotropy": func(m *material.PBR) { m.Anisotropy = &material.Anisotropy{Strength: .8} },
		"glossiness": func(m *material.PBR) {
			m.SpecularGlossiness = &material.SpecularGlossiness{Specular: [3]float32{.3, .3, .3}, Glossiness: .7}
		},
	} {
		for _, roughness := range []float32{0, .4, 1} {
			for _, degrees := range []float64{0, 50, 80} {
				got := probe(t, with(pbr(1, 0, roughness), change), material.Lighting{Ambient: [3]float32{.5, .5, .5}}, tilted(degrees))
				near(t, fmt.Sprint(name, " ", roughness, degrees), got[1], .5)
			}
		}
	}
}

func TestEmissionExposureAndToneMap(t *testing.T) {
	glowing := func(c [3]float32) *material.PBR { return with(pbr(0, 0, 1), func(m *material.PBR) { m.Emissive = c }) }
	near(t, "exposed", probe(t, glowing([3]float32{.1, 0, 0}), material.Lighting{Exposure: 4}, front)[0], .4)
	for in, want := range map[[3]float32][3]float64{
		{.5, .3, .1}:      {.46, .26, .06},
		{.04, .5, .5}:     {.01, .47, .47},
		{2.04, 1.04, .54}: {.96108, .54533, .33746}, // the peak becomes 1 - .24²/1.48, and 13.48% fades to it
	} {
		got := probe(t, glowing(in), material.Lighting{ToneMap: material.Neutral}, front)
		for k := range want {
			near(t, fmt.Sprint(in), got[k], want[k])
		}
	}
}

func TestMaps(t *testing.T) {
	mapped := with(pbr(.6, 1, 1), func(m *material.PBR) { m.MetallicRoughnessMap = texel(0, 102, 51, 255) })
	near(t, "metalness and roughness", probe(t, mapped, sun(front), front)[0], core(front, front, .6, .2, .4, .04, 1))

	bumped := with(pbr(.6, 0, 1), func(m *material.PBR) { m.NormalMap = texel(204, 128, 230, 255) })
	normal := geom.Vec3{153, 1, 205}.Unit()
	near(t, "a normal map", probe(t, bumped, sun(normal), normal)[0], core(front, front, .6, 0, 1, .04, 1))
	back := normal.Scale(-1)
	near(t, "its back", probe(t, bumped, sun(back), back)[0], core(front, front, .6, 0, 1, .04, 1))

	creviced := with(pbr(.6, 1, 1), func(m *material.PBR) { m.OcclusionMap, m.OcclusionStrength = texel(51, 0, 0, 255), .5 })
	near(t, "occluded ambient light", probe(t, creviced, material.Lighting{Ambient: white}, front)[0], .6*.6)
	near(t, "a lamp, which is not occluded", probe(t, creviced, sun(front), front)[0], core(front, front, .6, 1, 1, .04, 1))
}

type blinds struct{ shadow, occlusion float32 }

func (b blinds) Shadow(out *geom.Lanes, _ *pipeline.Fragments, _ *[3]geom.Lanes) { out[0] = b.shadow }

func (b blinds) Occlusion(out *geom.Lanes, _ *pipeline.Fragments, _ *[3]geom.Lanes) {
	out[0] = b.occlusion
}

func TestOccluderDimsTheFirstLightAndTheEnvironment(t *testing.T) {
	lighting := sun(front)
	lighting.Lights, lighting.Ambient, lighting.Occluder = append(lighting.Lights, lighting.Lights...), white, blinds{.25, .5}
	near(t, "the light", probe(t, pbr(.6, 1, 1), lighting, front)[0], 1.25*core(front, front, .6, 1, 1, .04, 1)+.5*.6)
}

func TestSoftLightLeavesGlossToTheEnvironment(t *testing.T) {
	soft := sun(front)
	soft.Lights[0].Soft = true
	near(t, "a mirror", probe(t, pbr(1, 1, material.Gloss), soft, front)[0], 0)
	near(t, "a rough metal", probe(t, pbr(1, 1, 1), soft, front)[0], core(front, front, 1, 1, 1, .04, 1))
}

func TestPoints(t *testing.T) {
	point := func(normals [][3]float32, lighting material.Lighting) float64 {
		mesh := props.Must(pipeline.NewUnindexedMesh(pipeline.Points, pipeline.Vertices{Positions: [][3]float32{{}}, Normals: normals}))
		return probeMesh(t, mesh, pbr(.6, 0, 1).Under(&lighting), front, pipeline.State{PointSize: 3})[0]
	}
	near(t, "without normals", point(nil, sun(tilted(80))), .6)
	near(t, "occluded", point(nil, material.Lighting{Occluder: blinds{0, .5}}), .3)
	near(t, "with a normal", point([][3]float32{{0, 0, 1}}, sun(front)), core(front, front, .6, 0, 1, .04, 1))
	near(t, "with one that points away", point([][3]float32{{0, 0, -1}}, sun(front)), core(front, front, .6, 0, 1, .04, 1))
}

func TestUnlitMultipliesItsColours(t *testing.T) {
	v := props.Square().Vertices()
	v.Colors = [][4]float32{{.5, 1, 1, .5}, {.5, 1, 1, .5}, {.5, 1, 1, .5}, {.5, 1, 1, .5}}
	mesh := props.Must(pipeline.NewMesh(pipeline.Triangles, v, props.Square().Indices()))
	got := probeMesh(t, mesh, material.Unlit{Color: [4]float32{.8, .4, 1, 1}, Map: texel(255, 255, 0, 102)}, front, pipeline.State{})
	for k, want := range []float64{.4, .4, 0, .2} {
		near(t, fmt.Sprint("channel ", k), got[k], want)
	}
}
