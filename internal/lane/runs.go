//go:build kernel

package lane

import "github.com/trigon/trigon/geom"

// SlowMasks reports whether Pack, Unpack and stores under a condition cost enough to branch around them.
func SlowMasks() bool { return Width() == 8 }

// Number returns each lane's number, given the index from Range.
func Number(i int) int32 { return int32(i) & int32(Width()-1) }

// Tally returns, in each lane, the number of lanes up to it in which c holds.
func Tally(c bool, number int32) int32 {
	sum, steps := Select(c, int32(1), 0), [4]int{1, 2, 4, 8}
	for k := range 4 {
		if step := int32(steps[k]); steps[k] < Width() {
			sum += Select(number >= step, Shuffle(sum, max(number-step, 0)), 0)
		}
	}
	return sum
}

// A Pick says which entry of a table each lane reads. The entries lie within a vector's width of the first.
type Pick struct {
	first int
	lanes int32
	lone  bool
}

// PickFirst has every lane read the first entry, which a loop then does only once.
func PickFirst() Pick { return Pick{lone: true} }

// PickAt reads the entries that a list gives for these lanes. They must not fall, nor rise by more than 1 a lane.
func PickAt(entries *[geom.BatchSize]int32, i int) Pick {
	return Pick{first: int(entries[Start(i)]) - Start(i) + i, lanes: entries[i] - entries[Start(i)]}
}

// From reads a table.
func (p Pick) From(table *geom.Lanes) float32 {
	var x float32
	if p.lone {
		x = table[0]
	} else {
		x = Shuffle(table[p.first], p.lanes)
	}
	return x
}

// Vec3 reads three tables.
func (p Pick) Vec3(tables *[3]geom.Lanes) Vec3 {
	return Vec3{p.From(&tables[0]), p.From(&tables[1]), p.From(&tables[2])}
}
