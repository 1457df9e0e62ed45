package mesh

import (
	"math"
	"slices"

	"github.com/trigon/trigon/internal/meshdata"
	"github.com/trigon/trigon/internal/parallel"
	"github.com/trigon/trigon/pipeline"
)

// A surface is triangles as the numbers of their corners' vertices.
// A corner's place in it also names the side that leads to the next corner.
type surface struct {
	corners  []uint32
	vertices int
}

// noSide stands for what lies across an edge that does not have exactly two triangles.
const noSide = math.MaxUint32

func next(corner uint32) uint32     { return corner - corner%3 + (corner+1)%3 }
func previous(corner uint32) uint32 { return next(next(corner)) }

// joined returns m's triangles with one vertex for each position, so that seams and soups are whole.
func joined(m *pipeline.Mesh) surface {
	positions := m.Vertices().Positions
	seen, firsts := newMatcher(len(positions)), make([]uint32, len(positions))
	for vertex := range firsts {
		firsts[vertex] = seen.firstAt(positions, uint32(vertex))
	}
	if m.Indices() == nil {
		return surface{firsts[:3*m.Len()], len(positions)}
	}
	return surface{meshdata.Gather(firsts, 0, corners(m)), len(positions)}
}

// collapsed reports whether the triangle that starts at a corner has a vertex twice.
func (s surface) collapsed(first int) bool {
	c := s.corners[first : first+3]
	return c[0] == c[1] || c[1] == c[2] || c[2] == c[0]
}

// agree reports whether two sides along one edge run in opposite directions, as on a consistently wound surface.
func (s surface) agree(a, b uint32) bool { return s.corners[a] != s.corners[b] }

// eachEdge calls visit, from several goroutines, with the sides along each edge in their low 32 bits.
// It passes the number of the span of vertices that the edge belongs to. Collapsed triangles have no sides.
func (s surface) eachEdge(visit func(span int, sides []uint64)) {
	starts, sides := s.sidesByVertex()
	parallel.Spans(s.vertices, span, func(start, end int) {
		for vertex := start; vertex < end; vertex++ {
			around := sides[starts[vertex]:starts[vertex+1]]
			slices.Sort(around)
			for len(around) > 0 {
				n := 1
				for n < len(around) && around[n]>>32 == around[0]>>32 {
					n++
				}
				visit(start/span, around[:n])
				around = around[n:]
			}
		}
	})
}

// sidesByVertex sorts the sides by their lower vertex, and puts the higher one in their top 32 bits.
func (s surface) sidesByVertex() (starts []uint32, sides []uint64) {
	starts = make([]uint32, s.vertices+2)
	for first := 0; first < len(s.corners); first += 3 {
		if c := s.corners[first : first+3]; !s.collapsed(first) {
			starts[min(c[0], c[1])+2]++
			starts[min(c[1], c[2])+2]++
			starts[min(c[2], c[0])+2]++
		}
	}
	for i := range s.vertices + 1 {
		starts[i+1] += starts[i]
	}
	sides = make([]uint64, starts[s.vertices+1])
	add := func(side int, from, to uint32) {
		free := &starts[min(from, to)+1]
		sides[*free] = uint64(max(from, to))<<32 | uint64(side)
		*free++
	}
	for first := 0; first < len(s.corners); first += 3 {
		if c := s.corners[first : first+3]; !s.collapsed(first) {
			add(first, c[0], c[1])
			add(first+1, c[1], c[2])
			add(first+2, c[2], c[0])
		}
	}
	return starts, sides
}

// neighbours returns, for each side, the side of the triangle across it.
func (s surface) neighbours() []uint32 {
	across := slices.Repeat([]uint32{noSide}, len(s.corners))
	s.eachEdge(func(_ int, sides []uint64) {
		if len(sides) == 2 {
			a, b := uint32(sides[0]), uint32(sides[1])
			across[a], across[b] = b, a
		}
	})
	return across
}
