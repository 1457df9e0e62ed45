package thumbnail

import (
	"cmp"
	"slices"

	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/scene"
)

// A recoloring copies a scene in one colour. What the scene shares, the copy shares.
type recoloring struct {
	paint     *material.PBR
	nodes     map[*scene.Node]*scene.Node
	meshes    map[*pipeline.Mesh]*pipeline.Mesh
	materials map[*material.PBR]*material.PBR
	err       error
}

// recolored returns the scene in the options' colour, if they have one.
func recolored(s *scene.Scene, o Options) (*scene.Scene, error) {
	if o.Color == "" {
		return s, nil
	}
	paint := *o.defaultMaterial()
	if paint.Color, paint.DoubleSided = o.Color.linear(o.raw()), true; paint.Color[3] < 1 {
		paint.Alpha = material.Blend
	}
	r := recoloring{
		paint: &paint, nodes: map[*scene.Node]*scene.Node{}, meshes: map[*pipeline.Mesh]*pipeline.Mesh{},
		materials: map[*material.PBR]*material.PBR{nil: &paint},
	}
	painted := *s
	painted.Roots = r.copyAll(s.Roots)
	return &painted, r.err
}

func (r *recoloring) copyAll(nodes []*scene.Node) []*scene.Node {
	nodes = slices.Clone(nodes)
	for i, node := range nodes {
		if r.nodes[node] == nil {
			painted := *node
			painted.Children, painted.Parts = r.copyAll(node.Children), nil
			for _, part := range node.Parts {
				painted.Parts = append(painted.Parts, scene.Part{Mesh: r.mesh(part.Mesh), Material: r.material(part.Material)})
			}
			r.nodes[node] = &painted
		}
		nodes[i] = r.nodes[node]
	}
	return nodes
}

// material keeps what belongs to the shape: its sides and its relief.
func (r *recoloring) material(m *material.PBR) *material.PBR {
	if r.materials[m] == nil {
		painted := *r.paint
		painted.Unlit, painted.DoubleSided, painted.NormalMap, painted.NormalScale = m.Unlit, m.DoubleSided, m.NormalMap, m.NormalScale
		r.materials[m] = &painted
	}
	return r.materials[m]
}

// mesh drops the vertex colours.
func (r *recoloring) mesh(m *pipeline.Mesh) *pipeline.Mesh {
	vertices := m.Vertices()
	if vertices.Colors == nil {
		return m
	}
	if r.meshes[m] == nil {
		var err error
		if vertices.Colors = nil; m.Indices() == nil {
			r.meshes[m], err = pipeline.NewUnindexedMesh(m.Topology(), vertices)
		} else {
			r.meshes[m], err = pipeline.NewMesh(m.Topology(), vertices, m.Indices())
		}
		r.err = cmp.Or(r.err, err)
	}
	return r.meshes[m]
}
