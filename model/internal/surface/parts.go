package surface

import (
	"slices"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/model/internal/source"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/scene"
)

// A Look is what the primitives of one part have in common.
type Look struct {
	Material *material.PBR
	Flat     bool // the vertices' normals do not apply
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

// Split returns a part for each look, with only the vertices that it needs.
func Split(f *source.File, topology pipeline.Topology, v pipeline.Vertices, indices []uint32, runs Runs) ([]scene.Part, error) {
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

	var parts []scene.Part
	var numbers []uint32
	for _, look := range looks {
		if err := f.Context.Err(); err != nil {
			return nil, err
		}
		own, ownIndices := v, indices
		if look.Flat {
			own.Normals = nil
		}
		if len(looks) > 1 {
			if numbers == nil {
				numbers = make([]uint32, len(v.Positions))
			}
			var picks []uint32
			ownIndices, picks = renumber(stretches[look], numbers)
			own = pick(own, picks)
		}
		mesh, err := pipeline.NewMesh(topology, own, ownIndices)
		if err != nil {
			return nil, err
		}
		parts = append(parts, scene.Part{Mesh: mesh, Material: look.Material})
	}
	return parts, nil
}

// renumber joins stretches of indices, with their vertices counted in order of
// use, and returns those vertices in the stretches' own memory where it can.
// numbers is zero before and after.
func renumber(stretches [][]uint32, numbers []uint32) (indices, picks []uint32) {
	total := 0
	for _, stretch := range stretches {
		total += len(stretch)
	}
	indices, picks = roomy[uint32](total)[:0], slices.Clip(stretches[0])[:0]
	for _, stretch := range stretches {
		for _, index := range stretch {
			if numbers[index] == 0 {
				picks = append(picks, index)
				numbers[index] = uint32(len(picks))
			}
			indices = append(indices, numbers[index]-1)
		}
	}
	for _, index := range picks {
		numbers[index] = 0
	}
	return indices, picks
}

// Cloud returns every vertex as a point, for a file that lists nothing else.
func Cloud(v pipeline.Vertices) ([]scene.Part, error) {
	mesh, err := pipeline.NewUnindexedMesh(pipeline.Points, v)
	return []scene.Part{{Mesh: mesh}}, err
}

// Scene returns a scene of one node, with Y up.
func Scene(parts []scene.Part, transform geom.Mat4) *scene.Scene {
	return &scene.Scene{Roots: []*scene.Node{{Transform: transform, Parts: parts}}, Up: geom.Vec3{0, 1, 0}}
}
