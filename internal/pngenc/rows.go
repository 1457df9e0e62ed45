package pngenc

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/draw"

	"github.com/trigon/trigon/internal/pngspec"
)

// rowSource is a picture in memory and the form that its rows take in the file.
type rowSource struct {
	pix                   []byte
	stride, width, height int
	colorType             pngspec.ColorType // For RGB, pix still has four channels.
	sampleBytes           int
	palette               color.Palette
}

func rowsOf(img image.Image) rowSource {
	bounds := img.Bounds()
	rows := func(pix []byte, stride int, colorType pngspec.ColorType, sampleBytes int) rowSource {
		return rowSource{pix: pix, stride: stride, width: bounds.Dx(), height: bounds.Dy(), colorType: colorType, sampleBytes: sampleBytes}
	}
	var converted draw.Image
	switch img := img.(type) {
	case *image.NRGBA:
		return rows(img.Pix, img.Stride, colorTypeFor(isOpaque(img)), 1)
	case *image.NRGBA64:
		return rows(img.Pix, img.Stride, colorTypeFor(img.Opaque()), 2)
	case *image.Gray:
		return rows(img.Pix, img.Stride, pngspec.Gray, 1)
	case *image.Gray16:
		return rows(img.Pix, img.Stride, pngspec.Gray, 2)
	case *image.Paletted:
		indexed := rows(img.Pix, img.Stride, pngspec.Palette, 1)
		indexed.palette = img.Palette[:min(len(img.Palette), 256)]
		return indexed
	case *image.RGBA64:
		converted = image.NewNRGBA64(bounds)
	default:
		converted = image.NewNRGBA(bounds)
	}
	draw.Draw(converted, bounds, img, bounds.Min, draw.Src)
	return rowsOf(converted)
}

func colorTypeFor(opaque bool) pngspec.ColorType {
	if opaque {
		return pngspec.RGB
	}
	return pngspec.RGBA
}

// isOpaque is img.Opaque, eight pixels at a time.
func isOpaque(img *image.NRGBA) bool {
	const alphas = 0xff000000_ff000000
	le := binary.LittleEndian
	for y := range img.Rect.Dy() {
		row := img.Pix[y*img.Stride:][:4*img.Rect.Dx()]
		for ; len(row) >= 32; row = row[32:] {
			if le.Uint64(row)&le.Uint64(row[8:])&le.Uint64(row[16:])&le.Uint64(row[24:])&alphas != alphas {
				return false
			}
		}
		for ; len(row) >= 4; row = row[4:] {
			if row[3] != 0xff {
				return false
			}
		}
	}
	return true
}

func paletteChunks(palette color.Palette) (colors, alphas []byte) {
	for _, entry := range palette {
		c := color.NRGBAModel.Convert(entry).(color.NRGBA)
		colors = append(colors, c.R, c.G, c.B)
		alphas = append(alphas, c.A)
	}
	for bytes.HasSuffix(alphas, []byte{0xff}) {
		alphas = alphas[:len(alphas)-1]
	}
	return colors, alphas
}

// fileRowBytes is the size of a filtered row, with its filter byte.
func (r rowSource) fileRowBytes() int {
	return 1 + r.width*r.colorType.Channels()*r.sampleBytes
}

// memoryRowBytes is the size of a row of pix.
func (r rowSource) memoryRowBytes() int {
	if r.colorType == pngspec.RGB {
		return r.width * 4 * r.sampleBytes
	}
	return r.fileRowBytes() - 1
}

// filterRow writes row y as the file holds it. It needs 1+memoryRowBytes of room in dst.
//
// Every row is predicted from the one above. On renders, that compresses better than the other
// filters do, within 3% of choosing for each row, and it is the quickest to apply and to undo.
func (r rowSource) filterRow(dst []byte, y int) {
	row := r.pix[y*r.stride:][:r.memoryRowBytes()]
	body := dst[1:][:len(row)]
	if y == 0 {
		dst[0] = pngspec.FilterNone
		copy(body, row)
	} else {
		dst[0] = pngspec.FilterUp
		subtract(body, row, r.pix[(y-1)*r.stride:])
	}
	if r.colorType == pngspec.RGB {
		dropAlpha(body, r.sampleBytes)
	}
}

// subtract sets dst to a-b, byte by byte.
func subtract(dst, a, b []byte) {
	const tops = 0x8080808080808080
	le := binary.LittleEndian
	a, b = a[:len(dst)], b[:len(dst)]
	if bytes.Equal(a, b) {
		clear(dst)
		return
	}
	i := 0
	for ; i+8 <= len(dst); i += 8 {
		x, y := le.Uint64(a[i:i+8]), le.Uint64(b[i:i+8])
		// With the top bits set aside, no byte borrows from its neighbour.
		le.PutUint64(dst[i:i+8], ((x|tops)-(y&^tops))^((x^^y)&tops))
	}
	for ; i < len(dst); i++ {
		dst[i] = a[i] - b[i]
	}
}

// dropAlpha packs the colour samples of a row at its start.
func dropAlpha(row []byte, sampleBytes int) {
	le := binary.LittleEndian
	from, to := 0, 0
	for ; sampleBytes == 1 && from+8 <= len(row); from, to = from+8, to+6 {
		pair := le.Uint64(row[from : from+8])
		le.PutUint64(row[to:to+8], pair&0xffffff|pair>>32<<24)
	}
	for ; from < len(row); from += 4 * sampleBytes {
		to += copy(row[to:], row[from:from+3*sampleBytes])
	}
}
