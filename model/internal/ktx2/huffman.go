package ktx2

import (
	"math/bits"

	"github.com/trigon/trigon/model/internal/bitstream"
)

const maxCodeLength = 16

// A huffman gives the code that each pattern of the longest code's length
// starts with. Its size is a power of two.
type huffman []huffmanCode

type huffmanCode struct {
	symbol uint16
	length uint8 // 0 where no code fits
}

// A codeReader reads BasisLZ's bits, and remembers if any made no sense.
type codeReader struct {
	bitstream.Reader
	damaged bool
}

func newCodeReader(data []byte) codeReader { return codeReader{Reader: bitstream.New(data)} }

func (r *codeReader) failed() bool { return r.damaged || r.Overrun() }

func (r *codeReader) symbol(h huffman) int {
	code := h[int(r.Peek())&(len(h)-1)]
	if code.length == 0 {
		r.damaged = true
	}
	r.Skip(uint32(code.length))
	return int(code.symbol)
}

// varint reads chunks of the given width, each followed by a bit that says whether more come.
func (r *codeReader) varint(width uint32) int64 {
	var v int64
	for shift := uint32(0); shift < 32; shift += width {
		v |= int64(r.Read(width)) << shift
		if r.Read(1) == 0 {
			return v
		}
	}
	r.damaged = true
	return 0
}

// table reads code lengths, which are themselves Huffman and run-length coded.
func (r *codeReader) table() huffman {
	symbols := int(r.Read(14))
	if symbols == 0 {
		return r.canonical(nil)
	}
	order := [...]uint8{17, 18, 19, 20, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15, 16}
	var lengthLengths [len(order)]uint8
	sent := int(r.Read(5))
	r.damaged = r.damaged || sent > len(order)
	for _, symbol := range order[:min(sent, len(order))] {
		lengthLengths[symbol] = uint8(r.Read(3))
	}
	lengthCodes := r.canonical(lengthLengths[:])

	runs := [...]struct{ bits, least uint32 }{{3, 3}, {7, 11}, {2, 3}, {7, 7}} // two of zeros, two of repeats
	lengths := make([]uint8, 0, symbols)
	for len(lengths) < symbols {
		symbol := r.symbol(lengthCodes)
		if symbol <= maxCodeLength {
			lengths = append(lengths, uint8(symbol))
			continue
		}
		kind, length := symbol-maxCodeLength-1, uint8(0)
		if kind >= 2 && len(lengths) > 0 {
			length = lengths[len(lengths)-1]
		}
		for range r.Read(runs[kind].bits) + runs[kind].least {
			lengths = append(lengths, length)
		}
	}
	r.damaged = r.damaged || len(lengths) > symbols
	return r.canonical(lengths)
}

// canonical assigns codes as Deflate does.
func (r *codeReader) canonical(lengths []uint8) huffman {
	var counts, nextCode [maxCodeLength + 1]int
	var longest uint8
	for _, length := range lengths {
		counts[length]++
		longest = max(longest, length)
	}
	h := make(huffman, 1<<longest)
	for length, code := 1, 0; length <= maxCodeLength; length++ {
		nextCode[length] = code
		if code += counts[length]; code > 1<<length {
			r.damaged = true
			return h
		}
		code *= 2
	}
	for symbol, length := range lengths {
		if length == 0 {
			continue
		}
		for i := int(bits.Reverse16(uint16(nextCode[length])) >> (16 - length)); i < len(h); i += 1 << length {
			h[i] = huffmanCode{uint16(symbol), length}
		}
		nextCode[length]++
	}
	return h
}
