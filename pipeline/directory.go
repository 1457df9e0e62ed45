package pipeline

import (
	"math/bits"
	"slices"
)

// A directory finds the draw that a triangle's id belongs to.
type directory struct {
	// starts has, for ids in steps of 1<<shift, the first draw that reaches there. There are about as many steps as draws.
	starts []int32
	shift  int
}

func (d *directory) build(lastIDs []int32) {
	d.starts = d.starts[:0]
	if len(lastIDs) == 0 {
		return
	}
	d.shift = bits.Len(uint(lastIDs[len(lastIDs)-1])/uint(len(lastIDs))) - 1
	for draw, last := range lastIDs {
		for len(d.starts) <= int(last>>d.shift) {
			d.starts = append(d.starts, int32(draw))
		}
	}
	d.starts = append(d.starts, int32(len(lastIDs)-1))
}

func (f *Frame) drawOf(id int32) *draw {
	step := f.directory.starts[id>>f.directory.shift:]
	further, _ := slices.BinarySearch(f.lastIDs[step[0]:step[1]], id)
	return f.draws.at(int(step[0]) + further)
}
