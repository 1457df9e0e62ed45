//go:build kernel

package raster

import "github.com/trigon/trigon/internal/lane"

// Pixel returns the place in its tile of pixel i of a block.
func Pixel(block, i int32) (x, y int32) { return block<<2&60 | i&3, block>>2&60 | i>>2 }

// edgesAt returns triangle k's edge functions at a pixel's first sample.
func (s *setup) edgesAt(k int, x, y int32) [3]int32 {
	var e [3]int32
	for n := range 3 {
		e[n] = s.a[n][k]*x + s.c[0][n][k] + s.b[n][k]*y
	}
	return e
}

// sample returns whether triangle k covers one sample of pixel (x, y), and its closeness there.
func (s *setup) sample(k, sample int, e [3]int32, x, y float32) (bool, float32) {
	if c := &s.c[sample]; sample > 0 {
		e = [3]int32{e[0] + c[0][k], e[1] + c[1][k], e[2] + c[2][k]}
	}
	return !(e[0]|e[1]|e[2] < 0), s.perX[k]*x + s.perY[k]*y + s.z[sample][k]
}

// fillSingle writes the closeness and id of the jobs' samples, where they are closer. It returns 0 if none is.
//
//trigon:kernel
func fillSingle(t *Tile, s *setup, jobs []int32) int { return fill(t, s, jobs, 1) }

// fillMulti is fillSingle for four samples.
//
//trigon:kernel
func fillMulti(t *Tile, s *setup, jobs []int32) int { return fill(t, s, jobs, 4) }

func fill(t *Tile, s *setup, jobs []int32, samples int) int {
	wrote := int32(lane.Width()) < 0 // false in each lane
	for j := range len(jobs) {
		job := int(jobs[j])
		k, first := job&(Batch-1), job>>8&255
		for i := range lane.Range(BlockLanes) {
			left, y := Pixel(jobs[j]>>8, int32(i))
			if job>>16 == 0 {
				wrote = wrote || t.fillBlock(first, i, s, k, s.edgesAt(k, left, y), float32(left), float32(y), samples)
				continue
			}
			step := [3]int32{s.a[0][k] << 2, s.a[1][k] << 2, s.a[2][k] << 2}
			for row := first; row <= first+job>>24<<4; row += 16 {
				e, x := s.edgesAt(k, left, y), float32(left)
				for block := row; block <= row+job>>16&255; block++ {
					wrote = wrote || t.fillBlock(block, i, s, k, e, x, float32(y), samples)
					e, x = [3]int32{e[0] + step[0], e[1] + step[1], e[2] + step[2]}, x+4
				}
				y += 4
			}
		}
	}
	return lane.Count(wrote)
}

func (t *Tile) fillBlock(block, i int, s *setup, k int, e [3]int32, x, y float32, samples int) bool {
	wrote, id := false, s.id[k]
	for sample := range samples {
		b := &t.Planes[sample][block]
		covered, z := s.sample(k, sample, e, x, y)
		wins := covered && z > b.Closeness[i]
		if wins {
			b.Closeness[i], b.ID[i] = z, id
		}
		wrote = wrote || wins
	}
	return wrote
}

// A depthTest passes the differences of two floats' bits that lie strictly between its limits.
// Floats that are not negative are in the order of their bits.
type depthTest struct{ low, high int32 }

func (c *Compare) test() depthTest {
	const far = 1<<31 - 1
	t := depthTest{0, 0}
	if c.Equal {
		t = depthTest{-1, 1}
	}
	if c.Closer {
		t.high = far
	}
	if c.Farther {
		t.low = -far
	}
	return t
}

func (t depthTest) passes(z, old float32) bool {
	difference := lane.Bits(z) - lane.Bits(old)
	return t.low < difference && difference < t.high
}

// scanSingle appends a stamp for each block of the jobs in which a sample passes the depth test, and returns the new count.
//
//trigon:kernel
func scanSingle(r *Rasterizer, s *setup, jobs []int32, rule *Rule, count int, keepDepth bool) int {
	return r.scan(s, jobs, rule, count, keepDepth, 1)
}

// scanMulti is scanSingle for four samples.
//
//trigon:kernel
func scanMulti(r *Rasterizer, s *setup, jobs []int32, rule *Rule, count int, keepDepth bool) int {
	return r.scan(s, jobs, rule, count, keepDepth, 4)
}

