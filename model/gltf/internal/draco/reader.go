package draco

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

var (
	le = binary.LittleEndian

	errShort        = errors.New("the data ends too early")
	errCount        = errors.New("a count is damaged")
	errEntropy      = errors.New("an entropy-coded stream is damaged")
	errConnectivity = errors.New("the connectivity is damaged")
	errPrediction   = errors.New("an attribute's prediction data is damaged")
)

// A reader keeps its first error, and yields zeros from then on.
type reader struct {
	data []byte
	err  error
}

func (r *reader) fail(err error) {
	if r.err == nil {
		r.data, r.err = nil, err
	}
}

func (r *reader) unsupported(what string, value uint8) {
	r.fail(fmt.Errorf("%s %d is not supported", what, value))
}

// has fails unless n more bytes follow.
func (r *reader) has(n int) bool {
	if n > len(r.data) {
		r.fail(errShort)
	}
	return r.err == nil
}

func (r *reader) take(n int) []byte {
	if !r.has(n) {
		return nil
	}
	taken := r.data[:n]
	r.data = r.data[n:]
	return taken
}

// fixed reads a little-endian number of up to four bytes.
func (r *reader) fixed(size int) uint32 { return littleEndian(r.take(size)) }

func littleEndian(bytes []byte) (v uint32) {
	for i, b := range bytes {
		v |= uint32(b) << (8 * i)
	}
	return v
}

func (r *reader) uint8() uint8     { return uint8(r.fixed(1)) }
func (r *reader) int32() int32     { return int32(r.fixed(4)) }
func (r *reader) float32() float32 { return math.Float32frombits(r.fixed(4)) }

func (r *reader) varint() uint64 {
	v, n := binary.Uvarint(r.data)
	if n <= 0 {
		r.fail(errShort)
		return 0
	}
	r.data = r.data[n:]
	return v
}

// count reads a varint that fits an int32.
func (r *reader) count() int {
	v := r.varint()
	if v > math.MaxInt32 {
		r.fail(errCount)
		return 0
	}
	return int(v)
}

// integers reads n numbers of one to four bytes each.
func (r *reader) integers(n, size int) []int32 {
	data := r.take(n * size)
	values := make([]int32, len(data)/size)
	for i := range values {
		values[i] = int32(littleEndian(data[i*size:][:size]))
	}
	return values
}
