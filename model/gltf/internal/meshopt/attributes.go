package meshopt

import (
	"encoding/binary"
	"fmt"
	"math/bits"
)

const (
	maxStride = 256
	maxBlock  = 256 // elements

	eachByte  = 0x0101010101010101
	evenBytes = 0x00ff00ff00ff00ff
)

var le = binary.LittleEndian

// A plane holds one byte of every element of a block.
type plane = [maxBlock]byte

// decodeAttributes filters each block while it is still in the cache.
func decodeAttributes(data []byte, count, stride int, filter func([]byte)) ([]byte, error) {
	if data[0]&^1 != 0xa0 {
		return nil, headerError(data[0])
	}
	channels := stride / 4
	controlSize, paddedTail := 0, 32
	if data[0] == 0xa1 {
		controlSize, paddedTail = channels, 24
	}
	tail := stride + controlSize
	end := len(data) - max(tail, paddedTail)
	blockSize := min(8192/stride&^15, maxBlock)
	// Even a block of zeros takes a byte for each channel.
	if end < 1 || count/blockSize > end/channels {
		return nil, errShort
	}

	var modes [maxStride / 4]byte
	copy(modes[:], data[len(data)-controlSize:])
	var last [maxStride / 4]uint32
	for c, mode := range modes[:channels] {
		if mode > 1 && mode&15 != 2 {
			return nil, fmt.Errorf("channel mode %#x is invalid", mode)
		}
		last[c] = le.Uint32(data[len(data)-tail+4*c:])
	}

	// The spare elements let the last block be written in whole eights.
	out := make([]byte, count*stride, (count+7)*stride)
	var planes [4]plane
	r := planeReader{data: data, pos: 1, end: end, tables: sharedGroupTables()}
	for first := 0; first < count; first += blockSize {
		n := min(blockSize, count-first)
		block := out[first*stride : (first+n)*stride]
		controls, ok := r.take(controlSize)
		if !ok {
			return nil, errShort
		}
		for c := range channels {
			for i := range planes {
				control := byte(controlVersion0)
				if controlSize > 0 {
					control = controls[c] >> (2 * i) & 3
				}
				if !r.read(&planes[i], n, control) {
					return nil, errShort
				}
			}
			dst := block[4*c : cap(block)]
			switch modes[c] {
			case 0:
				addBytes(dst, stride, &planes, n, last[c])
			case 1:
				addHalves(dst, stride, &planes, n, last[c])
			default:
				xorWords(dst, stride, &planes, n, last[c], int(modes[c]>>4))
			}
			last[c] = le.Uint32(dst[(n-1)*stride:])
		}
		if filter != nil {
			filter(block)
		}
	}
	if r.pos != end {
		return nil, errLeftOver
	}
	return out, nil
}

// addBytes undoes byte deltas, eight elements at a time.
func addBytes(dst []byte, stride int, planes *[4]plane, n int, last uint32) {
	// Each word holds two planes' bytes of the even or the odd elements.
	var pairs [2][maxBlock / 8][2]uint64
	words := (n + 7) / 8
	for half := range pairs {
		low, high := uint64(last&0xff), uint64(last>>8&0xff)
		last >>= 16
		a, b, out := &planes[2*half], &planes[2*half+1], &pairs[half]
		for i := range words {
			i &= len(out) - 1
			evenA, oddA := runningSums(le.Uint64(a[8*i:]), low)
			evenB, oddB := runningSums(le.Uint64(b[8*i:]), high)
			low, high = oddA>>48, oddB>>48
			out[i] = [2]uint64{evenA | evenB<<8, oddA | oddB<<8}
		}
	}
	const evenHalves = 0x0000ffff0000ffff
	for i := range words {
		i &= len(pairs[0]) - 1
		for odd := range 2 {
			a, b := pairs[0][i][odd], pairs[1][i][odd]
			swap := (a>>16 ^ b) & evenHalves
			a, b = a^swap<<16, b^swap
			at := (8*i + odd) * stride
			put32(dst, at, uint32(a))
			put32(dst, at+2*stride, uint32(b))
			put32(dst, at+4*stride, uint32(a>>32))
			put32(dst, at+6*stride, uint32(b>>32))
		}
	}
}

// runningSums adds eight zigzag deltas to start, one after the other. The sums
// at even and at odd places come apart, in 16-bit lanes that have room for carries.
func runningSums(zigzag, start uint64) (even, odd uint64) {
	signs := zigzag & eachByte
	deltas := (zigzag^signs)>>1 ^ (signs<<8 - signs)
	oddDeltas := deltas >> 8 & evenBytes
	odd = (deltas&evenBytes + oddDeltas + start) * 0x0001000100010001
	return (odd - oddDeltas) & evenBytes, odd & evenBytes
}

// addHalves undoes 16-bit deltas.
func addHalves(dst []byte, stride int, planes *[4]plane, n int, last uint32) {
	low, high := uint16(last), uint16(last>>16)
	for i := range planes[0][:n] {
		a := uint16(planes[0][i]) | uint16(planes[1][i])<<8
		b := uint16(planes[2][i]) | uint16(planes[3][i])<<8
		low += a>>1 ^ -(a & 1)
		high += b>>1 ^ -(b & 1)
		put32(dst, i*stride, uint32(low)|uint32(high)<<16)
	}
}

// xorWords undoes rotated 32-bit XOR deltas.
func xorWords(dst []byte, stride int, planes *[4]plane, n int, last uint32, rotation int) {
	for i := range planes[0][:n] {
		delta := uint32(planes[0][i]) | uint32(planes[1][i])<<8 | uint32(planes[2][i])<<16 | uint32(planes[3][i])<<24
		last ^= bits.RotateLeft32(delta, -rotation)
		put32(dst, i*stride, last)
	}
}

// put32 slices exactly, which spares the compiler's guard against an empty tail.
func put32(dst []byte, at int, v uint32) {
	le.PutUint32(dst[at:at+4:at+4], v)
}