func (r *Rasterizer) scan(s *setup, jobs []int32, rule *Rule, count int, keepDepth bool, samples int) int {
	test := rule.Compare.test()
	left, top, right, bottom := rule.left-r.x, rule.top-r.y, rule.right-r.x, rule.bottom-r.y
	windowed := lane.Any(left > 0 || top > 0 || right < TileSize-1 || bottom < TileSize-1)
	for j := range len(jobs) {
		job := int(jobs[j])
		k, first := job&(Batch-1), job>>8&255
		for row := first; row <= first+job>>24<<4; row += 16 {
			for block := row; block <= row+job>>16&255; block++ {
				found := 0
				for i := range lane.Range(BlockLanes) {
					x, y := Pixel(int32(block), int32(i))
					mask, bits, e := int32(0), [4]int32{1, 2, 4, 8}, s.edgesAt(k, x, y)
					var depths [4]float32
					for sample := range samples {
						covered, z := s.sample(k, sample, e, float32(x), float32(y))
						depths[sample] = max(z, 0)
						mask |= flag(covered && test.passes(depths[sample], r.tile.Planes[sample][block].Closeness[i]), bits[sample])
					}
					if keepDepth {
						for sample := range samples {
							r.depths[count][sample][i] = depths[sample]
						}
					}
					if windowed {
						mask = flag((x-left)|(y-top)|(right-x)|(bottom-y) > -1, mask)
					}
					r.stamps[count].Mask[i], r.stamps[count].ID[i] = mask|int32(block)<<8, s.id[k]
					found += lane.Count(mask > 0)
				}
				count += min(found, 1)
			}
		}
	}
	return count
}

// commit tests the stamps' samples again in order, writes those that pass, and takes the others off the masks.
//
//trigon:kernel
func commit(r *Rasterizer, t *Tile, from, to int, rule *Rule, samples int) {
	test := rule.Compare.test()
	for at := from; at < to; at++ {
		stamp := &r.stamps[at]
		block := int(stamp.Mask[0]) >> 8
		for i := range lane.Range(BlockLanes) {
			mask, bit := stamp.Mask[i], int32(1)
			for sample := range samples {
				b, z := &t.Planes[sample][block], r.depths[at][sample][i]
				if mask&bit != 0 && test.passes(z, b.Closeness[i]) {
					b.Closeness[i], b.ID[i] = z, stamp.ID[i]
				} else {
					mask &^= bit
				}
				bit <<= 1
			}
			stamp.Mask[i] = mask
		}
	}
}

// collect makes stamps for the samples of a rectangle of blocks whose ids lie from first to last. It
// stops when another row might not fit, and returns the number of stamps plus 65536 times the next row.
//
//trigon:kernel
func collect(r *Rasterizer, t *Tile, left, top, right, bottom int, first, last int32, multisample bool) int {
	count, row := 0, top
	for ; row < bottom && count <= MaxStamps-4*16; row++ {
		for block := row<<4 + left; block < row<<4+right; block++ {
			if !multisample {
				count += r.stampSample(t, count, block, 0, 1, first, last)
				continue
			}
			count += r.stampSample(t, count, block, 0, 4, first, last)
			mixed := 0
			for i := range lane.Range(BlockLanes) {
				id := t.Planes[0][block].ID[i]
				mixed += lane.Count((id^t.Planes[1][block].ID[i])|(id^t.Planes[2][block].ID[i])|(id^t.Planes[3][block].ID[i]) != 0)
			}
			if mixed != 0 {
				for sample := range 3 {
					count += r.stampSample(t, count, block, sample+1, 4, first, last)
				}
			}
		}
	}
	return count | row<<16
}

// stampSample stamps the pixels whose triangle at this sample is in range and at no earlier
// sample, so that each triangle is shaded once a pixel. It returns 1 if there are any.
func (r *Rasterizer) stampSample(t *Tile, stamp, block, sample, samples int, first, last int32) int {
	found := 0
	for i := range lane.Range(BlockLanes) {
		id := t.Planes[sample][block].ID[i]
		wanted, mask, bits := (id-first)|(last-id) > -1, int32(0), [4]int32{1, 2, 4, 8}
		for other := range samples {
			if other < sample {
				wanted = wanted && t.Planes[other][block].ID[i] != id
			} else if other == sample {
				mask = bits[other]
			} else {
				mask |= flag(t.Planes[other][block].ID[i] == id, bits[other])
			}
		}
		r.stamps[stamp].Mask[i], r.stamps[stamp].ID[i] = flag(wanted, mask)|int32(block<<8), id
		found += lane.Count(wanted)
	}
	return min(found, 1)
}
