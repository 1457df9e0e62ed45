//go:build kernel

package raster

import "github.com/trigon/trigon/internal/lane"

// sift lists the first n triangles that may cover a sample. It returns three counts,
// 16 bits each: those listed, outside the window, and culled by winding.
//
//trigon:kernel
func sift(out *footprints, c *Corners, n int, rule *Rule) int {
	listed, outside, culled := 0, 0, 0
	for i := range lane.Range(n) {
		t, whole := c.triangle(i)
		box, sampled := t.bounds(rule.window(), rule.Multisample)
		area, live := t.area(), int32(i) < int32(n)
		dropped := whole && (area > 0 && rule.Drop.Clockwise || area < 0 && rule.Drop.CounterClockwise)
		away := sampled && !box.filled()
		keep := !dropped && area != 0 && sampled && box.filled()
		// Many of the smallest triangles fall between the samples, and are cheapest to drop here.
		if small := keep && t.fitsTwoPixels(box); lane.Any(small) {
			if rule.Multisample {
				keep = keep && (!small || t.hits(box, area < 0, 4))
			} else {
				keep = keep && (!small || t.hits(box, area < 0, 1))
			}
		}
		tiles := box.left>>6 | box.top>>6<<8 | box.right>>6<<16 | box.bottom>>6<<24
		number := int32(i)
		if lane.Any(!whole) {
			away = lane.Select(whole, away, c.hopeless(i, rule))
			keep = lane.Select(whole, keep, !away)
			number = lane.Select(whole, number, number|needsClip)
		}
		keep = keep && live
		lane.Pack(out.triangle[:], listed, keep, number)
		lane.Pack(out.tiles[:], listed, keep, tiles)
		listed += lane.Count(keep)
		culled += lane.Count(dropped && live)
		outside += lane.Count(away && !dropped && live)
	}
	return listed | outside<<16 | culled<<32
}

// fitsTwoPixels reports whether the box is at most 2x2, and the triangle small enough for hits.
func (t triangle) fitsTwoPixels(box pixelBox) bool {
	width, height := max(t[0].x, t[1].x, t[2].x)-min(t[0].x, t[1].x, t[2].x), max(t[0].y, t[1].y, t[2].y)-min(t[0].y, t[1].y, t[2].y)
	return (box.right-box.left)|(box.bottom-box.top)|(width|height)>>10 < 2
}

// hits reports whether a small triangle covers a sample of the 2x2 pixels at the box's top left.
func (t triangle) hits(box pixelBox, reversed bool, samples int) bool {
	var a, b, c [3]int32
	next := triangle{t[1], t[2], t[0]}
	for k := range 3 {
		a[k], b[k], c[k] = edge(t[k], next[k], reversed)
		c[k] += a[k]*(box.left<<8+128-t[k].x) + b[k]*(box.top<<8+128-t[k].y)
	}
	misses := int32(-1) // negative while every sample is outside some edge
	for sample := range samples {
		var outside [4]int32
		for k := range 3 {
			e := c[k]
			if dx, dy := sampleOffset(sample); samples > 1 {
				e += (a[k]*dx + b[k]*dy) << 5
			}
			right, down := a[k]<<8, b[k]<<8
			outside = [4]int32{outside[0] | e, outside[1] | (e + right), outside[2] | (e + down), outside[3] | (e + right + down)}
		}
		misses &= outside[0] & outside[1] & outside[2] & outside[3]
	}
	return misses >= 0
}

// hopeless reports whether triangle i is not finite, or lies wholly beyond one side of the frustum.
func (c *Corners) hopeless(i int, rule *Rule) bool {
	// The window is a pixel wider all round, which covers rounding.
	left, top, right, bottom := float32(rule.left-1), float32(rule.top-1), float32(rule.right+2), float32(rule.bottom+2)
	beyond, poison := int32(-1), float32(0)
	for k := range 3 {
		v := c.Corner(k, i)
		beyond &= flag(v.X < left*v.W, 1) | flag(v.X > right*v.W, 2) | flag(v.Y < top*v.W, 4) | flag(v.Y > bottom*v.W, 8) |
			flag(v.Z < 0, 16) | flag(v.Z > v.W, 32)
		poison += v.X*0 + v.Y*0 + v.Z*0 + v.W*0
	}
	return beyond != 0 || poison != 0
}

func flag(c bool, bit int32) int32 { return lane.Select(c, bit, 0) }
