package pipeline

import (
	"slices"

	"github.com/trigon/trigon/internal/bulk"
)

// Topology says how a sequence of vertices forms primitives.
type Topology uint8

// The topologies. In strips, fans and loops, the largest value of the index
// type (0xffff for uint16) restarts the primitive.
const (
	Triangles     Topology = iota // each three vertices
	TriangleStrip                 // each vertex with the two before it, all wound as the first
	TriangleFan                   // each vertex with the one before it and the first
	Lines                         // each two vertices
	LineStrip                     // each vertex with the one before it
	LineLoop                      // a line strip, closed
	Points                        // each vertex
)

// An Index is a vertex number of 8, 16 or 32 bits.
type Index interface{ uint8 | uint16 | uint32 }

// List returns the topology of separate primitives that t's are: Triangles, Lines or Points.
func (t Topology) List() Topology {
	switch {
	case t <= TriangleFan:
		return Triangles
	case t <= LineLoop:
		return Lines
	}
	return Points
}

// Corners returns the number of vertices in one primitive.
func (t Topology) Corners() int {
	switch t.List() {
	case Triangles:
		return 3
	case Lines:
		return 2
	}
	return 1
}

// assemble turns indices into those of separate primitives. A list of 32-bit indices is returned as it is.
func assemble[I Index](topology Topology, indices []I) []uint32 {
	if topology == topology.List() {
		if wide, ok := any(indices).([]uint32); ok {
			return wide
		}
		list := make([]uint32, len(indices), len(indices)+overreach)
		for i, index := range indices {
			list[i] = uint32(index)
		}
		return list
	}
	return appendRuns(bulk.Make[uint32](0, topology.Corners()*len(indices)+overreach), topology, indices)
}

// appendRuns appends the primitives of the strips, fans or loops between restarts.
func appendRuns[I Index](list []uint32, topology Topology, indices []I) []uint32 {
	for len(indices) > 0 {
		end := slices.Index(indices, ^I(0))
		if end < 0 {
			end = len(indices)
		}
		list = appendRun(list, topology, indices[:end])
		indices = indices[min(end+1, len(indices)):]
	}
	return list
}

// appendRun appends the primitives of one strip, fan or loop.
func appendRun[I Index](list []uint32, topology Topology, run []I) []uint32 {
	for i := topology.Corners() - 1; i < len(run); i++ {
		previous, current := uint32(run[i-1]), uint32(run[i])
		switch {
		case topology == TriangleFan:
			list = append(list, uint32(run[0]), previous, current)
		case topology != TriangleStrip:
			list = append(list, previous, current)
		case i%2 == 0:
			list = append(list, uint32(run[i-2]), previous, current)
		default:
			list = append(list, uint32(run[i-2]), current, previous)
		}
	}
	if topology == LineLoop && len(run) > 2 {
		list = append(list, uint32(run[len(run)-1]), uint32(run[0]))
	}
	return list
}
