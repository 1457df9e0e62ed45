package fauxcompat_test

import (
	"errors"
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/fogleman/fauxgl"

	"github.com/trigon/trigon/cull"
	"github.com/trigon/trigon/fauxcompat"
	"github.com/trigon/trigon/golden"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/texture"
)

const width, height = 200, 150

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// draw goes a primitive at a time, because fauxgl's threads race for its depth buffer.
func draw(dc *fauxgl.Context, m *fauxgl.Mesh) {
	for _, t := range m.Triangles {
		dc.DrawTriangle(t)
	}
	for _, l := range m.Lines {
		dc.DrawLine(l)
	}
}

// wantAlike allows for fauxgl's rounding down, and for so many pixels on edges, where it has no fill rule.
func wantAlike(t *testing.T, got *image.NRGBA, want *fauxgl.Context, edges int) {
	t.Helper()
	if result := must(golden.Compare(want.Image(), got, golden.MaxChannelStep(2), golden.MaxDifferingPixels(edges))); !result.Match {
		t.Error(result)
	}
}

type funcShader struct {
	vertex   func(fauxgl.Vertex) fauxgl.Vertex
	fragment func(fauxgl.Vertex) fauxgl.Color
}

func (s funcShader) Vertex(v fauxgl.Vertex) fauxgl.Vertex  { return s.vertex(v) }
func (s funcShader) Fragment(v fauxgl.Vertex) fauxgl.Color { return s.fragment(v) }

func ramp() image.Image {
	img := image.NewNRGBA(image.Rect(0, 0, 256, 256))
	for i := range 256 * 256 {
		img.SetNRGBA(i%256, i/256, color.NRGBA{uint8(i), uint8(i / 256), 0, 255})
	}
	return img
}

func TestShadersDrawAsInFauxgl(t *testing.T) {
	matrix, globe := phong(width, height).Matrix, fauxgl.NewLatLngSphere(15, 15)
	for _, t := range globe.Triangles {
		for _, v := range []*fauxgl.Vertex{&t.V1, &t.V2, &t.V3} {
			v.Color, v.Texture.Z = fauxgl.Color{R: v.Position.X/2 + .5, G: .3, B: v.Texture.Y, A: 1}, v.Position.Y/2+.5
		}
	}
	squash := func(v fauxgl.Vertex) fauxgl.Vertex {
		v.Position.Y *= .7
		v.Normal, v.Color.G = v.Normal.MulScalar(-5), v.Texture.X
		v.Output = matrix.MulPositionW(v.Position)
		return v
	}
	unit := func(v fauxgl.Vector) fauxgl.Color {
		return fauxgl.Color{R: v.X/2 + .5, G: v.Y/2 + .5, B: v.Z/2 + .5, A: 1}
	}
	for name, shader := range map[string]fauxgl.Shader{
		"phong":    phong(width, height),
		"colours":  fauxgl.NewPhongShader(matrix, light, eye),
		"texture":  fauxgl.NewTextureShader(matrix, fauxgl.NewImageTexture(ramp())),
		"position": funcShader{squash, func(v fauxgl.Vertex) fauxgl.Color { return unit(v.Position) }},
		"normal":   funcShader{squash, func(v fauxgl.Vertex) fauxgl.Color { return unit(v.Normal) }},
		"colour":   funcShader{squash, func(v fauxgl.Vertex) fauxgl.Color { return v.Color }},
		"uvw":      funcShader{squash, func(v fauxgl.Vertex) fauxgl.Color { return unit(v.Texture) }},
		"output":   funcShader{squash, func(v fauxgl.Vertex) fauxgl.Color { return unit(v.Output.Vector().DivScalar(v.Output.W)) }},
		"discard": funcShader{squash, func(v fauxgl.Vertex) fauxgl.Color {
			if math.Sin(9*v.Position.Y) > 0 {
				return fauxgl.Discard
			}
			return unit(v.Position)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			theirs, ours := fauxgl.NewContext(width, height), fauxcompat.NewContext(width, height)
			theirs.Shader, theirs.Cull, ours.Shader, ours.Cull = shader, fauxgl.CullNone, shader, fauxgl.CullNone
			draw(theirs, globe)
			ours.DrawMesh(globe)
			wantAlike(t, must(ours.Render(t.Context())), theirs, 30)
		})
	}
}

