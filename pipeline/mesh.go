package pipeline

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"unsafe"
)

// overreach is the spare capacity that a mesh's slices need, in elements, because kernels load four numbers at a time.
const overreach = 1

// MaxVertices is the most vertices, and the most primitives, that one mesh may have.
const MaxVertices = 1 << 28

// A Mesh is checked geometry, ready to draw. It never changes, and is safe to share between goroutines.
type Mesh struct {
	topology Topology // Triangles, Lines or Points
	vertices Vertices
	indices  []uint32 // nil takes the vertices in order
	shape    shape

	measured sync.Once
	bounds   bounds
}

// A shape is a mesh's positions and indices as the kernels take them.
type shape struct {
	positions   []float32
	indices     []uint32
	corners     int32
	indexed     bool
	homogeneous bool // a position has four numbers, and not three
}

// NewMesh returns the mesh that indices make of vertices. The error says
// which index is out of range or which attribute has the wrong length.
//
// The mesh may keep the slices, which must not change afterwards. Those with
// spare capacity of one element are never copied.
func NewMesh[I Index](topology Topology, vertices Vertices, indices []I) (*Mesh, error) {
	if err := checkCount(topology, len(indices), "indices"); err != nil {
		return nil, err
	}
	if err := checkIndices(indices, len(vertices.Positions), topology != topology.List()); err != nil {
		return nil, err
	}
	return newMesh(topology, vertices, roomy(assemble(topology, indices), overreach))
}

// NewUnindexedMesh is NewMesh for vertices that are taken in order.
func NewUnindexedMesh(topology Topology, vertices Vertices) (*Mesh, error) {
	if err := checkCount(topology, len(vertices.Positions), "vertices"); err != nil {
		return nil, err
	}
	if topology == topology.List() {
		return newMesh(topology, vertices, nil)
	}
	indices := make([]uint32, len(vertices.Positions))
	for i := range indices {
		indices[i] = uint32(i)
	}
	return NewMesh(topology, vertices, indices)
}

func checkCount(topology Topology, count int, what string) error {
	switch {
	case topology > Points:
		return fmt.Errorf("unknown topology %d", topology)
	case topology == topology.List() && count%topology.Corners() != 0:
		return fmt.Errorf("%d %s do not make whole primitives of %d corners", count, what, topology.Corners())
	}
	return nil
}

func checkIndices[I Index](indices []I, vertices int, restarts bool) error {
	if restart := ^I(0); restarts && uint64(vertices) > uint64(restart) && slices.Contains(indices, restart) {
		return fmt.Errorf("index %d may be a restart or one of the %d vertices: use wider indices", restart, vertices)
	}
	for at, index := range indices {
		if int(index) >= vertices && (!restarts || index != ^I(0)) {
			return fmt.Errorf("index %d, at position %d, is out of range: there are %d vertices", index, at, vertices)
		}
	}
	return nil
}

func newMesh(topology Topology, vertices Vertices, indices []uint32) (*Mesh, error) {
	if err := vertices.check(); err != nil {
		return nil, err
	}
	m := new(Mesh)
	if err := m.set(topology, vertices.padded(), indices); err != nil {
		return nil, err
	}
	return m, nil
}

// set fills in a new mesh from checked slices that have room for the kernels.
func (m *Mesh) set(topology Topology, vertices Vertices, indices []uint32) error {
	m.topology, m.vertices, m.indices = topology.List(), vertices, indices
	if max(m.Len(), len(vertices.Positions)) > MaxVertices {
		return fmt.Errorf("a mesh may have at most %d vertices and as many primitives", MaxVertices)
	}
	m.shape = shape{positions: numbers(m.vertices.Positions), corners: int32(topology.Corners()), indexed: indices != nil}
	if indices != nil {
		m.shape.indices = indices[:len(indices)+overreach]
	}
	return nil
}

// roomy returns list, or a copy of it, with spare capacity.
func roomy[T any](list []T, spare int) []T {
	if list != nil && cap(list)-len(list) >= spare {
		return list
	}
	return append(make([]T, 0, len(list)+spare), list...)
}

// numbers returns the numbers of a list's vectors, and of any spare capacity that a kernel may load.
func numbers[T vector](list []T) []float32 {
	var vector T
	return unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(list))), min(cap(list), len(list)+overreach)*len(vector))
}

// Range returns a mesh of count of m's primitives, from first on, that shares
// m's memory. baseVertex is added to each index.
func (m *Mesh) Range(first, count, baseVertex int) (*Mesh, error) {
	corners := m.topology.Corners()
	switch {
	case first < 0 || count < 0 || count > m.Len()-first:
		return nil, fmt.Errorf("%d primitives from %d are out of range: there are %d", count, first, m.Len())
	case baseVertex < 0 || baseVertex > len(m.vertices.Positions):
		return nil, fmt.Errorf("base vertex %d is out of range: there are %d vertices", baseVertex, len(m.vertices.Positions))
	case m.indices != nil:
		return NewMesh(m.topology, m.vertices.slice(baseVertex, len(m.vertices.Positions)), m.indices[first*corners:(first+count)*corners])
	case baseVertex != 0:
		return nil, errors.New("a base vertex needs a mesh with indices")
	}
	return NewUnindexedMesh(m.topology, m.vertices.slice(first*corners, (first+count)*corners))
}

// Topology returns Triangles, Lines or Points: strips, fans and loops become lists when a mesh is made.
func (m *Mesh) Topology() Topology { return m.topology }

// Vertices returns the mesh's vertices, which must not be changed.
func (m *Mesh) Vertices() Vertices {
	v := m.vertices
	v.Extra = slices.Clip(v.Extra)
	return v
}

// Indices returns the corners of each primitive in turn, or nil if the
// vertices are taken in order. They must not be changed.
func (m *Mesh) Indices() []uint32 { return m.indices }

// Len returns the number of primitives, degenerate ones included.
func (m *Mesh) Len() int {
	if m.indices != nil {
		return len(m.indices) / m.topology.Corners()
	}
	return len(m.vertices.Positions) / m.topology.Corners()
}

// Vertex returns the number of the vertex at a corner of a primitive.
func (m *Mesh) Vertex(primitive, corner int) int {
	at := primitive*m.topology.Corners() + corner
	if m.indices != nil {
		return int(m.indices[at])
	}
	return at
}
