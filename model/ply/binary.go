package ply

import (
	"encoding/binary"
	"errors"
	"io"
	"math"
	"math/bits"
	"slices"

	"github.com/trigon/trigon/model/internal/source"
	"github.com/trigon/trigon/model/internal/surface"
	"github.com/trigon/trigon/model/internal/text"
)

// windowSize is how much of a binary file is read at a time.
const windowSize = 128 << 10

// decode converts numbers of one type, which lie stride bytes apart, into every step-th element of values.
func (t scalar) decode(values []float64, step int, data []byte, stride int, big bool) {
	switch {
	case t == scalar{size: 1}:
		for i, at := 0, 0; i < len(values); i, at = i+step, at+stride {
			values[i] = float64(data[at])
		}
	case t.float && t.size == 4 && !big:
		for i, at := 0, 0; i < len(values); i, at = i+step, at+stride {
			values[i] = float64(math.Float32frombits(binary.LittleEndian.Uint32(data[at:])))
		}
	default:
		t.decodeAny(values, step, data, stride, big)
	}
}

func (t scalar) decodeAny(values []float64, step int, data []byte, stride int, big bool) {
	for i, at := 0, 0; i < len(values); i, at = i+step, at+stride {
		var word uint64
		switch t.size {
		case 1:
			word = uint64(data[at])
		case 2:
			word = uint64(binary.LittleEndian.Uint16(data[at:]))
		case 4:
			word = uint64(binary.LittleEndian.Uint32(data[at:]))
		default:
			word = binary.LittleEndian.Uint64(data[at:])
		}
		unused := uint(64-8*t.size) & 63
		if big {
			word = bits.ReverseBytes64(word) >> unused
		}
		switch {
		case t.float && t.size == 4:
			values[i] = float64(math.Float32frombits(uint32(word)))
		case t.float:
			values[i] = math.Float64frombits(word)
		case t.signed:
			values[i] = float64(int64(word<<unused) >> unused)
		default:
			values[i] = float64(word)
		}
	}
}

// A window moves through the data of a binary file.
type window struct {
	file   *source.File
	big    bool
	offset int64  // of data in the file
	data   []byte // read and not yet used
	buffer []byte
}

// need makes data hold n bytes, or returns io.EOF.
func (w *window) need(n int64) error {
	if n <= int64(len(w.data)) {
		return nil
	}
	left := w.file.Size() - w.offset
	if n > left {
		return io.EOF
	}
	size := int(min(max(n, windowSize), left))
	w.buffer = slices.Grow(w.buffer[:0], size)
	w.data = w.buffer[:size]
	return w.file.Fill(w.data, w.offset)
}

func (w *window) skip(n int64) { w.offset, w.data = w.offset+n, w.data[min(n, int64(len(w.data))):] }

// take appends n numbers to a record.
func (w *window) take(r *record, t scalar, n int) error {
	size := int64(n) * int64(t.size)
	if err := w.need(size); err != nil {
		return err
	}
	start := len(r.numbers)
	r.numbers = slices.Grow(r.numbers, n)[:start+n]
	t.decode(r.numbers[start:], 1, w.data, t.size, w.big)
	w.skip(size)
	return nil
}

