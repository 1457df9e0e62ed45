//go:build kernel

package texture

import (
	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/lane"
)

// inAtlas is the step of a tap below the top level, whose right texel always follows its left.
const inAtlas = 2

// chooseLevels wraps the coordinates and picks their levels. It returns how many levels are to be blended, 1 or 2.
//
//trigon:kernel
func chooseLevels(at *Coords, c *chain, n int, m *mode) int {
	t, between := &at.taps, 0
	for i := range lane.Range(n) {
		t.u[i], t.v[i] = wrap(at.U[i], m.wrapU), wrap(at.V[i], m.wrapV)
		ux, vx, uy, vy := at.UPerX[i]*c.width, at.VPerX[i]*c.height, at.UPerY[i]*c.width, at.VPerY[i]*c.height
		footprint := max(ux*ux+vx*vx, uy*uy+vy*vy)
		detail := min(lane.Log2(footprint)*.5, c.last)
		if m.mip == MipNearest {
			detail = lane.Floor(detail + .5)
		}
		detail = lane.Select(footprint > 1, detail, -1)
		t.detail[i] = detail
		between += lane.Count(detail > lane.Floor(detail))
	}
	return 1 + min(between, 1)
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

// size returns a level's width and height, and the factor from the top's.
func (c *chain) size(level int32) (width, height, factor float32) {
	factor = lane.FromBits((127 - level) << 23)
	return max(lane.Floor(c.width*factor), 1), max(lane.Floor(c.height*factor), 1), factor
}

// start returns where a level's first texel lies.
func (c *chain) start(level int32) int32 {
	_, _, factor := c.size(level)
	row := lane.Round(lane.Floor(c.height*.5)-lane.Floor(c.height*2*factor)) + level - 2
	return lane.Select(level > 1, row*c.stride+c.secondColumn, 0)
}

// levelStart is start for Go.
//
//trigon:kernel
func levelStart(c *chain, level int32) int { return lane.First(c.start(level)) }

// locate finds the texels in the finer level for a pass of 0, and in the coarser for 1.
//
//trigon:kernel
func locate(t *taps, c *chain, n int, m *mode, pass float32) {
	for i := range lane.Range(n) {
		detail := max(t.detail[i], 0)
		wanted := lane.Floor(detail) + pass
		t.weight[i] = 1 - lane.Abs(detail-wanted)
		level := lane.Round(min(wanted, c.last))
		width, height, _ := c.size(level)
		x, y := t.u[i]*width-.5, t.v[i]*height-.5
		if m.nearMagnify || m.nearMinify {
			nearest := t.detail[i] >= 0 && m.nearMinify || t.detail[i] < 0 && m.nearMagnify
			x = lane.Select(nearest, min(lane.Floor(t.u[i]*width), width-1), x)
			y = lane.Select(nearest, min(lane.Floor(t.v[i]*height), height-1), y)
		}
		t.place(i, c, level, x, y, m)
	}
}

// locateRow finds the texels that make n of a level's, from (x, y) on.
//
//trigon:kernel
func locateRow(t *taps, c *chain, n int, m *mode, level, x, y int32) {
	width, height, _ := c.size(level)
	fromWidth, fromHeight, _ := c.size(level - 1)
	scaleX, fromY := fromWidth/width, (float32(y)+.5)*(fromHeight/height)-.5
	for i := range lane.Range(n) {
		t.weight[i] = 1
		t.place(i, c, level-1, (float32(x+int32(i))+.5)*scaleX-.5, fromY, m)
	}
}

// before returns the texel at or before a place, where texels' centres are whole numbers, and the share of the next.
func before(at, size float32, w Wrap) (texel, share float32) {
	if w == Repeat {
		texel = lane.Floor(at)
		texel, share = lane.Select(texel < 0, size-1, texel), at-texel
	} else {
		at = lane.Clamp(at, 0, size-1)
		texel = lane.Floor(at)
		share = at - texel
	}
	return texel, share
}

// place stores the four texels around (x, y). Past a level's last texel comes its first,
// which a sampler that does not repeat gives no share.
func (t *taps) place(i int, c *chain, level int32, x, y float32, m *mode) {
	width, height, _ := c.size(level)
	column, right := before(x, width, m.wrapU)
	row, down := before(y, height, m.wrapV)
	stride := lane.Select(level > 0, c.stride, lane.Round(width))
	first := c.start(level) + lane.Round(column)
	upper := first + lane.Round(row)*stride
	t.upper[i], t.lower[i], t.x[i], t.y[i] = upper, lane.Select(row+1 < height, upper+stride, first), right, down
	t.step[i] = lane.Select(level > 0, inAtlas, lane.Select(column+1 < width, 1, 1-stride))
}

// fetch reads the texels.
//
//trigon:kernel
func fetch(t *taps, c *chain, n int) {
	for i := range lane.Range(n) {
		upper, lower, step := t.upper[i], t.lower[i], t.step[i]
		var texels [4]int32
		if lane.All(step == inAtlas) {
			texels = square(c.atlas, upper, lower)
		} else if lane.All(step == 1) {
			texels = square(c.top, upper, lower)
		} else {
			texels = [4]int32{c.top[upper], c.top[upper+step], c.top[lower], c.top[lower+step]}
			if lane.Any(step == inAtlas) {
				texels = lane.Select(step == inAtlas, square(c.atlas, upper, lower), texels)
			}
		}
		for k := range 4 {
			t.texels[k][i] = texels[k]
		}
	}
}

func square(texels []int32, upper, lower int32) [4]int32 {
	a, b := lane.Load2(texels, upper)
	c, d := lane.Load2(texels, lower)
	return [4]int32{a, b, c, d}
}

// blend mixes the texels, and sets out to the result or adds it.
//
//trigon:kernel
func blend(out *[4]geom.Lanes, t *taps, n int, m *mode, add bool) {
	for i := range lane.Range(n) {
		texels := [4]int32{t.texels[0][i], t.texels[1][i], t.texels[2][i], t.texels[3][i]}
		lower := t.weight[i] * t.y[i]
		upper := t.weight[i] - lower
		weights := [4]float32{0, upper * t.x[i], 0, lower * t.x[i]}
		weights[0], weights[2] = upper-weights[1], lower-weights[3]
		var color lane.Vec3
		if m.srgb {
			color = decode(texels[0]).Scale(weights[0]).Add(decode(texels[1]).Scale(weights[1])).
				Add(decode(texels[2]).Scale(weights[2]).Add(decode(texels[3]).Scale(weights[3])))
		} else {
			color = lane.Vec3{X: channel(texels, weights, 0xff), Y: channel(texels, weights, 0xff00), Z: channel(texels, weights, 0xff0000)}
			color = color.Mul(lane.Vec3{X: 1. / 0xff, Y: 1. / 0xff00, Z: 1. / 0xff0000})
		}
		if add {
			color = color.Add(lane.RGB(out, i))
		}
		color.PutRGB(out, i)
		alpha := float32(1)
		if !m.opaque {
			alpha = channel([4]int32{texels[0] >> 8, texels[1] >> 8, texels[2] >> 8, texels[3] >> 8}, weights, 0xff0000) * (1. / 0xff0000)
			if add {
				alpha += out[3][i]
			}
		}
		out[3][i] = alpha
	}
}

// channel mixes one byte of four texels where it lies, which saves shifting each.
func channel(t [4]int32, weights [4]float32, bits int32) float32 {
	return float32(t[0]&bits)*weights[0] + float32(t[1]&bits)*weights[1] + (float32(t[2]&bits)*weights[2] + float32(t[3]&bits)*weights[3])
}

func decode(t int32) lane.Vec3 {
	return lane.Vec3{X: lane.DecodeSRGB(float32(t & 0xff)), Y: lane.DecodeSRGB(float32(t >> 8 & 0xff)), Z: lane.DecodeSRGB(float32(t >> 16 & 0xff))}
}

// encode packs n colours into texels. It writes whole vectors.
//
//trigon:kernel
func encode(texels []int32, colors *[4]geom.Lanes, n int, srgb bool) {
	for i := range lane.Range(n) {
		texels[i] = lane.RGBA8(lane.RGB(colors, i).Saturate(), lane.Saturate(colors[3][i]), srgb)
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
