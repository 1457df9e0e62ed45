package fauxcompat_test

import (
	"image"
	"math"
	"testing"

	"github.com/fogleman/fauxgl"

	"github.com/trigon/trigon/cull"
	"github.com/trigon/trigon/fauxcompat"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/mesh"
	"github.com/trigon/trigon/pipeline"
)

// The scene follows fauxgl's README: one mesh under one light, with highlights.
var (
	eye        = fauxgl.V(-3, 1.5, -2).MulScalar(1.15)
	light      = fauxgl.V(-.75, 1, .25).Normalize()
	green      = fauxgl.HexColor("#468966")
	background = fauxgl.HexColor("#fff8e3")
	view       = fauxgl.LookAt(eye, fauxgl.Vector{}, fauxgl.V(0, 1, 0))
)

func projection(width, height int) fauxgl.Matrix {
	return fauxgl.Perspective(30, float64(width)/float64(height), 1, 10)
}

func phong(width, height int) *fauxgl.PhongShader {
	shader := fauxgl.NewPhongShader(projection(width, height).Mul(view), light, eye)
	shader.ObjectColor = green
	return shader
}

func cube() *fauxgl.Mesh {
	m := fauxgl.NewCube()
	m.Transform(fauxgl.Scale(fauxgl.V(1.3, 1.3, 1.3)))
	return m
}

// knot is a tube around a trefoil, which hides parts of itself. It has 2*along*around triangles.
func knot(along, around int) *fauxgl.Mesh {
	center := func(t float64) fauxgl.Vector {
		return fauxgl.V(-math.Sin(3*t), math.Cos(t)-2*math.Cos(2*t), math.Sin(t)+2*math.Sin(2*t)).MulScalar(.27)
	}
	vertex := func(i, j int) fauxgl.Vertex {
		t, turn := 2*math.Pi*float64(i%along)/float64(along), 2*math.Pi*float64(j%around)/float64(around)
		forward := center(t + 1e-4).Sub(center(t)).Normalize()
		side := forward.Cross(fauxgl.V(1, 0, 0)).Normalize()
		normal := side.MulScalar(math.Cos(turn)).Add(forward.Cross(side).MulScalar(math.Sin(turn)))
		return fauxgl.Vertex{Position: center(t).Add(normal.MulScalar(.22)), Normal: normal}
	}
	m := fauxgl.NewEmptyMesh()
	for i := range along {
		for j := range around {
			a, b, c, d := vertex(i, j), vertex(i, j+1), vertex(i+1, j+1), vertex(i+1, j)
			m.Triangles = append(m.Triangles, fauxgl.NewTriangle(a, b, c), fauxgl.NewTriangle(a, c, d))
		}
	}
	return m
}

// batchPhong is fauxgl's Phong shader as a user would port it.
func batchPhong(f *pipeline.Fragments) {
	n, p, from := f.Normal(), f.Position(), f.Eye()
	toLight, color := fauxcompat.Vector(light).Narrow(), fauxcompat.Color(green)
	lx, ly, lz := toLight[0], toLight[1], toLight[2]
	for i := range f.N {
		nx, ny, nz := n[0][i], n[1][i], n[2][i]
		shine := float32(.2)
		if diffuse := nx*lx + ny*ly + nz*lz; diffuse > 0 {
			shine += .8 * diffuse
			x, y, z := from[0]-p[0][i], from[1]-p[1][i], from[2]-p[2][i]
			if s := 2*diffuse*(nx*x+ny*y+nz*z) - (lx*x + ly*y + lz*z); s > 0 {
				s = s * s / (x*x + y*y + z*z)
				for range 4 { // to the 32nd power in all
					s *= s
				}
				shine += s
			}
		}
		f.Color[0][i], f.Color[1][i], f.Color[2][i], f.Color[3][i] = color[0]*shine, color[1]*shine, color[2]*shine, 1
	}
}

func builtIn() pipeline.Shader {
	m := material.NewPBR(fauxcompat.Color(green))
	m.Roughness = .4
	return m.Under(&material.Lighting{
		Lights:  []material.Light{{Color: [3]float32{2.5, 2.5, 2.5}, Direction: fauxcompat.Vector(light.Negate())}},
		Ambient: [3]float32{.2, .2, .2},
	})
}

func newFrame(width, height int) *pipeline.Frame {
	frame := pipeline.NewFrame(width, height)
	frame.Camera = pipeline.Camera{View: fauxcompat.Matrix(view), Projection: fauxcompat.Matrix(projection(width, height))}
	frame.Raw, frame.Background = true, fauxcompat.Color(background)
	return frame
}

func Benchmark12Triangles(b *testing.B) { compare(b, cube()) }

func Benchmark870000Triangles(b *testing.B) { compare(b, knot(2900, 150)) }

// compare times whole frames, from clearing to the finished image, on all cores.
func compare(b *testing.B, theirs *fauxgl.Mesh) {
	const width, height = 1920, 1080
	b.Run("fauxgl", func(b *testing.B) {
		dc := fauxgl.NewContext(width, height)
		dc.Shader = phong(width, height)
		for b.Loop() {
			dc.ClearColorBufferWith(background)
			dc.ClearDepthBuffer()
			dc.DrawMesh(theirs)
		}
	})
	ours, img := mesh.Weld(must(fauxcompat.Triangles(theirs))), image.NewNRGBA(image.Rect(0, 0, width, height))
	frame, dc := newFrame(width, height), fauxcompat.NewContext(width, height)
	dc.Shader, dc.ClearColor = phong(width, height), background
	with := func(shader pipeline.Shader) func() error {
		return func() error {
			frame.Draw(ours, shader, pipeline.State{Cull: cull.Back})
			return frame.RenderInto(b.Context(), img)
		}
	}
	for _, way := range []struct {
		name string
		draw func() error
	}{
		{"built-in", with(builtIn())},
		{"batch", with(pipeline.ShaderFunc(batchPhong))},
		{"unchanged-shader", func() error { dc.Draw(ours); return dc.RenderInto(b.Context(), img) }},
		{"unchanged-mesh", func() error { dc.DrawMesh(theirs); return dc.RenderInto(b.Context(), img) }},
	} {
		b.Run(way.name, func(b *testing.B) {
			b.ReportAllocs()
			err := way.draw() // the first frame allocates
			for err == nil && b.Loop() {
				err = way.draw()
			}
			if err != nil {
				b.Fatal(err)
			}
		})
	}
}
