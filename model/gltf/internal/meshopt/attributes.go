package meshopt

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"sync"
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

	out := make([]byte, count*stride)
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
			dst := block[4*c:]
			if modes[c] < 2 {
				sharedDeltaModes()[modes[c]].add(dst, stride, &planes, n, last[c])
			} else {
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

// A deltaMode sums a channel's four bytes or two halves in the lanes of one word,
// with room between them for carries.
type deltaMode struct {
	// Undoing a zigzag is linear under XOR, so each plane's share can be looked up alone.
	shares [4][256]uint64
	lanes  uint64
}

// The upper lanes lie this many bits above their place in the channel.
const laneGap = 24

var sharedDeltaModes = sync.OnceValue(func() *[2]deltaMode {
	modes := &[2]deltaMode{{lanes: 0x00ff00ff00ff00ff}, {lanes: 0x00ffff000000ffff}}
	for b := range uint32(256) {
		for i := range 4 {
			modes[0].shares[i][b] = modes[0].spread(unzigzag(b) & 0xff << (8 * i))
			modes[1].shares[i][b] = modes[1].spread(unzigzag(b<<(i&1*8)) & 0xffff << (i & 2 * 8))
		}
	}
	return modes
})

func (m *deltaMode) spread(v uint32) uint64 { return (uint64(v) | uint64(v)<<laneGap) & m.lanes }

func (m *deltaMode) add(dst []byte, stride int, planes *[4]plane, n int, last uint32) {
	sum, at := m.spread(last), 0
	for i := range planes[0][:n] {
		sum += m.shares[0][planes[0][i]] ^ m.shares[1][planes[1][i]] ^ m.shares[2][planes[2][i]] ^ m.shares[3][planes[3][i]]
		sum &= m.lanes
		put32(dst, at, uint32(sum|sum>>laneGap))
		at += stride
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
