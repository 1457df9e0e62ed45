package scene

import (
	"iter"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/material"
)

// Nodes yields every node with its transform to the scene's coordinates, parents first.
func (s *Scene) Nodes() iter.Seq2[*Node, geom.Mat4] {
	return func(yield func(*Node, geom.Mat4) bool) { walk(s.Roots, geom.Identity(), yield) }
}

func walk(nodes []*Node, parent geom.Mat4, yield func(*Node, geom.Mat4) bool) bool {
	for _, node := range nodes {
		world := parent.Mul(node.Transform.OrIdentity())
		if !yield(node, world) || !walk(node.Children, world, yield) {
			return false
		}
	}
	return true
}

// An Instance is a part in one of its places.
type Instance struct {
	Node *Node
	Part
	Transform geom.Mat4 // from the mesh to the world
}

// Instances yields each part in each of its places, in a fixed order. root takes the scene to the world; its zero value is the identity.
func (s *Scene) Instances(root geom.Mat4) iter.Seq[Instance] {
	return func(yield func(Instance) bool) {
		walk(s.Roots, root.OrIdentity(), func(node *Node, world geom.Mat4) bool {
			for _, part := range node.Parts {
				if !yield(Instance{node, part, world}) {
					return false
				}
			}
			return true
		})
	}
}

// Bounds returns a box around every part, in the scene's coordinates. It is tight where no part is turned.
func (s *Scene) Bounds() geom.Box {
	box := geom.EmptyBox()
	for instance := range s.Instances(geom.Identity()) {
		box = box.Union(instance.Mesh.Bounds().Transform(instance.Transform))
	}
	return box
}

// Lights returns the scene's lights in the world. Where root scales the scene, they light it as they did before.
func (s *Scene) Lights(root geom.Mat4) (lights []material.Light) {
	root = root.OrIdentity()
	scale := root.Column(0).Length()
	walk(s.Roots, root, func(node *Node, world geom.Mat4) bool {
		if node.Light == nil {
			return true
		}
		light := *node.Light
		light.Position, light.Direction, light.Range = world.Point(light.Position), world.Direction(light.Direction).Unit(), light.Range*scale
		if light.Kind != material.Directional {
			light.Color = geom.Widen(light.Color).Scale(scale * scale).Narrow()
		}
		lights = append(lights, light)
		return true
	})
	return lights
}
