package webpenc

import (
	"bytes"
	"context"
	"errors"
	"image"
	"math/bits"
	"math/rand/v2"
	"testing"

	"golang.org/x/image/webp"
)

// patchy has runs of every length, rows that repeat, and colours of very unequal frequency.
func patchy(random *rand.Rand, width, height int) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(-1, -2, width+1, height+1))
	longest, noisy, opaque := random.IntN(15), random.IntN(3) == 0, random.IntN(3) == 0
	for at := 0; at < len(img.Pix); {
		var color [4]byte
		for i := range color {
			if color[i] = byte(bits.TrailingZeros32(random.Uint32())); noisy {
				color[i] = byte(random.Uint32())
			}
		}
		if opaque {
			color[3] = 0xff
		}
		fromAbove := at >= img.Stride && random.IntN(4) == 0
		for n := 1 + random.IntN(1<<random.IntN(longest+1)); n > 0 && at < len(img.Pix); n, at = n-1, at+4 {
			if fromAbove {
				copy(color[:], img.Pix[at-img.Stride:])
			}
			copy(img.Pix[at:], color[:])
		}
	}
	return img.SubImage(image.Rect(0, 0, width, height)).(*image.NRGBA)
}

func TestRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pictures := []*image.NRGBA{image.NewNRGBA(image.Rect(0, 0, 1, 1)), image.NewNRGBA(image.Rect(0, 0, 600, 600)), patchy(random, MaxSide, 9)}
	for range 150 {
		pictures = append(pictures, patchy(random, 1+random.IntN(1<<random.IntN(11)), 1+random.IntN(1<<random.IntN(11))))
	}
	for i, want := range pictures {
		file, err := Still(t.Context(), want, Options{Comment: []byte("odd"), Threads: 3})
		if err != nil {
			t.Fatal(err)
		}
		if alone, _ := Still(t.Context(), want, Options{Comment: []byte("odd"), Threads: 1}); !bytes.Equal(alone, file) {
			t.Fatalf("picture %d depends on the threads", i)
		}
		decoded, err := webp.Decode(bytes.NewReader(file))
		if err != nil || decoded.Bounds() != want.Rect {
			t.Fatalf("picture %d, of %v: %v", i, want.Rect, err)
		}
		got := decoded.(*image.NRGBA)
		for y := range want.Rect.Dy() {
			if row := got.Pix[y*got.Stride:][:4*want.Rect.Dx()]; !bytes.HasPrefix(want.Pix[y*want.Stride:], row) {
				t.Fatalf("picture %d, of %v, differs in row %d", i, want.Rect, y)
			}
		}
	}
}

func TestCodesAreCompleteAndShortEnough(t *testing.T) {
	counts := []uint32{1, 1} // Fibonacci's numbers make the deepest tree
	for len(counts) < 40 {
		counts = append(counts, counts[len(counts)-1]+counts[len(counts)-2])
	}
	filled := 0
	for _, w := range huffman(counts, 15) {
		if w.length < 1 || w.length > 15 {
			t.Fatalf("a word has %d bits", w.length)
		}
		filled += 1 << (15 - w.length)
	}
	if filled != 1<<15 {
		t.Errorf("the words fill %d of %d", filled, 1<<15)
	}
}

func TestErrors(t *testing.T) {
	small, wide := image.NewNRGBA(image.Rect(0, 0, 1, 1)), image.NewNRGBA(image.Rect(0, 0, MaxSide+1, 1))
	for name, frames := range map[string][]*image.NRGBA{"none": nil, "empty": {{}}, "too wide": {wide}, "mixed": {small, wide}} {
		if _, err := Animation(t.Context(), frames, 0, Options{}); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Still(ctx, small, Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}
