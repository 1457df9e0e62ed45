package images

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"io"
	"slices"
)

// A tgaHeader starts a Truevision TGA file.
type tgaHeader struct {
	IDLength, HasPalette, Kind  uint8
	PaletteStart, PaletteLength uint16
	PaletteBits                 uint8
	_                           [4]byte
	Width, Height               uint16
	Bits, Descriptor            uint8
}

const (
	tgaPaletted, tgaColor, tgaGrey = 1, 2, 3
	tgaRunLength                   = 8 // added to a kind

	tgaAlphaBits, tgaRightToLeft, tgaTopToBottom = 0x0f, 0x10, 0x20 // in the descriptor
)

func readTGAHeader(r io.Reader) (h tgaHeader, err error) {
	err = binary.Read(r, binary.LittleEndian, &h)
	return h, err
}

// isTGA reports whether a header makes sense, as the format has no signature.
func isTGA(head []byte) bool {
	h, err := readTGAHeader(bytes.NewReader(head))
	isColor := func(bits uint8) bool { return bits == 15 || bits == 16 || bits == 24 || bits == 32 }
	if err != nil || h.HasPalette > 1 || (h.HasPalette == 1 && !isColor(h.PaletteBits)) {
		return false
	}
	switch h.Kind &^ tgaRunLength {
	case tgaPaletted:
		return h.HasPalette == 1 && (h.Bits == 8 || h.Bits == 16)
	case tgaColor:
		return isColor(h.Bits)
	case tgaGrey:
		return h.Bits == 8 || h.Bits == 16
	}
	return false
}

func tgaConfig(r io.Reader) (image.Config, error) {
	h, err := readTGAHeader(r)
	return image.Config{Width: int(h.Width), Height: int(h.Height)}, err
}

// decodeTGA reads a file that isTGA has accepted.
func decodeTGA(r io.Reader) (*image.NRGBA, error) {
	in := bufio.NewReader(r)
	h, err := readTGAHeader(in)
	if err != nil {
		return nil, err
	}
	entry := (int(h.PaletteBits) + 7) / 8
	palette := make([]byte, int(h.IDLength)+int(h.HasPalette)*int(h.PaletteLength)*entry)
	if _, err := io.ReadFull(in, palette); err != nil {
		return nil, err
	}
	palette = palette[h.IDLength:]

	img, size := image.NewNRGBA(image.Rect(0, 0, int(h.Width), int(h.Height))), (int(h.Bits)+7)/8
	// The stored pixels are unpacked to the end of the image, and widened from there in place.
	stored := img.Pix[len(img.Pix)/4*(4-size):]
	if h.Kind&tgaRunLength != 0 {
		err = unpackRuns(stored, in, size)
	} else {
		_, err = io.ReadFull(in, stored)
	}
	if err != nil {
		return nil, err
	}
	var anyAlpha byte
	for pix := img.Pix; len(pix) > 0; pix, stored = pix[4:], stored[size:] {
		value := stored[:size]
		if h.Kind&^tgaRunLength == tgaPaletted {
			at := (int(value[0]) + (size-1)*int(value[size-1])<<8 - int(h.PaletteStart)) * entry
			if at < 0 || at >= len(palette) {
				return nil, errors.New("the TGA file is damaged: a pixel is not in its palette")
			}
			value = palette[at:][:entry]
		}
		pix[0], pix[1], pix[2], pix[3] = h.color(value)
		anyAlpha |= pix[3]
	}
	if anyAlpha == 0 { // The fourth byte is only padding.
		for i := 3; i < len(img.Pix); i += 4 {
			img.Pix[i] = 255
		}
	}
	h.orient(img)
	return img, nil
}

func unpackRuns(out []byte, in *bufio.Reader, size int) error {
	for len(out) > 0 {
		packet, err := in.ReadByte()
		if err != nil {
			return err
		}
		length := min(len(out), size*(int(packet&0x7f)+1))
		given := length
		if packet&0x80 != 0 {
			given = size
		}
		if _, err := io.ReadFull(in, out[:given]); err != nil {
			return err
		}
		for given < length {
			given += copy(out[given:length], out[:given])
		}
		out = out[length:]
	}
	return nil
}

func (h *tgaHeader) color(value []byte) (r, g, b, a byte) {
	switch {
	case len(value) == 4:
		return value[2], value[1], value[0], value[3]
	case len(value) == 3:
		return value[2], value[1], value[0], 255
	case len(value) == 1:
		return value[0], value[0], value[0], 255
	case h.Kind&^tgaRunLength == tgaGrey:
		return value[0], value[0], value[0], value[1]
	}
	packed := binary.LittleEndian.Uint16(value)
	widen := func(bits uint16) byte { return byte(bits&31<<3 | bits&31>>2) }
	if packed>>15 != 0 || h.Descriptor&tgaAlphaBits == 0 {
		a = 255
	}
	return widen(packed >> 10), widen(packed >> 5), widen(packed), a
}

// orient puts the top left pixel first.
func (h *tgaHeader) orient(img *image.NRGBA) {
	rows := slices.Collect(slices.Chunk(img.Pix, img.Stride))
	if h.Descriptor&tgaTopToBottom == 0 {
		spare := make([]byte, img.Stride)
		for y, top := range rows[:len(rows)/2] {
			bottom := rows[len(rows)-1-y]
			copy(spare, top)
			copy(top, bottom)
			copy(bottom, spare)
		}
	}
	if h.Descriptor&tgaRightToLeft != 0 {
		for _, row := range rows {
			slices.Reverse(row)
			for pixel := range slices.Chunk(row, 4) {
				slices.Reverse(pixel)
			}
		}
	}
}
