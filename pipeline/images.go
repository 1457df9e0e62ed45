package pipeline

import (
	"context"
	"image/color"
	"io"
	"slices"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/atomicfile"
	"github.com/trigon/trigon/internal/pngenc"
	"github.com/trigon/trigon/texture"
)

// Color returns an sRGB colour as shaders and frames take it: in linear light, with straight alpha.
func Color(c color.Color) [4]float32 {
	straight, table := color.NRGBAModel.Convert(c).(color.NRGBA), geom.SRGBTable()
	return [4]float32{table[straight.R], table[straight.G], table[straight.B], float32(straight.A) / 0xff}
}

// SavePNG is Render into a file. On an error, a file that is already there stays as it was.
func (f *Frame) SavePNG(ctx context.Context, path string) error {
	img, err := f.Render(ctx)
	if err != nil {
		return err
	}
	return atomicfile.Write(path, func(w io.Writer) error { return pngenc.Encode(w, img, pngenc.Options{}) })
}

// RenderTexture is Render into a new texture. Its colours are multiplied by their alpha, so that filtering
// leaves no fringe around what was drawn: where it is not opaque, draw it with the blend mode Premultiplied.
func (f *Frame) RenderTexture(ctx context.Context) (*texture.Texture, error) {
	img, err := f.Render(ctx)
	if err != nil {
		return nil, err
	}
	for pixel := range slices.Chunk(img.Pix, 4) {
		if alpha := pixel[3]; alpha != 0 && alpha != 0xff {
			for k, c := range pixel[:3] {
				pixel[k] = f.premultiply(c, alpha)
			}
		}
	}
	return texture.New(img), nil
}

func (f *Frame) premultiply(c, alpha uint8) uint8 {
	if f.Raw {
		return uint8((int(c)*int(alpha) + 0x7f) / 0xff)
	}
	table := geom.SRGBTable()
	linear := table[c] * float32(alpha) / 0xff
	at, _ := slices.BinarySearch(table[:c], linear)
	if at > 0 && linear-table[at-1] < table[at]-linear {
		at--
	}
	return uint8(at)
}
