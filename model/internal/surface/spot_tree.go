package surface

import (
	"cmp"
	"slices"
)

const leafSize = 16

// A spotTree finds the spots in a triangle. Node i has a stretch of the spots, whose halves are those of nodes 2i+1 and 2i+2.
type spotTree struct {
	spots []*spot
	boxes []box // by node
	steps int   // the nodes and spots that searches have looked at
}

type box struct{ left, right, bottom, top int64 }

func boxAround(spots ...*spot) box {
	b := box{spots[0].x, spots[0].x, spots[0].y, spots[0].y}
	for _, s := range spots[1:] {
		b = box{min(b.left, s.x), max(b.right, s.x), min(b.bottom, s.y), max(b.top, s.y)}
	}
	return b
}

// rightOf reports whether all of the box lies right of the line from p to q.
func (b *box) rightOf(p, q *spot) bool {
	dx, dy := q.x-p.x, q.y-p.y
	return max(dx*(b.bottom-p.y), dx*(b.top-p.y)) < min(dy*(b.left-p.x), dy*(b.right-p.x))
}

func newSpotTree(spots []spot) spotTree {
	t := spotTree{spots: make([]*spot, len(spots)), boxes: make([]box, 4*len(spots)/leafSize+1)}
	for i := range spots {
		t.spots[i] = &spots[i]
	}
	t.build(0, t.spots)
	return t
}

func (t *spotTree) build(node int, spots []*spot) {
	b := boxAround(spots...)
	if t.boxes[node] = b; len(spots) <= leafSize {
		return
	}
	if b.right-b.left > b.top-b.bottom {
		slices.SortFunc(spots, func(p, q *spot) int { return cmp.Compare(p.x, q.x) })
	} else {
		slices.SortFunc(spots, func(p, q *spot) int { return cmp.Compare(p.y, q.y) })
	}
	t.build(2*node+1, spots[:len(spots)/2])
	t.build(2*node+2, spots[len(spots)/2:])
}

// anyWithin reports whether one of a node's spots is left in or on an anticlockwise triangle, away from its corners.
func (t *spotTree) anyWithin(node int, spots []*spot, p, q, r *spot) bool {
	t.steps++
	b := &t.boxes[node]
	if b.left > max(p.x, q.x, r.x) || b.right < min(p.x, q.x, r.x) || b.bottom > max(p.y, q.y, r.y) || b.top < min(p.y, q.y, r.y) ||
		b.rightOf(p, q) || b.rightOf(q, r) || b.rightOf(r, p) {
		return false
	}
	if b.left == b.right && b.bottom == b.top && (spots[0].at(p) || spots[0].at(q) || spots[0].at(r)) {
		return false // one point, repeated
	}
	if half := len(spots) / 2; len(spots) > leafSize {
		return t.anyWithin(2*node+1, spots[:half], p, q, r) || t.anyWithin(2*node+2, spots[half:], p, q, r)
	}
	t.steps += len(spots)
	return slices.ContainsFunc(spots, func(s *spot) bool {
		return !s.gone && turn(p, q, s) >= 0 && turn(q, r, s) >= 0 && turn(r, p, s) >= 0 && !s.at(p) && !s.at(q) && !s.at(r)
	})
}
