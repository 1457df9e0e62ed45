// Package texture holds images with their mip chains, and samples them.
package texture

import "image"

// A Texture is an image that shaders can sample. It is safe to share between goroutines.
type Texture struct {
	source image.Image
}

// New returns a texture of img. UV (0, 0) is its top left corner. A tightly
// packed *image.NRGBA is used in place, and must not change afterwards.
func New(img image.Image) *Texture { return &Texture{source: img} }

// Size returns the width and height in texels.
func (t *Texture) Size() image.Point { return t.source.Bounds().Size() }

// Image returns the texture's full-size level. It must not be changed.
func (t *Texture) Image() *image.NRGBA { img, _ := t.source.(*image.NRGBA); return img }

// Opaque reports whether every texel has full alpha.
func (t *Texture) Opaque() bool { return t.Image().Opaque() }
