package jpegdec

import "encoding/binary"

const (
	longestCode = 16
	fastBits    = 10
)

// A symbol is a decoded code: a run of zeros, and the size of the number that follows the code.
// Its low byte is the length of the code and the number together.
type symbol uint32

// invalid stands for bits that are no code. Its run leads out of any block.
const invalid = symbol(0xff<<16 | 1<<8 | longestCode)

func newSymbol(value byte, codeLength int) symbol {
	size := symbol(value & 15)
	return symbol(value>>4)<<16 | size<<8 | (symbol(codeLength) + size)
}

func (s symbol) length() uint { return uint(s & 63) }
func (s symbol) size() uint   { return uint(s >> 8 & 63) }
func (s symbol) run() uint    { return uint(s >> 16) }

// number returns the signed number, of at least one bit, that follows the code at the top of bits.
func (s symbol) number(bits uint64) int32 {
	bits <<= (s.length() - s.size()) & 63
	negative := ^(int64(bits) >> 63) // Negative numbers are stored complemented.
	return int32(int64((bits^uint64(negative))>>(-s.size()&63)) ^ negative - negative)
}

// A huffman is a canonical code.
type huffman struct {
	fast    [1 << fastBits]symbol // 0 for longer codes
	ends    [longestCode + 1]int  // for each length, one more than the last code
	offsets [longestCode + 1]int  // from a code to its index in values
	values  []byte
}

func newHuffman(definition []byte) (*huffman, error) {
	if definition == nil {
		return nil, damaged("a scan has no Huffman table")
	}
	h := &huffman{values: definition[longestCode:]}
	code, index := 0, 0
	for length := 1; length <= longestCode; length++ {
		count := int(definition[length-1])
		h.ends[length], h.offsets[length] = code+count, index-code
		if code+count > 1<<length {
			return nil, damaged("a Huffman table has too many codes")
		}
		if spare := fastBits - length; spare >= 0 {
			for i := range count << spare {
				h.fast[code<<spare+i] = newSymbol(h.values[index+i>>spare], length)
			}
		}
		code, index = (code+count)<<1, index+count
	}
	return h, nil
}

// decode returns the symbol whose code is at the top of bits.
func (h *huffman) decode(bits uint64) (s symbol) {
	if s = h.fast[bits>>(64-fastBits)]; s == 0 {
		s = h.decodeLong(bits)
	}
	return s
}

//go:noinline
func (h *huffman) decodeLong(bits uint64) symbol {
	for length := fastBits + 1; length <= longestCode; length++ {
		if code := int(bits >> (64 - length)); code < h.ends[length] {
			return newSymbol(h.values[code+h.offsets[length]], length)
		}
	}
	return invalid
}

// padding is the number of zero bytes after a scan's data, which is what reading past its end gives.
const padding = 8

// peek returns at least 57 bits from a bit position, at the top of the word.
func peek(data []byte, at uint) uint64 {
	i := at >> 3
	if i+padding > uint(len(data)) {
		return 0
	}
	return binary.BigEndian.Uint64(data[i:i+padding]) << (at & 7)
}
