package thumbnail

import (
	"image"
	"image/draw"
	"image/jpeg"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/HugoSmits86/nativewebp"

	"github.com/trigon/trigon/internal/pngenc"
)

// A Format is that of a picture's file. The zero value means PNG.
type Format string

// The formats. WebP is lossless.
const (
	PNG  Format = "png"
	JPEG Format = "jpeg"
	WebP Format = "webp"
)

const maxWebPSide = 1 << 14

// FormatOf returns the format that a file's extension names, or "" if it names none.
func FormatOf(path string) Format {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".png", ".apng":
		return PNG
	case ".jpg", ".jpeg":
		return JPEG
	case ".webp":
		return WebP
	}
	return ""
}

// Extension returns the format's usual one, with its dot.
func (f Format) Extension() string {
	switch f {
	case JPEG:
		return ".jpg"
	case WebP:
		return ".webp"
	}
	return ".png"
}

// MediaType returns the format's name in a Content-Type header.
func (f Format) MediaType() string {
	if f == "" {
		f = PNG
	}
	return "image/" + string(f)
}

// Encode writes the picture in the format of the options that it was drawn with.
func (p *Picture) Encode(w io.Writer) error {
	o, png := p.options, pngenc.Options{Text: p.Text, Threads: p.threads}
	delay := time.Duration(o.TurnSeconds*float64(time.Second)) / time.Duration(max(len(p.Frames), 1))
	switch {
	case o.Format == JPEG:
		return jpeg.Encode(w, onWhite(p.Image), &jpeg.Options{Quality: o.JPEGQuality})
	case o.Format == WebP && p.Frames != nil:
		return encodeWebPAnimation(w, p.Frames, delay)
	case o.Format == WebP:
		return nativewebp.Encode(w, p.Image, nil)
	case p.Frames != nil:
		return pngenc.EncodeAnimation(w, p.Frames, delay, png)
	}
	return pngenc.Encode(w, p.Image, png)
}

// onWhite flattens img as a browser would on a white page.
func onWhite(img image.Image) *image.RGBA {
	flat := image.NewRGBA(img.Bounds())
	draw.Draw(flat, flat.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(flat, flat.Rect, img, flat.Rect.Min, draw.Over)
	return flat
}

func encodeWebPAnimation(w io.Writer, frames []*image.NRGBA, delay time.Duration) error {
	const clear = 1 // or each frame would show through the next
	var animation nativewebp.Animation
	for _, frame := range frames {
		animation.Images = append(animation.Images, frame)
		animation.Durations = append(animation.Durations, uint(max(delay.Round(time.Millisecond).Milliseconds(), 1)))
		animation.Disposals = append(animation.Disposals, clear)
	}
	return nativewebp.EncodeAll(w, &animation, nil)
}
