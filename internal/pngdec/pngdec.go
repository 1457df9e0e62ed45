// Package pngdec reads PNG files of every kind, several times as fast as image/png.
//
// It trusts no header: a size is refused unless the file holds enough data to fill it.
package pngdec

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"image"
	"io"
	"math"
	"slices"

	"github.com/trigon/trigon/internal/bulk"
	"github.com/trigon/trigon/internal/inflate"
	"github.com/trigon/trigon/internal/pngspec"
)

var (
	// ErrNotPNG means that the data does not start as a PNG file does.
	ErrNotPNG = errors.New("not a PNG file")
	// ErrTooLarge means that the picture has more pixels than the caller allows.
	ErrTooLarge = errors.New("the picture is too large")

	errCutShort = errors.New("the PNG file is cut short")
)

func damaged(format string, args ...any) error {
	return fmt.Errorf("the PNG file is damaged: "+format, args...)
}

// File is a PNG file whose chunks are checked and whose pixels are not yet decoded.
// It refers to the bytes that it was parsed from.
type File struct {
	layout
	Animated bool // It has frames beside its still picture.

	palette      []byte
	transparency []byte
	stream       [][]byte
	text         []chunk
}

type layout struct {
	Width, Height int

	depth      int // Bits in a sample.
	colorType  pngspec.ColorType
	interlaced bool
}

type chunk struct {
	name string
	body []byte
}

// Decode is [Parse] and then [File.Decode].
func Decode(data []byte, maxPixels int) (image.Image, error) {
	file, err := Parse(data)
	if err != nil {
		return nil, err
	}
	return file.Decode(maxPixels)
}

// Parse reads the structure of a PNG file and verifies its checksums. Of an animated file, it reads
// the still picture.
func Parse(data []byte) (*File, error) {
	rest, ok := bytes.CutPrefix(data, []byte(pngspec.Signature))
	if !ok {
		return nil, ErrNotPNG
	}
	file := new(File)
	for {
		const framing = 12 // Length, name and checksum.
		if len(rest) < framing || uint64(binary.BigEndian.Uint32(rest)) > uint64(len(rest)-framing) {
			return nil, errCutShort
		}
		end := 8 + int(binary.BigEndian.Uint32(rest))
		c := chunk{name: string(rest[4:8]), body: rest[8:end]}
		intact := crc32.ChecksumIEEE(rest[4:end]) == binary.BigEndian.Uint32(rest[end:])
		rest = rest[end+4:]

		// Exporters do write wrong checksums on colour profiles and the like, which no pixel needs.
		needed := c.name[0]&0x20 == 0 || c.name == "tRNS"
		switch {
		case needed && !intact:
			return nil, damaged("chunk %q fails its checksum", c.name)
		case c.name == "CgBI":
			return nil, errors.New("the PNG file is in Apple's private CgBI variant; export it again as a standard PNG")
		case (c.name == "IHDR") != (file.Width == 0):
			return nil, damaged("the header must come first, and once")
		case c.name == "IEND":
			if file.colorType == pngspec.Palette && len(file.palette) == 0 {
				return nil, damaged("it has no palette")
			}
			return file, nil
		case intact:
			if err := file.add(c, needed); err != nil {
				return nil, err
			}
		}
	}
}

func (f *File) add(c chunk, needed bool) error {
	switch c.name {
	case "IHDR":
		return f.parseHeader(c.body)
	case "PLTE":
		f.palette = c.body
	case "tRNS":
		f.transparency = c.body
	case "IDAT":
		f.stream = append(f.stream, c.body)
	case "fdAT":
		f.Animated = true
	case "tEXt", "zTXt", "iTXt":
		f.text = append(f.text, c)
	default:
		if needed {
			return damaged("chunk %q is unknown", c.name)
		}
	}
	return nil
}

func (f *File) parseHeader(body []byte) error {
	if len(body) != 13 {
		return damaged("its header has %d bytes", len(body))
	}
	width, height := binary.BigEndian.Uint32(body), binary.BigEndian.Uint32(body[4:])
	if min(width, height) == 0 || max(width, height) > math.MaxInt32 {
		return damaged("its size is %dx%d", width, height)
	}
	f.Width, f.Height = int(width), int(height)
	f.depth, f.colorType, f.interlaced = int(body[8]), pngspec.ColorType(body[9]), body[12] == 1

	var known bool
	switch f.depth {
	case 1, 2, 4:
		known = f.colorType.Channels() == 1
	case 8:
		known = f.colorType.Channels() > 0
	case 16:
		known = f.colorType.Channels() > 0 && f.colorType != pngspec.Palette
	}
	if !known {
		return damaged("there is no colour type %d with %d bits", f.colorType, f.depth)
	}
	if body[10] != 0 || body[11] != 0 || body[12] > 1 {
		return damaged("its compression, filter or interlace method is unknown")
	}
	return nil
}

// Decode returns the pixels, with their origin at 0,0: an *image.NRGBA64 for a 16-bit file, and an
// *image.NRGBA for any other. It refuses more than maxPixels pixels with [ErrTooLarge].
func (f *File) Decode(maxPixels int) (image.Image, error) {
	stream, err := f.open(maxPixels)
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	stride, bounds := f.Width*f.outputBytes(), image.Rect(0, 0, f.Width, f.Height)
	pix := bulk.Make[byte](stride*f.Height, stride*f.Height)
	if f.depth == 8 && f.colorType.Channels() >= 3 && !f.interlaced && f.colorKey() == nil {
		err = f.readTrueColor(stream, pix)
	} else {
		err = f.readAnyKind(stream, pix)
	}
	switch {
	case err != nil:
		return nil, err
	case f.depth == 16:
		return &image.NRGBA64{Pix: pix, Stride: stride, Rect: bounds}, nil
	}
	return &image.NRGBA{Pix: pix, Stride: stride, Rect: bounds}, nil
}

// Verify returns the error that [File.Decode] would, without the cost of making pixels.
func (f *File) Verify(maxPixels int) error {
	stream, err := f.open(maxPixels)
	if err != nil {
		return err
	}
	defer stream.Close()
	return f.readAnyKind(stream, nil)
}

// SameEncoding reports whether two files store their pixels in the same bytes, whatever else they hold.
func (f *File) SameEncoding(other *File) bool {
	return f.layout == other.layout && bytes.Equal(f.palette, other.palette) &&
		bytes.Equal(f.transparency, other.transparency) && slices.EqualFunc(f.stream, other.stream, bytes.Equal)
}

func (f *File) open(maxPixels int) (*inflate.Reader, error) {
	const addressable = min(math.MaxInt/16, 1<<40)
	pixels := int64(f.Width) * int64(f.Height)
	if limit := min(int64(maxPixels), addressable); pixels > limit {
		return nil, fmt.Errorf("%w: %dx%d is over the limit of %d pixels", ErrTooLarge, f.Width, f.Height, limit)
	}
	var compressed int64
	parts := make([]io.Reader, len(f.stream))
	for i, part := range f.stream {
		compressed += int64(len(part))
		parts[i] = bytes.NewReader(part)
	}
	if pixels*int64(f.pixelBits())/8 > compressed*inflate.MaxExpansion {
		return nil, damaged("%d bytes of data cannot fill %dx%d pixels", compressed, f.Width, f.Height)
	}
	return inflate.NewZlibReader(io.MultiReader(parts...)), nil
}

// pixelBits is the size of a pixel in the file.
func (f *File) pixelBits() int { return f.depth * f.colorType.Channels() }

// outputBytes is the size of a decoded pixel.
func (f *File) outputBytes() int { return 4 * max(1, f.depth/8) }
