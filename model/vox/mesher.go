package vox

import "slices"

// A rectangle is a run of voxel faces of one colour.
type rectangle struct {
	start [3]byte // its lowest voxel
	more  [2]byte // voxels after that one, along the two other axes in turn
	side  byte    // twice the axis that it faces along, plus one if it faces up that axis
	color byte
}

// corners are counter-clockwise from outside.
func (r rectangle) corners() (c [4][3]float32) {
	axis := r.side / 2
	u, v := (axis+1)%3, (axis+2)%3
	origin := [3]float32{float32(r.start[0]), float32(r.start[1]), float32(r.start[2])}
	origin[axis] += float32(r.side & 1)
	c = [4][3]float32{origin, origin, origin, origin}
	width, height := float32(r.more[0])+1, float32(r.more[1])+1
	c[1][u], c[2][u] = origin[u]+width, origin[u]+width
	c[2][v], c[3][v] = origin[v]+height, origin[v]+height
	if r.side&1 == 0 {
		c[1], c[3] = c[3], c[1]
	}
	return c
}

// A mesher covers the visible faces of voxels with rectangles. Its time follows the number of
// voxels, not their volume, and the result does not depend on their order. fauxgl's mesher,
// which the tests compare it with, takes time quadratic in the area of a mottled wall.
type mesher struct {
	grid    []cell // with an empty border; all empty between models
	strides [3]int
}

type cell struct {
	color   byte
	pending byte // a bit for each visible side that no rectangle covers yet
}

func (m *mesher) cover(voxels []byte, p *palette) (rectangles []rectangle) {
	var last [3]byte
	for v := range slices.Chunk(voxels, 4) {
		last = [3]byte{max(last[0], v[0]), max(last[1], v[1]), max(last[2], v[2])}
	}
	m.strides = [3]int{1, int(last[0]) + 3, (int(last[0]) + 3) * (int(last[1]) + 3)}
	if n := m.strides[2] * (int(last[2]) + 3); n > len(m.grid) {
		m.grid = make([]cell, max(n, 2*len(m.grid)))
	}
	for v := range slices.Chunk(voxels, 4) {
		m.grid[m.index([3]byte(v))].color = v[3]
	}
	for _, packed := range m.expose(voxels, p) {
		start := [3]byte{byte(packed), byte(packed >> 8), byte(packed >> 16)}
		at := m.index(start)
		for side := range byte(6) {
			if m.grid[at].pending>>side&1 != 0 {
				rectangles = append(rectangles, rectangle{start, m.spread(at, side), side, m.grid[at].color})
			}
		}
	}
	for v := range slices.Chunk(voxels, 4) {
		m.grid[m.index([3]byte(v))] = cell{}
	}
	return rectangles
}

func (m *mesher) index(v [3]byte) int {
	return int(v[0]) + 1 + (int(v[1])+1)*m.strides[1] + (int(v[2])+1)*m.strides[2]
}

// expose marks the visible sides, and returns the coordinates of the voxels that have any, packed and in order.
func (m *mesher) expose(voxels []byte, p *palette) (exposed []uint32) {
	for v := range slices.Chunk(voxels, 4) {
		at := m.index([3]byte(v))
		c := &m.grid[at]
		if c.color == 0 || c.pending != 0 {
			continue
		}
		for axis, stride := range m.strides {
			if !p.hides(m.grid[at-stride].color, c.color) {
				c.pending |= 1 << (2 * axis)
			}
			if !p.hides(m.grid[at+stride].color, c.color) {
				c.pending |= 2 << (2 * axis)
			}
		}
		if c.pending != 0 {
			exposed = append(exposed, uint32(v[0])|uint32(v[1])<<8|uint32(v[2])<<16)
		}
	}
	slices.Sort(exposed)
	return exposed
}

// spread covers the face of a cell, and as many as it can along one axis and then the other.
func (m *mesher) spread(at int, side byte) (more [2]byte) {
	across, up := m.strides[(side/2+1)%3], m.strides[(side/2+2)%3]
	color, bit := m.grid[at].color, byte(1)<<side
	// run counts the matching faces in a row, up to most.
	run := func(from, most int) (n int) {
		for ; n < most && m.grid[from].color == color && m.grid[from].pending&bit != 0; from += across {
			n++
		}
		return n
	}
	width, height := run(at, 256), 0
	for row := at; run(row, width) == width; row += up {
		for i := range width {
			m.grid[row+i*across].pending &^= bit
		}
		height++
	}
	return [2]byte{byte(width - 1), byte(height - 1)}
}
