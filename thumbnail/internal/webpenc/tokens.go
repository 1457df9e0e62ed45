package webpenc

import (
	"bytes"
	"encoding/binary"
	"image"
	"math/bits"
	"slices"
	"sync"
)

const (
	bandPixels = 64 << 10
	cacheBits  = 10
	longestRun = 4096

	// The alphabets lie end to end. The first holds greens, the lengths of runs, and places in the cache.
	runAt   = 256
	cacheAt = runAt + 24
	redAt   = cacheAt + 1<<cacheBits
	blueAt  = redAt + 256
	alphaAt = blueAt + 256
)

type histogram [alphaAt + 256]uint32

// A band is some rows, as tokens that refer to nothing before them. A token has a symbol of the first alphabet in its
// low 16 bits. A run's has the number of its extra bits in the next 4, and then those bits. A green's is followed by its colour.
type band struct {
	tokens []uint32
	counts histogram
}

// A tokenizer turns the errors of predicting pixels into tokens.
type tokenizer struct {
	tokens []uint32
	counts *histogram
	cache  [1 << cacheBits]uint32
	last   uint32
	run    int // repeats of last that have no token yet
}

var tokenizers = sync.Pool{New: func() any { return &tokenizer{tokens: make([]uint32, 0, 2*bandPixels)} }}

func (t *tokenizer) read(b *band, img *image.NRGBA, top, bottom int) {
	// The decoder's cache also holds colours of earlier bands. No colour is found here until this band has put it in.
	*t = tokenizer{tokens: t.tokens[:0], counts: &b.counts}
	t.cache[0] = 1 // 0 belongs there, and 1 does not
	size := 4 * img.Rect.Dx()
	for y := top; y < bottom; y++ {
		row := img.Pix[y*img.Stride:][:size]
		if y == 0 {
			t.firstRow(row)
		} else {
			t.row(row, img.Pix[(y-1)*img.Stride:][:size])
		}
	}
	t.endRun()
	b.tokens = slices.Clone(t.tokens)
}

func (t *tokenizer) firstRow(row []byte) {
	left := lanes(0xff << 48) // opaque black
	for ; len(row) > 0; row = row[4:] {
		pixel := lanesOf(row)
		t.add(pixel.minus(left))
		left = pixel
	}
}

func (t *tokenizer) row(row, above []byte) {
	const stretch = 4 * 16
	var left, corner lanes // being equal, they predict the first pixel from above, as the format has it
	for len(row) > 0 {
		n := min(stretch, len(row))
		if left == corner && t.last == 0 && len(t.tokens) > 0 && bytes.Equal(row[:n], above[:n]) {
			t.run += n / 4
			left = lanesOf(row[n-4:])
			corner = left
		} else {
			for at := 0; at < n; at += 4 {
				pixel, top := lanesOf(row[at:]), lanesOf(above[at:])
				t.add(pixel.minus(gradient(left, top, corner)))
				left, corner = pixel, top
			}
		}
		row, above = row[n:], above[n:]
	}
}

func (t *tokenizer) add(argb uint32) {
	if argb == t.last && len(t.tokens) > 0 {
		t.run++
		return
	}
	if t.run > 0 {
		t.endRun()
	}
	t.last = argb
	if place := cachePlace(argb); t.cache[place] == argb {
		t.emit(cacheAt + place)
	} else {
		t.cache[place] = argb
		t.emit(argb >> 8 & 0xff)
		t.tokens = append(t.tokens, argb)
		t.counts[redAt+argb>>16&0xff]++
		t.counts[blueAt+argb&0xff]++
		t.counts[alphaAt+argb>>24]++
	}
}

func cachePlace(argb uint32) uint32 { return 0x1e35a7bd * argb >> (32 - cacheBits) }

func (t *tokenizer) endRun() {
	for ; t.run > 0; t.run -= min(t.run, longestRun) {
		n := uint32(min(t.run, longestRun) - 1)
		if n < 4 {
			t.emit(runAt + n)
			continue
		}
		extra := uint32(bits.Len32(n) - 2)
		t.emit((runAt + 2*extra + n>>extra) | extra<<16 | (n&(1<<extra-1))<<20)
	}
}

func (t *tokenizer) emit(token uint32) {
	t.tokens = append(t.tokens, token)
	t.counts[token&0xffff]++
}

// lanes hold blue less green, red less green, green and alpha, in 16 bits each.
type lanes uint64

const (
	ones  = 0x0001_0001_0001_0001
	lows  = 0xff * ones
	ninth = 0x100 * ones
)

func lanesOf(rgba []byte) lanes {
	p := binary.LittleEndian.Uint32(rgba)
	redBlue := (bits.RotateLeft32(p, 16) | 0x0100_0100) - (p>>8&0xff)*0x0001_0001
	return (lanes(redBlue) | lanes(p>>8)<<32) & lows
}

// minus returns the difference of each channel, modulo 256, as ARGB.
func (a lanes) minus(b lanes) uint32 {
	d := (a + ninth - b) & lows
	return uint32(d | d>>24)
}

// gradient is left + top - corner, clamped to a byte.
func gradient(left, top, corner lanes) lanes {
	sum := left + top + ninth - corner
	return sum&(sum>>8&ones*0xff) | sum>>9&ones*0xff
}
