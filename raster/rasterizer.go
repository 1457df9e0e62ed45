package raster

import (
	"image"
	"math/bits"
)

// A job is a rectangle of blocks to test against one triangle, a byte each:
// the triangle's place in its batch, the first block, and the further columns and rows.
const (
	noJob   = -1
	clipJob = -2
)

// A setup is a batch of triangles in terms of one tile. Where there are four of a thing, it is by sample.
type setup struct {
	a, b       [3][Batch]int32
	c          [4][3][Batch]int32 // for the later samples, what they add to the first
	perX, perY [Batch]float32
	z          [4][Batch]float32
	id, job    [Batch]int32
}

// A Rasterizer draws into one tile at a time.
type Rasterizer struct {
	stamps [MaxStamps + 1]Stamp // the last is written to, but not counted
	depths [MaxStamps + 1][4][BlockLanes]float32
	setups [2]setup // of a batch, and of the pieces of a clipped triangle
	pieces Corners
	jobs   [4*Batch + 2*BlockLanes]int32

	// Shade receives stamps, in the order of drawing. It may take samples off their masks.
	Shade func(stamps []Stamp)

	tile    *Tile
	x, y    int32
	stamped int
	touched Area
	written int // by Fill; only whether it is 0 counts
}

// Begin directs drawing to a tile whose first pixel is at origin.
func (r *Rasterizer) Begin(tile *Tile, origin image.Point) {
	r.tile, r.x, r.y, r.stamped = tile, int32(origin.X), int32(origin.Y), 0
}

// A Mode says what becomes of covered samples.
type Mode uint8

const (
	// Fill writes closeness and id where they are closer, whatever the rule's comparison. It keeps to the window only block by block.
	Fill Mode = iota
	// Scan hands the samples that pass the depth test to Shade.
	Scan
	// ScanToCommit is Scan for a Shade that calls Commit.
	ScanToCommit
)

// Draw rasterizes the first n triangles of c, whatever their winding, and returns an area around what shows of them.
func (r *Rasterizer) Draw(c *Corners, n int, rule *Rule, mode Mode) Area {
	r.touched, r.written = Area{}, 0
	if r.draw(c, n, rule, mode, &r.setups[0]); mode == Fill && r.written == 0 {
		return Area{}
	}
	return r.touched
}

func (r *Rasterizer) draw(c *Corners, n int, rule *Rule, mode Mode, s *setup) {
	setUp(s, c, n, rule, r.x, r.y)
	count, columns, rows := uint(0), uint32(0), uint32(0)
	// From about so many blocks on, it pays to find each row's own range.
	trimFrom := uint(48)
	if rule.Multisample || mode != Fill {
		trimFrom = 16
	}
	for i, job := range s.job[:n] {
		if job < 0 {
			if job == clipJob && c != &r.pieces {
				r.run(s, r.jobs[:count], rule, mode)
				count = 0
				r.draw(&r.pieces, c.clipInto(&r.pieces, i), rule, mode, &r.setups[1])
			}
			continue
		}
		wide, high := uint(job>>16&15), uint(job>>24&15)
		columns |= (2<<wide - 1) << (job >> 8 & 15)
		rows |= (2<<high - 1) << (job >> 12 & 15)
		if wide*high >= trimFrom {
			if count > uint(len(r.jobs))-4*uint(n-i)-2*BlockLanes {
				r.run(s, r.jobs[:count], rule, mode)
				count = 0
			}
			count += uint(trim(r.jobs[count:], s, int(job), rule.Multisample))
			continue
		}
		if wide|high > 1 {
			r.jobs[count] = job
			count++
			continue
		}
		// Small triangles become single blocks without a branch, since a loop of one or two passes is mispredicted.
		job &= 0xffff
		four := (*[4]int32)(r.jobs[count:])
		four[0], four[1] = job, job+1<<8
		four[(1+wide)&3] = job + 16<<8
		four[(1+wide+high)&3] = job + 17<<8
		count += 1 + wide + high + wide&high
	}
	r.touched = r.touched.Union(Area{uint16(columns), uint16(rows)})
	r.run(s, r.jobs[:count], rule, mode)
}

func (r *Rasterizer) run(s *setup, jobs []int32, rule *Rule, mode Mode) {
	switch {
	case mode == Fill && rule.Multisample:
		r.written += fillMulti(r.tile, s, jobs)
	case mode == Fill:
		r.written += fillSingle(r.tile, s, jobs)
	default:
		for len(jobs) > 0 {
			fitting, room := 0, MaxStamps-r.stamped
			for ; fitting < len(jobs); fitting++ {
				if room -= int(jobs[fitting]>>16&15+1) * int(jobs[fitting]>>24+1); room < 0 {
					break
				}
			}
			if rule.Multisample {
				r.stamped = scanMulti(r, s, jobs[:fitting], rule, r.stamped, mode == ScanToCommit)
			} else {
				r.stamped = scanSingle(r, s, jobs[:fitting], rule, r.stamped, mode == ScanToCommit)
			}
			if jobs = jobs[fitting:]; len(jobs) > 0 {
				r.Flush()
			}
		}
	}
}

// Flush hands the waiting stamps to Shade. Call it before the rule or the mode changes.
func (r *Rasterizer) Flush() {
	if r.stamped > 0 {
		r.Shade(r.stamps[:r.stamped])
		r.stamped = 0
	}
}

// Commit is for Shade to call on a range of its stamps. It repeats their depth
// test in order, writes closeness and id, and takes the failed samples off the masks.
func (r *Rasterizer) Commit(from, to int, rule *Rule) {
	samples := 1
	if rule.Multisample {
		samples = 4
	}
	commit(r, r.tile, from, to, rule, samples)
}

// Collect hands to Shade the samples in area whose ids lie from first to last.
func (r *Rasterizer) Collect(area Area, first, last int32, multisample bool) {
	left, right := bits.TrailingZeros16(area.columns), bits.Len16(area.columns)
	for top, bottom := bits.TrailingZeros16(area.rows), bits.Len16(area.rows); top < bottom; {
		result := collect(r, r.tile, left, top, right, bottom, first, last, multisample)
		r.stamped, top = result&0xffff, result>>16
		r.Flush()
	}
}
