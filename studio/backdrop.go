package studio

import (
	"context"
	"image"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/scene"
)

// A backdrop is the picture that glass shows: the scene without the nearest layer of glass. The layers behind that are blended.
type backdrop struct {
	glass, colors pipeline.Frame
	nearest       glassDepth
}

// glassDepth is the depth of the nearest glass at each pixel.
type glassDepth struct {
	depths   []float32
	toScreen geom.Rows
	width    int32
}

func hasGlass(nodes []*scene.Node) bool {
	for _, node := range nodes {
		for _, part := range node.Parts {
			if part.Material.Transmits() {
				return true
			}
		}
		if hasGlass(node.Children) {
			return true
		}
	}
	return false
}

// draw draws the backdrop, with a floor unless that is nil.
func (b *backdrop) draw(ctx context.Context, sh shoot, floor *ground) (*material.Backdrop, error) {
	f, pass := sh.frame, &b.glass
	pass.Width, pass.Height, pass.Camera = max(f.Width, 4), f.Height, f.Camera // peel reads four depths at once
	sh.paint(pass, func(instance *scene.Instance, shader pipeline.Shader, state *pipeline.State) (pipeline.Shader, bool) {
		state.Blend = pipeline.Opaque
		return shader, instance.Material.Transmits()
	})
	if err := pass.RenderDepth(ctx); err != nil {
		return nil, err
	}
	toScreen := f.Camera.ToScreen(image.Rect(0, 0, pass.Width, pass.Height))
	b.nearest = glassDepth{pass.Depth(), toScreen.Rows(), int32(pass.Width)}

	pass = &b.colors
	pass.Width, pass.Height, pass.Camera, pass.Raw, pass.Samples = b.glass.Width, f.Height, f.Camera, f.Raw, f.Samples
	floor.paint(pass)
	sh.paint(pass, func(instance *scene.Instance, shader pipeline.Shader, _ *pipeline.State) (pipeline.Shader, bool) {
		if instance.Material.Transmits() {
			return peeled{shader, &b.nearest}, true
		}
		return shader, true
	})
	picture, err := pass.RenderTexture(ctx)
	return &material.Backdrop{Picture: picture, ToPicture: f.Camera.ToScreen(image.Rect(0, 0, 1, 1)), Background: f.Background}, err
}

// peeled shades glass only where other glass is in front of it.
type peeled struct {
	shader  pipeline.Shader
	nearest *glassDepth
}

func (peeled) Discards() bool { return true }

func (p peeled) Shade(f *pipeline.Fragments) {
	p.shader.Shade(f)
	peel(f.Discarded(), p.nearest, f.Pixel(), f.Position(), f.N)
}
