package surface

import (
	"slices"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/meshdata"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/model/internal/source"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/scene"
)

// A Look is what the primitives of one part have in common.
type Look struct {
	Material *material.PBR
	Flat     bool   // the vertices' normals do not apply
	Node     string // the name of its node
}

// A Part knows the name of the node that it is to be in.
type Part struct {
	scene.Part
	node string
}

func (l Look) part(mesh *pipeline.Mesh) Part {
	return Part{scene.Part{Mesh: mesh, Material: l.Material}, l.Node}
}

// Runs say which primitives have which look. Those before the first run have the zero Look.
type Runs []run

type run struct {
	start int
	look  Look
}

// Set gives a look to the primitives whose corners come from the given index on.
func (r *Runs) Set(index int, look Look) {
	runs := *r
	if len(runs) == 0 {
		runs = Runs{{}}
	}
	if runs[len(runs)-1].start == index {
		runs = runs[:len(runs)-1]
	}
	if len(runs) == 0 || runs[len(runs)-1].look != look {
		runs = append(runs, run{index, look})
	}
	*r = runs
}

// Unflatten lets the vertices' normals, or their lack, apply throughout.
func (r Runs) Unflatten() {
	for i := range r {
		r[i].look.Flat = false
	}
}

// Split returns a part for each look, and takes over indices.
func Split(f *source.File, topology pipeline.Topology, v pipeline.Vertices, indices []uint32, runs Runs) ([]Part, error) {
	var looks []Look
	stretches := map[Look][][]uint32{}
	if len(runs) == 0 {
		runs = Runs{{}}
	}
	for i, r := range runs {
		stretch := indices[r.start:]
		if i+1 < len(runs) {
			stretch = indices[r.start:runs[i+1].start]
		}
		if len(stretch) == 0 {
			continue
		}
		if stretches[r.look] == nil {
			looks = append(looks, r.look)
		}
		stretches[r.look] = append(stretches[r.look], stretch)
	}

	var parts []Part
	var compactor compactor
	for _, look := range looks {
		if err := f.Context.Err(); err != nil {
			return nil, err
		}
		own, ownIndices := v, indices
		if look.Flat {
			own.Normals = nil
		}
		if len(looks) > 1 {
			if ownIndices = stretches[look][0]; len(stretches[look]) > 1 {
				ownIndices = join(stretches[look])
			}
			own = compactor.narrow(own, ownIndices)
		}
		mesh, err := pipeline.NewMesh(topology, own, ownIndices)
		if err != nil {
			return nil, err
		}
		parts = append(parts, look.part(mesh))
	}
	return parts, nil
}

func join(stretches [][]uint32) []uint32 {
	total := 0
	for _, stretch := range stretches {
		total += len(stretch)
	}
	joined := meshdata.Roomy[uint32](total)[:0]
	for _, stretch := range stretches {
		joined = append(joined, stretch...)
	}
	return joined
}

// A compactor keeps a part's vertices in proportion to its primitives, so that many parts take linear time.
type compactor struct {
	numbers []uint32 // zero between calls
}

// narrow returns the vertices that indices need, and renumbers those. It copies them only if they lie far apart.
func (c *compactor) narrow(v pipeline.Vertices, indices []uint32) pipeline.Vertices {
	if start, end := slices.Min(indices), slices.Max(indices)+1; int(end-start) <= 2*len(indices) {
		for i := range indices {
			indices[i] -= start
		}
		return pipeline.Vertices{
			Positions: v.Positions[start:end], Normals: within(v.Normals, start, end),
			Colors: within(v.Colors, start, end), UVs: within(v.UVs, start, end),
		}
	}
	if c.numbers == nil {
		c.numbers = make([]uint32, len(v.Positions))
	}
	var picks []uint32
	for i, index := range indices {
		if c.numbers[index] == 0 {
			picks = append(picks, index)
			c.numbers[index] = uint32(len(picks))
		}
		indices[i] = c.numbers[index] - 1
	}
	for _, index := range picks {
		c.numbers[index] = 0
	}
	return pick(v, picks)
}

func within[T any](values []T, start, end uint32) []T {
	if values == nil {
		return nil
	}
	return values[start:end]
}

// Cloud returns every vertex as a point, for a file that lists nothing else.
func Cloud(v pipeline.Vertices) ([]Part, error) {
	mesh, err := pipeline.NewUnindexedMesh(pipeline.Points, v)
	return []Part{Look{}.part(mesh)}, err
}

// Scene returns a scene with a node for each name that the parts have, and Y up.
func Scene(parts []Part, transform geom.Mat4) *scene.Scene {
	s, nodes := &scene.Scene{Up: geom.Vec3{0, 1, 0}}, map[string]*scene.Node{}
	for _, part := range parts {
		node := nodes[part.node]
		if node == nil {
			node = &scene.Node{Name: part.node, Transform: transform}
			s.Roots, nodes[part.node] = append(s.Roots, node), node
		}
		node.Parts = append(node.Parts, part.Part)
	}
	return s
}
