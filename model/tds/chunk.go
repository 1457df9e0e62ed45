package tds

import (
	"bytes"
	"encoding/binary"
	"iter"
	"math"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/model/internal/source"
)

const headerSize = 6

var le = binary.LittleEndian

// A stream is a file with the first fault that was found in it.
type stream struct {
	*source.File
	err error
}

// A chunk is read from its start: first its fields, then its children. After a fault it gives zeros.
type chunk struct {
	*stream
	id   uint16
	data []byte // what is left
	end  int64  // its offset in the file
}

func (c *chunk) offset() int64 { return c.end - int64(len(c.data)) }

func (c *chunk) fail(format string, args ...any) {
	if c.err == nil {
		c.err = c.BrokenAt(c.offset(), format, args...)
	}
}

// children yields the chunks in the rest of c. Exporters miscount, so one that overruns its parent ends with it.
func (c *chunk) children() iter.Seq[*chunk] {
	return func(yield func(*chunk) bool) {
		var child chunk
		for len(c.data) >= headerSize && c.err == nil {
			id, size := le.Uint16(c.data), int64(le.Uint32(c.data[2:]))
			switch {
			case id == 0 && size == 0: // padding
				return
			case size < headerSize:
				c.fail("chunk %#04x states a length of %d bytes", id, size)
				return
			case c.offset()+size > c.Size():
				c.err = c.CutOff("chunk %#04x ends at %d", id, c.offset()+size)
				return
			}
			data := c.take(min(int(size), len(c.data)))
			child = chunk{c.stream, id, data[headerSize:], c.offset()}
			if !yield(&child) {
				return
			}
		}
	}
}

// take returns nil if fewer than n bytes are left.
func (c *chunk) take(n int) (taken []byte) {
	if n > len(c.data) {
		c.fail("chunk %#04x is too short for what it states", c.id)
		return nil
	}
	taken, c.data = c.data[:n], c.data[n:]
	return taken
}

func (c *chunk) uint16() uint16 {
	if b := c.take(2); b != nil {
		return le.Uint16(b)
	}
	return 0
}

func (c *chunk) uint32() uint32 { return uint32(c.uint16()) | uint32(c.uint16())<<16 }
func (c *chunk) float() float32 { return math.Float32frombits(c.uint32()) }

func (c *chunk) vector() geom.Vec3 { return geom.Widen([3]float32{c.float(), c.float(), c.float()}) }

func (c *chunk) string() string {
	text, rest, _ := bytes.Cut(c.data, []byte{0})
	c.data = rest
	return string(text)
}

// list reads a count, and then that many elements of size bytes.
func list[T any](c *chunk, size int, element func() T) []T {
	n := int(c.uint16())
	if n*size > len(c.data) {
		c.fail("chunk %#04x is too short for its %d elements", c.id, n)
		return nil
	}
	elements := make([]T, n, n+1)
	for i := range elements {
		elements[i] = element()
	}
	return elements
}
