package pipeline

import (
	"fmt"
	"slices"

	"github.com/trigon/trigon/geom"
)

// overreach is the spare capacity that a mesh's slices need, in elements, because kernels load four numbers at a time.
const overreach = 1

// A Mesh is checked geometry, ready to draw. It never changes, and is safe to share between goroutines.
type Mesh struct {
	topology Topology // Triangles, Lines or Points
	vertices Vertices
	indices  []uint32 // nil takes the vertices in order
}

// NewMesh returns the mesh that indices make of vertices. The error says
// which index is out of range or which attribute has the wrong length.
//
// The mesh may keep the slices, which must not change afterwards. Those with
// spare capacity of one element are never copied.
func NewMesh[I Index](topology Topology, vertices Vertices, indices []I) (*Mesh, error) {
	list := assemble(topology, indices)
	if len(list) > 0 && int(slices.Max(list)) >= len(vertices.Positions) {
		return nil, fmt.Errorf("index %d is out of range: there are %d vertices", slices.Max(list), len(vertices.Positions))
	}
	return &Mesh{topology: topology.List(), vertices: vertices, indices: append(list, 0)[:len(list)]}, nil
}

// NewUnindexedMesh is NewMesh for vertices that are taken in order.
func NewUnindexedMesh(topology Topology, vertices Vertices) (*Mesh, error) {
	if topology == topology.List() {
		return &Mesh{topology: topology, vertices: vertices}, nil
	}
	indices := make([]uint32, len(vertices.Positions))
	for i := range indices {
		indices[i] = uint32(i)
	}
	return NewMesh(topology, vertices, indices)
}

// Topology returns Triangles, Lines or Points: strips, fans and loops become lists when a mesh is made.
func (m *Mesh) Topology() Topology { return m.topology }

// Vertices returns the mesh's vertices, which must not be changed.
func (m *Mesh) Vertices() Vertices { return m.vertices }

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

// Bounds returns the box around the primitives, leaving out unused vertices
// and primitives with a vertex that is not finite.
func (m *Mesh) Bounds() geom.Box {
	box := geom.EmptyBox()
	for i := range m.Len() {
		for corner := range m.topology.Corners() {
			box = box.Include(geom.Widen(m.vertices.Positions[m.Vertex(i, corner)]))
		}
	}
	return box
}
