// Package texture holds images with their mip chains, and samples them a batch of fragments at a time.
package texture

//go:generate go run ../internal/kernelgen

import (
	"image"
	"sync"
	"unsafe"

	"github.com/trigon/trigon/internal/simd"
)

// A Texture is an image that shaders can sample. It is safe to share between goroutines.
type Texture struct {
	image  *image.NRGBA
	opaque bool
	top    chain       // without mips
	chains [2]struct { // by Encoding, made on first use
		once sync.Once
		chain
	}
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
	t.top = chain{top: texels, width: float32(size.X), height: float32(size.Y)}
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
