package pngenc

import "encoding/binary"

const adlerModulus = 65521

// adler is the Adler-32 checksum of a piece of a stream. Unlike hash/adler32's, pieces can be
// summed apart and joined.
type adler struct {
	length   uint64
	plain    uint64 // The sum of the bytes.
	weighted uint64 // The sum of each byte times its distance from the end.
}

func adlerOf(data []byte) adler {
	const noOverflow = 1 << 20
	if len(data) > noOverflow {
		sum := adlerOf(data[:noOverflow])
		sum.join(adlerOf(data[noOverflow:]))
		return sum
	}
	const lanes = 0x00ff00ff00ff00ff
	sum := adler{length: uint64(len(data))}
	for ; len(data) >= 8; data = data[8:] {
		word := binary.LittleEndian.Uint64(data)
		even, odd := word&lanes, word>>8&lanes
		// A product's top lane is the dot product of the four lanes with the factor's, reversed.
		sum.weighted += 8*sum.plain + (even*0x0008000600040002+odd*0x0007000500030001)>>48
		sum.plain += (even + odd) * 0x0001000100010001 >> 48
	}
	for _, b := range data {
		sum.plain += uint64(b)
		sum.weighted += sum.plain
	}
	return sum
}

func (a *adler) join(next adler) {
	a.weighted = (a.weighted + a.plain*next.length + next.weighted) % adlerModulus
	a.plain = (a.plain + next.plain) % adlerModulus
	a.length += next.length
}

// value accounts for the 1 that the checksum starts from.
func (a adler) value() uint32 {
	return uint32((a.weighted+a.length)%adlerModulus<<16 | (a.plain+1)%adlerModulus)
}
