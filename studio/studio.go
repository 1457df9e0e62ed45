// Package studio lights a scene as a product photographer would: with soft boxes
// or a panorama, a key light's shadow, ambient occlusion and a shadow on the floor.
// It also draws what glass shows.
//
// Each effect is a small pass of its own, whose result the scene's shaders look up.
// The world's up is +Y.
package studio

//go:generate go run ../internal/kernelgen

import (
	"cmp"
	"context"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/scene"
)

// A Look says how a scene is lit. The zero value is the soft boxes, with shadow and occlusion.
type Look struct {
	// Panorama, unless nil, lights the scene in place of the soft boxes, which move with the camera.
	Panorama *Panorama
	// SceneLights uses the scene's own lights alone: no environment, shadow or occlusion.
	SceneLights bool

	NoShadow, NoOcclusion bool
	GroundShadow          bool // on an unseen floor under the scene's lowest point

	Stops     float64 // of exposure: each doubles the light
	NoToneMap bool    // cut bright light off, where PBR Neutral would roll it off
}

// A Studio draws the passes of a look, and keeps their memory for the next picture.
// The zero value is ready. It is for one goroutine at a time.
type Studio struct {
	lighting material.Lighting
	boxes    softBoxes
	maps     maps
	ground   ground
	backdrop backdrop
}

// A shoot is one call of Paint.
type shoot struct {
	frame   *pipeline.Frame
	painter *scene.Painter
	scene   *scene.Scene
	// The sphere around the scene in the world, which stays as it is when the painter's root turns.
	center geom.Vec3
	radius float64
}

// Paint queues a scene on frame, lit. The frame's size and camera must be set, and it must be rendered before
// the studio paints again. Paint sets the painter's Lighting; its Root may move, turn and scale evenly.
func (s *Studio) Paint(ctx context.Context, frame *pipeline.Frame, painter *scene.Painter, model *scene.Scene, look Look) error {
	sh := shoot{frame: frame, painter: painter, scene: model}
	s.lighting = material.Lighting{Exposure: float32(geom.Pow(2, look.Stops)), Unit: float32(sh.unit()), ToneMap: material.Neutral}
	if look.NoToneMap {
		s.lighting.ToneMap = material.Clamp
	}
	painter.Lighting = &s.lighting
	if !look.SceneLights || look.GroundShadow {
		sh.measure()
	}
	if look.SceneLights {
		s.lighting.Lights = model.Lights(painter.Root)
	} else {
		defer func(centroid bool) { painter.State.Centroid = centroid }(painter.State.Centroid)
		painter.State.Centroid = true
		if err := s.light(ctx, sh, look); err != nil {
			return err
		}
	}
	var floor *ground
	if look.GroundShadow && sh.radius > 0 {
		floor = &s.ground
		if err := floor.draw(ctx, sh); err != nil {
			return err
		}
	}
	if hasGlass(model.Roots) {
		behind, err := s.backdrop.draw(ctx, sh, floor)
		if err != nil {
			return err
		}
		s.lighting.Backdrop = behind
	}
	floor.paint(frame)
	painter.Paint(frame, model)
	return nil
}

// light sets the environment and its key light up, and draws the maps of what blocks them.
func (s *Studio) light(ctx context.Context, sh shoot, look Look) error {
	if p := look.Panorama; p != nil {
		s.lighting.Environment, s.lighting.Lights = p, p.sun
	} else {
		key := s.boxes.arrange(sh.frame.Camera.View.OrIdentity())
		s.lighting.Environment, s.lighting.Lights = &s.boxes, []material.Light{key}
	}
	m := &s.maps
	m.shadowed, m.occluded = !look.NoShadow && len(s.lighting.Lights) > 0 && sh.radius > 0, !look.NoOcclusion && sh.radius > 0
	if m.shadowed {
		if err := m.shadow.draw(ctx, sh, s.lighting.Lights[0].Direction); err != nil {
			return err
		}
	}
	if m.occluded {
		if err := m.occlusion.draw(ctx, sh); err != nil {
			return err
		}
	}
	s.lighting.Occluder = m
	return nil
}

// maps is the material.Occluder of a picture.
type maps struct {
	shadow             shadowMap
	occlusion          occlusionMap
	shadowed, occluded bool
}

