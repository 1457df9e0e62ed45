package images

import (
	"bufio"
	"encoding/binary"
	"errors"
	"image"
	"image/draw"
	"image/gif"
	"io"
	"strings"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"
	"golang.org/x/image/webp"

	"github.com/trigon/trigon/internal/pngdec"
	"github.com/trigon/trigon/internal/pngspec"
	"github.com/trigon/trigon/model/internal/jpegdec"
	"github.com/trigon/trigon/model/internal/ktx2"
	"github.com/trigon/trigon/model/internal/source"
)

// A format is one kind of image file.
type format struct {
	config func(*source.File) (image.Config, error)
	decode func(f *source.File, pixels int) (image.Image, error)
	// densest is the most pixels that a byte of the file can stand for.
	// It is 0 where there is no such bound, or the decoder checks it.
	densest int64
}

// identify goes by content alone: names and MIME types are often wrong.
func identify(f *source.File) (format, error) {
	start := make([]byte, min(f.Size(), 256))
	if err := f.Fill(start, 0); err != nil {
		return format{}, err
	}
	head := string(start)
	starts := func(magic string) bool { return strings.HasPrefix(head, magic) }
	switch {
	case starts(pngspec.Signature):
		return format{config: pngConfig, decode: fromBytes(pngdec.Decode)}, nil
	case starts(jpegdec.Magic):
		return fromStream(jpegdec.DecodeConfig, jpegdec.Decode, 0), nil
	case starts(ktx2.Magic):
		config := func(*source.File) (image.Config, error) { return ktx2.DecodeConfig(start) }
		return format{config: config, decode: fromBytes(ktx2.Decode)}, nil
	case starts("RIFF") && strings.Contains(head, "WEBPVP8"):
		return fromStream(webp.DecodeConfig, decodeWebP, 0), nil
	case starts("GIF8"):
		return fromStream(gif.DecodeConfig, decodeGIF, 1<<12), nil
	case starts("BM"):
		return fromStream(bmp.DecodeConfig, bmp.Decode, 8), nil
	case starts("II*\x00"), starts("MM\x00*"):
		return format{
			config:  func(f *source.File) (image.Config, error) { return tiff.DecodeConfig(f.Reader()) },
			decode:  func(f *source.File, _ int) (image.Image, error) { return tiff.Decode(f.Reader()) },
			densest: 1 << 17, // A fax line like the one above it takes one bit.
		}, nil
	case isTGA(start):
		return fromStream(tgaConfig, decodeTGA, 64), nil
	case head == "":
		return format{}, f.Broken("the image is empty")
	case starts("version https://git-lfs"):
		return format{}, f.Broken("this is a Git LFS pointer, not the image: run git lfs pull")
	}
	what := "this is no known kind of image"
	for _, other := range [...][2]string{
		{"DDS ", "DDS"}, {"8BPS", "Photoshop"}, {"v/1\x01", "OpenEXR"}, {"#?R", "Radiance HDR"}, {"\xabKTX 11", "KTX 1"},
	} {
		if starts(other[0]) {
			what = other[1] + " images are not supported"
		}
	}
	if strings.Contains(head, "ftypavif") {
		what = "AVIF images are not supported"
	}
	return format{}, f.Unsupported("%s; textures may be PNG, JPEG, WebP, KTX2, BMP, TIFF, GIF or TGA", what)
}

func fromStream[T image.Image](config func(io.Reader) (image.Config, error), decode func(io.Reader) (T, error), densest int64) format {
	return format{
		config: func(f *source.File) (image.Config, error) { return config(bufio.NewReader(f.Reader())) },
		decode: func(f *source.File, _ int) (image.Image, error) {
			return decode(bufio.NewReaderSize(f.Reader(), 64<<10))
		},
		densest: densest,
	}
}

func fromBytes[T image.Image](decode func([]byte, int) (T, error)) func(*source.File, int) (image.Image, error) {
	return func(f *source.File, pixels int) (image.Image, error) {
		data, err := f.Bytes()
		if err != nil {
			return nil, err
		}
		return decode(data, pixels)
	}
}

// explain puts a decoder's bare end of file into words.
func explain(f *source.File, err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return f.CutOff("the image needs more")
	}
	return err
}

func pngConfig(f *source.File) (image.Config, error) {
	var header [24]byte
	if err := f.Fill(header[:], 0); err != nil {
		return image.Config{}, err
	}
	if string(header[12:16]) != "IHDR" {
		return image.Config{}, errors.New("the PNG file does not start with its header: it is damaged, or in Apple's private variant")
	}
	return image.Config{Width: int(binary.BigEndian.Uint32(header[16:])), Height: int(binary.BigEndian.Uint32(header[20:]))}, nil
}

// decodeGIF returns the first frame in its place on the canvas, which it need not cover.
func decodeGIF(r io.Reader) (image.Image, error) {
	in := bufio.NewReader(r)
	header, err := in.Peek(10)
	if err != nil {
		return nil, err
	}
	canvas := image.Rect(0, 0, int(binary.LittleEndian.Uint16(header[6:])), int(binary.LittleEndian.Uint16(header[8:])))
	frame, err := gif.Decode(in)
	if err != nil || frame.Bounds() == canvas {
		return frame, err
	}
	whole := image.NewNRGBA(canvas)
	draw.Draw(whole, canvas, frame, image.Point{}, draw.Src)
	return whole, nil
}
