package tds

import (
	"image"

	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/model/internal/source"
	"github.com/trigon/trigon/texture"
)

// applyOpacity moves an opacity map into the alpha of a material's colour map.
// The map's own alpha counts if it has any, and its brightness if not.
func applyOpacity(f *source.File, m *material.PBR, opacity material.Map) {
	mask, colors := opacity.Texture, m.ColorMap.Texture
	m.Alpha = material.Blend
	channel := 1
	if !mask.Opaque() {
		if channel = 3; mask == colors {
			return
		}
	}
	if colors == nil {
		m.ColorMap = opacity
	}
	size := m.ColorMap.Texture.Size()
	if err := f.AddUnpacked(4 * int64(size.X) * int64(size.Y)); err != nil {
		f.Warn("%v; an opacity map is left out", err)
		m.ColorMap.Texture = colors
		return
	}
	merged, from, own := image.NewNRGBA(image.Rectangle{Max: size}), mask.Image(), mask.Size()
	for y := range size.Y {
		for x := range size.X {
			texel := merged.Pix[merged.PixOffset(x, y):][:4]
			if texel[0], texel[1], texel[2] = 255, 255, 255; colors != nil {
				copy(texel, colors.Image().Pix[colors.Image().PixOffset(x, y):])
			}
			texel[3] = from.Pix[from.PixOffset(x*own.X/size.X, y*own.Y/size.Y)+channel]
		}
	}
	m.ColorMap.Texture = texture.New(merged)
}