func TestStateMeansWhatItDoesInFauxgl(t *testing.T) {
	first, second, third := cube(), fauxgl.NewSphere(1), fauxgl.NewCylinder(30, true)
	third.Transform(fauxgl.Scale(fauxgl.V(.4, .4, 2.5)))
	for name, c := range map[string]struct {
		edges int
		set   func(*fauxgl.Context)
	}{
		"defaults":     {15, func(*fauxgl.Context) {}},
		"cull front":   {15, func(dc *fauxgl.Context) { dc.Cull = fauxgl.CullFront }},
		"clockwise":    {15, func(dc *fauxgl.Context) { dc.FrontFace = fauxgl.FaceCW }},
		"no depth":     {15, func(dc *fauxgl.Context) { dc.ReadDepth = false }},
		"keep depth":   {15, func(dc *fauxgl.Context) { dc.WriteDepth = false }},
		"keep colour":  {15, func(dc *fauxgl.Context) { dc.WriteColor = false }},
		"no blending":  {15, func(dc *fauxgl.Context) { dc.AlphaBlend = false }},
		"bias":         {15, func(dc *fauxgl.Context) { dc.DepthBias, dc.WriteDepth = -.01, false }},
		"thicker wire": {250, func(dc *fauxgl.Context) { dc.Wireframe, dc.LineWidth, dc.WriteDepth = true, 3, false }}, // its lines have caps
	} {
		t.Run(name, func(t *testing.T) {
			theirs, ours := fauxgl.NewContext(width, height), fauxcompat.NewContext(width, height)
			theirs.ClearColorBufferWith(background)
			ours.ClearColor = background
			// One shader changes between draws, as is usual.
			shader := fauxgl.NewSolidColorShader(phong(width, height).Matrix, green)
			both := func(m *fauxgl.Mesh, c fauxgl.Color, set func(*fauxgl.Context)) {
				saved := *theirs
				set(theirs)
				shader.Color, theirs.Shader, ours.Shader = c, shader, shader
				ours.Cull, ours.FrontFace, ours.Wireframe, ours.LineWidth = theirs.Cull, theirs.FrontFace, theirs.Wireframe, theirs.LineWidth
				ours.ReadDepth, ours.WriteDepth, ours.DepthBias = theirs.ReadDepth, theirs.WriteDepth, theirs.DepthBias
				ours.WriteColor, ours.AlphaBlend = theirs.WriteColor, theirs.AlphaBlend
				draw(theirs, m)
				ours.DrawMesh(m)
				*theirs = saved
			}
			paint := fauxgl.Color{R: 1, A: .6}
			if name == "thicker wire" {
				paint.A = 1
			}
			both(first, green, func(*fauxgl.Context) {})
			both(second, paint, c.set)
			both(third, fauxgl.Black, func(*fauxgl.Context) {})
			wantAlike(t, must(ours.Render(t.Context())), theirs, c.edges)
		})
	}
}

func TestLinesAndMeshesWithoutNormals(t *testing.T) {
	theirs, ours := fauxgl.NewContext(width, height), fauxcompat.NewContext(width, height)
	theirs.Shader, ours.Shader = phong(width, height), phong(width, height)
	draw(theirs, cube())
	converted := must(fauxcompat.Triangles(cube()))
	ours.Draw(must(pipeline.NewMesh(pipeline.Triangles, pipeline.Vertices{Positions: converted.Vertices().Positions}, converted.Indices())))

	line := fauxgl.NewLineMesh([]*fauxgl.Line{fauxgl.NewLineForPoints(fauxgl.V(-.9, -.9, -.9), fauxgl.V(.9, .7, -.9))})
	theirs.Shader = fauxgl.NewSolidColorShader(fauxgl.Identity(), fauxgl.White)
	ours.Shader = theirs.Shader
	draw(theirs, line)
	ours.DrawMesh(line)
	wantAlike(t, must(ours.Render(t.Context())), theirs, 15)
}

func TestPortsDrawAsFauxgl(t *testing.T) {
	m, theirs, frame := knot(120, 16), fauxgl.NewContext(width, height), newFrame(width, height)
	theirs.Shader = phong(width, height)
	theirs.ClearColorBufferWith(background)
	draw(theirs, m)
	frame.Draw(must(fauxcompat.Triangles(m)), pipeline.ShaderFunc(batchPhong), pipeline.State{Cull: cull.Back})
	wantAlike(t, must(frame.Render(t.Context())), theirs, 30)

	// The same image lies the same way up.
	m = fauxgl.NewLatLngSphere(15, 15)
	theirs.Shader = fauxgl.NewTextureShader(phong(width, height).Matrix, fauxgl.NewImageTexture(ramp()))
	theirs.ClearColorBufferWith(background)
	theirs.ClearDepthBuffer()
	draw(theirs, m)
	ramped := material.Map{Texture: texture.New(ramp()), Sampler: texture.Sampler{Mip: texture.MipNone, WrapU: texture.Clamp, WrapV: texture.Clamp}}
	frame.Draw(must(fauxcompat.Triangles(m)), material.Unlit{Map: ramped}, pipeline.State{Cull: cull.Back})
	wantAlike(t, must(frame.Render(t.Context())), theirs, 30)
}

func TestFaultyShaderIsAnError(t *testing.T) {
	dc := fauxcompat.NewContext(width, height)
	for _, dc.Shader = range []fauxgl.Shader{funcShader{}, funcShader{vertex: phong(width, height).Vertex}, (*fauxgl.PhongShader)(nil)} {
		dc.DrawMesh(cube())
		if _, err := dc.Render(t.Context()); !errors.As(err, new(*pipeline.PanicError)) {
			t.Errorf("got %v, want a panic", err)
		}
	}
	dc.Shader = nil
	dc.DrawMesh(cube())
	if _, err := dc.Render(t.Context()); err == nil {
		t.Error("no shader gives no error")
	}
	must(dc.Render(t.Context()))
}
