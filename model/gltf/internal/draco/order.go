package draco

import "slices"

// The ways to walk a surface.
const (
	walkDepthFirst = 0
	walkByDegree   = 1
)

// An order lists a table's vertices as an attribute stores their values.
type order struct {
	*cornerTable
	corners []int32 // by entry, the corner at which the walk met it
	entries []int32 // by vertex
}

type orderKey struct {
	table *cornerTable
	walk  uint8
}

// entry returns the place of a corner's value.
func (o *order) entry(c int32) int32 { return o.entries[o.vertex[c]] }

// order walks t, once for all the attributes that share it. Every corner gets an entry.
func (s *surface) order(t *cornerTable, walk uint8) *order {
	key := orderKey{t, walk}
	if o := s.orders[key]; o != nil {
		return o
	}
	w := walker{
		order: order{t, make([]int32, 0, len(t.boundary)), slices.Repeat([]int32{none}, len(t.boundary))},
		done:  make([]bool, len(t.vertex)/3),
	}
	if walk == walkByDegree {
		w.seen = make([]bool, len(t.boundary))
	}
	for f := range w.done {
		if w.done[f] {
			continue
		}
		c := int32(3 * f)
		w.visit(c + 1)
		w.visit(c + 2)
		if walk == walkByDegree {
			w.byDegree(c)
		} else {
			w.depthFirst(c)
		}
	}
	// Only damaged connectivity leaves a vertex out.
	for c := range t.vertex {
		w.visit(int32(c))
	}
	s.orders[key] = &w.order
	return &w.order
}

type walker struct {
	order
	done   []bool // by face
	seen   []bool // by vertex, whether a face next to the walk has it as its tip
	stacks [3][]int32
}

// visit gives c's vertex an entry, and reports whether it had none.
func (w *walker) visit(c int32) bool {
	entry := &w.entries[w.vertex[c]]
	if *entry != none {
		return false
	}
	*entry = int32(len(w.corners))
	w.corners = append(w.corners, c)
	return true
}

// open reports whether c is in a face that the walk has yet to enter.
func (w *walker) open(c int32) bool { return c != none && !w.done[face(c)] }

func (w *walker) depthFirst(start int32) {
	stack := append(w.stacks[0], start)
	for len(stack) > 0 {
		c := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for w.open(c) {
			w.done[face(c)] = true
			right := w.opposite[next(c)]
			if w.visit(c) && !w.boundary[w.vertex[c]] {
				c = right
				continue
			}
			c = w.opposite[previous(c)]
			if w.open(right) {
				if w.open(c) {
					stack = append(stack, c)
				}
				c = right
			}
		}
	}
	w.stacks[0] = stack
}

// byDegree prefers faces whose tip is known, then those whose tip can be
// predicted from more than one side.
func (w *walker) byDegree(start int32) {
	w.stacks[0] = append(w.stacks[0], start)
	for rank := 0; rank < len(w.stacks); {
		top := len(w.stacks[rank]) - 1
		if top < 0 {
			rank++
			continue
		}
		c := w.stacks[rank][top]
		w.stacks[rank] = w.stacks[rank][:top]
		for w.open(c) {
			w.done[face(c)] = true
			w.visit(c)
			left, right := w.opposite[previous(c)], w.opposite[next(c)]
			c = none
			if w.open(left) {
				r := w.rank(left)
				if r <= rank && !w.open(right) {
					c = left
					continue
				}
				w.stacks[r], rank = append(w.stacks[r], left), min(rank, r)
			}
			if w.open(right) {
				if r := w.rank(right); r <= rank {
					c = right
				} else {
					w.stacks[r] = append(w.stacks[r], right)
				}
			}
		}
	}
}

func (w *walker) rank(c int32) int {
	v := w.vertex[c]
	switch {
	case w.entries[v] != none:
		return 0
	case w.seen[v]:
		return 1
	}
	w.seen[v] = true
	return 2
}
