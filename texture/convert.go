package texture

import (
	"image"
	"image/color"
	"image/draw"
)

// toNRGBA returns img's pixels tightly packed, from (0, 0), without a copy where they are already.
func toNRGBA(img image.Image) *image.NRGBA {
	bounds := img.Bounds()
	if bounds.Empty() {
		return image.NewNRGBA(image.Rect(0, 0, 1, 1))
	}
	rect := bounds.Sub(bounds.Min)
	stride := 4 * rect.Dx()
	switch img := img.(type) {
	case *image.NRGBA:
		if img.Stride == stride {
			return &image.NRGBA{Pix: img.Pix[:stride*rect.Dy()], Stride: stride, Rect: rect}
		}
	case *image.RGBA:
		if img.Stride == stride && img.Opaque() {
			return &image.NRGBA{Pix: img.Pix[:stride*rect.Dy()], Stride: stride, Rect: rect}
		}
	}
	out := image.NewNRGBA(rect)
	if solid, ok := img.(interface{ Opaque() bool }); ok && solid.Opaque() {
		// Without alpha the two layouts are one, and draw's fast paths are for RGBA.
		draw.Draw(&image.RGBA{Pix: out.Pix, Stride: stride, Rect: rect}, rect, img, bounds.Min, draw.Src)
		return out
	}
	for y := range rect.Dy() {
		for x := range rect.Dx() {
			out.SetNRGBA(x, y, straight(img.At(bounds.Min.X+x, bounds.Min.Y+y)))
		}
	}
	return out
}

// straight converts a colour, keeping what lies under zero alpha: an opaque material shows it.
func straight(c color.Color) color.NRGBA {
	if deep, ok := c.(color.NRGBA64); ok {
		return color.NRGBA{uint8(deep.R >> 8), uint8(deep.G >> 8), uint8(deep.B >> 8), uint8(deep.A >> 8)}
	}
	return color.NRGBAModel.Convert(c).(color.NRGBA)
}
