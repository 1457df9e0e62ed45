//go:build kernel

package raster

import "github.com/trigon/trigon/internal/lane"

// sampleOffset returns where one of four samples lies from its pixel's centre, in eighths of a pixel.
func sampleOffset(sample int) (x, y int32) {
	xs, ys := [4]int32{-1, 3, -3, 1}, [4]int32{-3, -1, 1, 3}
	return xs[sample], ys[sample]
}

// setUp prepares the first n triangles for the tile whose first pixel is (tileX, tileY).
//
//trigon:kernel
func setUp(s *setup, c *Corners, n int, rule *Rule, tileX, tileY int32) {
	for i := range lane.Range(n) {
		t, whole := c.triangle(i)
		box, sampled := t.bounds(rule.window(), rule.Multisample)
		box = pixelBox{max(box.left-tileX, 0), max(box.top-tileY, 0), min(box.right-tileX, TileSize-1), min(box.bottom-tileY, TileSize-1)}
		area := t.area()
		column, row := box.left>>2, box.top>>2
		job := int32(i) | column<<8 | row<<12 | (box.right>>2-column)<<16 | (box.bottom>>2-row)<<24
		s.job[i] = lane.Select(whole, lane.Select(sampled && box.filled() && area != 0, job, noJob), clipJob)
		s.id[i] = c.ID[i]

		for k := range 3 { // from here on, the origin is the centre of the tile's first pixel
			t[k].x, t[k].y = t[k].x-(tileX<<8+128), t[k].y-(tileY<<8+128)
		}
		s.setEdge(0, i, t[0], t[1], area < 0, rule.Multisample)
		s.setEdge(1, i, t[1], t[2], area < 0, rule.Multisample)
		s.setEdge(2, i, t[2], t[0], area < 0, rule.Multisample)
		s.setDepth(i, t, area, rule)
	}
}

// edge returns the inward normal of an edge, and a bias of -1 unless it is a top or left edge.
func edge(from, to point, reversed bool) (a, b, bias int32) {
	a, b = from.y-to.y, to.x-from.x
	a, b = lane.Select(reversed, -a, a), lane.Select(reversed, -b, b)
	return a, b, lane.Select(a > 0 || a == 0 && b > 0, int32(0), -1)
}

// setEdge makes the edge function a*x + b*y + c, which is not negative at the covered samples of pixel (x, y).
//
// The full function would count 1/65536 of a square pixel. Whole pixels add multiples of 256 to it, so
// dividing by 256 and rounding down keeps every sign. a and b are below 2^23, so a tile's 63 steps each way,
// and a sample's offset, add less than 2^30 - 2^16. A c beyond 2^30 thus decides the sign alone, and can be clamped.
func (s *setup) setEdge(k, i int, from, to point, reversed, multisample bool) {
	a, b, bias := edge(from, to, reversed)
	x, y := -from.x, -from.y
	low := (a&255)*(x&255) + (b&255)*(y&255) + bias
	c := a*(x>>8) + b*(y>>8) + (a>>8)*(x&255) + (b>>8)*(y&255) + low>>8
	c = exact(c, (float32(a)*float32(x)+float32(b)*float32(y))*(1./256))
	s.a[k][i], s.b[k][i], s.c[0][k][i] = a, b, c
	if multisample {
		var offsets [4]int32
		for sample := range 4 {
			dx, dy := sampleOffset(sample)
			offsets[sample] = (low>>5&7 + a*dx + b*dy) >> 3
			s.c[sample][k][i] = offsets[sample] - offsets[0]
		}
		s.c[0][k][i] = c + offsets[0]
	}
}

// setDepth makes the plane of closeness.
func (s *setup) setDepth(i int, t triangle, area float32, rule *Rule) {
	x1, y1, z1 := float32(t[1].x-t[0].x), float32(t[1].y-t[0].y), t[1].z-t[0].z
	x2, y2, z2 := float32(t[2].x-t[0].x), float32(t[2].y-t[0].y), t[2].z-t[0].z
	scale := 256 / area
	perX, perY := (z1*y2-z2*y1)*scale, (z2*x1-z1*x2)*scale
	z := t[0].z - (perX*float32(t[0].x)+perY*float32(t[0].y))*(1./256)
	z += rule.Bias + rule.SlopeBias*max(lane.Abs(perX), lane.Abs(perY))
	s.perX[i], s.perY[i], s.z[0][i] = perX, perY, z
	if rule.Multisample {
		for sample := range 4 {
			dx, dy := sampleOffset(sample)
			s.z[sample][i] = z + (perX*float32(dx)+perY*float32(dy))*.125
		}
	}
}

// trim cuts a job into its rows of blocks, each as short as the triangle allows, and returns their number.
//
//trigon:kernel
func trim(jobs []int32, s *setup, job int, multisample bool) int {
	k, count := job&(Batch-1), 0
	for i := range lane.Range(BlockLanes) {
		row := int32(job>>12&15 + i)
		left, right := float32(job>>8&15), float32(job>>8&15+job>>16&15)
		for e := range 3 {
			a, b, c := s.a[e][k], s.b[e][k], s.c[0][e][k]
			if multisample {
				c += max(0, s.c[1][e][k], s.c[2][e][k], s.c[3][e][k])
			}
			// The function's most in this row's first block, and how many blocks on it is 0, with a margin for rounding.
			best := float32(c + b*(row<<2) + max(3*b, 0) + max(3*a, 0))
			zero := best / float32(a<<2)
			left = lane.Select(a > 0, max(-lane.Floor(zero+1./1024), left), left)
			right = lane.Select(a < 0, min(lane.Floor(1./1024-zero), right), lane.Select(a == 0 && best < 0, -1, right))
		}
		keep := left <= right && int32(i) <= int32(job>>24)
		lane.Pack(jobs, count, keep, int32(k)|lane.Round(left)<<8|row<<12|lane.Round(right-left)<<16)
		count += lane.Count(keep)
	}
	return count
}
