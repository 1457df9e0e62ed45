package mesh

import (
	"math"
	"math/bits"
	"math/rand/v2"
)

// A matcher finds, for each vertex that it is shown, the first equal one that it was shown.
type matcher struct {
	slots []uint32 // vertex numbers plus one, in an open-addressed table
	shift int
	seed  uint64 // random, so that no file can choose its collisions; results do not depend on it
}

func newMatcher(vertices int) *matcher {
	size := bits.Len(uint(vertices + vertices/2))
	return &matcher{slots: make([]uint32, 1<<size), shift: 64 - size, seed: rand.Uint64()}
}

// first returns the earliest vertex with the given hash for which equal holds, or else remembers and returns vertex.
func (m *matcher) first(vertex uint32, hash uint64, equal func(other uint32) bool) uint32 {
	for at := hash >> m.shift; ; at = (at + 1) & uint64(len(m.slots)-1) {
		slot := m.slots[at]
		if slot == 0 {
			m.slots[at] = vertex + 1
			return vertex
		}
		if equal(slot - 1) {
			return slot - 1
		}
	}
}

// firstAt returns the earliest vertex at the same position as vertex.
func (m *matcher) firstAt(positions [][3]float32, vertex uint32) uint32 {
	x, y, z := key(positions[vertex][0]), key(positions[vertex][1]), key(positions[vertex][2])
	return m.first(vertex, mix(mix(m.seed, uint64(x)<<32|uint64(y)), uint64(z)), func(other uint32) bool {
		p := &positions[other]
		return key(p[0]) == x && key(p[1]) == y && key(p[2]) == z
	})
}

// key returns bits that are equal for equal numbers. Unlike ==, it lets a NaN match itself.
func key(f float32) uint32 {
	const negativeZero = 1 << 31
	if b := math.Float32bits(f); b != negativeZero {
		return b
	}
	return 0
}

func mix(hash, value uint64) uint64 {
	high, low := bits.Mul64(hash^value, 0x9e3779b97f4a7c15)
	return (high ^ low) * 0xbf58476d1ce4e5b9
}
