//go:build kernel

package raster

import "github.com/trigon/trigon/internal/lane"

// Pixel returns the place in its tile of pixel i of a block.
func Pixel(block, i int32) (x, y int32) { return block<<2&60 | i&3, block>>2&60 | i>>2 }

// edgesAt returns the part of triangle k's edge functions that all samples of a pixel share.
func (s *setup) edgesAt(k int, x, y int32) [3]int32 {
	return [3]int32{s.a[0][k]*x + s.b[0][k]*y, s.a[1][k]*x + s.b[1][k]*y, s.a[2][k]*x + s.b[2][k]*y}
}

// sample returns whether triangle k covers one sample of pixel (x, y), and its closeness there.
func (s *setup) sample(k, sample int, e [3]int32, x, y float32) (bool, float32) {
	c := &s.c[sample]
	return (e[0]+c[0][k])|(e[1]+c[1][k])|(e[2]+c[2][k]) > -1, s.perX[k]*x + s.perY[k]*y + s.z[sample][k]
}

// fillSingle writes the closeness and id of the jobs' samples, where they are closer.
//
//trigon:kernel
func fillSingle(t *Tile, s *setup, jobs []int32) { fill(t, s, jobs, 1) }

// fillMulti is fillSingle for four samples.
//
//trigon:kernel
func fillMulti(t *Tile, s *setup, jobs []int32) { fill(t, s, jobs, 4) }

func fill(t *Tile, s *setup, jobs []int32, samples int) {
	for j := range len(jobs) {
		job := int(jobs[j])
		k, first := job&(Batch-1), job>>8&255
		for i := range lane.Range(BlockLanes) {
			left, y := Pixel(jobs[j]>>8, int32(i))
			if job>>16 == 0 {
				t.fillBlock(first, i, s, k, s.edgesAt(k, left, y), float32(left), float32(y), samples)
				continue
			}
			step := [3]int32{s.a[0][k] << 2, s.a[1][k] << 2, s.a[2][k] << 2}
			for row := first; row <= first+job>>24<<4; row += 16 {
				e, x := s.edgesAt(k, left, y), float32(left)
				for block := row; block <= row+job>>16&255; block++ {
					t.fillBlock(block, i, s, k, e, x, float32(y), samples)
					e, x = [3]int32{e[0] + step[0], e[1] + step[1], e[2] + step[2]}, x+4
				}
				y += 4
			}
		}
	}
}

func (t *Tile) fillBlock(block, i int, s *setup, k int, e [3]int32, x, y float32, samples int) {
	for sample := range samples {
		b := &t.Planes[sample][block]
		covered, z := s.sample(k, sample, e, x, y)
		old := b.Closeness[i]
		wins := covered && z > old
		b.Closeness[i], b.ID[i] = lane.Select(wins, z, old), lane.Select(wins, s.id[k], b.ID[i])
	}
}

func (c *Compare) passes(z, old float32) bool {
	return z > old && c.Closer || z == old && c.Equal || z < old && c.Farther
}

// scan appends a stamp for each block of the jobs in which a sample passes the depth test, and returns the new count.
//
//trigon:kernel
func scan(r *Rasterizer, t *Tile, s *setup, jobs []int32, rule *Rule, count int, keepDepth bool) int {
	for j := range len(jobs) {
		job := int(jobs[j])
		k, first := job&(Batch-1), job>>8&255
		for row := first; row <= first+job>>24<<4; row += 16 {
			for block := row; block <= row+job>>16&255; block++ {
				found := 0
				for i := range lane.Range(BlockLanes) {
					x, y := Pixel(int32(block), int32(i))
					var mask int32
					if rule.Multisample {
						mask = r.scanBlock(t, s, rule, count, block, k, i, x, y, 4, keepDepth)
					} else {
						mask = r.scanBlock(t, s, rule, count, block, k, i, x, y, 1, keepDepth)
					}
					x, y = x+r.x, y+r.y
					mask = flag((x-rule.left)|(y-rule.top)|(rule.right-x)|(rule.bottom-y) > -1, mask)
					r.stamps[count].Mask[i], r.stamps[count].ID[i] = mask|int32(block<<8), s.id[k]
					found += lane.Count(mask > 0)
				}
				count += min(found, 1)
			}
		}
	}
	return count
}

func (r *Rasterizer) scanBlock(t *Tile, s *setup, rule *Rule, stamp, block, k, i int, x, y int32, samples int, keepDepth bool) int32 {
	mask, bits := int32(0), [4]int32{1, 2, 4, 8}
	for sample := range samples {
		covered, z := s.sample(k, sample, s.edgesAt(k, x, y), float32(x), float32(y))
		mask |= flag(covered && rule.Compare.passes(z, t.Planes[sample][block].Closeness[i]), bits[sample])
		if keepDepth {
			r.depths[stamp][sample][i] = z
		}
	}
	return mask
}

// commit tests the stamps' samples again in order, writes those that pass, and takes the others off the masks.
//
//trigon:kernel
func commit(r *Rasterizer, t *Tile, from, to int, rule *Rule, samples int) {
	for at := from; at < to; at++ {
		stamp := &r.stamps[at]
		block := int(stamp.Mask[0]) >> 8
		for i := range lane.Range(BlockLanes) {
			mask, bit := stamp.Mask[i], int32(1)
			for sample := range samples {
				b, z := &t.Planes[sample][block], r.depths[at][sample][i]
				if mask&bit != 0 && rule.Compare.passes(z, b.Closeness[i]) {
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

// collect appends stamps for the samples of a run of blocks whose ids lie from first to last, and returns the new count.
//
//trigon:kernel
func collect(r *Rasterizer, t *Tile, from, to int, first, last int32, multisample bool, count int) int {
	for block := from; block < to; block++ {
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
	return count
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
