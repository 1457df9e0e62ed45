package jpegdec

import (
	"encoding/binary"
	"image"
	"math"
	"math/bits"
	"unsafe"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/bulk"
	"github.com/trigon/trigon/internal/simd"
)

//go:generate go run ../../../internal/kernelgen

// A component is one of the picture's channels.
type component struct {
	id, table byte
	unit      image.Point  // its blocks in a minimum coded unit
	steps     *[64]float32 // nil until a scan has started it

	rows    []*blockRow // of the current stripe
	samples []int32     // of one row of blocks, in groups
	columns []int32     // where each pixel's sample lies in samples
	bands   [][]int32   // for each four rows of the stripe, a word for each pixel, with the top row highest
}

// A line is the input for one row of pixels.
type line struct {
	bands  [4][]int32
	lifts  [4]int32      // the factor that brings this row to the top byte of a band's words
	matrix [3][3]float32 // from the first three channels, centred on zero, to RGB
	offset float32
	black  int // 1 if a fourth channel darkens the colour
}

// scaledSteps folds the factors that the fast inverse transform leaves out into a quantization table.
func scaledSteps(table *[64]uint16) *[64]float32 {
	factors := [8]float64{1}
	for k := 1; k < 8; k++ {
		factors[k] = geom.Cos(float64(k)*math.Pi/16) * math.Sqrt2
	}
	steps := new([64]float32)
	for i, step := range table {
		steps[i] = float32(float64(step) * factors[i/8] * factors[i%8] / 8)
	}
	return steps
}

func (d *decoder) picture() (*image.NRGBA, error) {
	if d.components == nil {
		return nil, errCutShort
	}
	for i := range d.components {
		c := &d.components[i]
		if c.steps == nil || !d.backs(d.blocks(c.unit)) {
			return nil, errCutShort
		}
		c.allocate(d)
	}
	pixels := bulk.Make[uint32](d.width*d.height+simd.Lanes, d.width*d.height+simd.Lanes)
	in := d.colorSpace()
	for stripe := range d.units.Y {
		for _, s := range d.scans {
			if err := s.decodeStripe(d, stripe); err != nil {
				return nil, err
			}
		}
		for i := range d.components {
			d.components[i].transform()
		}
		top := stripe * 8 * d.unit.Y
		for y := range min(8*d.unit.Y, d.height-top) {
			for i := range in.bands {
				c := &d.components[i%len(d.components)]
				row := y * c.unit.Y / d.unit.Y
				in.bands[i], in.lifts[i] = c.bands[row/4], 1<<(row%4*8)
			}
			convertLine(pixels[(top+y)*d.width:], in, d.width)
		}
	}
	if binary.NativeEndian.Uint16([]byte{0, 1}) == 1 {
		for i, pixel := range pixels {
			pixels[i] = bits.ReverseBytes32(pixel)
		}
	}
	pix := unsafe.Slice((*byte)(unsafe.Pointer(&pixels[0])), 4*len(pixels))
	return &image.NRGBA{Pix: pix[:4*d.width*d.height], Stride: 4 * d.width, Rect: image.Rect(0, 0, d.width, d.height)}, nil
}

func (c *component) allocate(d *decoder) {
	groups := divideUp(d.units.X*c.unit.X, groupBlocks)
	for range c.unit.Y {
		c.rows = append(c.rows, &blockRow{make([]group, groups), make([]uint64, groups*groupBlocks)})
		c.bands = append(c.bands, make([]int32, simd.Pad(d.width)), make([]int32, simd.Pad(d.width)))
	}
	c.samples = make([]int32, groups*groupWords)
	c.columns = make([]int32, simd.Pad(d.width))
	for pixel := range d.width {
		x := pixel * c.unit.X / d.unit.X
		c.columns[pixel] = int32(x/8/groupBlocks*groupWords + x%8*groupBlocks + x/8%groupBlocks)
	}
}

// transform turns the stripe's coefficients into samples, and clears them for the next.
func (c *component) transform() {
	var work [64 * groupBlocks]float32
	for y, row := range c.rows {
		for i := range row.groups {
			inverseDCT((*[groupWords]int32)(c.samples[i*groupWords:]), &work, &row.groups[i], c.steps)
			clear(row.groups[i][:])
		}
		spread(c.bands[2*y], c.samples, c.columns)
		spread(c.bands[2*y+1], c.samples[groupWords/2:], c.columns)
		clear(row.nonzero)
	}
}

// colorSpace tells what the channels mean from the signs that libjpeg goes by.
func (d *decoder) colorSpace() *line {
	in := &line{matrix: [3][3]float32{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, offset: 128}
	fromYCbCr := [3][3]float32{{1, 0, 1.402}, {1, -0.344136, -0.714136}, {1, 1.772, 0}}
	c, transformed := d.components, d.adobeTransform != nil && d.adobeTransform[0] != 0
	switch {
	case len(c) == 4:
		// Inks are stored inverted, so they are RGB already, but Adobe's transform inverts them again.
		if in.black = 1; transformed {
			in.offset = 127
			for i := range 9 {
				in.matrix[i/3][i%3] = -fromYCbCr[i/3][i%3]
			}
		}
	case len(c) == 1:
	case d.jfif, transformed, d.adobeTransform == nil && (c[0].id != 'R' || c[1].id != 'G' || c[2].id != 'B'):
		in.matrix = fromYCbCr
	}
	return in
}
