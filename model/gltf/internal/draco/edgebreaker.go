package draco

import (
	"slices"

	"github.com/trigon/trigon/model/internal/bitstream"
)

// The Edgebreaker symbols. Each adds a face at the active edge.
const (
	symbolC = iota // closes the fan around a vertex
	symbolS        // joins two patches
	symbolL        // adds a vertex, and goes on at one of the new edges
	symbolR        // the same, at the other
	symbolE        // starts a patch
)

const (
	traversalStandard = 0
	traversalValence  = 2

	minValence, maxValence = 2, 7
)

// A split says that the S symbol at target joins an edge of the face at source,
// as happens around handles and holes.
type split struct {
	source, target int
	right          bool
}

// An edgebreaker rebuilds the faces, in the reverse of the encoder's order.
type edgebreaker struct {
	cornerTable
	leftmost []int32 // by vertex, its first corner; none once it is merged away
	merged   []int32 // the vertices merged away, in order
	active   []int32 // a stack of the corners that face each patch's open edge
	splits   []split // the next to happen is last
	waiting  map[int]int32
	steps    int64 // left for merging, which damaged data could make quadratic

	bits      bitstream.Reader // the standard traversal's symbols
	byValence bool
	valence   []int32
	contexts  [maxValence - minValence + 1][]int32 // the valence traversal's symbols, last first
}

func (d *decoder) readEdgebreaker() {
	traversal := d.uint8()
	vertices, faces, seamSets := d.count(), d.count(), int(d.uint8())
	symbols, splitSymbols := d.count(), d.count()
	if !d.reserve(faces, 12) {
		return
	}
	// Only a closed patch has a face with no symbol, and it has three more with one.
	if symbols > faces || faces > symbols+symbols/3 || vertices > 3*faces || splitSymbols > symbols {
		d.fail(errCount)
	}
	e := edgebreaker{splits: d.readSplits(symbols), byValence: traversal == traversalValence, waiting: map[int]int32{}}
	if traversal == traversalStandard {
		data := d.take(d.count())
		if e.bits = bitstream.New(data); symbols/8 > len(data) {
			d.fail(errShort)
		}
	} else if !e.byValence {
		d.unsupported("Edgebreaker traversal", traversal)
	}
	closed := d.flagStream()
	seams := make([]flagStream, seamSets)
	for i := range seams {
		seams[i] = d.flagStream()
	}
	if e.byValence {
		d.readContexts(&e, symbols)
	}
	if d.err != nil {
		return
	}

	e.vertex, e.opposite = make([]int32, 3*faces), slices.Repeat([]int32{none}, 3*faces)
	e.leftmost = make([]int32, 0, vertices+splitSymbols)
	e.steps = 1<<26 + 64*int64(faces)
	if e.byValence {
		e.valence = make([]int32, cap(e.leftmost))
	}
	if !e.addFaces(symbols) || !e.closePatches(int32(3*symbols), &closed) {
		d.fail(errConnectivity)
		return
	}
	d.buildSurface(&e, seams)
}

func (d *decoder) readSplits(symbols int) []split {
	n := d.count()
	if !d.has(n) {
		return nil
	}
	splits := make([]split, n)
	source := 0 // in the encoder's order
	for i := range splits {
		step, back := d.count(), d.count()
		if step >= symbols-source || back > source+step {
			d.fail(errConnectivity)
			return nil
		}
		source += step
		splits[i] = split{source: symbols - 1 - source, target: symbols - 1 - source + back}
	}
	sides := bitstream.New(d.take((n + 7) / 8))
	for i := range splits {
		splits[i].right = sides.Read(1) == 1
	}
	return splits
}

func (d *decoder) readContexts(e *edgebreaker, symbols int) {
	for i := range e.contexts {
		n := d.count()
		if symbols -= n; symbols < 0 {
			d.fail(errCount)
			return
		}
		e.contexts[i] = d.symbols(n, 1)
	}
	if symbols > 1 { // the first is implied
		d.fail(errCount)
	}
}

// nextSymbol returns the symbol of the face that starts at corner c, or none.
func (e *edgebreaker) nextSymbol(c int32) int32 {
	if !e.byValence {
		code := e.bits.Peek() & 7
		e.bits.Skip(1 + code&1*2)
		return int32(code & 1 * (code>>1 + 1))
	}
	if c == 0 {
		return symbolE
	}
	context := &e.contexts[min(max(e.valence[e.vertex[c-2]], minValence), maxValence)-minValence]
	last := len(*context) - 1
	if last < 0 {
		return none
	}
	symbol := (*context)[last]
	*context = (*context)[:last]
	return symbol
}

// valenceGains gives the edges that a symbol adds to each vertex of its face.
var valenceGains = [...][3]int32{symbolC: {0, 1, 1}, symbolS: {0, 1, 1}, symbolL: {1, 2, 1}, symbolR: {1, 1, 2}, symbolE: {2, 2, 2}}

