// Package ktx2 decodes the largest level of a KTX 2.0 texture: the ETC1S and
// UASTC of the glTF extension KHR_texture_basisu, or plain 8-bit RGB and RGBA.
package ktx2

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/color"
	"math"

	"github.com/klauspost/compress/zstd"
)

// Magic starts every KTX 2.0 file.
const Magic = "\xabKTX 20\xbb\r\n\x1a\n"

var (
	le = binary.LittleEndian

	errShort = errors.New("the data ends too early")
)

// Vulkan's formats, the data format descriptor's colour models, and the supercompression schemes.
const (
	formatUndefined = 0
	formatRGB       = 23
	formatSRGB      = 29
	formatRGBA      = 37
	formatSRGBA     = 43

	modelETC1S = 163
	modelUASTC = 166

	schemeNone    = 0
	schemeBasisLZ = 1
	schemeZstd    = 2
)

// A header is the start of a file, up to the index entry of its largest level.
type header struct {
	Magic                            [len(Magic)]byte
	Format, _                        uint32
	Width, Height, Depth             uint32
	Layers, Faces, Levels            uint32
	Scheme                           uint32
	DescriptorStart, DescriptorSize  uint32
	_, _                             uint32 // the metadata, which glTF holds at its defaults
	GlobalStart, GlobalSize          uint64
	LevelStart, LevelSize, PlainSize uint64
}

func readHeader(data []byte) (h header, err error) {
	if !bytes.HasPrefix(data, []byte(Magic)) {
		return h, errors.New("the data is not a KTX 2.0 file")
	}
	if _, err := binary.Decode(data, le, &h); err != nil {
		return h, errShort
	}
	if h.Depth != 0 || h.Layers > 1 || h.Faces != 1 {
		return h, errors.New("volumes, arrays and cube maps are not supported")
	}
	if h.Width == 0 || h.Height == 0 || max(h.Width, h.Height) > math.MaxInt32 {
		return h, fmt.Errorf("the size %dx%d is invalid", h.Width, h.Height)
	}
	return h, nil
}

// DecodeConfig returns a texture's size without decoding it.
func DecodeConfig(data []byte) (image.Config, error) {
	h, err := readHeader(data)
	if err != nil {
		return image.Config{}, fmt.Errorf("ktx2: %w", err)
	}
	return image.Config{ColorModel: color.NRGBAModel, Width: int(h.Width), Height: int(h.Height)}, nil
}

// Decode returns a texture's largest level, and refuses one of more than maxPixels.
// The values are as stored: whether they are sRGB is for their user to say.
func Decode(data []byte, maxPixels int) (*image.NRGBA, error) {
	img, err := decode(data, maxPixels)
	if err != nil {
		return nil, fmt.Errorf("ktx2: %w", err)
	}
	return img, nil
}

func decode(data []byte, maxPixels int) (*image.NRGBA, error) {
	h, err := readHeader(data)
	if err != nil {
		return nil, err
	}
	// The cap leaves room for the bytes of whole blocks in an int.
	width, height := int(h.Width), int(h.Height)
	if width > min(maxPixels, math.MaxInt/64)/height {
		return nil, fmt.Errorf("%dx%d pixels pass the limit of %d", width, height, maxPixels)
	}
	const modelOffset = 12
	descriptor, hasDescriptor := section(data, uint64(h.DescriptorStart), uint64(h.DescriptorSize))
	global, hasGlobal := section(data, h.GlobalStart, h.GlobalSize)
	level, hasLevel := section(data, h.LevelStart, h.LevelSize)
	if !hasDescriptor || !hasGlobal || !hasLevel || len(descriptor) <= modelOffset {
		return nil, errShort
	}

	grid := blockGrid{width, height}
	switch model := descriptor[modelOffset]; {
	case h.Format == formatUndefined && model == modelETC1S && h.Scheme == schemeBasisLZ:
		return decodeETC1S(grid, global, level, max(h.Levels, 1))
	case h.Format == formatUndefined && model == modelUASTC:
		if level, err = h.inflate(level, grid.columns()*grid.rows()*uastcBlockSize); err != nil {
			return nil, err
		}
		return decodeUASTC(grid, level)
	case h.Format == formatRGB || h.Format == formatSRGB:
		return h.decodePlain(level, 3)
	case h.Format == formatRGBA || h.Format == formatSRGBA:
		return h.decodePlain(level, 4)
	default:
		return nil, fmt.Errorf("format %d with colour model %d and supercompression %d is not supported: use ETC1S, UASTC or 8-bit RGB(A)", h.Format, model, h.Scheme)
	}
}

func section(data []byte, start, size uint64) ([]byte, bool) {
	if start > uint64(len(data)) || size > uint64(len(data))-start {
		return nil, false
	}
	return data[start : start+size], true
}

// maxZstdRatio is what a block that repeats one byte achieves.
const maxZstdRatio = 128 << 10 / 4

// inflate undoes the supercompression of a level that must come to size bytes.
func (h header) inflate(level []byte, size int) ([]byte, error) {
	if h.Scheme == schemeZstd {
		if size/maxZstdRatio > len(level) {
			return nil, errShort
		}
		decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true))
		if err != nil {
			return nil, err
		}
		defer decoder.Close()
		// The decoder's fast path needs a few spare bytes.
		if level, err = decoder.DecodeAll(level, make([]byte, 0, size+16)); err != nil {
			return nil, fmt.Errorf("zstd: %w", err)
		}
	} else if h.Scheme != schemeNone {
		return nil, fmt.Errorf("supercompression %d is not supported with this format", h.Scheme)
	}
	if len(level) != size {
		return nil, fmt.Errorf("the largest level has %d bytes, and needs %d", len(level), size)
	}
	return level, nil
}

func (h header) decodePlain(level []byte, channels int) (*image.NRGBA, error) {
	bounds := image.Rect(0, 0, int(h.Width), int(h.Height))
	level, err := h.inflate(level, bounds.Dx()*bounds.Dy()*channels)
	if err != nil {
		return nil, err
	}
	img := image.NewNRGBA(bounds)
	if channels == 4 {
		copy(img.Pix, level)
		return img, nil
	}
	for i := range len(level) / 3 {
		*(*[4]byte)(img.Pix[4*i:]) = [4]byte{level[3*i], level[3*i+1], level[3*i+2], 0xff}
	}
	return img, nil
}
