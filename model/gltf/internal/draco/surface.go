package draco

import "slices"

// A surface is an Edgebreaker mesh's connectivity. Its vertices are those of the
// positions; where another attribute has a seam, a vertex becomes several points.
type surface struct {
	base   *cornerTable
	seamed []*cornerTable // by seam set, base cut along its seams; base itself if it has none
	points []int32        // a corner of each point
	orders map[orderKey]*order
}

// buildSurface cuts the seams and numbers the points.
func (d *decoder) buildSurface(e *edgebreaker, seams []flagStream) {
	s := &surface{base: &e.cornerTable, orders: map[orderKey]*order{}}
	e.boundary = make([]bool, len(e.leftmost))
	for c, opposite := range e.opposite {
		if opposite == none {
			e.markBoundary(int32(c))
		}
	}
	var cut []*cornerTable
	for i := range seams {
		t := d.cutSeams(s.base, &seams[i])
		if s.seamed = append(s.seamed, t); t != s.base {
			cut = append(cut, t)
		}
	}
	if d.err != nil {
		return
	}

	order := liveVertices(e, len(seams) == 0)
	s.points = make([]int32, 0, len(order)+len(order)/8)
	firstPoint := slices.Repeat([]int32{none}, len(e.leftmost))
	var fan []int32
	var others [][2]int32 // the corners that are not at their vertex's first point, with their point
	for _, v := range order {
		firstPoint[v] = int32(len(s.points))
		start := e.leftmost[v]
		if !slices.ContainsFunc(cut, func(t *cornerTable) bool { return t.boundary[v] }) {
			s.points = append(s.points, start)
			continue
		}
		fan = fan[:0]
		for c := start; c != none && (c != start || len(fan) == 0); c = e.swingRight(c) {
			if e.vertex[c] != v {
				d.fail(errConnectivity)
				return
			}
			fan = append(fan, c)
		}
		for _, t := range cut {
			t.splitVertex(fan)
		}
		first := 0
		if !e.boundary[v] {
			first = firstSeam(fan, cut)
		}
		for i, last := 0, int32(none); i < len(fan); i++ {
			c := fan[(first+i)%len(fan)]
			if i == 0 || slices.ContainsFunc(cut, func(t *cornerTable) bool { return t.vertex[c] != t.vertex[last] }) {
				s.points = append(s.points, c)
			}
			if point := int32(len(s.points) - 1); point != firstPoint[v] {
				others = append(others, [2]int32{c, point})
			}
			last = c
		}
	}

	indices := make([]byte, 4*len(e.vertex))
	for c, v := range e.vertex {
		if firstPoint[v] == none {
			d.fail(errConnectivity)
			return
		}
		le.PutUint32(indices[4*c:], uint32(firstPoint[v]))
	}
	for _, other := range others {
		le.PutUint32(indices[4*int(other[0]):], uint32(other[1]))
	}
	d.surface, d.mesh.Vertices, d.mesh.Indices = s, len(s.points), indices
}

// liveVertices lists the vertices that were not merged away. A mesh with no seam
// sets fills each gap with its last vertex; any other keeps the order.
func liveVertices(e *edgebreaker, fillGaps bool) []int32 {
	order := make([]int32, len(e.leftmost))
	for v := range order {
		order[v] = int32(v)
	}
	gone := func(v int32) bool { return e.leftmost[v] == none }
	if fillGaps {
		for _, gap := range e.merged {
			for len(order) > 0 && gone(order[len(order)-1]) {
				order = order[:len(order)-1]
			}
			if last := len(order) - 1; int(gap) < last {
				order[gap], order = order[last], order[:last]
			}
		}
	}
	return slices.DeleteFunc(order, gone)
}

// cutSeams reads a flag for each inner edge, and cuts a copy of base where it is set.
func (d *decoder) cutSeams(base *cornerTable, seams *flagStream) *cornerTable {
	if !d.reserve(len(base.vertex), 4) {
		return base
	}
	t := base
	for c, opposite := range base.opposite {
		if int(opposite) < c || !seams.next() {
			continue
		}
		if t == base {
			t = &cornerTable{slices.Clone(base.vertex), slices.Clone(base.opposite), slices.Clone(base.boundary)}
		}
		t.opposite[c], t.opposite[opposite] = none, none
		t.markBoundary(int32(c))
	}
	return t
}

// splitVertex gives each run of a fan between two seams a vertex of its own.
func (t *cornerTable) splitVertex(fan []int32) {
	startsRun := func(c int32) bool { return t.opposite[next(c)] == none }
	// The corners before the first seam belong to the last run, as the fan is a ring.
	first := slices.IndexFunc(fan, startsRun)
	if first < 0 {
		return
	}
	v := t.vertex[fan[first]]
	for i := 1; i < len(fan); i++ {
		c := fan[(first+i)%len(fan)]
		if startsRun(c) {
			v = int32(len(t.boundary))
			t.boundary = append(t.boundary, true)
		}
		t.vertex[c] = v
	}
}

// firstSeam returns where in a closed fan the numbering of points starts.
func firstSeam(fan []int32, tables []*cornerTable) int {
	for _, t := range tables {
		if i := slices.IndexFunc(fan, func(c int32) bool { return t.vertex[c] != t.vertex[fan[0]] }); i > 0 {
			return i
		}
	}
	return 0
}
