// Package jpegdec reads baseline and progressive JPEG files, several times as
// fast as image/jpeg, and to pixels that do not change with the version of Go.
//
// All the scans advance together, through one stripe of blocks at a time, so
// even a progressive file's coefficients stay in the cache.
package jpegdec

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io"
)

// Magic starts every JPEG file.
const Magic = "\xff\xd8\xff"

// The markers of ITU-T T.81, table B.1.
const (
	markerBaseline      = 0xc0
	markerExtended      = 0xc1
	markerProgressive   = 0xc2
	markerHuffman       = 0xc4
	markerLastFrame     = 0xcf
	markerFirstRestart  = 0xd0
	markerLastRestart   = 0xd7
	markerStart         = 0xd8
	markerEnd           = 0xd9
	markerScan          = 0xda
	markerQuantization  = 0xdb
	markerRestartLength = 0xdd
	markerJFIF          = 0xe0
	markerAdobe         = 0xee
)

var errCutShort = errors.New("the JPEG file is cut short")

func damaged(what string) error { return errors.New("the JPEG file is damaged: " + what) }

// A decoder holds what the file's segments have said so far.
type decoder struct {
	in *bufio.Reader

	width, height int
	progressive   bool
	components    []component
	unit          image.Point // the blocks that a minimum coded unit covers
	units         image.Point // across and down the picture

	jfif           bool
	adobeTransform []byte // one byte, if the file has Adobe's segment
	quantization   [4][64]uint16
	huffman        [2][4][]byte // the definitions, for DC and for AC
	restartLength  int
	scans          []*scan
}

// DecodeConfig returns a picture's size without decoding it.
func DecodeConfig(r io.Reader) (image.Config, error) {
	d := decoder{in: bufio.NewReader(r)}
	for d.components == nil {
		if err := d.readSegment(); err != nil {
			return image.Config{}, ended(err)
		}
	}
	return image.Config{Width: d.width, Height: d.height}, nil
}

// Decode returns an opaque picture. It refuses a size that the file has too little data to fill.
func Decode(r io.Reader) (*image.NRGBA, error) {
	d := decoder{in: bufio.NewReaderSize(r, 64<<10)}
	for {
		// Only a progressive file needs its end marker to show that it is whole.
		switch err := d.readSegment(); {
		case errors.Is(err, errEnd), errors.Is(err, io.EOF) && !d.progressive:
			return d.picture()
		case err != nil:
			return nil, ended(err)
		}
	}
}

var errEnd = errors.New("the JPEG file has no picture")

func ended(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errCutShort
	}
	return err
}

// nextMarker passes bytes to keep, unstuffed, up to a marker, and returns that.
func (d *decoder) nextMarker(keep func([]byte)) (byte, error) {
	stuffed := []byte{0xff}
	for {
		run, err := d.in.ReadSlice(0xff)
		if err != nil {
			keep(run)
			if errors.Is(err, bufio.ErrBufferFull) {
				continue
			}
			return 0, err
		}
		keep(run[:len(run)-1])
		marker := byte(0xff)
		for marker == 0xff && err == nil {
			marker, err = d.in.ReadByte()
		}
		if marker != 0 || err != nil {
			return marker, err
		}
		keep(stuffed)
	}
}

func (d *decoder) readSegment() error {
	marker, err := d.nextMarker(func([]byte) {})
	for err == nil {
		switch {
		case marker == markerEnd:
			return errEnd
		case marker >= markerFirstRestart && marker <= markerStart:
			return nil
		}
		var body []byte
		if body, err = d.readBody(); err != nil {
			return ended(err)
		}
		if marker != markerScan {
			return d.define(marker, body)
		}
		marker, err = d.readScan(body) // A scan's data ends only where the next segment starts.
	}
	return err
}

func (d *decoder) readBody() ([]byte, error) {
	var length uint16
	if err := binary.Read(d.in, binary.BigEndian, &length); err != nil {
		return nil, err
	}
	body := make([]byte, max(length, 2)-2)
	_, err := io.ReadFull(d.in, body)
	return body, err
}

func (d *decoder) define(marker byte, body []byte) error {
	switch {
	case marker == markerBaseline, marker == markerExtended, marker == markerProgressive:
		d.progressive = marker == markerProgressive
		return d.defineFrame(body)
	case marker == markerHuffman:
		return d.defineHuffman(body)
	case marker > markerProgressive && marker <= markerLastFrame:
		return errors.New("lossless, hierarchical and arithmetic-coded JPEG files are not supported")
	case marker == markerQuantization:
		return d.defineQuantization(body)
	case marker == markerRestartLength && len(body) >= 2:
		d.restartLength = int(binary.BigEndian.Uint16(body))
	case marker == markerJFIF && bytes.HasPrefix(body, []byte("JFIF")):
		d.jfif = true
	case marker == markerAdobe && bytes.HasPrefix(body, []byte("Adobe")) && len(body) >= 12:
		d.adobeTransform = body[11:12]
	}
	return nil
}

func (d *decoder) defineFrame(body []byte) error {
	if d.components != nil || len(body) < 6 || len(body) != 6+3*int(body[5]) {
		return damaged("its frame header is repeated or has the wrong length")
	}
	d.height, d.width = int(binary.BigEndian.Uint16(body[1:])), int(binary.BigEndian.Uint16(body[3:]))
	bits, count := body[0], int(body[5])
	if bits != 8 || (count != 1 && count != 3 && count != 4) || d.width == 0 || d.height == 0 {
		return fmt.Errorf("JPEG files of %dx%d pixels with %d channels of %d bits are not supported", d.width, d.height, count, bits)
	}
	d.components = make([]component, count)
	for i := range d.components {
		c, field := &d.components[i], body[6+3*i:]
		c.id, c.unit, c.table = field[0], image.Pt(int(field[1]>>4), int(field[1]&15)), field[2]
		if min(c.unit.X, c.unit.Y) < 1 || max(c.unit.X, c.unit.Y) > 4 || c.table > 3 {
			return damaged("a channel has an invalid sampling or table")
		}
		if count == 1 {
			c.unit = image.Pt(1, 1)
		}
		d.unit = image.Pt(max(d.unit.X, c.unit.X), max(d.unit.Y, c.unit.Y))
	}
	d.units = d.blocks(image.Pt(1, 1))
	return nil
}

// blocks returns how many cover the picture, for a channel with so many in each unit.
func (d *decoder) blocks(perUnit image.Point) image.Point {
	return image.Pt(divideUp(d.width*perUnit.X, 8*d.unit.X), divideUp(d.height*perUnit.Y, 8*d.unit.Y))
}

func divideUp(a, b int) int { return (a + b - 1) / b }

func (d *decoder) defineQuantization(body []byte) error {
	for len(body) > 0 {
		size, table := 1+int(body[0]>>4), body[0]&15
		if size > 2 || table > 3 || len(body) < 1+64*size {
			return damaged("a quantization table is invalid")
		}
		for k := range 64 {
			step := uint16(body[1+k*size])
			if size == 2 {
				step = step<<8 | uint16(body[2+2*k])
			}
			d.quantization[table][zigzag[k]] = step
		}
		body = body[1+64*size:]
	}
	return nil
}

func (d *decoder) defineHuffman(body []byte) error {
	for len(body) > 0 {
		class, table, end := body[0]>>4, body[0]&15, 1+longestCode
		for _, count := range body[1:min(len(body), end)] {
			end += int(count)
		}
		if class > 1 || table > 3 || len(body) < end {
			return damaged("a Huffman table is invalid")
		}
		d.huffman[class][table], body = body[1:end], body[end:]
	}
	return nil
}
