package texture

import (
	"image"
	"math/bits"
	"sync"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/bulk"
	"github.com/trigon/trigon/internal/parallel"
	"github.com/trigon/trigon/internal/simd"
)

// A chain is a texture's levels. A texel is the four bytes of an image.NRGBA's pixel.
//
// The levels below the top share an atlas, so that each lane can work out where its own
// lies: level 1 on the left, and the others below one another on its right. Each row
// is followed by a copy of its first texel, which spares a repeating texture a special case.
type chain struct {
	top, atlas    []int32
	width, height float32 // of the top
	last          float32 // level
	stride        int32   // of the atlas
	secondColumn  int32   // where the levels after the first start
}

// chain returns the levels for an encoding, which it builds on first use.
func (t *Texture) chain(encoding Encoding) *chain {
	c := &t.chains[encoding]
	c.once.Do(func() {
		c.chain = t.top
		c.build(t.Size(), &mode{srgb: encoding == SRGB, opaque: t.opaque, wrapU: Clamp, wrapV: Clamp})
	})
	return &c.chain
}

// build makes each level by sampling the one above at the new texels' centres. That is
// the 2x2 average where sizes are even, and shifts nothing where they are odd.
func (c *chain) build(size image.Point, m *mode) {
	last := bits.Len(uint(max(size.X, size.Y))) - 1
	first := max(size.X/2, 1) + 1
	// The spare texels take the end of a row's last vector. An odd number of cache lines keeps rows in different sets.
	stride := simd.Pad(first+max(size.X/4, 1)+simd.Lanes) | simd.Lanes
	c.last, c.stride, c.secondColumn = float32(last), int32(stride), int32(first)
	texels := stride * (size.Y/2 + last + 1)
	c.atlas = bulk.Make[int32](texels, texels)
	for level := 1; level <= last; level++ {
		width, height := max(size.X>>level, 1), max(size.Y>>level, 1)
		const texelsAtOnce = 1 << 15
		parallel.Spans(height, max(texelsAtOnce/width, 1), func(from, to int) { c.buildRows(int32(level), width, from, to, m) })
	}
}

type mipWork struct {
	colors [4]geom.Lanes
	taps   taps
}

var spareMipWork = sync.Pool{New: func() any { return new(mipWork) }}

func (c *chain) buildRows(level int32, width, from, to int, m *mode) {
	work := spareMipWork.Get().(*mipWork)
	defer spareMipWork.Put(work)
	start := levelStart(c, level)
	for y := from; y < to; y++ {
		row := c.atlas[start+y*int(c.stride):]
		for x := 0; x < width; x += geom.BatchSize {
			n := min(geom.BatchSize, width-x)
			locateRow(&work.taps, c, n, m, level, int32(x), int32(y))
			fetch(&work.taps, c, n)
			blend(&work.colors, &work.taps, n, m, false)
			encode(row[x:], &work.colors, n, m.srgb)
		}
		row[width] = row[0]
	}
}
