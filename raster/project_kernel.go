//go:build kernel

package raster

import "github.com/trigon/trigon/internal/lane"

// A Corner is a vertex as in Corners.
type Corner struct{ X, Y, Z, W float32 }

// Corner returns corner k of triangle i.
func (c *Corners) Corner(k, i int) Corner {
	return Corner{c.At[k][0][i], c.At[k][1][i], c.At[k][2][i], c.At[k][3][i]}
}

// Put stores corner k of triangle i.
func (c *Corners) Put(k, i int, v Corner) {
	c.At[k][0][i], c.At[k][1][i], c.At[k][2][i], c.At[k][3][i] = v.X, v.Y, v.Z, v.W
}

// A point is a corner in the picture, in 1/256 of a pixel.
type point struct {
	x, y int32
	z    float32
}

// project snaps a corner. It is usable only if it lies in front of the eye and inside the guard band.
func (c Corner) project() (point, bool) {
	scale := 1 / c.W
	x, y := c.X*scale, c.Y*scale
	// Round works below 2^22, which is MaxSize in these units.
	usable := c.W > 0 && lane.Abs(x) < MaxSize && lane.Abs(y) < MaxSize
	return point{lane.Round(x * 256), lane.Round(y * 256), c.Z * scale}, usable
}

// A triangle is three snapped corners.
type triangle [3]point

// triangle snaps triangle i, and says whether it can be drawn without clipping.
func (c *Corners) triangle(i int) (triangle, bool) {
	var t triangle
	whole := true
	for k := range 3 {
		v := c.Corner(k, i)
		p, usable := v.project()
		t[k], whole = p, whole && usable && v.Z >= 0 && v.Z <= v.W
	}
	return t, whole
}

// exact combines a product's low 32 bits with its rough value. The result is
// exact up to 2^30 in size, and has the right sign beyond.
func exact(wrapped int32, rough float32) int32 {
	return lane.Select(lane.Abs(rough) < 0x1p30, wrapped, int32(rough))
}

// area returns twice the area, positive if the corners run clockwise in the picture. It is 0 only if that is exact.
func (t triangle) area() float32 {
	x1, y1, x2, y2 := t[1].x-t[0].x, t[1].y-t[0].y, t[2].x-t[0].x, t[2].y-t[0].y
	rough := float32(x1)*float32(y2) - float32(x2)*float32(y1)
	return lane.Select(lane.Abs(rough) < 0x1p30, float32(x1*y2-x2*y1), rough)
}

// A pixelBox is the first and last pixel each way.
type pixelBox struct{ left, top, right, bottom int32 }

// bounds returns the pixels of the window with a sample inside the triangle's box, and whether there are any.
func (t triangle) bounds(window pixelBox, multisample bool) (pixelBox, bool) {
	// Samples lie in evenly spaced columns and rows, the first half a step from 0.
	half, grid := int32(128), int32(-256)
	if multisample {
		half, grid = 32, -64
	}
	left, right := (min(t[0].x, t[1].x, t[2].x)+half-1)&grid, (max(t[0].x, t[1].x, t[2].x)-half-1)&grid
	top, bottom := (min(t[0].y, t[1].y, t[2].y)+half-1)&grid, (max(t[0].y, t[1].y, t[2].y)-half-1)&grid
	box := pixelBox{max(left>>8, window.left), max(top>>8, window.top), min(right>>8, window.right), min(bottom>>8, window.bottom)}
	return box, left <= right && top <= bottom
}

func (b pixelBox) filled() bool { return b.left <= b.right && b.top <= b.bottom }

func (r *Rule) window() pixelBox { return pixelBox{r.left, r.top, r.right, r.bottom} }
