//go:build kernel

package texture

import (
	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/lane"
)

// sample filters a mip chain at the first n coordinates.
//
//trigon:kernel
func sample(out *[4]geom.Lanes, at *Coords, n int, levels []level, m *mode) {
	width, height, last := float32(levels[0].width), float32(levels[0].height), float32(len(levels)-1)
	for i := range lane.Range(n) {
		u, v := wrap(at.U[i], m.wrapU), wrap(at.V[i], m.wrapV)
		ux, vx, uy, vy := at.UPerX[i]*width, at.VPerX[i]*height, at.UPerY[i]*width, at.VPerY[i]*height
		footprint := max(max(ux*ux+vx*vx, uy*uy+vy*vy), 1)
		detail := min(lane.Log2(footprint)*.5, last)
		if m.mip == MipNearest {
			detail = lane.Floor(detail + .5)
		}
		// Every level that some lane needs is read by all. Adding with a weight of 0 changes nothing.
		index := lane.First(lane.Round(lane.Floor(detail)))
		for lane.Any(detail < float32(index)) {
			index--
		}
		var color lane.Vec3
		var alpha float32
		for more := true; more; index++ {
			above := detail - float32(index)
			l := &levels[index]
			x, y := u*float32(l.width)-.5, v*float32(l.height)-.5
			if m.nearMagnify || m.nearMinify {
				nearest := footprint > 1 && m.nearMinify || footprint <= 1 && m.nearMagnify
				x = lane.Select(nearest, min(lane.Floor(u*float32(l.width)), float32(l.width-1)), x)
				y = lane.Select(nearest, min(lane.Floor(v*float32(l.height)), float32(l.height-1)), y)
			}
			c, a := l.bilinear(x, y, m)
			weight := max(1-lane.Abs(above), 0)
			color, alpha, more = color.Add(c.Scale(weight)), alpha+a*weight, lane.Any(above > 0)
		}
		color.PutRGB(out, i)
		out[3][i] = 1
		if !m.opaque {
			out[3][i] = alpha
		}
	}
}

// wrap brings a coordinate into 0..1. NaN becomes 0.
func wrap(u float32, w Wrap) float32 {
	if w == Repeat {
		u -= lane.Floor(u)
	} else if w == Mirror {
		u = 1 - lane.Abs(u-2*lane.Floor(u*.5)-1)
	}
	return lane.Saturate(u)
}

// neighbours returns the texels on both sides of a place, where first runs from -1 to size-1.
func neighbours(first, size int32, w Wrap) (int32, int32) {
	before, after := int32(0), size-1
	if w == Repeat {
		before, after = size-1, 0
	}
	return lane.Select(first < 0, before, first), lane.Select(first+1 < size, first+1, after)
}

// bilinear blends the four texels around (x, y), where texels' centres are whole numbers.
func (l *level) bilinear(x, y float32, m *mode) (lane.Vec3, float32) {
	floorX, floorY, width := lane.Floor(x), lane.Floor(y), l.width
	column, row := lane.Round(floorX), lane.Round(floorY)
	var t [4]int32
	if lane.All(column|row|(width-2-column)|(l.height-2-row) > -1) {
		at := row*width + column
		t[0], t[1] = lane.Load2(l.texels, at)
		t[2], t[3] = lane.Load2(l.texels, at+width)
	} else {
		left, right := neighbours(column, width, m.wrapU)
		top, bottom := neighbours(row, l.height, m.wrapV)
		t = [4]int32{l.texels[top*width+left], l.texels[top*width+right], l.texels[bottom*width+left], l.texels[bottom*width+right]}
	}
	return blend(t, x-floorX, y-floorY, m)
}

// blend mixes four texels, given by rows. Alpha is 0 for an opaque texture.
func blend(t [4]int32, x, y float32, m *mode) (lane.Vec3, float32) {
	corner := x * y
	weights := [4]float32{1 - x - (y - corner), x - corner, y - corner, corner}
	var color lane.Vec3
	var alpha float32
	if m.srgb {
		color = decode(t[0]).Scale(weights[0]).Add(decode(t[1]).Scale(weights[1])).
			Add(decode(t[2]).Scale(weights[2]).Add(decode(t[3]).Scale(weights[3])))
	} else { // each byte is converted where it lies, and scaled once
		color = lane.Vec3{X: channel(t, weights, 0xff) * (1. / 0xff), Y: channel(t, weights, 0xff00) * (1. / 0xff00), Z: channel(t, weights, 0xff0000) * (1. / 0xff0000)}
	}
	if !m.opaque {
		alpha = channel([4]int32{t[0] >> 8, t[1] >> 8, t[2] >> 8, t[3] >> 8}, weights, 0xff0000) * (1. / 0xff0000)
	}
	return color, alpha
}

func channel(t [4]int32, weights [4]float32, bits int32) float32 {
	return float32(t[0]&bits)*weights[0] + float32(t[1]&bits)*weights[1] + (float32(t[2]&bits)*weights[2] + float32(t[3]&bits)*weights[3])
}

func decode(t int32) lane.Vec3 {
	return lane.Vec3{X: lane.DecodeSRGB(float32(t & 0xff)), Y: lane.DecodeSRGB(float32(t >> 8 & 0xff)), Z: lane.DecodeSRGB(float32(t >> 16 & 0xff))}
}

// halve makes a level from the one above. Reading at the new texels' centres is
// the 2x2 average where sizes are even, and shifts nothing where they are odd.
//
//trigon:kernel
func halve(to, from *level, m *mode) {
	width := int(to.width)
	scaleX, scaleY := float32(from.width)/float32(to.width), float32(from.height)/float32(to.height)
	for row := range int(to.height) {
		for i := range lane.Range(width) {
			x := (float32(min(int32(i), to.width-1))+.5)*scaleX - .5
			color, alpha := from.bilinear(x, (float32(row)+.5)*scaleY-.5, m)
			if m.opaque {
				alpha = 1
			}
			to.texels[row*width+i] = lane.RGBA8(color.Saturate(), lane.Saturate(alpha), m.srgb)
		}
	}
}

// translucent returns 1 if a texel lacks full alpha, or else 0. It takes whole vectors.
//
//trigon:kernel
func translucent(texels []int32) int {
	found := 0
	for i := range lane.Range(len(texels)) {
		if lane.Any(texels[i]>>24 != -1) {
			found = 1
			break
		}
	}
	return found
}

// transform applies an affine map to coordinates.
//
//trigon:kernel
func transform(to, from *Coords, n int, m *[6]float32) {
	for i := range lane.Range(n) {
		to.U[i], to.V[i] = m[0]*from.U[i]+m[1]*from.V[i]+m[2], m[3]*from.U[i]+m[4]*from.V[i]+m[5]
		to.UPerX[i], to.VPerX[i] = m[0]*from.UPerX[i]+m[1]*from.VPerX[i], m[3]*from.UPerX[i]+m[4]*from.VPerX[i]
		to.UPerY[i], to.VPerY[i] = m[0]*from.UPerY[i]+m[1]*from.VPerY[i], m[3]*from.UPerY[i]+m[4]*from.VPerY[i]
	}
}
