package mesh

import (
	"math"

	"github.com/trigon/trigon/pipeline"
)

// Restart is the index that parts one strip from the next.
const Restart uint32 = math.MaxUint32

// Strips returns indices into m's vertices that give the same triangles, with
// the same winding, as a [pipeline.TriangleStrip]. The order of the triangles
// changes, and so may the corner that each starts at. Strips run only through
// shared vertices, so [Weld] a soup first. Lines and points give nil.
func Strips(m *pipeline.Mesh) []uint32 {
	if m.Topology() != pipeline.Triangles {
		return nil
	}
	s := surface{corners(m), len(m.Vertices().Positions)}
	w := walker{surface: s, across: s.neighbours(), taken: make([]bool, m.Len())}
	indices := make([]uint32, 0, 2*m.Len())
	var best, trial []uint32
	for triangle := range uint32(m.Len()) {
		if w.taken[triangle] {
			continue
		}
		// No trial is longer than the strip that is kept, so the time is linear.
		best = best[:0]
		for corner := range uint32(3) {
			if trial = w.walk(trial[:0], 3*triangle+corner); len(trial) > len(best) {
				best, trial = trial, best
			}
		}
		if len(indices) > 0 {
			indices = append(indices, Restart)
		}
		for _, corner := range best {
			indices, w.taken[corner/3] = append(indices, s.corners[corner]), true
		}
	}
	return indices
}

type walker struct {
	surface
	across []uint32
	taken  []bool
}

// walk appends the corners of the longest strip from a corner through triangles that are not taken.
func (w *walker) walk(strip []uint32, start uint32) []uint32 {
	exit := next(start)
	strip, w.taken[start/3] = append(strip, start, exit, next(exit)), true
	for entry := w.across[exit]; entry != noSide && !w.taken[entry/3] && w.agree(exit, entry); entry = w.across[exit] {
		strip, w.taken[entry/3] = append(strip, previous(entry)), true
		if exit = next(entry); len(strip)%2 == 0 {
			exit = previous(entry)
		}
	}
	for _, corner := range strip {
		w.taken[corner/3] = false
	}
	return strip
}
