package scene

import (
	"iter"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/material"
)

// Nodes yields every node with its transform to the scene's coordinates, parents first.
func (s *Scene) Nodes() iter.Seq2[*Node, geom.Mat4] {
	return s.nodes(geom.Mat4{}, func(*Node) bool { return true })
}

// Cameras is Nodes for just those with a camera.
func (s *Scene) Cameras() iter.Seq2[*Node, geom.Mat4] {
	return s.nodes(geom.Mat4{}, func(node *Node) bool { return node.Camera != nil })
}

func (s *Scene) nodes(root geom.Mat4, wanted func(*Node) bool) iter.Seq2[*Node, geom.Mat4] {
	return func(yield func(*Node, geom.Mat4) bool) { walk(s.Roots, root.OrIdentity(), wanted, yield) }
}

func walk(nodes []*Node, parent geom.Mat4, wanted func(*Node) bool, yield func(*Node, geom.Mat4) bool) bool {
	for _, node := range nodes {
		yields, branches := wanted(node), len(node.Children) > 0
		if !yields && !branches {
			continue
		}
		world := parent.Mul(node.Transform.OrIdentity())
		if yields && !yield(node, world) || branches && !walk(node.Children, world, wanted, yield) {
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
		walk(s.Roots, root.OrIdentity(), func(node *Node) bool { return len(node.Parts) > 0 }, func(node *Node, world geom.Mat4) bool {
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
	for node, world := range s.nodes(root, func(node *Node) bool { return node.Light != nil }) {
		light := *node.Light
		light.Position, light.Direction, light.Range = world.Point(light.Position), world.Direction(light.Direction).Unit(), light.Range*scale
		if light.Kind != material.Directional {
			light.Color = geom.Widen(light.Color).Scale(scale * scale).Narrow()
		}
		lights = append(lights, light)
	}
	return lights
}
