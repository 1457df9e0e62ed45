package studio

import (
	"context"
	"image"

	"github.com/trigon/trigon/cull"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/scene"
)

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

// drawBackdrop draws the picture that the nearest glass shows. Other glass is in it by its far sides, blended.
func (s *Studio) drawBackdrop(ctx context.Context, sh shoot, floored bool) error {
	f, pass, p := sh.frame, &s.backdrop, sh.painter
	pass.Width, pass.Height, pass.Camera, pass.Samples, pass.Raw, pass.Threads = f.Width, f.Height, f.Camera, f.Samples, f.Raw, f.Threads
	own := p.Restyle
	defer func() { p.Restyle = own }()
	p.Restyle = func(instance *scene.Instance, shader pipeline.Shader, state *pipeline.State) (pipeline.Shader, bool) {
		keep := true
		if own != nil {
			shader, keep = own(instance, shader, state)
		}
		if instance.Material.Transmits() {
			keep, state.Cull = keep && state.Cull == cull.None, cull.Front
		}
		return shader, keep
	}
	if floored {
		s.ground.paint(pass)
	}
	p.Paint(pass, sh.scene)
	picture, err := pass.RenderTexture(ctx)
	s.lighting.Backdrop = &material.Backdrop{Picture: picture, ToPicture: f.Camera.ToScreen(image.Rect(0, 0, 1, 1)), Background: f.Background}
	return err
}
