package thumbnail

import (
	"image"
	"sync"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/parallel"
)

// A transfer converts between 8-bit channels and 16-bit linear light.
type transfer struct {
	decode [256]uint32
	encode [1 << 16]uint8
}

var (
	srgbTransfer = sync.OnceValue(func() *transfer { return newTransfer(geom.DecodeSRGB) })
	rawTransfer  = sync.OnceValue(func() *transfer { return newTransfer(func(c float64) float64 { return c }) })
)

func newTransfer(decode func(float64) float64) *transfer {
	t, light := new(transfer), 0
	for code := range 256 {
		t.decode[code] = uint32(float64(decode(float64(code)/255)*0xffff) + .5)
		for limit := decode((float64(code)+.5)/255) * 0xffff; light < len(t.encode) && float64(light) < limit; light++ {
			t.encode[light] = uint8(code)
		}
	}
	return t
}

// shrink fills dst with the averages of src's squares of factor pixels. Colour
// is averaged in linear light and weighed by alpha, as samples are, so edges gain no fringe.
func shrink(dst, src *image.NRGBA, factor int, raw bool) {
	t := srgbTransfer()
	if raw {
		t = rawTransfer()
	}
	area := uint32(factor * factor)
	parallel.Spans(dst.Rect.Dy(), 32, func(top, bottom int) {
		for y := top; y < bottom; y++ {
			for x := range dst.Rect.Dx() {
				var r, g, b, a uint32
				for row := range factor {
					for in := src.Pix[(y*factor+row)*src.Stride+4*x*factor:][:4*factor]; len(in) >= 4; in = in[4:] {
						weight := uint32(in[3])
						r, g, b, a = r+weight*t.decode[in[0]], g+weight*t.decode[in[1]], b+weight*t.decode[in[2]], a+weight
					}
				}
				out := (*[4]uint8)(dst.Pix[y*dst.Stride+4*x:])
				if *out = [4]uint8{}; 2*a >= area {
					*out = [4]uint8{t.encode[(r+a/2)/a], t.encode[(g+a/2)/a], t.encode[(b+a/2)/a], uint8((a + area/2) / area)}
				}
			}
		}
	})
}
