package pngenc

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"time"
)

// EncodeAnimation writes frames of one size as an animated PNG that loops for ever, each shown for
// delay. A viewer that knows no animation shows the first.
func EncodeAnimation(ctx context.Context, w io.Writer, frames []*image.NRGBA, delay time.Duration, options Options) error {
	if len(frames) == 0 {
		return errors.New("an animated PNG needs a frame")
	}
	size, opaque := frames[0].Rect.Size(), true
	for i, frame := range frames {
		if frame.Rect.Size() != size {
			return fmt.Errorf("frame %d is %dx%d pixels, but the first is %dx%d", i+1, frame.Rect.Dx(), frame.Rect.Dy(), size.X, size.Y)
		}
		opaque = opaque && isOpaque(frame)
	}
	timing, err := delayFraction(delay)
	if err != nil {
		return err
	}

	// A frame replaces only the box in which it differs from the one before.
	boxes := make([]image.Rectangle, len(frames))
	pictures := make([]rowSource, len(frames))
	for i, frame := range frames {
		box := image.Rectangle{Max: size}
		if i > 0 && !box.Empty() {
			box = changedBox(frames[i-1], frame)
		}
		boxes[i] = box
		pictures[i] = rowSource{
			pix: frame.Pix[box.Min.Y*frame.Stride+4*box.Min.X:], stride: frame.Stride,
			width: box.Dx(), height: box.Dy(), colorType: colorTypeFor(opaque), sampleBytes: 1,
		}
	}

	out := chunkWriter{w: w}
	if err := out.start(pictures[0], options.Text); err != nil {
		return err
	}
	const loopForEver, disposeNone, blendSource = 0, 0, 0
	out.chunk("acTL", bigEndian(len(frames), loopForEver))
	streams, err := compress(ctx, pictures, options.Threads)
	if err != nil {
		return err
	}
	out.expect(streams)
	sequence := 0
	for i, parts := range streams {
		box := boxes[i]
		out.chunk("fcTL", bigEndian(sequence, box.Dx(), box.Dy(), box.Min.X, box.Min.Y), timing, []byte{disposeNone, blendSource})
		sequence++
		for _, part := range parts {
			if i == 0 {
				out.chunk("IDAT", part)
			} else {
				out.chunk("fdAT", bigEndian(sequence), part)
				sequence++
			}
		}
	}
	out.chunk("IEND")
	return out.err
}

// delayFraction gives delay in seconds as a 16-bit numerator and denominator, as finely as fits.
func delayFraction(delay time.Duration) ([]byte, error) {
	for unit := 100 * time.Microsecond; delay >= 0 && unit <= time.Second; unit *= 10 {
		if count := delay.Round(unit) / unit; count <= math.MaxUint16 {
			fraction := binary.BigEndian.AppendUint16(nil, uint16(count))
			return binary.BigEndian.AppendUint16(fraction, uint16(time.Second/unit)), nil
		}
	}
	return nil, fmt.Errorf("an animated PNG cannot show a frame for %v", delay)
}

// changedBox is never empty, since a frame cannot be.
func changedBox(before, after *image.NRGBA) image.Rectangle {
	var box image.Rectangle
	width := after.Rect.Dx()
	for y := range after.Rect.Dy() {
		a, b := before.Pix[y*before.Stride:][:4*width], after.Pix[y*after.Stride:][:4*width]
		if bytes.Equal(a, b) {
			continue
		}
		left, right := 0, width
		for [4]byte(a[4*left:]) == [4]byte(b[4*left:]) {
			left++
		}
		for [4]byte(a[4*right-4:]) == [4]byte(b[4*right-4:]) {
			right--
		}
		box = box.Union(image.Rect(left, y, right, y+1))
	}
	if box.Empty() {
		return image.Rect(0, 0, 1, 1)
	}
	return box
}
