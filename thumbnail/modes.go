package thumbnail

import (
	"cmp"
	"context"
	"image"
	"image/color"
	"sync"

	"github.com/trigon/trigon/cull"
	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/scene"
	"github.com/trigon/trigon/texture"
)

// paint queues a take's draws, as its mode shows them.
func (r *Renderer) paint(ctx context.Context, t take) error {
	toward := t.view.Inverse().Direction(geom.Vec3{-.3, .4, 1}).Unit().Narrow()
	switch t.Mode {
	case Wireframe:
		r.paintWires(t, cmp.Or(t.Color, "#5b7fb5"), cmp.Or(t.culled(), new(cull.None)))
	case Edges:
		r.painter.State.SlopeBias = -t.scaled(t.wireWidth(t.Options)) // or the faces would hide half of each edge
		if err := r.paintLit(ctx, t); err != nil {
			return err
		}
		r.paintWires(t, "#1c2430", t.culled())
	case Normals:
		r.paintOpaque(t, normalColors(t.view))
	case UV:
		r.paintOpaque(t, modelled(toward, uvChecker))
	case Winding:
		r.painter.Cull = new(cull.None)
		r.paintOpaque(t, modelled(toward, sideColors(Color("#4f8ff0").linear(t.raw()), Color("#f0503c").linear(t.raw()))))
	case Overdraw:
		r.paintCounts(t)
	default:
		return r.paintLit(ctx, t)
	}
	return nil
}

// culled returns the faces that are left out, or nil where each material decides.
func (o Options) culled() *cull.Face {
	switch o.Cull {
	case "back":
		return new(cull.Back)
	case "front":
		return new(cull.Front)
	case "none":
		return new(cull.None)
	}
	return nil
}

func (o Options) front() cull.Winding {
	if o.FrontFace == "cw" {
		return cull.Clockwise
	}
	return cull.CounterClockwise
}

// A cutOut colours what a material does not discard.
type cutOut struct {
	pipeline.Discarder
	color pipeline.ShaderFunc
}

func (c cutOut) Shade(f *pipeline.Fragments) {
	c.Discarder.Shade(f)
	c.color(f)
}

// paintOpaque draws every surface solid, with one shader. Cut-outs keep their holes.
func (r *Renderer) paintOpaque(t take, shader pipeline.ShaderFunc) {
	r.painter.Restyle = func(_ *scene.Instance, own pipeline.Shader, state *pipeline.State) (pipeline.Shader, bool) {
		state.Blend, state.Centroid = pipeline.Opaque, true
		if masked, ok := own.(pipeline.Discarder); ok && masked.Discards() {
			return cutOut{masked, shader}, true
		}
		return shader, true
	}
	r.painter.Paint(&r.frame, t.scene)
}

func (r *Renderer) paintWires(t take, ink Color, culled *cull.Face) {
	rgba := ink.linear(t.raw())
	shader := pipeline.ShaderFunc(func(f *pipeline.Fragments) { fill(f, rgba) })
	width, bias := t.scaled(t.wireWidth(t.Options)), t.wireBias()
	r.painter.Cull = culled
	r.painter.Restyle = func(instance *scene.Instance, _ pipeline.Shader, state *pipeline.State) (pipeline.Shader, bool) {
		state.Blend, state.SlopeBias = pipeline.Opaque, 0
		if instance.Mesh.Topology() != pipeline.Triangles {
			return shader, t.Mode == Wireframe
		}
		state.Wireframe, state.LineWidth, state.DepthBias = true, width, bias
		return shader, true
	}
	r.painter.Paint(&r.frame, t.scene)
}

func fill(f *pipeline.Fragments, rgba [4]float32) {
	for k, value := range rgba {
		for i := range f.N {
			f.Color[k][i] = value
		}
	}
}

func dot(lanes *[3]geom.Lanes, i int, v [3]float32) float32 {
	return float32(lanes[0][i]*v[0]) + float32(lanes[1][i]*v[1]) + float32(lanes[2][i]*v[2])
}

func normalColors(view geom.Mat4) pipeline.ShaderFunc {
	rows := view.Rows()
	return func(f *pipeline.Fragments) {
		if fill(f, [4]float32{.5, .5, 1, 1}); !f.HasNormals() {
			return
		}
		normal, facing := f.Normal(), f.Facing()
		for k := range 3 {
			for i := range f.N {
				f.Color[k][i] = float32(.5*facing[i]*dot(normal, i, [3]float32(rows[k][:]))) + .5
			}
		}
	}
}

// modelled darkens a shader's colours away from a direction, so that the shape shows.
func modelled(toward [3]float32, flat pipeline.ShaderFunc) pipeline.ShaderFunc {
	return func(f *pipeline.Fragments) {
		if flat(f); !f.HasNormals() {
			return
		}
		normal := f.Normal()
		for i := range f.N {
			cosine := dot(normal, i, toward)
			light := .25 + float32(.75*max(cosine, -cosine))
			for k := range 3 {
				f.Color[k][i] *= light
			}
		}
	}
}

func sideColors(front, back [4]float32) pipeline.ShaderFunc {
	return func(f *pipeline.Fragments) {
		fill(f, front)
		for i, facing := range f.Facing()[:f.N] {
			for k := 0; k < 3 && facing < 0; k++ {
				f.Color[k][i] = back[k]
			}
		}
	}
}

func uvChecker(f *pipeline.Fragments) {
	if f.Mesh().Vertices().UVs == nil {
		fill(f, [4]float32{.4, .4, .4, 1})
		return
	}
	checker().Sample(&f.Color, f.UV(0), f.N, texture.Sampler{}, f.Encoding())
}

var checker = sync.OnceValue(func() *texture.Texture {
	const side, square = 512, 32
	img := image.NewNRGBA(image.Rect(0, 0, side, side))
	for y := range side {
		for x := range side {
			u, v := x/square, y/square
			c := color.NRGBA{uint8(30 + 12*u), uint8(30 + 12*v), uint8(170 - 4*(u+v)), 255}
			if (u+v)%2 == 0 {
				c = color.NRGBA{170 + c.R/3, 170 + c.G/3, 170 + c.B/3, 255}
			}
			img.SetNRGBA(x, y, c)
		}
	}
	return texture.New(img)
})

// paintCounts makes the frame count, in red, the surfaces under each pixel.
func (r *Renderer) paintCounts(t take) {
	r.frame.Samples, r.frame.Raw, r.frame.Background = 1, true, [4]float32{3: 1}
	one := pipeline.ShaderFunc(func(f *pipeline.Fragments) { fill(f, [4]float32{1. / 255, 0, 0, 1}) })
	r.painter.Restyle = func(_ *scene.Instance, _ pipeline.Shader, state *pipeline.State) (pipeline.Shader, bool) {
		state.Blend, state.DepthTest = pipeline.Add, pipeline.Always
		return one, true
	}
	r.painter.Paint(&r.frame, t.scene)
}

// colorCounts turns the counts of paintCounts into a heat map.
func colorCounts(img *image.NRGBA, background Color) {
	none, _ := background.nrgba()
	heat := [...]color.NRGBA{
		none, {40, 80, 200, 255}, {20, 160, 170, 255}, {70, 190, 70, 255}, {240, 220, 50, 255},
		{250, 150, 30, 255}, {220, 40, 30, 255}, {255, 190, 255, 255},
	}
	for pixel := img.Pix; len(pixel) >= 4; pixel = pixel[4:] {
		c := heat[min(int(pixel[0]), len(heat)-1)]
		pixel[0], pixel[1], pixel[2], pixel[3] = c.R, c.G, c.B, c.A
	}
}
