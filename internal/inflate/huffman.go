package inflate

import "math/bits"

// An entry of a Huffman table says all that its code means:
//
//	bits 0-5    the input bits to consume, extra bits included
//	bits 8-11   the length of the code alone, or for a subtable the length of its index
//	bit  12     a second literal follows the first
//	bits 13-15  the kind; none is set for a length or a distance
//	bits 16-31  the literals, the base length or distance, or where the subtable starts
//
// Shift counts sit where a shift instruction reads them with the least masking.
type entry = uint32

const (
	isPair     entry = 1 << 12
	isLiteral  entry = 1 << 13
	isSubtable entry = 1 << 14
	isStop     entry = 1 << 15 // The end of the block, or a code that means nothing.

	endOfBlock = isStop | 1<<16
	badCode    = isStop
)

const (
	maxCodeBits  = 15
	literalBits  = 11 // Longer codes take a second look-up.
	distanceBits = 8
	// tableSize is ample: a subtable has more entries than codes only where the length changes.
	tableSize = 4096
)

type table [tableSize]entry

// literalEntry describes a symbol of the literal and length alphabet, but for its code's length.
func literalEntry(symbol int) entry {
	switch n := entry(symbol - 257); {
	case symbol < 256:
		return isLiteral | entry(symbol)<<16
	case symbol == 256:
		return endOfBlock
	case n < 8:
		return (3 + n) << 16
	case n < 28:
		extra := n/4 - 1
		return (3+(4+n%4)<<extra)<<16 | extra
	case n == 28:
		return 258 << 16
	}
	return badCode
}

func distanceEntry(symbol int) entry {
	switch n := entry(symbol); {
	case n < 4:
		return (1 + n) << 16
	case n < 30:
		extra := n/2 - 1
		return (1+(2+n%2)<<extra)<<16 | extra
	}
	return badCode
}

func plainEntry(symbol int) entry { return entry(symbol) << 16 }

// build fills t from the code length of each symbol, and reports whether those make a prefix code.
func (t *table) build(lengths []uint8, rootBits int, describe func(symbol int) entry) bool {
	var count, start [maxCodeBits + 2]int
	for _, length := range lengths {
		count[length]++
	}
	unused := 1
	for length := 1; length <= maxCodeBits; length++ {
		unused = 2*unused - count[length]
		start[length+1] = start[length] + count[length]
	}
	// A code must be complete, unless it is empty or a lone one-bit code.
	used := start[maxCodeBits+1]
	if unused != 0 && (used > 1 || used != count[1]) {
		return false
	}
	var sorted [288]uint16
	for symbol, length := range lengths {
		if length != 0 {
			sorted[start[length]] = uint16(symbol)
			start[length]++
		}
	}

	// Codes arrive lowest bit first, so the table for n+1 bits starts as two copies of that for n.
	t[0] = badCode
	symbols, code := sorted[:used], 0
	rootSize := 1 << rootBits
	prefix, subStart, subEnd := -1, 0, rootSize
	for length := 1; length <= maxCodeBits; length, code = length+1, code<<1 {
		if length <= rootBits {
			copy(t[1<<(length-1):], t[:1<<(length-1)])
		}
		for ; count[length] > 0; count[length], code, symbols = count[length]-1, code+1, symbols[1:] {
			index := int(bits.Reverse16(uint16(code)) >> (16 - length))
			if length <= rootBits {
				t[index] = describe(int(symbols[0])) + entry(length)*0x101
				continue
			}
			if index%rootSize != prefix {
				subBits := subtableBits(count[length:], length-rootBits)
				prefix, subStart, subEnd = index%rootSize, subEnd, subEnd+1<<subBits
				t[prefix] = isSubtable | entry(subStart)<<16 | entry(subBits)<<8 | entry(rootBits)
			}
			e := describe(int(symbols[0])) + entry(length-rootBits)*0x101
			for i := subStart + index>>rootBits; i < subEnd; i += 1 << (length - rootBits) {
				t[i] = e
			}
		}
	}
	return true
}

// subtableBits is the index length at which the codes still to come fill a subtable.
// count[0] of them are shortest, with length bits past the root.
func subtableBits(count []int, length int) int {
	for filled := count[0]; filled < 1<<length; filled = 2*filled + count[0] {
		count = count[1:]
		length++
	}
	return length
}

// pairLiterals lets one look-up yield two literals where both codes fit in the index. Filtered
// pixels are mostly a few small values, so they often do.
func (t *table) pairLiterals() {
	// Downwards, so that second is still a single literal.
	for i := 1<<literalBits - 1; i >= 0; i-- {
		first := t[i]
		second := t[i>>(first&63)]
		if first&second&isLiteral != 0 && first&63+second&63 <= literalBits {
			t[i] = (first + second&63) | isPair | second>>16<<24
		}
	}
}
