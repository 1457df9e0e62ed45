package scene

import (
	"iter"

	"github.com/trigon/trigon/geom"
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
