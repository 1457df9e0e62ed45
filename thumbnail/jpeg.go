package thumbnail

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"image"
	"image/draw"
	"image/jpeg"
	"math"
	"slices"

	"github.com/trigon/trigon/internal/parallel"
)

// The markers of a JPEG file, each of which follows the byte 0xff.
const (
	jpegFrame    = 0xc0
	jpegRestart  = 0xd0 // the first of eight
	jpegEnd      = 0xd9
	jpegScan     = 0xda
	jpegInterval = 0xdd
	jpegComment  = 0xfe
)

// encodeJPEG encodes strips in parallel, each as a file of its own, and joins
// their scans with restart markers. The pixels are those of a single scan.
func encodeJPEG(ctx context.Context, img *image.NRGBA, quality int, comment []byte, threads int) ([]byte, error) {
	const block, blocksInStrip = 16, 128 // image/jpeg halves the colours' resolution
	size := img.Rect.Size()
	across := (size.X + block - 1) / block
	rows := block * max(blocksInStrip/across, 1)
	files := make([]bytes.Buffer, (size.Y+rows-1)/rows)
	errs := make([]error, len(files))
	parallel.Limited(threads, len(files), func(i int) {
		if errs[i] = ctx.Err(); errs[i] == nil {
			errs[i] = jpeg.Encode(&files[i], onWhite(img, i*rows, min((i+1)*rows, size.Y)), &jpeg.Options{Quality: quality})
		}
	})
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}

	first := files[0].Bytes()
	file := slices.Clone(first[:2])
	segment := func(marker byte, body []byte) {
		file = append(binary.BigEndian.AppendUint16(append(file, 0xff, marker), uint16(len(body)+2)), body...)
	}
	for text := range slices.Chunk(comment, math.MaxUint16-2) {
		segment(jpegComment, text)
	}
	headers := 2 // the length of what precedes the scan, in every strip
	for marker := byte(0); marker != jpegScan; {
		body := first[headers+4 : headers+2+int(binary.BigEndian.Uint16(first[headers+2:]))]
		switch marker = first[headers+1]; marker {
		case jpegFrame:
			binary.BigEndian.PutUint16(body[1:], uint16(size.Y))
		case jpegScan:
			segment(jpegInterval, binary.BigEndian.AppendUint16(nil, uint16(across*rows/block)))
		}
		segment(marker, body)
		headers += 4 + len(body)
	}
	for i := range files {
		file = append(file, files[i].Bytes()[headers:]...)
		file[len(file)-1] = jpegRestart + byte(i%8) // in place of the strip's end
	}
	file[len(file)-1] = jpegEnd
	return file, nil
}

// onWhite returns some rows of img as a browser shows them on a white page. If they are opaque, it shares their memory.
func onWhite(img *image.NRGBA, top, bottom int) *image.RGBA {
	flat := &image.RGBA{Pix: img.Pix[top*img.Stride:], Stride: img.Stride, Rect: image.Rect(0, 0, img.Rect.Dx(), bottom-top)}
	if !flat.Opaque() {
		flat = image.NewRGBA(flat.Rect)
		draw.Draw(flat, flat.Rect, image.White, image.Point{}, draw.Src)
		draw.Draw(flat, flat.Rect, img, img.Rect.Min.Add(image.Pt(0, top)), draw.Over)
	}
	return flat
}
