package material_test

import (
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/props"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/texture"
)

var (
	front = geom.Vec3{0, 0, 1}
	white = [3]float32{1, 1, 1}
)

// tilted returns the direction so many degrees from +Z toward +X.
func tilted(degrees float64) geom.Vec3 { return props.Circle(degrees / 360) }

func pbr(grey, metallic, roughness float32) *material.PBR {
	m := material.NewPBR([4]float32{grey, grey, grey, 1})
	m.Metallic, m.Roughness = metallic, roughness
	return m
}

func with(m *material.PBR, change func(*material.PBR)) *material.PBR {
	changed := *m
	change(&changed)
	return &changed
}

func sun(from geom.Vec3) material.Lighting {
	return material.Lighting{Lights: []material.Light{{Color: white, Direction: from.Scale(-1)}}}
}

func texel(r, g, b, a uint8) material.Map {
	img := image.NewNRGBA(image.Rect(0, 0, 1, 1))
	img.SetNRGBA(0, 0, color.NRGBA{r, g, b, a})
	return material.Map{Texture: texture.New(img)}
}

// probe returns a shader's unrounded colour at the origin of a square that faces +Z, with its tangent along +X.
func probe(t *testing.T, m *material.PBR, lighting material.Lighting, view geom.Vec3) [4]float64 {
	t.Helper()
	return probeMesh(t, props.Square(), m.Under(&lighting), view, pipeline.State{})
}

func probeMesh(t *testing.T, mesh *pipeline.Mesh, shader pipeline.Shader, view geom.Vec3, state pipeline.State) (c [4]float64) {
	t.Helper()
	frame := pipeline.NewFrame(1, 1)
	frame.Camera = pipeline.Camera{View: geom.LookAt(view, geom.Vec3{}, geom.Vec3{0, 1, 0}), Projection: geom.Orthographic(-.1, .1, -.1, .1, -9, 9)}
	shaded := false
	frame.Draw(mesh, pipeline.ShaderFunc(func(f *pipeline.Fragments) {
		shader.Shade(f)
		for k := range c {
			c[k], shaded = float64(f.Color[k][0]), true
		}
	}), state)
	if _, err := frame.Render(t.Context()); err != nil || !shaded {
		t.Fatalf("shaded %v, error %v", shaded, err)
	}
	return c
}

// near checks a value to within half a percent.
func near(t *testing.T, what string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) <= .005*math.Abs(want)+1e-5) {
		t.Errorf("%s is %.5f, want %.5f", what, got, want)
	}
}

// The rest is the specifications' formulas as they are written, for a normal of +Z.

func fresnel(f0, f90, cosine float64) float64 { return f0 + (f90-f0)*math.Pow(1-cosine, 5) }

// microfacets is GGX's distribution times its visibility, with an alpha along x and one along y.
func microfacets(l, v geom.Vec3, ax, ay float64) float64 {
	h := l.Add(v).Unit()
	e := h[0]*h[0]/(ax*ax) + h[1]*h[1]/(ay*ay) + h[2]*h[2]
	d := 1 / (math.Pi * ax * ay * e * e)
	stretched := func(w geom.Vec3) float64 { return geom.Vec3{ax * w[0], ay * w[1], w[2]}.Length() }
	return d * .5 / (l[2]*stretched(v) + v[2]*stretched(l))
}

// core is appendix B times the cosine, with a dielectric of any reflectance.
func core(l, v geom.Vec3, base, metallic, roughness, f0, f90 float64) float64 {
	vh, specular := v.Dot(l.Add(v).Unit()), microfacets(l, v, roughness*roughness, roughness*roughness)
	f := fresnel(f0, f90, vh)
	return l[2] * ((1-metallic)*((1-f)*base/math.Pi+f*specular) + metallic*fresnel(base, 1, vh)*specular)
}
