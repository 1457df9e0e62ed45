package thumbnail

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/draw"
	"io"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/trigon/trigon/internal/atomicfile"
	"github.com/trigon/trigon/internal/pngenc"
	"github.com/trigon/trigon/thumbnail/internal/webpenc"
)

// A Format is that of a picture's file. The zero value means PNG.
type Format string

// The formats. WebP is lossless.
const (
	PNG  Format = "png"
	JPEG Format = "jpeg"
	WebP Format = "webp"
)

// maxSide returns the most pixels that a file of the format is wide or high.
func (f Format) maxSide() int {
	switch f {
	case WebP:
		return webpenc.MaxSide
	case JPEG:
		return math.MaxUint16
	}
	return math.MaxInt32
}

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
func (p *Picture) Encode(w io.Writer) error { return p.EncodeContext(context.Background(), w) }

// EncodeContext is Encode, and stops promptly when the context ends.
func (p *Picture) EncodeContext(ctx context.Context, w io.Writer) (err error) {
	var file []byte
	o := p.options
	delay := time.Duration(o.TurnSeconds*float64(time.Second)) / time.Duration(max(len(p.Frames), 1))
	png, webp := pngenc.Options{Text: p.Text, Threads: p.threads}, webpenc.Options{Comment: p.comment(), Threads: p.threads}
	switch {
	case o.Format == JPEG:
		file, err = encodeJPEG(ctx, p.colors(), o.JPEGQuality, p.comment(), p.threads)
	case o.Format == WebP && p.Frames != nil:
		file, err = webpenc.Animation(ctx, p.Frames, delay, webp)
	case o.Format == WebP:
		file, err = webpenc.Still(ctx, p.colors(), webp)
	case p.Frames != nil:
		return pngenc.EncodeAnimation(ctx, w, p.Frames, delay, png)
	default:
		return pngenc.EncodeContext(ctx, w, p.Image, png)
	}
	if err == nil {
		_, err = w.Write(file)
	}
	return err
}

// colors returns the image in 8-bit colour, whatever a caller has put there.
func (p *Picture) colors() *image.NRGBA {
	img, ok := p.Image.(*image.NRGBA)
	if !ok {
		img = image.NewNRGBA(p.Image.Bounds())
		draw.Draw(img, img.Rect, p.Image, img.Rect.Min, draw.Src)
	}
	return img
}

// WriteFile encodes the picture to path in one step, so that no reader sees a part of it. It makes the folders on the way.
func (p *Picture) WriteFile(path string) error { return p.WriteFileContext(context.Background(), path) }

// WriteFileContext is WriteFile, and writes nothing if the context ends first.
func (p *Picture) WriteFileContext(ctx context.Context, path string) error {
	var file bytes.Buffer // so that a process killed while it encodes leaves no temporary file
	if err := p.EncodeContext(ctx, &file); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return atomicfile.WriteBytes(path, file.Bytes())
}

// comment returns the picture's text as lines of "key: value".
func (p *Picture) comment() (text []byte) {
	for _, key := range slices.Sorted(maps.Keys(p.Text)) {
		text = fmt.Appendf(text, "%s: %s\n", key, p.Text[key])
	}
	return text
}
