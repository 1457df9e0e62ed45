// Package pngenc writes still and animated PNG files, in parallel.
//
// Within one build, the bytes depend on the picture and its text alone, not on the thread count.
package pngenc

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/trigon/trigon/internal/pngspec"
)

// Options are what a file holds beside its pixels, and how it is made. The zero value is ready to use.
type Options struct {
	// Text maps keywords (1 to 79 printable ASCII characters) to UTF-8 text.
	Text map[string]string
	// Threads limits the goroutines that compress. Zero means GOMAXPROCS.
	Threads int
}

// Encode writes img as a PNG file, without an alpha channel if it is opaque.
//
// *image.NRGBA, NRGBA64, Gray, Gray16 and Paletted are written as they are. Any other type is first
// converted to NRGBA, or from RGBA64 to NRGBA64.
func Encode(w io.Writer, img image.Image, options Options) error {
	return EncodeContext(context.Background(), w, img, options)
}

// EncodeContext is Encode, and stops promptly when the context ends.
func EncodeContext(ctx context.Context, w io.Writer, img image.Image, options Options) error {
	rows := rowsOf(img)
	out := chunkWriter{w: w}
	if err := out.start(rows, options.Text); err != nil {
		return err
	}
	streams, err := compress(ctx, []rowSource{rows}, options.Threads)
	if err != nil {
		return err
	}
	out.expect(streams)
	for _, part := range streams[0] {
		out.chunk("IDAT", part)
	}
	out.chunk("IEND")
	return out.err
}

// chunkWriter keeps its first error and writes nothing after it.
type chunkWriter struct {
	w   io.Writer
	err error
}

func (c *chunkWriter) write(data []byte) {
	if c.err == nil {
		_, c.err = c.w.Write(data)
	}
}

// expect makes room for the pixels where the writer is a buffer, which would otherwise be copied as it grows.
func (c *chunkWriter) expect(streams [][][]byte) {
	const framing = 64 // more than the chunks around a part take
	if buffer, ok := c.w.(*bytes.Buffer); ok {
		size := 0
		for _, part := range slices.Concat(streams...) {
			size += len(part) + framing
		}
		buffer.Grow(size)
	}
}

func (c *chunkWriter) chunk(name string, parts ...[]byte) {
	size, sum := 0, crc32.ChecksumIEEE([]byte(name))
	for _, part := range parts {
		size += len(part)
		sum = crc32.Update(sum, crc32.IEEETable, part)
	}
	c.write(append(bigEndian(size), name...))
	for _, part := range parts {
		c.write(part)
	}
	c.write(binary.BigEndian.AppendUint32(nil, sum))
}

// start writes everything that comes before the pixels, or nothing if the input is unfit.
func (c *chunkWriter) start(rows rowSource, text map[string]string) error {
	if rows.width <= 0 || rows.height <= 0 {
		return fmt.Errorf("a PNG cannot be %dx%d pixels", rows.width, rows.height)
	}
	keywords := slices.Sorted(maps.Keys(text))
	for _, keyword := range keywords {
		if len(keyword) < 1 || len(keyword) > 79 || !isPrintableASCII(keyword) || strings.TrimSpace(keyword) != keyword {
			return fmt.Errorf("PNG keyword %q is not 1 to 79 printable ASCII characters", keyword)
		}
		if !utf8.ValidString(text[keyword]) || strings.Contains(text[keyword], "\x00") {
			return fmt.Errorf("PNG text %q is not UTF-8 without zero bytes", keyword)
		}
	}

	c.write([]byte(pngspec.Signature))
	c.chunk("IHDR", bigEndian(rows.width, rows.height), []byte{byte(8 * rows.sampleBytes), byte(rows.colorType), 0, 0, 0})
	if rows.colorType == pngspec.Palette {
		colors, alphas := paletteChunks(rows.palette)
		c.chunk("PLTE", colors)
		if len(alphas) > 0 {
			c.chunk("tRNS", alphas)
		}
	}
	for _, keyword := range keywords {
		if value := text[keyword]; isPrintableASCII(value) {
			c.chunk("tEXt", []byte(keyword+"\x00"+value))
		} else { // Not compressed, and with no language or translated keyword.
			c.chunk("iTXt", []byte(keyword+"\x00\x00\x00\x00\x00"+value))
		}
	}
	return c.err
}

func isPrintableASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' })
}

func bigEndian(numbers ...int) []byte {
	var data []byte
	for _, n := range numbers {
		data = binary.BigEndian.AppendUint32(data, uint32(n))
	}
	return data
}
