// Package bitstream reads bits from bytes, the least significant first.
package bitstream

import "encoding/binary"

// A Reader yields zeros past the end of its data, so that a decoder may
// check Overrun once for many reads.
type Reader struct {
	data []byte
	pos  uint64 // in bits
}

// New returns a Reader at the start of data.
func New(data []byte) Reader { return Reader{data: data} }

// Peek returns the next 32 bits without moving on.
func (r *Reader) Peek() uint32 {
	rest := r.data[min(r.pos/8, uint64(len(r.data))):]
	if len(rest) < 8 {
		var padded [8]byte
		copy(padded[:], rest)
		rest = padded[:]
	}
	return uint32(binary.LittleEndian.Uint64(rest) >> (r.pos % 8))
}

// Skip moves on by n bits.
func (r *Reader) Skip(n uint32) { r.pos += uint64(n) }

// Read returns the next n bits, at most 32.
func (r *Reader) Read(n uint32) uint32 {
	v := r.Peek() & (1<<n - 1)
	r.Skip(n)
	return v
}

// BytesUsed returns how many bytes the reads so far have touched.
func (r *Reader) BytesUsed() uint64 { return (r.pos + 7) / 8 }

// Overrun reports whether a read has passed the end of the data.
func (r *Reader) Overrun() bool { return r.BytesUsed() > uint64(len(r.data)) }
