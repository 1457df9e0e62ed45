package images

import (
	"image"

	"github.com/trigon/trigon/model/internal/source"
	"github.com/trigon/trigon/texture"
)

// The channels of a texel.
const (
	Red = iota
	Green
	Blue
	Alpha
)

// A Plane is one channel of a texture. Without a texture it is white.
type Plane struct {
	Texture *texture.Texture
	Channel int
}

// Opacity returns the plane of an opacity map: its alpha if it has any, and its brightness if not.
func Opacity(t *texture.Texture) Plane {
	if t.Opaque() {
		return Plane{t, Green}
	}
	return Plane{t, Alpha}
}

// WithAlpha returns the planes of a texture, which may be nil, with another in place of its alpha.
func WithAlpha(colors *texture.Texture, alpha Plane) [4]Plane {
	return [4]Plane{{colors, Red}, {colors, Green}, {colors, Blue}, alpha}
}

// A Packer fits the separate maps of older formats to glTF's, which keep several quantities in one texture.
type Packer struct {
	file   *source.File
	packed map[packing]*texture.Texture
	pixels int64 // of those
}

type packing struct {
	planes [4]Plane
	size   image.Point
}

// NewPacker returns the packer for all of a model's materials.
func NewPacker(f *source.File) *Packer {
	return &Packer{file: f, packed: map[packing]*texture.Texture{}}
}

// Pack returns a texture of four planes. If that is over the limit, it warns and returns nil.
func (p *Packer) Pack(planes [4]Plane, size image.Point) *texture.Texture {
	key, f := packing{planes, size}, p.file
	if known := p.packed[key]; known != nil {
		return known
	}
	if p.pixels += int64(size.X) * int64(size.Y); p.pixels > f.Limits.TexturePixels || f.Context.Err() != nil {
		f.Warn("%s: some opacity, roughness or metalness maps are left out: they are over the limit of %d texture pixels", f.Name, f.Limits.TexturePixels)
		return nil
	}
	packed := image.NewNRGBA(image.Rectangle{Max: size})
	for channel, plane := range planes {
		plane.copyTo(packed, channel)
	}
	p.packed[key] = texture.New(packed)
	return p.packed[key]
}

// copyTo stretches the plane over one channel of an image.
func (p Plane) copyTo(img *image.NRGBA, channel int) {
	if p.Texture == nil {
		for i := channel; i < len(img.Pix); i += 4 {
			img.Pix[i] = 255
		}
		return
	}
	from, own, size := p.Texture.Image(), p.Texture.Size(), img.Rect.Size()
	columns := make([]int, size.X)
	for x := range columns {
		columns[x] = 4*(x*own.X/size.X) + p.Channel
	}
	for y := range size.Y {
		row, fromRow := img.Pix[y*img.Stride+channel:], from.Pix[y*own.Y/size.Y*from.Stride:]
		for x, column := range columns {
			row[4*x] = fromRow[column]
		}
	}
}
