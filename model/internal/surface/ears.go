package surface

import "github.com/trigon/trigon/model/internal/source"

// A spot is a corner of a polygon in the plane. Its coordinates are whole numbers, so that every test is exact.
type spot struct {
	x, y           int64
	previous, next int
	gone           bool
}

// turn is positive if a, b and c run anticlockwise.
func turn(a, b, c *spot) int64 { return (b.x-a.x)*(c.y-a.y) - (b.y-a.y)*(c.x-a.x) }

func (s *spot) at(other *spot) bool { return s.x == other.x && s.y == other.y }

// A clipper cuts ears off an anticlockwise polygon, which may touch itself, as one with a bridged hole does.
// earcut would serve, but takes cubic time on an outline that crosses itself, and cannot be cancelled.
type clipper struct {
	spots []spot
	tree  spotTree
}

// stepsPerCorner bounds the search for ears, so that a file's time follows its size. The worst plain outlines take a fifth of it.
const stepsPerCorner = 2000

// clipEars returns the corners of n-2 triangles. It makes a number of ear tests that is linear in n.
func clipEars(f *source.File, spots []spot) ([]int, error) {
	n := len(spots)
	c := clipper{spots, newSpotTree(spots)}
	for i := range spots {
		spots[i].previous, spots[i].next = (i+n-1)%n, (i+1)%n
	}

	corners := make([]int, 0, 3*(n-2))
	// Only an outline that crosses itself or has no area left gets past the sound ears.
	for _, cuttable := range []func(int) bool{c.isEar, c.isEar, c.isConvex, func(int) bool { return true }} {
		var queue []int
		for i := range spots {
			queue = append(queue, i)
		}
		// A corner whose neighbour was just cut waits for its later turn, or the cuts would make one long fan.
		waits := make([]int, n)
		for head := 0; head < len(queue) && len(corners) < cap(corners); head++ {
			if head%256 == 0 && f.Context.Err() != nil {
				return nil, f.Context.Err()
			}
			if c.tree.steps > stepsPerCorner*n {
				return nil, f.OverLimit("a face of %d corners is too tangled to cut into triangles", n)
			}
			i := queue[head]
			if s := &spots[i]; !s.gone && waits[i] <= head && cuttable(i) {
				corners = append(corners, s.previous, i, s.next)
				s.gone, spots[s.previous].next, spots[s.next].previous = true, s.next, s.previous
				waits[s.previous], waits[s.next] = len(queue), len(queue)+1
				queue = append(queue, s.previous, s.next)
			}
		}
	}
	return corners, nil
}

func (c *clipper) around(i int) (previous, own, next *spot) {
	own = &c.spots[i]
	return &c.spots[own.previous], own, &c.spots[own.next]
}

func (c *clipper) isConvex(i int) bool { return turn(c.around(i)) > 0 }

func (c *clipper) isEar(i int) bool {
	p, q, r := c.around(i)
	if area := turn(p, q, r); area <= 0 {
		// A repeated point or a spike can go. A point along an edge stays, as a neighbouring face may end there.
		return area == 0 && (q.x-p.x)*(r.x-q.x)+(q.y-p.y)*(r.y-q.y) <= 0
	}
	return !c.tree.anyWithin(0, c.tree.spots, p, q, r)
}
