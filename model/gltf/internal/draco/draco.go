// Package draco decodes the triangle meshes of the glTF extension
// KHR_draco_mesh_compression, which are version 2.2 of the Draco bitstream.
// Vertices come in the reference decoder's order, on which morph targets rely.
package draco

import (
	"errors"
	"fmt"
	"math"
)

// ErrLimit is the error for a mesh that takes more than Decode was allowed.
var ErrLimit = errors.New("the mesh passes the limit")

// A Mesh is a list of triangles.
type Mesh struct {
	Vertices   int
	Indices    []byte // three little-endian uint32 a triangle
	Attributes []Attribute
}

// An Attribute has one value for each vertex.
type Attribute struct {
	ID         uint32 // the unique id, by which glTF refers to it
	Type       Type
	Components int
	Data       []byte // little-endian, with no padding
}

// A Type is the type of an attribute's components.
type Type uint8

// The types, numbered as in the bitstream.
const (
	Int8 Type = iota + 1
	Uint8
	Int16
	Uint16
	Int32
	Uint32
	Int64
	Uint64
	Float32
	Float64
	Bool
)

func (t Type) size() int {
	return [...]int{Int8: 1, Uint8: 1, Int16: 2, Uint16: 2, Int32: 4, Uint32: 4, Int64: 8, Uint64: 8, Float32: 4, Float64: 8, Bool: 1}[t]
}

// Decode decodes a mesh. It refuses one whose indices, attributes and seams take
// more than maxBytes, and works in a small multiple of what they take.
func Decode(data []byte, maxBytes int) (*Mesh, error) {
	// The cap keeps every corner's and component's number within an int32.
	d := decoder{data: data, limit: min(maxBytes, math.MaxInt32)}
	d.decode()
	if d.err != nil {
		return nil, fmt.Errorf("draco: %w", d.err)
	}
	return &d.mesh, nil
}

type decoder struct {
	reader
	limit, spent int
	attributes   int // described so far
	mesh         Mesh
	surface      *surface // nil for a sequential mesh
}

// reserve counts n things against the limit, and reports whether decoding may go on.
func (d *decoder) reserve(n, size int) bool {
	if n > (d.limit-d.spent)/size {
		d.fail(fmt.Errorf("%w of %d bytes", ErrLimit, d.limit))
	} else {
		d.spent += n * size
	}
	return d.err == nil
}

const (
	triangleMesh      = 1
	methodSequential  = 0
	methodEdgebreaker = 1
	flagMetadata      = 0x8000
)

func (d *decoder) decode() {
	if string(d.take(5)) != "DRACO" {
		d.fail(errors.New("the data does not start with DRACO"))
	}
	major, minor, geometry, method := d.uint8(), d.uint8(), d.uint8(), d.uint8()
	if geometry != triangleMesh {
		d.fail(errors.New("the data is a point cloud, and glTF allows only triangles"))
	}
	if major != 2 || minor != 2 {
		d.fail(fmt.Errorf("the bitstream has version %d.%d, and glTF requires 2.2", major, minor))
	}
	if d.fixed(2)&flagMetadata != 0 {
		d.skipMetadata()
	}
	switch method {
	case methodSequential:
		d.readSequential()
	case methodEdgebreaker:
		d.readEdgebreaker()
	default:
		d.unsupported("connectivity method", method)
	}
	if d.err == nil {
		d.readAttributes()
	}
}

func (d *decoder) skipMetadata() {
	for n := d.count(); n > 0 && d.err == nil; n-- {
		d.varint() // the attribute that it describes
		d.skipMetadataTree()
	}
	d.skipMetadataTree()
}

func (d *decoder) skipMetadataTree() {
	for pending := uint64(0); d.err == nil; pending-- {
		for n := d.count(); n > 0 && d.err == nil; n-- {
			d.take(int(d.uint8())) // key
			d.take(d.count())      // value
		}
		if pending += uint64(d.count()); pending == 0 {
			return
		}
		d.take(int(d.uint8())) // the next child's name
	}
}

// readSequential reads connectivity that is a plain list of indices.
func (d *decoder) readSequential() {
	faces, points, compressed := d.count(), d.count(), d.uint8() == 0
	if !d.reserve(faces, 12) {
		return
	}
	var indices []int32
	switch {
	case compressed:
		indices = d.symbols(3*faces, 1)
		var last int32
		for i, v := range indices {
			last += v >> 1 * (1 - v&1*2)
			indices[i] = last
		}
	case points < 1<<8:
		indices = d.integers(3*faces, 1)
	case points < 1<<16:
		indices = d.integers(3*faces, 2)
	case points >= 1<<21:
		indices = d.integers(3*faces, 4)
	case d.has(3 * faces):
		indices = make([]int32, 3*faces)
		for i := range indices {
			indices[i] = int32(d.count())
		}
	}
	d.mesh.Vertices, d.mesh.Indices = points, make([]byte, 4*len(indices))
	for i, index := range indices {
		if index < 0 || int(index) >= points {
			d.fail(fmt.Errorf("index %d is outside the %d vertices", index, points))
			return
		}
		le.PutUint32(d.mesh.Indices[4*i:], uint32(index))
	}
}
