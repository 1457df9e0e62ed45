package webpenc

import (
	"context"
	"fmt"
	"image"

	"github.com/trigon/trigon/internal/parallel"
)

// compress returns a picture's VP8L stream, and whether any pixel is less than opaque.
func compress(ctx context.Context, img *image.NRGBA, threads int) (stream []byte, alpha bool, err error) {
	size := img.Rect.Size()
	if min(size.X, size.Y) < 1 || max(size.X, size.Y) > MaxSide {
		return nil, false, fmt.Errorf("a WebP cannot be %dx%d pixels", size.X, size.Y)
	}
	rows := max(bandPixels/size.X, 1)
	bands := make([]band, (size.Y+rows-1)/rows)
	parallel.Limited(threads, len(bands), func(i int) {
		if ctx.Err() == nil {
			t := tokenizers.Get().(*tokenizer)
			defer tokenizers.Put(t)
			t.read(&bands[i], img, i*rows, min((i+1)*rows, size.Y))
		}
	})
	if err := ctx.Err(); err != nil {
		return nil, false, err
	}
	alpha = !img.Opaque()
	var out bitWriter
	out.header(size, alpha)
	codes := out.codes(bands)
	for i := range bands {
		if err := ctx.Err(); err != nil {
			return nil, false, err
		}
		out.tokens(bands[i].tokens, codes)
	}
	return out.finish(), alpha, nil
}

// header writes the size, and the two transforms that the tokenizer applies.
func (w *bitWriter) header(size image.Point, alpha bool) {
	const signature, predictor, subtractGreen, gradient = 0x2f, 0, 2, 12
	w.put(signature, 8)
	w.put(uint32(size.X-1), 14)
	w.put(uint32(size.Y-1), 14)
	w.flag(alpha)
	w.put(0, 3) // the version

	w.flag(true)
	w.put(subtractGreen, 2)
	w.flag(true)
	w.put(predictor, 2)
	w.put(7, 3) // the largest tiles
	// The picture of the tiles' predictors has no cache and one colour, so its pixels take no bits.
	w.flag(false)
	for _, only := range [...]int{gradient, 0, 0, 0, 0} {
		w.onlySymbol(only)
	}
	w.flag(false) // no further transform
}

// A codeSet has the prefix code of each alphabet.
type codeSet struct{ green, red, blue, alpha []word }

// codes chooses and writes the one set of codes that serves all the bands.
func (w *bitWriter) codes(bands []band) (set codeSet) {
	var total histogram
	for i := range bands {
		for symbol, count := range &bands[i].counts {
			total[symbol] += count
		}
	}
	w.flag(true)
	w.put(cacheBits, 4)
	w.flag(false) // no picture of code sets
	set.green, set.red = w.code(total[:redAt]), w.code(total[redAt:blueAt])
	set.blue, set.alpha = w.code(total[blueAt:alphaAt]), w.code(total[alphaAt:])
	const pixelToTheLeft = 1
	w.onlySymbol(pixelToTheLeft)
	return set
}

func (w *bitWriter) tokens(tokens []uint32, set codeSet) {
	for i := 0; i < len(tokens); i++ {
		token := tokens[i]
		symbol := token & 0xffff
		green := set.green[symbol]
		if symbol >= runAt {
			w.put(uint32(green.bits)|token>>20<<green.length, uint(green.length)+uint(token>>16&15))
			continue
		}
		i++
		red, blue, alpha := set.red[uint8(tokens[i]>>16)], set.blue[uint8(tokens[i])], set.alpha[tokens[i]>>24]
		w.put(uint32(green.bits)|uint32(red.bits)<<green.length, uint(green.length+red.length))
		w.put(uint32(blue.bits)|uint32(alpha.bits)<<blue.length, uint(blue.length+alpha.length))
	}
}
