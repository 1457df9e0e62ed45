// Package webpenc writes still and animated lossless WebP files (RFC 9649), in parallel.
//
// It is made for renders: one predictor, runs and the colour cache, with no search for matches.
// The bytes depend on the pictures and the comment alone, not on the thread count.
package webpenc

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"slices"
	"time"

	"github.com/trigon/trigon/internal/parallel"
)

// MaxSide is the most pixels that a picture is wide or high.
const MaxSide = 1 << 14

// Options are what a file holds beside its pixels, and how it is made.
type Options struct {
	Comment []byte // goes in RIFF's comment chunk, which readers of WebP pass over
	Threads int    // 0 is all
}

// Still returns the file of one picture.
func Still(ctx context.Context, img *image.NRGBA, options Options) ([]byte, error) {
	stream, _, err := compress(ctx, img, options.Threads)
	if err != nil {
		return nil, err
	}
	return finish(chunk([]byte(header), "VP8L", stream), options.Comment)
}

// Animation returns the file of frames of one size that loop for ever, each shown for delay.
func Animation(ctx context.Context, frames []*image.NRGBA, delay time.Duration, options Options) ([]byte, error) {
	if len(frames) == 0 || slices.ContainsFunc(frames, func(f *image.NRGBA) bool { return f.Rect.Size() != frames[0].Rect.Size() }) {
		return nil, errors.New("an animated WebP needs frames of one size")
	}
	streams, alphas, errs := make([][]byte, len(frames)), make([]bool, len(frames)), make([]error, len(frames))
	parallel.Limited(options.Threads, len(frames), func(i int) { streams[i], alphas[i], errs[i] = compress(ctx, frames[i], 1) })
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	const animated, hasAlpha = 0x02, 0x10
	features := []byte{animated, 0, 0, 0}
	if slices.Contains(alphas, true) {
		features[0] |= hasAlpha
	}
	size := slices.Concat(uint24(frames[0].Rect.Dx()-1), uint24(frames[0].Rect.Dy()-1))
	file := chunk([]byte(header), "VP8X", features, size)
	file = chunk(file, "ANIM", make([]byte, 6)) // no background, and no end

	const disposeAndReplace = 0x03
	origin, milliseconds := make([]byte, 6), min(max(delay.Round(time.Millisecond).Milliseconds(), 1), 1<<24-1)
	for _, stream := range streams {
		file = chunk(file, "ANMF", origin, size, uint24(int(milliseconds)), []byte{disposeAndReplace}, chunk(nil, "VP8L", stream))
	}
	return finish(file, options.Comment)
}

const header = "RIFF....WEBP"

func finish(file, comment []byte) ([]byte, error) {
	if comment != nil {
		file = chunk(file, "ICMT", comment)
	}
	if len(file) >= 1<<32 {
		return nil, fmt.Errorf("a WebP cannot hold %d bytes", len(file))
	}
	binary.LittleEndian.PutUint32(file[len("RIFF"):], uint32(len(file)-8))
	return file, nil
}

func chunk(file []byte, name string, parts ...[]byte) []byte {
	size := 0
	for _, part := range parts {
		size += len(part)
	}
	file = binary.LittleEndian.AppendUint32(append(file, name...), uint32(size))
	for _, part := range parts {
		file = append(file, part...)
	}
	return append(file, make([]byte, size%2)...)
}

func uint24(n int) []byte { return []byte{byte(n), byte(n >> 8), byte(n >> 16)} }
