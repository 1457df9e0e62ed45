package pngdec

import (
	"encoding/binary"

	"github.com/trigon/trigon/internal/inflate"
	"github.com/trigon/trigon/internal/pngspec"
)

// readTrueColor is the fast path for the usual file, 8-bit RGB or RGBA. Each row is unfiltered in
// its final place, with all the channels of a pixel in one word.
func (f *File) readTrueColor(stream *inflate.Reader, pix []byte) error {
	stride := 4 * f.Width
	above := make([]byte, stride)
	var packed []byte
	var opaque uint32
	if f.colorType == pngspec.RGB {
		packed, opaque = make([]byte, 3*f.Width), 0xff<<24
	}
	for y := range f.Height {
		row := pix[y*stride:][:stride]
		target := row
		if packed != nil {
			target = packed
		}
		filter, err := readRow(stream, target)
		if err != nil {
			return err
		}
		if packed != nil {
			// The filters turn an alpha of 0 into 255 as they go, except where there are no
			// neighbours to predict it from.
			if filter == pngspec.FilterNone || filter == pngspec.FilterUp && y == 0 {
				addAlpha(row, packed, opaque)
			} else {
				addAlpha(row, packed, 0)
			}
		}
		switch filter {
		case pngspec.FilterSub:
			undoSub4(row, opaque)
		case pngspec.FilterUp:
			undoUp(row, above)
		case pngspec.FilterAverage:
			undoAverage4(row, above, opaque)
		case pngspec.FilterPaeth:
			if y == 0 { // With nothing above, Paeth predicts the left neighbour.
				undoSub4(row, opaque)
			} else {
				undoPaeth4(row, above)
			}
		}
		above = row
	}
	return nil
}

// addAlpha widens three-byte pixels to four.
func addAlpha(dst, src []byte, alpha uint32) {
	le := binary.LittleEndian
	const first, second = 0xffffff, 0xffffff << 32
	alphas := uint64(alpha)<<32 | uint64(alpha)
	for ; len(src) > 26 && len(dst) > 32; src, dst = src[24:], dst[32:] {
		a, b, c, d := le.Uint64(src), le.Uint64(src[6:]), le.Uint64(src[12:]), le.Uint64(src[18:])
		le.PutUint64(dst, a&first|a<<8&second|alphas)
		le.PutUint64(dst[8:], b&first|b<<8&second|alphas)
		le.PutUint64(dst[16:], c&first|c<<8&second|alphas)
		le.PutUint64(dst[24:], d&first|d<<8&second|alphas)
	}
	for ; len(src) >= 3; src, dst = src[3:], dst[4:] {
		le.PutUint32(dst, uint32(src[0])|uint32(src[1])<<8|uint32(src[2])<<16|alpha)
	}
}

// A pixel is spread over the four 16-bit lanes of a word, so that sums have room for their carries.
const (
	laneOnes  = 0x0001000100010001
	laneBytes = 0xff * laneOnes
	sign      = laneOnes << 12
)

// laneMask fills the low bits of each lane whose sign bit is set.
func laneMask(lanes uint64) uint64 { return lanes&sign - lanes&sign>>12 }

func spread(pixel uint32) uint64 { return (uint64(pixel) | uint64(pixel)<<24) & laneBytes }
func gather(lanes uint64) uint32 { return uint32(lanes | lanes>>24) }

func loadLanes(row []byte, i int) uint64 { return spread(binary.LittleEndian.Uint32(row[i : i+4])) }

func storeLanes(row []byte, i int, lanes uint64) {
	binary.LittleEndian.PutUint32(row[i:i+4], gather(lanes))
}

func undoSub4(row []byte, opaque uint32) {
	left := spread(opaque)
	for i := 0; i+4 <= len(row); i += 4 {
		left = (left + loadLanes(row, i)) & laneBytes
		storeLanes(row, i, left)
	}
}

func undoAverage4(row, above []byte, opaque uint32) {
	above = above[:len(row)]
	var left uint64
	for i := 0; i+4 <= len(row); i += 4 {
		left = ((left+loadLanes(above, i))>>1 + loadLanes(row, i)) & laneBytes
		binary.LittleEndian.PutUint32(row[i:i+4], gather(left)|opaque)
	}
}

func undoPaeth4(row, above []byte) {
	const group = 16
	le := binary.LittleEndian
	above = above[:len(row)]
	var left, corner uint64
	for i := 0; i < len(row); {
		// If left equals corner, Paeth picks up; so a run of zeros from here repeats the row above.
		if left == corner && i+group <= len(row) && le.Uint64(row[i:])|le.Uint64(row[i+8:]) == 0 {
			start := i
			for i += group; i+group <= len(row) && le.Uint64(row[i:])|le.Uint64(row[i+8:]) == 0; {
				i += group
			}
			copy(row[start:i], above[start:i])
			left = loadLanes(above, i-4)
			corner = left
			continue
		}
		for end := min(i+2*group, len(row)); i < end; i += 4 {
			up := loadLanes(above, i)
			// Mirror the lanes in which up < corner, so that d = up-corner is never negative. Paeth
			// then picks corner if corner-2d < left < corner-d/2, up from there until left = up, and
			// else left. A comparison is a biased difference whose sign lands in bit 12.
			mirror := laneMask(corner+sign-up) & laneBytes
			c := corner ^ mirror
			d := (up ^ mirror) - c
			offset := (left ^ mirror) + (sign - c)
			pastHalf := laneMask(offset + d>>1&laneBytes)
			inside := laneMask((offset + (2*d - laneOnes)) ^ (offset - d))
			predicted := left ^ (left^corner^(up^corner)&pastHalf)&inside
			left = (predicted + loadLanes(row, i)) & laneBytes
			corner = up
			storeLanes(row, i, left)
		}
	}
}
