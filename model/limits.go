package model

import (
	"cmp"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/model/internal/source"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/scene"
)

// Limits bound what one model may use. A field left zero takes its value from DefaultLimits.
type Limits struct {
	FileBytes     int64 // of the model file, and of each side file
	UnpackedBytes int64 // of everything that is decompressed, together
	Triangles     int64 // drawn, counting every instance; lines and points count too
	Nodes         int64 // nodes and their parts, counting every instance
	TextureSide   int   // the width or height of a texture
	TexturePixels int64 // of all the textures in use, together
	Depth         int   // of nodes within nodes
}

// DefaultLimits returns limits that suit a workstation. A public server should set lower ones.
func DefaultLimits() Limits { return Limits(source.DefaultLimits()) }

func (l Limits) orDefaults() source.Limits {
	d := DefaultLimits()
	return source.Limits{
		FileBytes:     cmp.Or(l.FileBytes, d.FileBytes),
		UnpackedBytes: cmp.Or(l.UnpackedBytes, d.UnpackedBytes),
		Triangles:     cmp.Or(l.Triangles, d.Triangles),
		Nodes:         cmp.Or(l.Nodes, d.Nodes),
		TextureSide:   cmp.Or(l.TextureSide, d.TextureSide),
		TexturePixels: cmp.Or(l.TexturePixels, d.TexturePixels),
		Depth:         cmp.Or(l.Depth, d.Depth),
	}
}

// A tally is what drawing a node takes, with all that is below it.
type tally struct {
	primitives, nodes int64
	height            int // 0 while the node's children are being counted
}

// A census checks a scene against the limits. It visits each node once, so a
// small file of instances of instances is refused without being expanded.
type census struct {
	file      *source.File
	tallies   map[*scene.Node]tally
	materials map[*material.PBR]bool
	drawable  bool
}

// check refuses a scene that is over a limit, has a cycle or has nothing to
// draw. It returns the materials in use.
func check(f *source.File, s *scene.Scene) (map[*material.PBR]bool, error) {
	c := census{file: f, tallies: map[*scene.Node]tally{}, materials: map[*material.PBR]bool{}}
	total, err := c.count(&scene.Node{Children: s.Roots}, 0)
	switch {
	case err != nil:
		return nil, err
	case total.primitives == 0:
		return nil, f.Broken("there is nothing to draw: the model has no triangles, lines or points")
	case !c.drawable:
		return nil, f.Broken("there is nothing to draw: the coordinates are infinite or not numbers, or every triangle is a single point")
	}
	return c.materials, nil
}

func (c *census) count(node *scene.Node, depth int) (tally, error) {
	if known, seen := c.tallies[node]; seen {
		if known.height == 0 {
			return known, c.file.Broken("the nodes form a cycle: %q contains itself", node.Name)
		}
		return known, c.file.CheckDepth(depth + known.height - 1)
	}
	if err := c.file.CheckDepth(depth); err != nil {
		return tally{}, err
	}
	c.tallies[node] = tally{}
	total := tally{nodes: int64(min(depth, 1) + len(node.Parts)), height: 1}
	for _, part := range node.Parts {
		total.primitives += int64(part.Mesh.Len())
		c.materials[part.Material] = true
		c.drawable = c.drawable || drawable(part.Mesh)
	}
	for _, child := range node.Children {
		below, err := c.count(child, depth+1)
		if err != nil {
			return total, err
		}
		total = tally{total.primitives + below.primitives, total.nodes + below.nodes, max(total.height, below.height+1)}
		if total.primitives < 0 || total.nodes < 0 { // overflow
			break
		}
	}
	c.tallies[node] = total
	switch limits := c.file.Limits; {
	case uint64(total.primitives) > uint64(limits.Triangles):
		return total, c.file.TooManyPrimitives()
	case uint64(total.nodes) > uint64(limits.Nodes):
		return total, c.file.TooManyNodes()
	}
	return total, nil
}

// drawable reports whether some primitive is finite and has not collapsed to a point.
func drawable(mesh *pipeline.Mesh) bool {
	positions, corners := mesh.Vertices().Positions, mesh.Topology().Corners()
	for i := range mesh.Len() {
		finite, extended := true, corners == 1
		for corner := range corners {
			p := positions[mesh.Vertex(i, corner)]
			finite = finite && geom.Widen(p).Finite()
			extended = extended || p != positions[mesh.Vertex(i, 0)]
		}
		if finite && extended {
			return true
		}
	}
	return false
}
