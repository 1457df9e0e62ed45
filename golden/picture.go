package golden

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/maphash"
	"image"
	"image/color"
	"image/draw"
	"reflect"
)

// MaxPixels is the size of the largest picture, 16384x16384. It also turns away image.Uniform, which has no edges.
const MaxPixels = 1 << 28

// A picture is an image in the one form that comparing needs: straight alpha, origin at 0,0.
type picture struct {
	source image.Image
	size   image.Point
	narrow *image.NRGBA   // Always there; rounded if the source is finer.
	deep   *image.NRGBA64 // Only if eight bits cannot hold the source.
}

func newPicture(img image.Image) (*picture, error) {
	if value := reflect.ValueOf(img); img == nil || value.Kind() == reflect.Pointer && value.IsNil() {
		return nil, errors.New("the image is nil")
	}
	bounds := img.Bounds()
	size := bounds.Size()
	if size.X <= 0 || size.Y <= 0 || size.X > MaxPixels/size.Y {
		return nil, fmt.Errorf("the image is %dx%d, and must have 1 to %d pixels", size.X, size.Y, MaxPixels)
	}
	p, frame := &picture{source: img, size: size}, image.Rectangle{Max: size}
	switch img := img.(type) {
	case *image.NRGBA:
		p.narrow = &image.NRGBA{Pix: img.Pix, Stride: img.Stride, Rect: frame}
	case *image.RGBA, *image.Gray, *image.YCbCr, *image.CMYK:
		// image/draw has its fast paths only towards RGBA.
		rgba := image.NewRGBA(frame)
		draw.Draw(rgba, frame, img, bounds.Min, draw.Src)
		p.narrow = unpremultiply(rgba)
	default:
		p.convertEachPixel()
	}
	return p, nil
}

// unpremultiply works in place.
func unpremultiply(img *image.RGBA) *image.NRGBA {
	for pix := img.Pix; len(pix) >= 4; pix = pix[4:] {
		if alpha := uint32(pix[3]); alpha != 0xff && alpha != 0 {
			for i, v := range pix[:3] { // The rounding of color.NRGBAModel.
				pix[i] = uint8(min(uint32(v)*0xffff/alpha, 0xffff) >> 8)
			}
		}
	}
	return (*image.NRGBA)(img)
}

func (p *picture) convertEachPixel() {
	frame := image.Rectangle{Max: p.size}
	p.narrow, p.deep = image.NewNRGBA(frame), image.NewNRGBA64(frame)
	round := func(v uint16) uint8 { return uint8((uint32(v) + 128) / 257) }
	at := func(x, y int) color.NRGBA64 { return straight(p.sourceAt(x, y)) }
	if img, ok := p.source.(*image.NRGBA64); ok { // A 16-bit PNG: At would allocate for each pixel.
		at = func(x, y int) color.NRGBA64 { return img.NRGBA64At(img.Rect.Min.X+x, img.Rect.Min.Y+y) }
	}
	needsDepth := false
	for y := range p.size.Y {
		for x := range p.size.X {
			c := at(x, y)
			narrow := color.NRGBA{round(c.R), round(c.G), round(c.B), round(c.A)}
			p.deep.SetNRGBA64(x, y, c)
			p.narrow.SetNRGBA(x, y, narrow)
			needsDepth = needsDepth || c.A != 0 && widen(narrow) != c
		}
	}
	if !needsDepth {
		p.deep = nil
	}
}

// straight converts without the detour through premultiplied alpha, which loses bits.
func straight(c color.Color) color.NRGBA64 {
	switch c.(type) {
	case color.NRGBA, color.RGBA, color.YCbCr, color.NYCbCrA, color.CMYK:
		return widen(color.NRGBAModel.Convert(c).(color.NRGBA))
	}
	return color.NRGBA64Model.Convert(c).(color.NRGBA64)
}

func widen(c color.NRGBA) color.NRGBA64 {
	return color.NRGBA64{257 * uint16(c.R), 257 * uint16(c.G), 257 * uint16(c.B), 257 * uint16(c.A)}
}

func (p *picture) sourceAt(x, y int) color.Color {
	origin := p.source.Bounds().Min
	return p.source.At(origin.X+x, origin.Y+y)
}

func (p *picture) row(y int) []byte { return p.narrow.Pix[y*p.narrow.Stride:][:4*p.size.X] }

func (p *picture) narrowAt(x, y int) [4]uint8 {
	return [4]uint8(p.narrow.Pix[y*p.narrow.Stride+4*x:])
}

func (p *picture) deepAt(x, y int) color.NRGBA64 {
	if p.deep != nil {
		return p.deep.NRGBA64At(x, y)
	}
	c := p.narrowAt(x, y)
	return widen(color.NRGBA{c[0], c[1], c[2], c[3]})
}

// image is the picture as a PNG should hold it.
func (p *picture) image() image.Image {
	if p.deep != nil {
		return p.deep
	}
	return p.narrow
}

// fingerprint is equal for pictures with the same visible pixels.
func (p *picture) fingerprint(seed maphash.Seed) uint64 {
	sum := maphash.Comparable(seed, p.size)
	var line []byte
	for y := range p.size.Y {
		line = binary.LittleEndian.AppendUint64(line[:0], sum)
		for x := range p.size.X {
			var packed uint64
			if c := p.deepAt(x, y); c.A != 0 {
				packed = uint64(c.R) | uint64(c.G)<<16 | uint64(c.B)<<32 | uint64(c.A)<<48
			}
			line = binary.LittleEndian.AppendUint64(line, packed)
		}
		sum = maphash.Bytes(seed, line)
	}
	return sum
}

// isPremultipliedForm reports whether c is other, as far as c's premultiplied type can hold it.
// Converting a translucent colour rounds, so that it may not come back as it went.
func isPremultipliedForm(c, other color.Color) bool {
	switch c := c.(type) {
	case color.RGBA:
		return color.RGBAModel.Convert(other) == c || color.NRGBAModel.Convert(c) == other || color.NRGBA64Model.Convert(c) == other
	case color.RGBA64:
		narrow := color.RGBAModel.Convert(c)
		return color.RGBA64Model.Convert(other) == c || color.RGBA64Model.Convert(narrow) == c && isPremultipliedForm(narrow, other)
	}
	return false
}
