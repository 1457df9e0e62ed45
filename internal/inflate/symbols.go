package inflate

import "encoding/binary"

// decodeSymbols is the inner loop of inflating. It runs until the block ends, the output is full or
// the staged input is low. It calls nothing that is not inlined, so its state stays in registers.
func (z *Reader) decodeSymbols() error {
	const literalMask, distanceMask = 1<<literalBits - 1, 1<<distanceBits - 1
	le := binary.LittleEndian
	inLimit := z.inEnd - 32
	if z.source == nil {
		inLimit = z.inEnd + 32 // Read notices if padding was consumed.
	}

	// Only the low six bits of count are meaningful: whole entries are subtracted from it.
	bits, count, in := z.refill(z.bits, z.bitCount, z.inPos)
	out := z.outPos
	e := z.literals[bits&literalMask]
	stop := entry(0)
	for in < inLimit && uint(out) < outputSize {
		// Here the buffer is full, and e is looked up but not consumed.
		if e&isLiteral != 0 {
			bits, count, out = z.putLiterals(e, bits, count, out)
			if e = z.literals[bits&literalMask]; e&isLiteral != 0 {
				bits, count, out = z.putLiterals(e, bits, count, out)
				if e = z.literals[bits&literalMask]; e&isLiteral != 0 {
					bits, count, out = z.putLiterals(e, bits, count, out)
					e = z.literals[bits&literalMask]
				}
			}
			bits, count, in = z.refill(bits, count, in)
			continue
		}
		if e&(isSubtable|isStop) != 0 {
			if e&isSubtable != 0 {
				bits, count = bits>>literalBits, count-literalBits
				e = z.literals.subtableEntry(e, bits)
			}
			if e&isStop != 0 {
				bits, count, stop = bits>>(e&63), count-uint(e), e
				break
			}
			if e&isLiteral != 0 {
				bits, count, out = z.putLiterals(e, bits, count, out)
				bits, count, in = z.refill(bits, count, in)
				e = z.literals[bits&literalMask]
				continue
			}
		}

		// A length and a distance take at most 48 of the 64 bits loaded, which leaves an index.
		length := withExtraBits(e, bits)
		bits, count = bits>>(e&63), count-uint(e)
		e = z.distances[bits&distanceMask]
		if e&(isSubtable|isStop) != 0 {
			if e&isSubtable != 0 {
				bits, count = bits>>distanceBits, count-distanceBits
				e = z.distances.subtableEntry(e, bits)
			}
			if e&isStop != 0 {
				stop = badCode
				break
			}
		}
		distance := withExtraBits(e, bits)
		bits, count = bits>>(e&63), count-uint(e)
		e = z.literals[bits&literalMask]
		bits, count, in = z.refill(bits, count, in)

		from, to := out-distance, out
		if from < 0 {
			stop = badCode
			break
		}
		out += length
		// Copies run past their end, into bytes that later symbols overwrite.
		switch {
		case distance >= 16 || distance >= length && length <= 16:
			for {
				*(*[16]byte)(z.output[to : to+16]) = [16]byte(z.output[from : from+16])
				if from, to = from+16, to+16; to >= out {
					break
				}
			}
		case distance >= 8:
			first, second := le.Uint64(z.output[from:from+8]), le.Uint64(z.output[to-8:to])
			for ; to < out; to += distance {
				le.PutUint64(z.output[to:to+8], first)
				le.PutUint64(z.output[to+distance-8:to+distance], second)
			}
		default:
			p := &patterns[distance&7]
			word := le.Uint64(z.output[from:from+8]) & p.mask * p.repeat
			for step := p.step; to < out; to += 2 * step {
				le.PutUint64(z.output[to:to+8], word)
				le.PutUint64(z.output[to+step:to+step+8], word)
			}
		}
	}
	z.bits, z.bitCount, z.inPos, z.outPos = bits, count&63, in, out
	z.inBlock = stop == 0
	if stop != 0 && stop&endOfBlock != endOfBlock {
		return Error("its compressed data is invalid")
	}
	return nil
}

// patterns say, for a distance under 8, how to fill a word with its bytes and how far the whole
// repeats in that word reach.
var patterns = [8]struct {
	mask, repeat uint64
	step         int
}{
	1: {1<<8 - 1, 0x0101010101010101, 8},
	2: {1<<16 - 1, 0x0001000100010001, 8},
	3: {1<<24 - 1, 0x0001000001000001, 6},
	4: {1<<32 - 1, 1<<32 | 1, 8},
	5: {1<<40 - 1, 1<<40 | 1, 5},
	6: {1<<48 - 1, 1<<48 | 1, 6},
	7: {1<<56 - 1, 1<<56 | 1, 7},
}

func (z *Reader) putLiterals(e entry, bits uint64, count uint, out int) (uint64, uint, int) {
	binary.LittleEndian.PutUint16(z.output[out:out+2], uint16(e>>16))
	return bits >> (e & 63), count - uint(e), out + 1 + int(e/isPair&1)
}

func (t *table) subtableEntry(e entry, bits uint64) entry {
	return t[(e>>16+entry(bits)&(1<<(e>>8&15)-1))%tableSize]
}

// withExtraBits is the length or distance that starts at the bottom of bits.
func withExtraBits(e entry, bits uint64) int {
	return int(e>>16 + entry(bits)&(1<<(e&31)-1)>>(e>>8&31))
}
