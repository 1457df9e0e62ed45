package studio

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
)

// The limits of a Radiance picture.
const (
	maxPanoramaWidth  = 1 << 15
	maxPanoramaHeight = 1 << 14
	maxHeaderLines    = 1000
)

// A radianceReader reads the rows of a Radiance RGBE picture.
type radianceReader struct {
	in            *bufio.Reader
	width, height int
	upward        bool // the first row is the lowest
	leftward      bool
	row           [][4]byte
}

func newRadianceReader(r io.Reader) (*radianceReader, error) {
	h := &radianceReader{in: bufio.NewReaderSize(r, 1<<16)}
	if magic, err := h.in.Peek(2); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	} else if string(magic) != "#?" {
		return nil, errors.New("it is not a Radiance picture (.hdr), which starts with #?")
	}
	for count := 0; ; count++ {
		line, err := h.line()
		if err != nil {
			return nil, err
		}
		if line == "" {
			break
		}
		if format, ok := strings.CutPrefix(line, "FORMAT="); ok && strings.TrimSpace(format) != "32-bit_rle_rgbe" {
			return nil, fmt.Errorf("its format is %.40q, and only 32-bit_rle_rgbe can be read", format)
		}
		if count == maxHeaderLines {
			return nil, fmt.Errorf("its header has more than %d lines", maxHeaderLines)
		}
	}
	line, err := h.line()
	if err != nil {
		return nil, err
	}
	var y, x rune
	if _, err := fmt.Sscanf(line, "%cY %d %cX %d", &y, &h.height, &x, &h.width); err != nil || y != '-' && y != '+' || x != '-' && x != '+' {
		return nil, fmt.Errorf("its size is %.40q, not rows and columns as in \"-Y 512 +X 1024\"", line)
	}
	if h.width < 1 || h.height < 1 || h.width > maxPanoramaWidth || h.height > maxPanoramaHeight {
		return nil, fmt.Errorf("its size is %dx%d, not from 1x1 to %dx%d", h.width, h.height, maxPanoramaWidth, maxPanoramaHeight)
	}
	h.upward, h.leftward, h.row = y == '+', x == '-', make([][4]byte, h.width)
	return h, nil
}

func (h *radianceReader) line() (string, error) {
	line, err := h.in.ReadSlice('\n')
	if errors.Is(err, bufio.ErrBufferFull) {
		return "", errors.New("a line of its header is too long")
	}
	return string(bytes.TrimSpace(line)), cutShort(err)
}

func cutShort(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("it is cut short")
	}
	return err
}

var errRun = errors.New("a run of pixels does not fit its row")

// next reads a row into row.
func (h *radianceReader) next() error {
	start, err := h.in.Peek(4)
	if err != nil {
		return cutShort(err)
	}
	if h.width < 8 || h.width > 0x7fff || start[0] != 2 || start[1] != 2 || start[2] >= 0x80 {
		return h.nextByPixel()
	}
	if width := int(start[2])<<8 | int(start[3]); width != h.width {
		return fmt.Errorf("a row has %d pixels, not %d", width, h.width)
	}
	_, _ = h.in.Discard(4) // they have been peeked at
	for channel := range 4 {
		if err := h.readChannel(channel); err != nil {
			return err
		}
	}
	return nil
}

// readChannel reads runs: a count above 128 repeats one byte, and any other is followed by so many.
func (h *radianceReader) readChannel(channel int) error {
	for rest := h.row; len(rest) > 0; {
		code, err := h.in.ReadByte()
		if err != nil {
			return cutShort(err)
		}
		count, size := int(code), int(code)
		if code > 128 {
			count, size = count-128, 1
		}
		if count == 0 || count > len(rest) {
			return errRun
		}
		values, err := h.in.Peek(size)
		if err != nil {
			return cutShort(err)
		}
		for i := range count {
			rest[i][channel] = values[min(i, size-1)]
		}
		_, _ = h.in.Discard(size)
		rest = rest[count:]
	}
	return nil
}

// nextByPixel reads whole pixels. One of (1, 1, 1, n) repeats the last, and each such in a row counts 256 times more.
func (h *radianceReader) nextByPixel() error {
	for at, shift := 0, 0; at < h.width; {
		pixel := &h.row[at]
		if _, err := io.ReadFull(h.in, pixel[:]); err != nil {
			return cutShort(err)
		}
		if [3]byte(pixel[:]) != [3]byte{1, 1, 1} {
			at, shift = at+1, 0
			continue
		}
		count := int(pixel[3]) << shift
		if at == 0 || shift > 8 || count > h.width-at {
			return errRun
		}
		for range count {
			h.row[at] = h.row[at-1]
			at++
		}
		shift += 8
	}
	return nil
}

// decodeRGBE returns a pixel's light. Exponents far beyond any real light's are limited, so that sums stay finite.
func decodeRGBE(pixel [4]byte) [3]float32 {
	if pixel[3] < 64 {
		return [3]float32{}
	}
	scale := math.Float32frombits((uint32(min(pixel[3], 168)) - 136 + 127) << 23)
	return [3]float32{float32((float32(pixel[0]) + .5) * scale), float32((float32(pixel[1]) + .5) * scale), float32((float32(pixel[2]) + .5) * scale)}
}