func (w *window) read(r *record, e *element) error {
	r.numbers, r.starts = r.numbers[:0], r.starts[:0]
	for i := range e.properties {
		p, length := &e.properties[i], 1
		r.starts = append(r.starts, len(r.numbers))
		if p.isList() {
			if err := w.take(r, p.length, 1); err != nil {
				return err
			}
			var ok bool
			if length, ok = text.Count(r.number(i)); !ok {
				return w.file.BrokenAt(w.offset, "%w", badLength(r.number(i)))
			}
			if int64(length) > 3*w.file.Limits.Triangles && int64(length) < w.file.Size() {
				return w.file.TooManyPrimitives()
			}
		}
		if err := w.take(r, p.item, length); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) readBinary() error {
	w := &window{file: r.File, big: r.encoding == bigEndian, offset: r.size}
	for _, e := range r.elements {
		size := int64(e.leastSize())
		if held := (r.Size() - w.offset) / size; held < e.count {
			return r.cutOff(e, e.count-held)
		}
		var err error
		switch fixed := !slices.ContainsFunc(e.properties, func(p property) bool { return p.isList() }); {
		case fixed && e == r.vertices.element:
			err = r.readVertices(w.offset, w.big)
			fallthrough
		case fixed && r.consumers[e] == nil:
			w.skip(e.count * size)
		default:
			err = r.readRecords(w, e)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) readRecords(w *window, e *element) error {
	var rec record
	consume := r.consumers[e]
	plain := r.faces != nil && e == r.faces.element && r.faces.isPlain() && !w.big
	for toCome := e.count; toCome > 0; toCome-- {
		start := w.offset
		switch err := w.read(&rec, e); {
		case errors.Is(err, io.EOF):
			return r.cutOff(e, toCome)
		case err != nil:
			return err
		case consume == nil:
			continue
		}
		if err := consume(&rec, toCome); errors.Is(err, source.ErrLimit) {
			return err
		} else if err != nil {
			return r.BrokenAt(start, "%w", err)
		}
		if plain {
			toCome -= r.faces.takeTriangles(w, toCome-1)
		}
	}
	return nil
}

// isPlain reports whether the faces start with the usual list, and have nothing else that is used.
func (f *faces) isPlain() bool {
	list := f.properties[0]
	return f.corners == 0 && list.length.size == 1 && list.item.size == 4 && !list.item.float &&
		f.colors.channels == nil && f.texture < 0 &&
		!slices.ContainsFunc(f.properties[1:], func(p property) bool { return p.isList() })
}

// takeTriangles is the fast path for plain faces. It stops at whatever is not a sound triangle within the window.
func (f *faces) takeTriangles(w *window, most int64) (taken int64) {
	const indexSize = 4
	stride, vertices := f.leastSize()+3*indexSize, uint32(min(f.reader.vertices.count, math.MaxInt32))
	data, indices := w.data, f.reader.table.Faces.Indices
	for ; taken < most && len(data) >= stride && data[0] == 3 && len(indices)+3 < cap(indices); taken++ {
		a, b, c := binary.LittleEndian.Uint32(data[1:]), binary.LittleEndian.Uint32(data[5:]), binary.LittleEndian.Uint32(data[9:])
		if max(a, b, c) >= vertices {
			break
		}
		data, indices = data[stride:], append(indices, a, b, c)
	}
	f.reader.table.Faces.Indices = indices
	w.skip(taken * int64(stride))
	return taken
}

// readVertices reads records of one size on all threads, and converts only the properties in use.
func (r *reader) readVertices(offset int64, big bool) error {
	v, stride := r.vertices, r.vertices.leastSize()
	used := slices.Concat(v.position, v.normal, v.uvs, v.colors.channels)
	starts, offsets := make([]int, len(v.properties)), make([]int, len(v.properties)+1)
	for i, p := range v.properties {
		starts[i], offsets[i+1] = slices.Index(used, i), offsets[i]+p.item.size
	}
	type scratch struct {
		data    []byte
		numbers []float64
		batch   surface.Batch
	}
	return source.InOrder(r.Job, int((v.count+batchSize-1)/batchSize), func(batch int, s *scratch) error {
		first := int64(batch) * batchSize
		n := int(min(batchSize, v.count-first))
		s.data, s.numbers = slices.Grow(s.data[:0], n*stride)[:n*stride], slices.Grow(s.numbers[:0], n*len(used))[:n*len(used)]
		if err := r.Fill(s.data, offset+first*int64(stride)); err != nil {
			return err
		}
		for column, p := range used {
			v.properties[p].item.decode(s.numbers[column:], len(used), s.data[offsets[p]:], stride, big)
		}
		for rec := (record{s.numbers, starts}); len(rec.numbers) > 0; rec.numbers = rec.numbers[len(used):] {
			v.add(&s.batch, &rec)
		}
		return nil
	}, func(s *scratch, err error) error {
		if err == nil {
			v.flush(&s.batch)
		}
		return err
	})
}
