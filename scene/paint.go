package scene

import (
	"cmp"
	"slices"

	"github.com/trigon/trigon/cull"
	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/pipeline"
)

// A Painter turns a scene into draws. Using one again saves its allocations.
type Painter struct {
	Root     geom.Mat4 // from the scene to the world; the zero value is the identity
	Lighting *material.Lighting
	// Default is for parts without a material, and is made white for those with vertex colours. Nil is a matt grey.
	Default *material.PBR
	// Cull, unless nil, replaces each material's choice.
	Cull *cull.Face
	// State is what each draw starts from. The painter sets its Transform, Cull and Blend, and
	// its ID to the instance's number in Scene.Instances, counting from 1.
	State pipeline.State
	// Restyle, unless nil, may change a draw's state and returns its shader, or false to leave it out.
	Restyle func(instance *Instance, shader pipeline.Shader, state *pipeline.State) (pipeline.Shader, bool)

	shaders  map[look]*material.Lit
	blended  []blendedDraw
	instance Instance
	state    pipeline.State
}

// A look is what decides a part's shader.
type look struct {
	material *material.PBR
	colored  bool // only without a material
}

type blendedDraw struct {
	mesh   *pipeline.Mesh
	shader pipeline.Shader
	state  pipeline.State
	z      float64 // in the camera's coordinates, so the least is the farthest
}

// Paint queues the scene on frame, as seen by the frame's camera: first the opaque
// parts, and then the blended ones from far to near, by the centres of their bounds.
func (p *Painter) Paint(frame *pipeline.Frame, s *Scene) {
	if p.shaders == nil {
		p.shaders = map[look]*material.Lit{}
	}
	view, id := frame.Camera.View.OrIdentity(), uint32(0)
	for p.instance = range s.Instances(p.Root) {
		id++
		instance, state := &p.instance, &p.state
		*state = p.State
		state.Transform, state.ID = instance.Transform, id
		shader, keep := p.style(instance.Part, state), true
		if p.Restyle != nil {
			shader, keep = p.Restyle(instance, shader, state)
		}
		switch {
		case !keep:
		case state.Blend == pipeline.Opaque || state.Blend == pipeline.Replace:
			frame.Draw(instance.Mesh, shader, *state)
		default:
			z := view.Point(instance.Transform.Point(instance.Mesh.Bounds().Center()))[2]
			p.blended = append(p.blended, blendedDraw{instance.Mesh, shader, *state, z})
		}
	}
	slices.SortStableFunc(p.blended, func(a, b blendedDraw) int { return cmp.Compare(a.z, b.z) })
	for i := range p.blended {
		frame.Draw(p.blended[i].mesh, p.blended[i].shader, p.blended[i].state)
	}
	clear(p.shaders)
	clear(p.blended)
	p.blended, p.instance = p.blended[:0], Instance{}
}

// style returns a part's shader, and sets the state that its material asks for.
func (p *Painter) style(part Part, state *pipeline.State) pipeline.Shader {
	key, m := look{material: part.Material}, part.Material
	if m == nil {
		key.colored, m = len(part.Mesh.Vertices().Colors) > 0, cmp.Or(p.Default, grey)
	}
	state.Cull = cull.None
	if p.Cull != nil {
		state.Cull = *p.Cull
	} else if part.Material != nil && !m.DoubleSided {
		state.Cull = cull.Back
	}
	shader := p.shaders[key]
	if shader == nil {
		if key.colored {
			m = new(*m)
			m.Color = [4]float32{1, 1, 1, m.Color[3]}
		}
		shader = m.Under(p.Lighting)
		p.shaders[key] = shader
	}
	state.Blend = shader.Blend()
	return shader
}

var grey = material.NewPBR([4]float32{.6, .6, .6, 1})
