// Package mesh makes meshes from meshes: it welds vertices, computes normals
// and tangents, builds strips, and inspects and repairs winding.
//
// Strips, fans and loops become lists in [pipeline.NewMesh], whose result gives
// the list's indices; [Strips] goes the other way. A mesh without normals is
// shaded flat, and [SmoothNormals] with an angle of 0 stores flat ones.
//
// No function changes the mesh that it is given, and the result may share its
// slices. Results are the same to the bit on any number of threads.
package mesh

import (
	"github.com/trigon/trigon/internal/meshdata"
	"github.com/trigon/trigon/pipeline"
)

// span is the number of vertices or triangles that a thread takes at a time.
const span = 1 << 14

// corners returns the vertex number of each corner of each primitive.
func corners(m *pipeline.Mesh) []uint32 {
	n := m.Len() * m.Topology().Corners()
	if indices := m.Indices(); indices != nil {
		return indices[:n]
	}
	return sequence(n)
}

// sequence returns the numbers from 0 to n-1.
func sequence(n int) []uint32 {
	numbers := meshdata.Roomy[uint32](n)
	for i := range numbers {
		numbers[i] = uint32(i)
	}
	return numbers
}

// rebuild returns a mesh of m's topology. Nil indices take the vertices in order.
func rebuild(m *pipeline.Mesh, vertices pipeline.Vertices, indices []uint32) *pipeline.Mesh {
	var err error
	if indices == nil {
		m, err = pipeline.NewUnindexedMesh(m.Topology(), vertices)
	} else {
		m, err = pipeline.NewMesh(m.Topology(), vertices, indices)
	}
	if err != nil {
		panic("mesh: a checked mesh gave an invalid one: " + err.Error())
	}
	return m
}

// gather returns the first keep vertices, followed by those that picks name.
func gather(v pipeline.Vertices, keep int, picks []uint32) pipeline.Vertices {
	out := pipeline.Vertices{
		Positions: meshdata.Gather(v.Positions, keep, picks),
		Normals:   meshdata.Gather(v.Normals, keep, picks),
		Tangents:  meshdata.Gather(v.Tangents, keep, picks),
		Colors:    meshdata.Gather(v.Colors, keep, picks),
		UVs:       meshdata.Gather(v.UVs, keep, picks),
		UVs1:      meshdata.Gather(v.UVs1, keep, picks),
	}
	for _, extra := range v.Extra {
		const widest = 4
		values := append(make([]float32, 0, (keep+len(picks))*extra.Size+widest), extra.Values[:keep*extra.Size]...)
		for _, pick := range picks {
			values = append(values, extra.Values[int(pick)*extra.Size:][:extra.Size]...)
		}
		extra.Values = values
		out.Extra = append(out.Extra, extra)
	}
	return out
}
