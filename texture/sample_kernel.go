//go:build kernel

package texture

import (
	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/lane"
)

// inAtlas is the step of a tap below the top level, whose right texel always follows its left.
const inAtlas = 2

// chooseLevels picks the coordinates' levels. It returns the bits twoLevels and mixedLevels where they apply.
//
//trigon:kernel
func chooseLevels(at *Coords, c *chain, n int, m *mode) int {
	t, between, mixed := &at.taps, 0, 0
	var first float32
	for i := range lane.Range(n) {
		ux, vx, uy, vy := at.UPerX[i]*c.width, at.VPerX[i]*c.height, at.UPerY[i]*c.width, at.VPerY[i]*c.height
		footprint := max(ux*ux+vx*vx, uy*uy+vy*vy)
		detail, level := float32(-1), float32(0)
		if lane.Any(footprint > 1) {
			detail = min(lane.Log2(footprint)*.5, c.last)
			if m.mip == MipNearest {
				detail = lane.Floor(detail + .5)
			}
			detail = lane.Select(footprint > 1, detail, -1)
			level = max(lane.Floor(detail), 0)
			between += lane.Count(detail > level)
		}
		t.detail[i] = detail
		if lane.Start(i) == 0 {
			first = float32(lane.First(lane.Round(level)))
		}
		mixed += lane.Count(level != first)
	}
	return min(between, 1)*twoLevels + min(mixed, 1)*mixedLevels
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

// A level is one size of a chain in each lane.
type level struct {
	width, height float32
	start, stride int32
	inAtlas       bool
}

func (c *chain) level(number int32) level {
	factor := lane.FromBits((127 - number) << 23)
	l := level{width: max(lane.Floor(c.width*factor), 1), height: max(lane.Floor(c.height*factor), 1), inAtlas: number > 0}
	row := lane.Round(lane.Floor(c.height*.5)-lane.Floor(c.height*2*factor)) + number - 2
	l.start, l.stride = lane.Select(number > 1, row*c.stride+c.secondColumn, 0), lane.Select(l.inAtlas, c.stride, lane.Round(c.width))
	return l
}

// levelStart returns where a level's first texel lies.
//
//trigon:kernel
func levelStart(c *chain, number int32) int { return lane.First(c.level(number).start) }

// locate finds the texels in the finer level for a pass of 0, and in the coarser for 1.
//
//trigon:kernel
func locate(at *Coords, c *chain, n int, m *mode, pass float32, mixed bool) {
	if mixed {
		for i := range lane.Range(n) {
			at.locateIn(i, c, at.taps.detail[i], m, pass)
		}
	} else { // what depends on the level is worked out once
		detail := at.taps.detail[0]
		for i := range lane.Range(n) {
			at.locateIn(i, c, detail, m, pass)
		}
	}
}

func (at *Coords) locateIn(i int, c *chain, detail float32, m *mode, pass float32) {
	t, wanted := &at.taps, lane.Floor(max(detail, 0))+pass
	l := c.level(lane.Round(min(wanted, c.last)))
	u, v := wrap(at.U[i], m.wrapU)*l.width, wrap(at.V[i], m.wrapV)*l.height
	x, y := u-.5, v-.5
	if m.nearMagnify || m.nearMinify {
		nearest := t.detail[i] >= 0 && m.nearMinify || t.detail[i] < 0 && m.nearMagnify
		x, y = lane.Select(nearest, min(lane.Floor(u), l.width-1), x), lane.Select(nearest, min(lane.Floor(v), l.height-1), y)
	}
	t.weight[i] = 1 - lane.Abs(max(t.detail[i], 0)-wanted)
	t.place(i, l, x, y, m)
	if lane.Width() > 1 { // the texels of a block's corners, which are likely to be all its cache lines
		first, last := lane.Start(i), lane.Start(i)+lane.Width()-1
		if int(t.step[first]) == inAtlas {
			t.prefetch(c.atlas, first, last)
		} else {
			t.prefetch(c.top, first, last)
		}
	}
}

func (t *taps) prefetch(texels []int32, first, last int) {
	lane.Prefetch(texels, int(t.upper[first]))
	lane.Prefetch(texels, int(t.lower[first+3]))
	lane.Prefetch(texels, int(t.upper[last-3]))
	lane.Prefetch(texels, int(t.lower[last]))
}

// locateRow finds the texels that make n of a level's, from (x, y) on.
//
//trigon:kernel
func locateRow(t *taps, c *chain, n int, m *mode, number, x, y int32) {
	to, from := c.level(number), c.level(number-1)
	for i := range lane.Range(n) {
		t.weight[i] = 1
		t.place(i, from, (float32(x+int32(i))+.5)*(from.width/to.width)-.5, (float32(y)+.5)*(from.height/to.height)-.5, m)
	}
}

// before returns the texel at or before a place, where texels' centres are whole numbers, and the share of the next.
func before(at, size float32, w Wrap) (texel, share float32) {
	last := size - 1
	if w != Repeat {
		at = lane.Clamp(at, 0, last)
	}
	texel = lane.Floor(at)
	return lane.Select(texel < 0, last, texel), at - texel
}

// place stores the four texels around (x, y). Past a level's last texel comes its first,
// which a sampler that does not repeat gives no share.
func (t *taps) place(i int, l level, x, y float32, m *mode) {
	column, right := before(x, l.width, m.wrapU)
	row, down := before(y, l.height, m.wrapV)
	first := l.start + lane.Round(column)
	upper := first + lane.Round(row)*l.stride
	t.upper[i], t.lower[i], t.x[i], t.y[i] = upper, lane.Select(row < l.height-1, upper+l.stride, first), right, down
	t.step[i] = lane.Select(column < l.width-1, lane.Select(l.inAtlas, int32(inAtlas), 1), lane.Select(l.inAtlas, inAtlas, 1-l.stride))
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