func (m *maps) Shadow(out *geom.Lanes, f *pipeline.Fragments, normals *[3]geom.Lanes) {
	if m.shadowed {
		lookUpShadow(out, &m.shadow.lookup, f.Position(), normals, f.N)
	} else {
		unblocked(out, f.N)
	}
}

func (m *maps) Occlusion(out *geom.Lanes, f *pipeline.Fragments, normals *[3]geom.Lanes) {
	switch lookup := &m.occlusion.lookup; {
	case !m.occluded || f.Mesh().Topology() == pipeline.Lines:
		unblocked(out, f.N)
	case f.HasNormals():
		lookUpOcclusion(out, lookup, f.Pixel(), f.Position(), normals, f.N)
	default:
		step := max(f.State().PointSize*lookup.perPixel[0], 1.5)
		shadeCloud(out, lookup, f.Pixel(), f.Position(), cloudTaps, min(step, lookup.border/cloudReach), f.N)
	}
}

// unit returns the length in the world of one of the scene's units.
func (sh *shoot) unit() float64 { return sh.painter.Root.OrIdentity().Column(0).Length() }

// measure finds the sphere around the scene. Its radius is 0 if the scene has no size.
func (sh *shoot) measure() {
	box := geom.EmptyBox()
	for instance := range sh.scene.Instances(geom.Mat4{}) {
		box = box.Union(instance.Mesh.Bounds().Transform(instance.Transform))
	}
	if box.Size().Finite() {
		sh.center, sh.radius = sh.painter.Root.OrIdentity().Point(box.Center()), float64(box.Size().Length()*sh.unit()/2)
	}
}

// side returns the number of pixels across the picture.
func (sh *shoot) side() int { return min(sh.frame.Width, sh.frame.Height) }

// paint queues the scene on a pass, restyled by the painter's own function and then by another.
func (sh *shoot) paint(pass *pipeline.Frame, restyle func(*scene.Instance, pipeline.Shader, *pipeline.State) (pipeline.Shader, bool)) {
	p, own := sh.painter, sh.painter.Restyle
	defer func() { p.Restyle = own }()
	p.Restyle = func(instance *scene.Instance, shader pipeline.Shader, state *pipeline.State) (pipeline.Shader, bool) {
		keep := true
		if own != nil {
			shader, keep = own(instance, shader, state)
		}
		if !keep {
			return nil, false
		}
		return restyle(instance, shader, state)
	}
	pass.Threads = sh.frame.Threads
	p.Paint(pass, sh.scene)
}

// blockers says what blocks light in a pass beside solid triangles.
type blockers struct {
	pointScale float32 // of points' sizes; 0 leaves them out
	glass      bool
}

// drawDepth draws the depth of all that blocks light into pass, whose size and camera are set.
func (sh *shoot) drawDepth(ctx context.Context, pass *pipeline.Frame, also blockers) error {
	cutOuts := map[*material.PBR]pipeline.Shader{}
	sh.paint(pass, func(instance *scene.Instance, shader pipeline.Shader, state *pipeline.State) (pipeline.Shader, bool) {
		m, topology := instance.Material, instance.Mesh.Topology()
		if m.Transmits() && !also.glass || topology == pipeline.Lines || topology == pipeline.Points && also.pointScale == 0 {
			return nil, false
		}
		*state = pipeline.State{Transform: state.Transform, Cull: state.Cull, Front: state.Front, PointSize: max(cmp.Or(state.PointSize, 1)*also.pointScale, 1)}
		if m == nil || m.Alpha != material.Blend {
			return shader, true
		}
		if cutOuts[m] == nil {
			solid := *m
			solid.Alpha, solid.AlphaCutoff = material.Mask, solidAlpha
			cutOuts[m] = solid.Under(nil)
		}
		return cutOuts[m], m.Color[3] >= solidAlpha
	})
	return pass.RenderDepth(ctx)
}

// solidAlpha is the alpha from which a blended surface blocks light.
const solidAlpha = .7

// DefaultMaterial returns the material for parts that have none: a satin blue-grey that reads on white and on dark pages.
func DefaultMaterial() *material.PBR {
	m := material.NewPBR([4]float32{.30, .39, .54, 1})
	m.Roughness = .38
	return m
}
