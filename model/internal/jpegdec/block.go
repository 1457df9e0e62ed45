package jpegdec

import "math/bits"

// zigzag gives the place in a block, row by row, of each coefficient in the file's order.
var zigzag = [64]uint8{
	0, 1, 8, 16, 9, 2, 3, 10, 17, 24, 32, 25, 18, 11, 4, 5,
	12, 19, 26, 33, 40, 48, 41, 34, 27, 20, 13, 6, 7, 14, 21, 28,
	35, 42, 49, 56, 57, 50, 43, 36, 29, 22, 15, 23, 30, 37, 44, 51,
	58, 59, 52, 45, 38, 31, 39, 46, 53, 60, 61, 54, 47, 55, 62, 63,
}

// groupBlocks is how many neighbouring blocks are interleaved, so that a vector holds one coefficient of each.
const groupBlocks = 16

// A group holds the coefficients of so many blocks.
type group = [64 * groupBlocks]int32

// groupWords is the size of a group's samples.
const groupWords = 64 * groupBlocks / 4

// A blockRow holds the coefficients of one row of blocks.
type blockRow struct {
	groups  []group
	nonzero []uint64 // for each block, a bit for each AC coefficient in zigzag order
}

// A block is one of a group's.
type block struct {
	group *group
	lane  uint
}

func (b block) coefficient(k uint) *int32 {
	return &b.group[(uint(zigzag[k%64])*groupBlocks+b.lane)%(64*groupBlocks)]
}

// decodeBlock reports whether the block's data is valid.
func (s *scan) decodeBlock(c *channel, row *blockRow, x int) bool {
	b := block{&row.groups[uint(x)/groupBlocks], uint(x) % groupBlocks}
	switch {
	case s.refines && s.first > 0:
		return s.refineAC(c.ac, b, &row.nonzero[x])
	case s.refines:
		*b.coefficient(0) |= int32(s.read(1)) << s.shift
		return true
	case s.emptyBands > 0:
		s.emptyBands--
		return true
	case s.first == 0:
		next := peek(s.data, s.at)
		difference := c.dc.decode(next)
		if difference.size() > 0 {
			c.predictor += difference.number(next)
		}
		s.at += difference.length()
		*b.coefficient(0) = c.predictor << s.shift
		if s.last == 0 || difference.run() != 0 {
			return difference.run() == 0
		}
	}
	return s.decodeAC(c.ac, b, &row.nonzero[x])
}

// read returns up to 57 bits.
func (s *scan) read(count uint) uint64 {
	value := peek(s.data, s.at) >> 1 >> ((63 - count) & 63)
	s.at += count
	return value
}

// endBand acts on a symbol that ends this block's band, and perhaps those of the next blocks.
func (s *scan) endBand(end symbol) {
	s.emptyBands = 1<<(end.run()&15) - 1 + uint(s.read(end.run()))
}

func (s *scan) decodeAC(code *huffman, b block, nonzero *uint64) bool {
	data, at := s.data, s.at
	// The code is looked up in what is left of the previous load, so as not to wait for this one.
	left := peek(data, at)
	for k := max(s.first, 1); k <= s.last; k++ {
		next, found := peek(data, at), code.decode(left)
		left, at, k = next<<found.length(), at+found.length(), k+found.run()
		if found.size() == 0 {
			if found.run() == 15 {
				continue
			}
			if s.at = at; s.first > 0 {
				s.endBand(found)
			}
			return true
		}
		if k > 63 {
			return false
		}
		*b.coefficient(k) = found.number(next) << (s.shift & 31)
		*nonzero |= 1 << k
	}
	s.at = at
	return true
}

// refineAC reads one more bit of each coefficient, as in T.81, G.1.2.3. Runs count only those
// that are still zero; each of the others that a run passes has a correction bit after the symbol.
func (s *scan) refineAC(code *huffman, b block, nonzero *uint64) bool {
	band := ^uint64(0) << (s.first & 63) & (^uint64(0) >> ((63 - s.last) & 63))
	known := *nonzero & band
	var corrections uint64 // the last at the bottom
	ahead := band
	if s.emptyBands > 0 {
		s.emptyBands--
	} else {
		for ahead != 0 {
			next := peek(s.data, s.at)
			found := code.decode(next)
			s.at += found.length()
			if found.size() == 0 && found.run() < 15 {
				s.endBand(found)
				break
			}
			zeros := ahead &^ known
			for range found.run() {
				zeros &= zeros - 1
			}
			passed := ahead & (zeros ^ (zeros - 1))
			ahead &^= passed
			corrections = s.appendBits(corrections, known&passed)
			if found.size() > 0 {
				if zeros == 0 {
					return false
				}
				*b.coefficient(uint(bits.TrailingZeros64(zeros))) = found.number(next) << (s.shift & 31)
				*nonzero |= zeros & -zeros
			}
		}
	}
	if known == 0 {
		return true
	}
	for corrections = s.appendBits(corrections, known&ahead); corrections != 0; corrections >>= 1 {
		k := uint(bits.Len64(known)-1) & 63
		known &^= 1 << k
		c := b.coefficient(k)
		*c += (*c>>31 | 1) * int32(corrections&1) << (s.shift & 31)
	}
	return true
}

// appendBits shifts one bit of the data into word for each bit that is set in mask.
func (s *scan) appendBits(word, mask uint64) uint64 {
	count := uint(bits.OnesCount64(mask))
	if count > 32 {
		word, count = word<<32|s.read(32), count-32
	}
	return word<<(count&63) | s.read(count)
}
