package thumbnail

import (
	"context"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/material"
)

// A look is what lighting keeps from one picture to the next.
type look struct {
	lighting material.Lighting
}

// paintLit queues the lit model on the frame. The frame and the painter are set up for the take.
func (r *Renderer) paintLit(_ context.Context, t take) error {
	lighting := &r.look.lighting
	*lighting = material.Lighting{Exposure: float32(geom.Pow(2, t.Exposure)), ToneMap: material.Neutral}
	if t.ToneMap == "none" {
		lighting.ToneMap = material.Clamp
	}
	if t.Lights == "file" {
		lighting.Lights = t.scene.Lights(t.placing())
	} else {
		lighting.Lights, lighting.Ambient = studioLights(t.view), [3]float32{.25, .25, .25}
		r.painter.State.Centroid = true
	}
	r.painter.Lighting = lighting
	r.painter.Paint(&r.frame, t.scene)
	return nil
}

// studioLights returns a key, a fill and a rim light that move with the camera.
func studioLights(view geom.Mat4) []material.Light {
	toWorld := view.Inverse()
	light := func(from geom.Vec3, intensity float32) material.Light {
		return material.Light{Color: [3]float32{intensity, intensity, intensity}, Direction: toWorld.Direction(from.Scale(-1))}
	}
	return []material.Light{light(geom.Vec3{-.5, .7, .6}, 2.4), light(geom.Vec3{.8, -.1, .5}, .6), light(geom.Vec3{.3, .5, -.8}, 1)}
}

// defaultMaterial is for parts that have none: a satin blue-grey that reads on white and on dark pages.
func (o Options) defaultMaterial() *material.PBR {
	m := material.NewPBR(Color("#9fb0c6").linear(o.raw()))
	m.Roughness = .45
	return m
}
