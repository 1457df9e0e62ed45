package pipeline

import (
	"cmp"
	"fmt"

	"github.com/trigon/trigon/geom"
)

// DrawVertices queues vertices that are drawn once, taken in order. The frame copies them into memory
// that it reuses, so the slices may change as soon as it returns. Errors are as for NewUnindexedMesh and Draw.
func (f *Frame) DrawVertices(topology Topology, vertices Vertices, shader Shader, state State) {
	n := len(vertices.Positions)
	err := checkCount(topology, n, "vertices")
	var indices []uint32
	if err == nil && topology != topology.List() {
		order := f.scratch.indices.take(n)
		for i := range order {
			order[i] = uint32(i)
		}
		indices = f.scratch.assemble(topology, order)
	}
	f.drawOnce(err, topology, &vertices, indices, shader, &state)
}

// DrawIndexed is DrawVertices with indices, as for NewMesh.
func (f *Frame) DrawIndexed(topology Topology, vertices Vertices, indices []uint32, shader Shader, state State) {
	err := cmp.Or(checkCount(topology, len(indices), "indices"), checkIndices(indices, len(vertices.Positions), topology != topology.List()))
	if err == nil {
		indices = f.scratch.assemble(topology, indices)
	}
	f.drawOnce(err, topology, &vertices, indices, shader, &state)
}

func (f *Frame) drawOnce(err error, topology Topology, vertices *Vertices, indices []uint32, shader Shader, state *State) {
	m := &f.scratch.meshes.take(1)[0]
	if err = cmp.Or(err, vertices.check()); err == nil {
		err = m.set(topology, f.scratch.copy(vertices), indices)
	}
	if err != nil {
		f.err = cmp.Or(f.err, fmt.Errorf("draw %d: %w", f.draws.count, err))
		return
	}
	// One draw would not repay a box for each cluster.
	m.measured.Do(func() {
		m.bounds.box = geom.EmptyBox()
		for first := 0; first < m.Len(); first += clusterSize {
			m.bounds.box = m.bounds.box.Union(m.clusterBox(first/clusterSize, nil))
		}
		m.bounds.choosePivot()
	})
	f.queue(m, shader, state, 0)
}

// assemble returns a copy of indices as those of separate primitives.
func (s *scratch) assemble(topology Topology, indices []uint32) []uint32 {
	if topology == topology.List() {
		return append(s.indices.take(len(indices) + overreach)[:0], indices...)
	}
	return appendRuns(s.indices.take(topology.Corners()*len(indices) + overreach)[:0], topology, indices)
}

func (s *scratch) copy(v *Vertices) Vertices {
	extra := s.attributes.take(len(v.Extra))
	for i, a := range v.Extra {
		extra[i] = Attribute{append(s.numbers(len(a.Values))[:0], a.Values...), a.Size, a.Interpolation}
	}
	return Vertices{
		Positions: copyVectors(s, v.Positions), Normals: copyVectors(s, v.Normals), Tangents: copyVectors(s, v.Tangents),
		Colors: copyVectors(s, v.Colors), UVs: copyVectors(s, v.UVs), UVs1: copyVectors(s, v.UVs1), Extra: extra,
	}
}

func copyVectors[T vector](s *scratch, list []T) []T {
	if len(list) == 0 {
		return nil
	}
	return append(takeVectors[T](s, len(list))[:0], list...)
}
