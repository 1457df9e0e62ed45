package gltf

import (
	"cmp"
	"fmt"

	"github.com/trigon/trigon/model/internal/source"
)

// unbacked is how many elements an accessor without data may have beyond those that the file has backed.
const unbacked = 1 << 16

type accessor struct {
	elements
	Type       string  `json:"type"`
	Count      integer `json:"count"`
	Normalized bool    `json:"normalized"`
	Sparse     *struct {
		Count   integer  `json:"count"`
		Indices elements `json:"indices"`
		Values  elements `json:"values"`
	} `json:"sparse"`

	floats map[shape][]float32
}

// elements says where numbers lie.
type elements struct {
	BufferView    ref     `json:"bufferView"`
	ByteOffset    integer `json:"byteOffset"`
	ComponentType integer `json:"componentType"`

	// decoded, if not nil, holds the elements tightly packed, in place of the view and its offset.
	decoded *source.File
}

// A shape is the form in which an accessor is wanted: of at least so many components, cut or padded to a width.
type shape struct {
	least, width int
	padding      float32
}

func exactly(width int) shape { return shape{least: width, width: width} }

func (a *accessor) components() int {
	switch a.Type {
	case "SCALAR":
		return 1
	case "VEC2", "VEC3", "VEC4":
		return int(a.Type[3] - '0')
	case "MAT4":
		return 16
	}
	return 0 // Nothing that is drawn is a smaller matrix.
}

// locate checks that count elements lie within their data.
func (l *loader) locate(e elements, count integer, components int) (stream, error) {
	s := stream{data: e.decoded, kind: componentType(e.ComponentType), count: int(count), components: components}
	size := integer(s.kind.size() * components)
	if size == 0 {
		return s, fmt.Errorf("the component type %d is unknown", e.ComponentType)
	}
	offset, stride := integer(0), size
	if s.data == nil {
		v, err := l.view(e.BufferView)
		if err != nil {
			return s, err
		}
		s.data, offset, stride = v.data, e.ByteOffset, cmp.Or(v.ByteStride, size)
	}
	if stride < size || stride > chunkBytes {
		return s, fmt.Errorf("a stride of %d bytes does not suit elements of %d", stride, size)
	}
	if end := offset + (count-1)*stride + size; count > 0 && int64(end) > s.data.Size() {
		return s, fmt.Errorf("its %d elements end at byte %d, but the buffer view has only %d", count, end, s.data.Size())
	}
	s.offset, s.stride = int64(offset), int(stride)
	l.longest = max(l.longest, count)
	return s, nil
}

// floats returns an accessor's elements, with spare capacity for one more. The slice is shared.
func (l *loader) floats(a *accessor, form shape) (_ []float32, err error) {
	values, done := a.floats[form]
	if done {
		return values, nil
	}
	if values, err = read[float32](l, a, form); err != nil {
		return nil, err
	}
	if a.floats == nil {
		a.floats = map[shape][]float32{}
	}
	a.floats[form] = values
	return values, nil
}

// floatsAt is floats for a reference. An error is said to lie in the given place.
func (l *loader) floatsAt(place string, r ref, form shape) (values []float32, _ error) {
	a, err := lookUp("accessor", l.doc.Accessors, r)
	if err == nil {
		values, err = l.floats(a, form)
	}
	return values, l.within(place, err)
}

// read returns a new slice of an accessor's elements.
func read[T number](l *loader, a *accessor, form shape) (_ []T, err error) {
	if components := a.components(); components < form.least || components > max(form.width, 4) {
		return nil, fmt.Errorf("an accessor of type %q does not suit it", a.Type)
	}
	var dense, places, changes stream
	if a.BufferView != none || a.decoded != nil {
		if dense, err = l.locate(a.elements, a.Count, a.components()); err != nil {
			return nil, err
		}
	}
	if sparse := a.Sparse; sparse != nil && sparse.Count > 0 {
		if places, err = l.locate(sparse.Indices, sparse.Count, 1); err != nil {
			return nil, l.within("sparse indices", err)
		}
		sparse.Values.ComponentType = a.ComponentType
		if changes, err = l.locate(sparse.Values, sparse.Count, a.components()); err != nil {
			return nil, l.within("sparse values", err)
		}
	}
	if a.Count > l.longest+unbacked {
		return nil, fmt.Errorf("an accessor states %d elements, but has no data", a.Count)
	}
	dense.normalized, changes.normalized = a.Normalized, a.Normalized
	dense.count = int(a.Count)
	values, err := readStream[T](l, dense, form)
	if err != nil || places.count == 0 {
		return values, err
	}

	indices, err := readStream[uint32](l, places, exactly(1))
	if err != nil {
		return nil, err
	}
	changed, err := readStream[T](l, changes, form)
	if err != nil {
		return nil, err
	}
	for i, index := range indices {
		if integer(index) >= a.Count {
			return nil, fmt.Errorf("the sparse index %d is out of range: there are %d elements", index, a.Count)
		}
		copy(values[int(index)*form.width:], changed[i*form.width:][:form.width])
	}
	return values, nil
}
