package pngdec

import (
	"bytes"
	"encoding/binary"

	"github.com/trigon/trigon/internal/pngspec"
)

// An expander turns count pixels of an unfiltered row into RGBA pixels, step bytes apart in dst.
type expander func(dst []byte, step int, row []byte, count int)

func (f *File) expander() expander {
	if f.pixelBits() <= 8 {
		return lookUp(f.colorTable(), f.depth)
	}
	channels, sample, key := f.colorType.Channels(), f.depth/8, f.colorKey()
	size := channels * sample
	var source [8]int // For each byte of a decoded pixel, where the file's pixel has it.
	for i := range 4 * sample {
		channel := i / sample
		if channels <= 2 {
			channel /= 3 // Grey serves as red, green and blue.
		}
		source[i] = channel*sample + i%sample
	}
	return func(dst []byte, step int, row []byte, count int) {
		for x := range count {
			from, to := row[x*size:][:size], dst[x*step:][:4*sample]
			alpha := byte(0xff)
			if key != nil && bytes.Equal(from, key) {
				alpha = 0
			}
			for i := range to {
				if source[i] < size {
					to[i] = from[source[i]]
				} else {
					to[i] = alpha
				}
			}
		}
	}
}

// colorKey is the grey or RGB pixel that stands for transparency, as a row would hold it, or nil.
func (f *File) colorKey() []byte {
	if f.colorType != pngspec.Gray && f.colorType != pngspec.RGB || len(f.transparency) != 2*f.colorType.Channels() {
		return nil
	}
	if f.depth == 16 {
		return f.transparency
	}
	var key []byte
	for i := 1; i < len(f.transparency); i += 2 {
		key = append(key, f.transparency[i])
	}
	return key
}

// colorTable gives the little-endian RGBA pixel for each palette index or grey level.
func (f *File) colorTable() *[256]uint32 {
	var colors [256]uint32
	key := f.colorKey()
	for i := range 1 << f.depth {
		rgb, alpha := uint32(0), uint32(0xff)
		if f.colorType == pngspec.Gray {
			rgb = uint32(i*255/(1<<f.depth-1)) * 0x010101
			if key != nil && int(key[0]) == i {
				alpha = 0
			}
		} else {
			if 3*i+2 < len(f.palette) {
				rgb = uint32(f.palette[3*i]) | uint32(f.palette[3*i+1])<<8 | uint32(f.palette[3*i+2])<<16
			}
			if i < len(f.transparency) {
				alpha = uint32(f.transparency[i])
			}
		}
		colors[i] = rgb | alpha<<24
	}
	return &colors
}

func lookUp(colors *[256]uint32, depth int) expander {
	if depth == 8 {
		return func(dst []byte, step int, row []byte, _ int) {
			for x, index := range row {
				binary.LittleEndian.PutUint32(dst[x*step:x*step+4], colors[index])
			}
		}
	}
	return func(dst []byte, step int, row []byte, count int) {
		for x := range count {
			bit := uint(x * depth)
			binary.LittleEndian.PutUint32(dst[x*step:], colors[row[bit/8]<<(bit%8)>>(8-depth)])
		}
	}
}
