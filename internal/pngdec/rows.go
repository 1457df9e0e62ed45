package pngdec

import (
	"encoding/binary"
	"errors"
	"io"

	"github.com/trigon/trigon/internal/inflate"
	"github.com/trigon/trigon/internal/pngspec"
)

// A pass is a grid of pixels that the file stores as a picture of its own.
type pass struct{ x, y, stepX, stepY int }

var adam7 = [...]pass{{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}}

// readAnyKind decodes every colour type and depth, interlaced or not. With a nil pix it only checks the rows.
func (f *File) readAnyKind(stream *inflate.Reader, pix []byte) error {
	passes := []pass{{0, 0, 1, 1}}
	if f.interlaced {
		passes = adam7[:]
	}
	expand, size := f.expander(), f.outputBytes()
	for _, p := range passes {
		width := (f.Width - p.x + p.stepX - 1) / p.stepX
		rowBytes := (width*f.pixelBits() + 7) / 8
		row, above := make([]byte, rowBytes), make([]byte, rowBytes)
		for y := p.y; y < f.Height && width > 0; y += p.stepY {
			filter, err := readRow(stream, row)
			if err != nil {
				return err
			}
			if pix == nil {
				continue
			}
			unfilter(filter, row, above, max(1, f.pixelBits()/8))
			line := pix[y*f.Width*size:][:f.Width*size]
			expand(line[p.x*size:], p.stepX*size, row, width)
			row, above = above, row
		}
	}
	return nil
}

// readRow fills row with filtered bytes, and returns their filter.
func readRow(stream *inflate.Reader, row []byte) (byte, error) {
	var filter [1]byte
	_, err := stream.Read(filter[:])
	if err == nil {
		_, err = io.ReadFull(stream, row)
	}
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return 0, damaged("its data ends before its last row")
	case err != nil:
		return 0, damaged("%w", err)
	case filter[0] > pngspec.FilterPaeth:
		return 0, damaged("there is no row filter %d", filter[0])
	}
	return filter[0], nil
}

// unfilter restores a row whose pixels are size bytes apart.
func unfilter(filter byte, row, above []byte, size int) {
	above = above[:len(row)]
	if filter == pngspec.FilterUp {
		undoUp(row, above)
		return
	}
	// A channel at a time, so that the left neighbour stays in a register.
	for first := range size {
		left, corner := 0, 0
		switch filter {
		case pngspec.FilterSub:
			for i := first; i < len(row); i += size {
				left += int(row[i])
				row[i] = byte(left)
			}
		case pngspec.FilterAverage:
			for i := first; i < len(row); i += size {
				left = int(row[i] + byte((left+int(above[i]))>>1))
				row[i] = byte(left)
			}
		case pngspec.FilterPaeth:
			for i := first; i < len(row); i += size {
				up := int(above[i])
				left, corner = int(row[i]+byte(paeth(left, up, corner))), up
				row[i] = byte(left)
			}
		}
	}
}

// paeth picks the neighbour nearest to left+up-corner, in a form that compiles without branches.
func paeth(left, up, corner int) int {
	low, high := min(left, up), max(left, up)
	threshold := 3*corner - up - left
	nearest := corner
	if high <= threshold {
		nearest = low
	}
	if threshold <= low {
		nearest = high
	}
	return nearest
}

func undoUp(row, above []byte) {
	le := binary.LittleEndian
	for ; len(row) > 32 && len(above) > 32; row, above = row[32:], above[32:] {
		le.PutUint64(row, addBytes(le.Uint64(row), le.Uint64(above)))
		le.PutUint64(row[8:], addBytes(le.Uint64(row[8:]), le.Uint64(above[8:])))
		le.PutUint64(row[16:], addBytes(le.Uint64(row[16:]), le.Uint64(above[16:])))
		le.PutUint64(row[24:], addBytes(le.Uint64(row[24:]), le.Uint64(above[24:])))
	}
	for i := range row {
		row[i] += above[i]
	}
}

// addBytes adds eight pairs of bytes, with no carry from one to the next.
func addBytes(a, b uint64) uint64 {
	const low = 0x7f7f7f7f7f7f7f7f
	return (a&low + b&low) ^ (a^b)&^low
}
