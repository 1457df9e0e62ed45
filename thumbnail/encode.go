package thumbnail

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/draw"
	"image/jpeg"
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
		return 1 << 14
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
func (p *Picture) Encode(w io.Writer) error {
	o, png := p.options, pngenc.Options{Text: p.Text, Threads: p.threads}
	delay := time.Duration(o.TurnSeconds*float64(time.Second)) / time.Duration(max(len(p.Frames), 1))
	switch {
	case o.Format == JPEG:
		return p.encodeJPEG(w)
	case o.Format == WebP:
		return p.encodeWebP(w, delay)
	case p.Frames != nil:
		return pngenc.EncodeAnimation(w, p.Frames, delay, png)
	}
	return pngenc.Encode(w, p.Image, png)
}

// WriteFile encodes the picture to path in one step, so that no reader sees a part of it. It makes the folders on the way.
func (p *Picture) WriteFile(path string) error {
	var file bytes.Buffer // so that a process killed while it encodes leaves no temporary file
	if err := p.Encode(&file); err != nil {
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

func (p *Picture) encodeJPEG(w io.Writer) error {
	// What a background leaves transparent is flattened as a browser would on a white page.
	flat := image.NewRGBA(p.Image.Bounds())
	draw.Draw(flat, flat.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(flat, flat.Rect, p.Image, flat.Rect.Min, draw.Over)
	var encoded bytes.Buffer
	if err := jpeg.Encode(&encoded, flat, &jpeg.Options{Quality: p.options.JPEGQuality}); err != nil {
		return err
	}
	file := slices.Clone(encoded.Next(2)) // the start marker, which comment segments may follow
	for text := range slices.Chunk(p.comment(), math.MaxUint16-2) {
		file = append(binary.BigEndian.AppendUint16(append(file, 0xff, 0xfe), uint16(len(text)+2)), text...)
	}
	_, err := w.Write(append(file, encoded.Bytes()...))
	return err
}
