package images

import (
	"image"
	"io"

	"golang.org/x/image/webp"
)

func decodeWebP(r io.Reader) (image.Image, error) {
	img, err := webp.Decode(r)
	switch lossy := img.(type) {
	case *image.YCbCr:
		return fromVideoRange(lossy), nil
	case *image.NYCbCrA:
		out := fromVideoRange(&lossy.YCbCr)
		for y := range out.Rect.Dy() {
			for x, alpha := range lossy.A[y*lossy.AStride:][:out.Rect.Dx()] {
				out.Pix[y*out.Stride+4*x+3] = alpha
			}
		}
		return out, nil
	}
	return img, err
}

// fromVideoRange converts the 4:2:0 planes of a lossy WebP. They follow BT.601, with black at 16
// and white at 235; image.YCbCr would take them as JPEG's full range, and wash the colours out.
func fromVideoRange(planes *image.YCbCr) *image.NRGBA {
	const lumaGain, redCr, greenCb, greenCr, blueCb = 76309, 104597, 25675, 53279, 132201 // times 65536
	narrow := func(value int32) byte { return byte(min(max(value>>16, 0), 255)) }
	out := image.NewNRGBA(planes.Rect)
	for y := range out.Rect.Dy() {
		row, blues, reds := out.Pix[y*out.Stride:], planes.Cb[y/2*planes.CStride:], planes.Cr[y/2*planes.CStride:]
		for x, luma := range planes.Y[y*planes.YStride:][:out.Rect.Dx()] {
			grey, cb, cr := (int32(luma)-16)*lumaGain+1<<15, int32(blues[x>>1])-128, int32(reds[x>>1])-128
			pixel := (*[4]byte)(row[4*x:])
			pixel[0], pixel[1] = narrow(grey+redCr*cr), narrow(grey-greenCb*cb-greenCr*cr)
			pixel[2], pixel[3] = narrow(grey+blueCb*cb), 255
		}
	}
	return out
}
