package gltf

import (
	"cmp"
	"encoding/binary"
	"errors"
	"math"
	"sync"
	"unsafe"

	"github.com/trigon/trigon/internal/bulk"
	"github.com/trigon/trigon/internal/parallel"
	"github.com/trigon/trigon/model/internal/source"
)

// chunkBytes is how much of the file a thread reads at a time. It fits in the cache, for conversion.
const chunkBytes = 256 << 10

type componentType int64

const (
	typeInt8    componentType = 5120
	typeUint8   componentType = 5121
	typeInt16   componentType = 5122
	typeUint16  componentType = 5123
	typeInt32   componentType = 5124 // not in the specification, but written for indices all the same
	typeUint32  componentType = 5125
	typeFloat32 componentType = 5126
)

func (t componentType) size() int {
	switch t {
	case typeInt8, typeUint8:
		return 1
	case typeInt16, typeUint16:
		return 2
	case typeInt32, typeUint32, typeFloat32:
		return 4
	}
	return 0
}

// A stream is a run of elements that is known to lie within its data. Without data, they are zero.
type stream struct {
	data              *source.File
	offset            int64
	stride            int
	count, components int
	kind              componentType
	normalized        bool
}

// A number is what attributes and indices are read as.
type number interface{ float32 | uint32 }

var scratchPool = sync.Pool{New: func() any { return new([chunkBytes]byte) }}

// readStream returns a new slice of the elements, with spare capacity for one more.
func readStream[T number](l *loader, s stream, form shape) ([]T, error) {
	_, wantFloats := any(T(0)).(float32)
	if !wantFloats && s.kind == typeFloat32 {
		return nil, errors.New("indices must be whole numbers, not floats")
	}
	if err := l.charge(4 * int64(s.count) * int64(form.width)); err != nil {
		return nil, err
	}
	out := bulk.Make[T](s.count*form.width, (s.count+1)*form.width)
	if s.data == nil {
		return out, nil
	}
	s.normalized = s.normalized && wantFloats
	littleEndian := binary.NativeEndian.Uint16([]byte{1, 0}) == 1
	verbatim := littleEndian && s.kind.size() == 4 && (s.kind == typeFloat32) == wantFloats &&
		s.components == form.width && s.stride == 4*form.width

	perChunk := chunkBytes / s.stride
	failures := make([]error, (s.count+perChunk-1)/perChunk)
	parallel.Spans(s.count, perChunk, func(start, end int) {
		part, offset := out[start*form.width:end*form.width], s.offset+int64(start)*int64(s.stride)
		if verbatim {
			failures[start/perChunk] = s.data.Fill(reinterpret[byte](part), offset)
			return
		}
		scratch := scratchPool.Get().(*[chunkBytes]byte)
		defer scratchPool.Put(scratch)
		raw := scratch[:(end-start-1)*s.stride+s.components*s.kind.size()]
		failures[start/perChunk] = s.data.Fill(raw, offset)
		for c := range form.width {
			if c < s.components {
				convert(part[c:], form.width, raw[c*s.kind.size():], &s)
				continue
			}
			for i := c; i < len(part); i += form.width {
				part[i] = T(form.padding)
			}
		}
	})
	return out, cmp.Or(failures...)
}

// convert reads one component of each element in raw into every widthth place of out.
func convert[T number](out []T, width int, raw []byte, s *stream) {
	each := func(value func(b []byte) T) {
		for i, at := 0, 0; i < len(out); i, at = i+width, at+s.stride {
			out[i] = value(raw[at:])
		}
	}
	le := binary.LittleEndian
	switch {
	case s.kind == typeFloat32:
		each(func(b []byte) T { return T(math.Float32frombits(le.Uint32(b))) })
	case s.kind.size() == 4:
		each(func(b []byte) T { return T(le.Uint32(b)) })
	case s.normalized && s.kind == typeInt8:
		each(func(b []byte) T { return T(max(int8(b[0]), -127)) / 127 })
	case s.normalized && s.kind == typeUint8:
		each(func(b []byte) T { return T(b[0]) / 255 })
	case s.normalized && s.kind == typeInt16:
		each(func(b []byte) T { return T(max(int16(le.Uint16(b)), -32767)) / 32767 })
	case s.normalized:
		each(func(b []byte) T { return T(le.Uint16(b)) / 65535 })
	case s.kind == typeInt8:
		each(func(b []byte) T { return T(int8(b[0])) })
	case s.kind == typeUint8:
		each(func(b []byte) T { return T(b[0]) })
	case s.kind == typeInt16:
		each(func(b []byte) T { return T(int16(le.Uint16(b))) })
	default:
		each(func(b []byte) T { return T(le.Uint16(b)) })
	}
}

// reinterpret returns the same memory, with its spare capacity, as bytes or as vectors.
func reinterpret[To byte | [2]float32 | [3]float32 | [4]float32, From number](values []From) []To {
	if values == nil {
		return nil
	}
	var to To
	size := int(unsafe.Sizeof(to))
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(values))), 4*cap(values)/size)[:4*len(values)/size]
}
