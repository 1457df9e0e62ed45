package texture

import (
	"image"
	"math/bits"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/bulk"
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

// Prepare builds the mip chain for an encoding, which sampling otherwise does on first use.
func (t *Texture) Prepare(encoding Encoding) { t.chain(encoding) }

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
	work := new(struct {
		colors [4]geom.Lanes
		taps   taps
	})
	for level := 1; level <= last; level++ {
		width, height := max(size.X>>level, 1), max(size.Y>>level, 1)
		start := levelStart(c, int32(level))
		for y := range height {
			row := c.atlas[start+y*stride:]
			for x := 0; x < width; x += geom.BatchSize {
				n := min(geom.BatchSize, width-x)
				locateRow(&work.taps, c, n, m, int32(level), int32(x), int32(y))
				fetch(&work.taps, c, n)
				blend(&work.colors, &work.taps, n, m, false)
				encode(row[x:], &work.colors, n, m.srgb)
			}
			row[width] = row[0]
		}
	}
}
