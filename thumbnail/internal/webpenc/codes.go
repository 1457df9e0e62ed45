package webpenc

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// A bitWriter packs bits from the low end of each byte.
type bitWriter struct {
	data    []byte
	pending uint64
	count   uint // of the pending bits, under 32
}

func (w *bitWriter) put(value uint32, n uint) {
	w.pending |= uint64(value) << (w.count & 63)
	if w.count += n; w.count >= 32 {
		w.data = binary.LittleEndian.AppendUint32(w.data, uint32(w.pending))
		w.pending, w.count = w.pending>>32, w.count-32
	}
}

func (w *bitWriter) flag(set bool) {
	if set {
		w.put(1, 1)
	} else {
		w.put(0, 1)
	}
}

func (w *bitWriter) finish() []byte {
	return binary.LittleEndian.AppendUint32(w.data, uint32(w.pending))[:len(w.data)+int(w.count+7)/8]
}

// A word stands for a symbol. Its first bit is the lowest.
type word struct {
	bits   uint16
	length uint8
}

// onlySymbol writes the code of one symbol below 256, which then takes no bits.
func (w *bitWriter) onlySymbol(symbol int) {
	const simpleWithOneByte = 0b101
	w.put(simpleWithOneByte, 3)
	w.put(uint32(symbol), 8)
}

// code writes and returns a prefix code for symbols that occur so often. One below 256 must occur.
func (w *bitWriter) code(counts []uint32) []word {
	occurs := func(count uint32) bool { return count > 0 }
	if first := slices.IndexFunc(counts, occurs); !slices.ContainsFunc(counts[first+1:], occurs) {
		w.onlySymbol(first)
		return make([]word, len(counts))
	}
	words := huffman(counts, 15)

	// The words' lengths are written in a code of their own, which has a symbol for 11 to 138 zeros.
	const zeros, fewestZeros, mostZeros = 18, 11, 138
	type item struct{ symbol, extra, extraBits uint8 }
	var items []item
	uses := [19]uint32{0: 1, zeros: 1} // at least two symbols
	for rest := words; len(rest) > 0; {
		next, n := item{symbol: rest[0].length}, 0
		for n < min(len(rest), mostZeros) && rest[n].length == 0 {
			n++
		}
		if n >= fewestZeros {
			next = item{zeros, uint8(n - fewestZeros), 7}
		} else {
			n = 1
		}
		items, rest = append(items, next), rest[n:]
		uses[next.symbol]++
	}
	lengthWords := huffman(uses[:], 7)
	w.flag(false) // not simple
	w.put(uint32(len(uses)-4), 4)
	for _, symbol := range [...]int{17, 18, 0, 1, 2, 3, 4, 5, 16, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15} {
		w.put(uint32(lengthWords[symbol].length), 3)
	}
	w.flag(false) // every symbol has a length
	for _, it := range items {
		w.put(uint32(lengthWords[it.symbol].bits), uint(lengthWords[it.symbol].length))
		w.put(uint32(it.extra), uint(it.extraBits))
	}
	return words
}

// huffman returns the canonical code, of words no longer than limit, for two or more symbols that occur.
func huffman(counts []uint32, limit uint8) []word {
	var leaves []uint64 // a count above its symbol
	for symbol, count := range counts {
		if count > 0 {
			leaves = append(leaves, uint64(count)<<16|uint64(symbol))
		}
	}
	slices.Sort(leaves)
	var depths []uint8
	for floor := uint64(1); depths == nil || slices.Max(depths) > limit; floor *= 4 { // evener counts make a flatter tree
		depths = leafDepths(leaves, floor)
	}
	words := make([]word, len(counts))
	var next [17]uint32 // the next word of each length
	for i, leaf := range leaves {
		words[uint16(leaf)].length = depths[i]
		next[depths[i]+1]++
	}
	for length := 1; length < len(next); length++ {
		next[length] = 2 * (next[length] + next[length-1])
	}
	for i, w := range words {
		if w.length > 0 {
			words[i].bits = bits.Reverse16(uint16(next[w.length])) >> (16 - w.length)
			next[w.length]++
		}
	}
	return words
}

// leafDepths builds the Huffman tree of sorted leaves, each of which weighs at least floor.
func leafDepths(leaves []uint64, floor uint64) []uint8 {
	n := len(leaves)
	weights, parents := make([]uint64, 2*n-1), make([]int32, 2*n-1)
	for i, leaf := range leaves {
		weights[i] = max(leaf>>16, floor)
	}
	// Branches are made in order of weight too, so the lightest node heads one of the two lists.
	for leaf, branch, made := 0, n, n; made < len(weights); made++ {
		for range 2 {
			lightest := &branch
			if leaf < n && (branch == made || weights[leaf] <= weights[branch]) {
				lightest = &leaf
			}
			weights[made] += weights[*lightest]
			parents[*lightest] = int32(made)
			*lightest++
		}
	}
	depths := make([]uint8, len(weights))
	for node := len(weights) - 2; node >= 0; node-- {
		depths[node] = depths[parents[node]] + 1
	}
	return depths[:n]
}
