// Package texture holds images with their mip chains, and samples them a batch of fragments at a time.
package texture

//go:generate go run ../internal/kernelgen

import (
	"image"
	"sync"
	"unsafe"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/simd"
)

// A Texture is an image that shaders can sample. It is safe to share between goroutines.
type Texture struct {
	image  *image.NRGBA
	opaque bool
	top    [1]level
	chains [2]struct { // by Encoding, made on first use
		once   sync.Once
		levels []level
	}
}

// A level is one size of a mip chain. A texel is the four bytes of an image.NRGBA's pixel.
type level struct {
	texels        []int32
	width, height int32
}

// Encoding says how a texture's bytes stand for colour. Alpha is always linear.
type Encoding uint8

// The encodings.
const (
	Raw  Encoding = iota // a byte is 255 times its value
	SRGB                 // decoded to linear light before filtering
)

// New returns a texture of img. UV (0, 0) is its top left corner. A tightly packed *image.NRGBA,
// or opaque *image.RGBA, is used in place, and must not change while the texture is in use.
// An empty image gives one transparent texel.
func New(img image.Image) *Texture {
	t := &Texture{image: toNRGBA(img)}
	size := t.Size()
	texels := unsafe.Slice((*int32)(unsafe.Pointer(unsafe.SliceData(t.image.Pix))), size.X*size.Y)
	t.top[0] = level{texels, int32(size.X), int32(size.Y)}
	t.opaque = allOpaque(texels)
	return t
}

func allOpaque(texels []int32) bool {
	whole := len(texels) &^ (simd.Lanes - 1)
	for _, texel := range texels[whole:] {
		if uint32(texel)>>24 != 0xff {
			return false
		}
	}
	return translucent(texels[:whole]) == 0
}

// Size returns the width and height in texels.
func (t *Texture) Size() image.Point { return t.image.Rect.Size() }

// Image returns the texture's full-size level. It must not be changed.
func (t *Texture) Image() *image.NRGBA { return t.image }

// Opaque reports whether every texel has full alpha.
func (t *Texture) Opaque() bool { return t.opaque }

// Prepare builds the mip chain for an encoding, which sampling otherwise does on first use.
func (t *Texture) Prepare(encoding Encoding) { t.chain(encoding) }

func (t *Texture) chain(encoding Encoding) []level {
	chain := &t.chains[encoding]
	chain.once.Do(func() {
		chain.levels = t.top[:]
		for from := t.top[0]; from.width > 1 || from.height > 1; {
			to := level{width: max(from.width/2, 1), height: max(from.height/2, 1)}
			to.texels = make([]int32, int(to.width)*int(to.height)+simd.Lanes)
			halve(&to, &from, &mode{srgb: encoding == SRGB, opaque: t.opaque})
			chain.levels, from = append(chain.levels, to), to
		}
	})
	return chain.levels
}

// Coords is where a batch of fragments samples, and how that changes from pixel to pixel, which picks the mip level.
type Coords struct{ U, V, UPerX, VPerX, UPerY, VPerY geom.Lanes }

// A mode is a Sampler as the kernels take it.
type mode struct {
	srgb, opaque            bool
	wrapU, wrapV            Wrap
	nearMagnify, nearMinify bool
	mip                     Mip
}

// Sample writes the red, green, blue and straight alpha at the first n coordinates to out, each from 0 to 1.
func (t *Texture) Sample(out *[4]geom.Lanes, at *Coords, n int, s Sampler, encoding Encoding) {
	levels := t.top[:]
	if s.Mip != MipNone {
		levels = t.chain(encoding)
	}
	sample(out, at, n, levels, &mode{encoding == SRGB, t.opaque, s.WrapU, s.WrapV, s.Magnify == Nearest, s.Minify == Nearest, s.Mip})
}

// Transform sets c to the first n of from, with (u, v) taken to (m[0]*u + m[1]*v + m[2], m[3]*u + m[4]*v + m[5]).
func (c *Coords) Transform(from *Coords, n int, m *[6]float32) { transform(c, from, n, m) }