// addFaces follows the symbols. Like the methods below, it reports whether the data made sense.
func (e *edgebreaker) addFaces(symbols int) bool {
	for i := range symbols {
		c := int32(3 * i)
		symbol, ok := e.nextSymbol(c), false
		switch {
		case symbol == symbolE:
			ok = e.addVertex(c) && e.addVertex(c+1) && e.addVertex(c+2)
			e.active = append(e.active, c)
		case len(e.active) == 0:
		case symbol == symbolC:
			ok = e.closeFan(c)
		case symbol == symbolL:
			ok = e.extend(c+1, c, c+2)
		case symbol == symbolR:
			ok = e.extend(c+2, c+1, c)
		case symbol == symbolS:
			ok = e.join(i, c)
		}
		if !ok {
			return false
		}
		e.active[len(e.active)-1] = c
		if e.byValence {
			for k, v := range e.vertex[c : c+3] {
				e.valence[v] += valenceGains[symbol][k]
			}
		}
		for n := len(e.splits); n > 0 && e.splits[n-1].source == i; n-- {
			s := e.splits[n-1]
			e.splits = e.splits[:n-1]
			if e.waiting[s.target] = c + 2; s.right {
				e.waiting[s.target] = c + 1
			}
		}
	}
	return !e.bits.Overrun()
}

func (e *edgebreaker) addVertex(c int32) bool {
	if len(e.leftmost) == cap(e.leftmost) {
		return false
	}
	e.vertex[c] = int32(len(e.leftmost))
	e.leftmost = append(e.leftmost, c)
	return true
}

// glue makes the new corner c opposite to an older one that has no opposite yet.
func (e *edgebreaker) glue(c, old int32) bool {
	if old == none || e.opposite[old] != none {
		return false
	}
	e.opposite[c], e.opposite[old] = old, c
	return true
}

// nextOpen returns the corner that faces the open edge after the one that c faces.
func (e *edgebreaker) nextOpen(c int32) int32 {
	if c == none || e.leftmost[e.vertex[next(c)]] == none {
		return none
	}
	return next(e.leftmost[e.vertex[next(c)]])
}

func (e *edgebreaker) closeFan(c int32) bool {
	a := e.active[len(e.active)-1]
	b := e.nextOpen(a)
	if !e.glue(c+1, a) || !e.glue(c+2, b) {
		return false
	}
	hub, left, right := e.vertex[next(a)], e.vertex[next(b)], e.vertex[previous(a)]
	e.vertex[c], e.vertex[c+1], e.vertex[c+2] = hub, left, right
	e.leftmost[right] = c + 2
	return hub != left && hub != right
}

func (e *edgebreaker) extend(tip, left, right int32) bool {
	a := e.active[len(e.active)-1]
	e.vertex[left], e.vertex[right] = e.vertex[next(a)], e.vertex[previous(a)]
	e.leftmost[e.vertex[right]] = right
	return e.glue(tip, a) && e.addVertex(tip)
}

func (e *edgebreaker) join(symbol int, c int32) bool {
	top := len(e.active) - 1
	b := e.active[top]
	if corner, ok := e.waiting[symbol]; ok {
		e.active[top] = corner
	} else if e.active = e.active[:top]; top == 0 {
		return false
	}
	a := e.active[len(e.active)-1]
	if !e.glue(c+2, a) || !e.glue(c+1, b) {
		return false
	}
	kept, gone := e.vertex[previous(a)], e.vertex[next(b)]
	e.vertex[c], e.vertex[c+1], e.vertex[c+2] = kept, e.vertex[next(a)], e.vertex[previous(b)]
	e.leftmost[e.vertex[c+2]] = c + 2

	// The two edges meet in a vertex that each patch had numbered for itself.
	if e.byValence {
		e.valence[kept] += e.valence[gone]
	}
	e.leftmost[kept], e.leftmost[gone] = e.leftmost[gone], none
	e.merged = append(e.merged, gone)
	for corner := next(b); corner != none; {
		e.vertex[corner] = kept
		e.steps--
		if corner = e.swingLeft(corner); corner == next(b) || e.steps < 0 {
			return false
		}
	}
	return true
}

// closePatches adds the last face of each closed patch, from corner c on.
func (e *edgebreaker) closePatches(c int32, closed *flagStream) bool {
	for _, first := range slices.Backward(e.active) {
		if !closed.next() {
			continue
		}
		second := e.nextOpen(first)
		third := e.nextOpen(second)
		if int(c) == len(e.vertex) || !e.glue(c, first) || !e.glue(c+1, second) || !e.glue(c+2, third) {
			return false
		}
		e.vertex[c], e.vertex[c+1], e.vertex[c+2] = e.vertex[next(second)], e.vertex[next(third)], e.vertex[next(first)]
		c += 3
	}
	return int(c) == len(e.vertex)
}
