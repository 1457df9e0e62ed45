package ktx2

import (
	"fmt"
	"image"
	"math/bits"
)

const uastcBlockSize = 16

func decodeUASTC(grid blockGrid, data []byte) (*image.NRGBA, error) {
	layouts := sharedLayouts()
	return grid.assemble(func(column, row int, texels *block) error {
		in := data[(row*grid.columns()+column)*uastcBlockSize:]
		if l := layouts[in[0]&127]; l == nil || !l.decode(blockBits{le.Uint64(in), le.Uint64(in[8:])}, texels) {
			return fmt.Errorf("the UASTC block at %d,%d is damaged", 4*column, 4*row)
		}
		return nil
	})
}

// blockBits is what is left of a block. It is passed by value to stay in registers.
type blockBits struct{ low, high uint64 }

// take splits off the next n bits, fewer than 64.
func (b blockBits) take(n uint8) (uint64, blockBits) {
	n &= 63
	return b.low & (1<<n - 1), blockBits{b.low>>n | b.high<<1<<(63-n), b.high >> n}
}

// Colours are blended as four 16-bit lanes. This order packs to RGBA with one shift.
const (
	redLane   = 1
	blueLane  = 1 << 16
	greenLane = 1 << 32
	alphaLane = 1 << 48
	eachLane  = redLane | greenLane | blueLane | alphaLane
)

// A gradient runs from start/64 to start/64+step, as a weight goes from 0 to 64.
type gradient struct{ start, step uint64 }

// at equals ASTC's blend of the endpoints widened to 16 bits, cut to 8 again.
func (g gradient) at(weight uint8) uint32 {
	v := g.start + g.step*uint64(weight)
	v = (v + (v+32*eachLane)>>8&(0xff*eachLane)) >> 6 & (0xff * eachLane)
	return uint32(v | v>>24)
}

// decode reports whether the block is valid.
func (l *layout) decode(b blockBits, texels *block) bool {
	_, b = b.take(l.codeBits + l.hintBits)
	if l.channels == 0 {
		for i := range texels {
			texels[i] = uint32(b.low)
		}
		return true
	}
	pattern, b := b.take(uint8(bits.Len(uint(len(l.partitions) - 1))))
	if pattern >= uint64(len(l.partitions)) {
		return false
	}
	ownPlane := uint64(3) // the channel that has weights of its own
	if l.planes == 2 && l.channels > 2 {
		ownPlane, b = b.take(2)
	}
	var gradients [4]gradient
	b = l.readEndpoints(b, &gradients)

	p, weights := &l.partitions[pattern], b.low
	if l.planes == 2 {
		g, own := gradients[0], uint32(0xff)<<(8*ownPlane)
		for i := range texels {
			n := p.weightBits[i] & 7
			first, second := weights&(1<<n-1), weights>>n&(1<<n-1)
			weights >>= 2 * n
			texels[i] = g.at(l.weights[first&31])&^own | g.at(l.weights[second&31])&own
		}
		return true
	}
	for i := range texels {
		var weight uint64
		weight, b = b.take(p.weightBits[i])
		texels[i] = gradients[p.subset[i]&3].at(l.weights[weight&31])
	}
	return true
}

func (l *layout) readEndpoints(b blockBits, gradients *[4]gradient) blockBits {
	count := int(2 * l.channels * l.subsets)
	var digits [24]uint8
	var v uint64
	switch l.base {
	case 3: // five to a byte, and fewer in a shorter last group
		for i := 0; i < count; i += 5 {
			v, b = b.take(uint8(min(count-i, 5)*8+4) / 5)
			*(*[5]uint8)(digits[i:]) = [5]uint8{uint8(v) % 3, uint8(v) / 3 % 3, uint8(v) / 9 % 3, uint8(v) / 27 % 3, uint8(v) / 81 % 3}
		}
	case 5: // three in seven bits
		for i := 0; i < count; i += 3 {
			v, b = b.take(7)
			*(*[3]uint8)(digits[i:]) = [3]uint8{uint8(v) % 5, uint8(v) / 5 % 5, uint8(v) / 25 % 5}
		}
	}

	lanes := [4]uint64{redLane, greenLane, blueLane, alphaLane}
	if l.channels == 2 {
		lanes[0], lanes[1] = redLane|greenLane|blueLane, alphaLane
	}
	n, i := l.endpointBits&15, 0
	for s := range l.subsets {
		var low, high uint64
		if l.channels == 3 {
			low, high = 0xff*alphaLane, 0xff*alphaLane
		}
		for _, lane := range lanes[:l.channels] {
			v, b = b.take(2 * n)
			low += lane * uint64(l.endpoints[digits[i]<<n|uint8(v&(1<<n-1))])
			high += lane * uint64(l.endpoints[digits[i+1]<<n|uint8(v>>n)])
			i += 2
		}
		gradients[s] = gradient{64 * low, high - low}
	}
	return b
}
