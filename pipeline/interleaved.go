package pipeline

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"unsafe"

	"github.com/trigon/trigon/geom"
)

// A Layout says where the attributes lie in an interleaved buffer. Position is required.
// Components that an element leaves out are 0, but a fourth is 1.
type Layout struct {
	Stride int // bytes from one vertex to the next

	Position, Normal, Tangent, Color, UV, UV1 Element

	Extra []Element
}

// An Element is one attribute of a Layout. The zero value is none.
type Element struct {
	Offset        int // bytes from the start of the vertex
	Size          int // the number of components
	Format        Format
	Interpolation Interpolation // of an Extra
}

// Format says how a component is stored. All are little-endian.
type Format uint8

// The formats. Unorm runs from 0 to 1, and Snorm from -1 to 1, as in OpenGL and glTF.
const (
	Float32 Format = iota
	Float64
	Unorm8
	Snorm8
	Unorm16
	Snorm16
	SRGB8 // Unorm8, with the first three components decoded from sRGB
)

var formatBytes = [...]int{Float32: 4, Float64: 8, Unorm8: 1, Snorm8: 1, Unorm16: 2, Snorm16: 2, SRGB8: 1}

func (e Element) end() int { return e.Offset + e.Size*formatBytes[e.Format] }

// A slot is an attribute that Vertices has a field for.
type slot struct {
	name    string
	element *Element
	size    int
}

func (l *Layout) slots() []slot {
	return []slot{
		{"Position", &l.Position, 3}, {"Normal", &l.Normal, 3}, {"Tangent", &l.Tangent, 4},
		{"Color", &l.Color, 4}, {"UV", &l.UV, 2}, {"UV1", &l.UV1, 2},
	}
}

// Vertices decodes a buffer, which it does not keep. The last vertex need not be padded to the stride.
func (l Layout) Vertices(data []byte) (Vertices, error) {
	used, err := l.check()
	if err != nil {
		return Vertices{}, err
	}
	n, rest := len(data)/l.Stride, len(data)%l.Stride
	if rest >= used {
		n++
	} else if rest != 0 {
		return Vertices{}, fmt.Errorf("the buffer ends within vertex %d: it has %d bytes, with a stride of %d", n, len(data), l.Stride)
	}
	b := buffer{data, l.Stride, n}
	v := Vertices{
		Positions: decodeVectors[[3]float32](b, l.Position),
		Normals:   decodeVectors[[3]float32](b, l.Normal),
		Tangents:  decodeVectors[[4]float32](b, l.Tangent),
		Colors:    decodeVectors[[4]float32](b, l.Color),
		UVs:       decodeVectors[[2]float32](b, l.UV),
		UVs1:      decodeVectors[[2]float32](b, l.UV1),
	}
	for _, e := range l.Extra {
		v.Extra = append(v.Extra, Attribute{b.decode(e, e.Size), e.Size, e.Interpolation})
	}
	return v, nil
}

// check returns the number of bytes of a vertex that are read.
func (l *Layout) check() (used int, err error) {
	if l.Position.Size == 0 {
		return 0, errors.New("the vertices have no Position")
	}
	var given []slot
	for _, s := range l.slots() {
		if *s.element != (Element{}) {
			given = append(given, s)
		}
	}
	for i := range l.Extra {
		given = append(given, slot{fmt.Sprintf("Extra[%d]", i), &l.Extra[i], 4})
	}
	for _, s := range given {
		switch e := s.element; {
		case e.Format > SRGB8:
			return 0, fmt.Errorf("attribute %s has the unknown format %d", s.name, e.Format)
		case e.Size < 1 || e.Size > s.size:
			return 0, fmt.Errorf("attribute %s has size %d, and not 1 to %d", s.name, e.Size, s.size)
		case e.Offset < 0 || e.Offset > l.Stride || e.end()-e.Offset > l.Stride-e.Offset:
			return 0, fmt.Errorf("attribute %s, at offset %d, does not fit in a stride of %d", s.name, e.Offset, l.Stride)
		}
		used = max(used, s.element.end())
	}
	return used, nil
}

type buffer struct {
	data          []byte
	stride, count int
}

// A vector is the type of a built-in attribute.
type vector interface {
	[2]float32 | [3]float32 | [4]float32
}

// vectors undoes numbers.
func vectors[T vector](values []float32) []T {
	var v T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(values))), cap(values)/len(v))[:len(values)/len(v)]
}

func decodeVectors[T vector](b buffer, e Element) []T {
	if e.Size == 0 {
		return nil
	}
	var v T
	return vectors[T](b.decode(e, len(v)))
}

// decode returns size numbers for each vertex, with the spare capacity that saves NewMesh a copy.
func (b buffer) decode(e Element, size int) []float32 {
	values := make([]float32, b.count*size, b.count*size+4*overreach)
	for i := range b.count {
		from, to := b.data[i*b.stride+e.Offset:], values[i*size:][:size]
		if size == 4 {
			to[3] = 1
		}
		for k := range e.Size {
			to[k] = e.Format.component(from, k)
		}
	}
	return values
}

func (f Format) component(data []byte, k int) float32 {
	switch {
	case f == Float32:
		return math.Float32frombits(binary.LittleEndian.Uint32(data[4*k:]))
	case f == Float64:
		return float32(math.Float64frombits(binary.LittleEndian.Uint64(data[8*k:])))
	case f == Snorm8:
		return max(float32(int8(data[k]))/math.MaxInt8, -1)
	case f == Unorm16:
		return float32(binary.LittleEndian.Uint16(data[2*k:])) / math.MaxUint16
	case f == Snorm16:
		return max(float32(int16(binary.LittleEndian.Uint16(data[2*k:])))/math.MaxInt16, -1)
	case f == SRGB8 && k < 3:
		return geom.SRGBTable()[data[k]]
	}
	return float32(data[k]) / math.MaxUint8
}
