package ktx2

import (
	"strings"
	"sync"
)

// A mode is one of UASTC's block layouts.
type mode struct {
	code, codeBits uint8
	hintBits       uint8 // for transcoding to other block formats
	channels       uint8 // 2 is luminance and alpha; 0 is a solid block
	subsets        uint8
	planes         uint8
	base           uint8 // 3 or 5 if each endpoint also has a digit in that base
	endpointBits   uint8
	weightBits     uint8
	patterns       string // each texel's subset, for each pattern
}

// modes is in the specification's order.
var modes = [...]mode{
	{0x01, 4, 15, 3, 1, 1, 3, 6, 4, whole},
	{0x35, 6, 15, 3, 1, 1, 1, 8, 2, whole},
	{0x1d, 5, 15, 3, 2, 1, 1, 4, 3, halves},
	{0x03, 5, 15, 3, 3, 1, 3, 2, 2, thirds},
	{0x13, 5, 15, 3, 2, 1, 5, 3, 2, halves},
	{0x0b, 5, 15, 3, 1, 1, 1, 8, 3, whole},
	{0x1b, 5, 15, 3, 1, 2, 5, 5, 2, whole},
	{0x07, 5, 15, 3, 2, 1, 5, 3, 2, mode7Halves},
	{0x17, 5, 0, 0, 1, 1, 1, 8, 1, whole},
	{0x0f, 5, 23, 4, 2, 1, 1, 4, 2, halves},
	{0x02, 3, 17, 4, 1, 1, 3, 4, 4, whole},
	{0x00, 2, 17, 4, 1, 2, 3, 4, 2, whole},
	{0x06, 3, 17, 4, 1, 1, 3, 6, 3, whole},
	{0x1f, 5, 23, 4, 1, 2, 1, 8, 1, whole},
	{0x0d, 5, 23, 4, 1, 1, 1, 8, 2, whole},
	{0x05, 7, 23, 2, 1, 1, 1, 8, 4, whole},
	{0x15, 6, 23, 2, 2, 1, 1, 8, 2, halves},
	{0x25, 6, 23, 2, 1, 2, 1, 8, 2, whole},
	{0x09, 4, 15, 3, 1, 1, 1, 5, 5, whole},
}

const (
	whole  = `0000000000000000`
	halves = `
		0011001100110011 0001000100010001 1000100010001000 0001001100110111 1111111011101100
		0011011101111111 1110110010000000 1111111011001000 0000000000010011 1100100000000000
		0000000101111111 1111111111101000 1110100000000000 1111111100000000 0000111111111111
		1111111111110000 1000111011111111 1111111101110001 0111001100010000 0011000100000000
		0000100011001110 1111111101110011 1000110011001110 0011000100010000 1111011101110011
		0110011001100110 1111000000001111 1010101010101010 1111000011110000 1001001101101100`
	mode7Halves = `
		0000111100000000 0010001000100010 1100110010000000 0000000100110011 1111111100001111
		0100010001000100 0001001111111111 0111001100110011 1100000000111100 0111011100000000
		0000000011101110 1100000000001100 0111001100000000 0000000111111111 1111111111110110
		1100110011001000 1111111110001000 0011011011001000 1111011100000000`
	thirds = `
		0000000011221122 1111111100002222 1111000000002222 1111222200000000 1120112011201120
		0112011201120112 0211021102110211 2000200021112111 2012201220122012 1111000022221111
		0022001100110022`
)

// A layout is a mode with the tables that follow from it.
type layout struct {
	mode
	partitions []partition
	endpoints  [256]uint8 // by digit<<endpointBits | bits
	weights    [32]uint8  // from 0 to 64
}

type partition struct {
	subset [16]uint8
	// The first texel of each subset stores a bit less, as its top bit is zero.
	weightBits [16]uint8
}

// sharedLayouts finds a block's layout by its first seven bits.
var sharedLayouts = sync.OnceValue(func() *[128]*layout {
	var byCode [128]*layout
	for _, m := range modes {
		l := newLayout(m)
		for code := int(m.code); code < len(byCode); code += 1 << m.codeBits {
			byCode[code] = l
		}
	}
	return &byCode
})

func newLayout(m mode) *layout {
	l := &layout{mode: m}
	for pattern := range strings.FieldsSeq(m.patterns) {
		var p partition
		for i := range p.subset {
			p.subset[i], p.weightBits[i] = pattern[i]-'0', m.weightBits
			if strings.IndexByte(pattern, pattern[i]) == i {
				p.weightBits[i]--
			}
		}
		l.partitions = append(l.partitions, p)
	}
	for v := range int(m.base) << m.endpointBits {
		l.endpoints[v] = m.unquantize(v)
	}
	for v := range 1 << m.weightBits {
		if l.weights[v] = replicate(v, m.weightBits) >> 2; l.weights[v] > 32 {
			l.weights[v]++
		}
	}
	return l
}

// replicate widens a value to a byte by repeating its bits.
func replicate(v int, width uint8) uint8 {
	wide := uint8(v << (8 - width))
	for ; width < 8; width *= 2 {
		wide |= wide >> width
	}
	return wide
}

// unquantize is ASTC's endpoint unquantization, for the ranges that UASTC uses.
func (m mode) unquantize(v int) uint8 {
	if m.base == 1 {
		return replicate(v, m.endpointBits)
	}
	digit, upper := v>>m.endpointBits, v&(1<<m.endpointBits-1)>>1
	var wide int
	switch int(m.base) << m.endpointBits {
	case 12:
		wide = 93*digit + upper*0b100010110
	case 40:
		wide = 26*digit + (upper<<7 | upper<<1 | upper>>1)
	case 48:
		wide = 22*digit + (upper<<6 | upper)
	case 160:
		wide = 6*digit + (upper<<5 | upper>>3)
	case 192:
		wide = 5*digit + (upper<<4 | upper>>4)
	}
	// The lowest bit mirrors the value into the upper half.
	return uint8(wide>>2) ^ -uint8(v&1)
}
