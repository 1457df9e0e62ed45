package pngenc

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/adler32"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/trigon/trigon/internal/pngspec"
)

// ball is a shaded sphere, as like a thumbnail as a formula gets.
func ball(size int, background color.NRGBA) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, size, size))
	for i := range size * size {
		x, y := 2.6*(float64(i%size)/float64(size)-.5), 2.6*(float64(i/size)/float64(size)-.5)
		c := background
		if x*x+y*y < 1 {
			light := .2 + .8*max(0, .8*math.Sqrt(1-x*x-y*y)-.4*x-.4*y)
			c = color.NRGBA{uint8(150 * light), uint8(180 * light), uint8(240 * light), 255}
		}
		img.SetNRGBA(i%size, i/size, c)
	}
	return img
}

func encode(t *testing.T, img image.Image, options Options) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := Encode(&file, img, options); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func decode(t *testing.T, file []byte) image.Image {
	t.Helper()
	img, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	return img
}

func expectSame(t *testing.T, got, want image.Image) {
	t.Helper()
	if got.Bounds().Size() != want.Bounds().Size() {
		t.Fatalf("%T: bounds %v, want %v", want, got.Bounds(), want.Bounds())
	}
	origin := want.Bounds().Min
	for y := range got.Bounds().Dy() {
		for x := range got.Bounds().Dx() {
			if g, w := got.At(x, y), want.At(origin.X+x, origin.Y+y); color.RGBA64Model.Convert(g) != color.RGBA64Model.Convert(w) {
				t.Fatalf("%T %v at %d,%d: got %v, want %v", want, want.Bounds(), x, y, g, w)
			}
		}
	}
}

func TestRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, size := range []image.Point{{1, 1}, {2, 3}, {7, 5}, {33, 2}, {301, 260}} {
		for _, opaque := range []bool{false, true} {
			outer := image.Rect(-2, 3, size.X+1, size.Y+5)
			inner := image.Rectangle{Max: size}.Add(image.Pt(-1, 4))
			images := []interface {
				draw.Image
				SubImage(image.Rectangle) image.Image
			}{
				image.NewNRGBA(outer), image.NewNRGBA64(outer), image.NewGray(outer), image.NewGray16(outer),
				image.NewPaletted(outer, color.Palette{color.White, color.NRGBA{9, 8, 7, 100}, color.Black}),
			}
			if opaque {
				images = append(images, image.NewRGBA(outer), image.NewRGBA64(outer))
			}
			for _, img := range images {
				for i := range size.X * size.Y {
					v := random.Uint64()
					c := color.NRGBA64{uint16(v), uint16(v >> 16), uint16(v >> 32), uint16(v >> 48)}
					if opaque {
						c.A = 0xffff
					}
					img.Set(inner.Min.X+i%size.X, inner.Min.Y+i/size.X, c)
				}
				expectSame(t, decode(t, encode(t, img.SubImage(inner), Options{})), img.SubImage(inner))
			}
		}
	}
}

func TestAlphaIsKeptOnlyWhenUsed(t *testing.T) {
	const colorTypeOffset = 25
	for x := -1; x < 11; x++ {
		img, want := ball(11, color.NRGBA{A: 255}), pngspec.RGB
		if x >= 0 {
			img.SetNRGBA(x, 10, color.NRGBA{A: 254})
			want = pngspec.RGBA
		}
		if got := pngspec.ColorType(encode(t, img, Options{})[colorTypeOffset]); got != want {
			t.Errorf("translucent column %d: colour type %d, want %d", x, got, want)
		}
	}
}

func TestBytesDoNotDependOnThreads(t *testing.T) {
	img := ball(600, color.NRGBA{})
	want := encode(t, img, Options{Threads: 1})
	for threads := range 9 {
		encode(t, ball(50+threads*40, color.NRGBA{A: 255}), Options{}) // Leaves other state in the pool.
		if !bytes.Equal(encode(t, img, Options{Threads: threads}), want) {
			t.Errorf("%d threads give other bytes", threads)
		}
	}
}

func TestText(t *testing.T) {
	img := ball(4, color.NRGBA{})
	file := encode(t, img, Options{Text: map[string]string{"Software": "trigon", "Title": "café"}})
	expectSame(t, decode(t, file), img)
	for _, want := range []string{"tEXtSoftware\x00trigon", "iTXtTitle\x00\x00\x00\x00\x00café"} {
		if !bytes.Contains(file, []byte(want)) {
			t.Errorf("no chunk %q", want)
		}
	}
	for keyword, value := range map[string]string{"": "a", "é": "a", " a": "a", "zero": "\x00", "latin": "\xe9"} {
		if Encode(io.Discard, img, Options{Text: map[string]string{keyword: value}}) == nil {
			t.Errorf("%q: %q was accepted", keyword, value)
		}
	}
}

func TestErrors(t *testing.T) {
	small, large := ball(4, color.NRGBA{}), ball(5, color.NRGBA{})
	for name, err := range map[string]error{
		"empty":          Encode(io.Discard, &image.NRGBA{}, Options{}),
		"no frames":      EncodeAnimation(t.Context(), io.Discard, nil, 0, Options{}),
		"empty frames":   EncodeAnimation(t.Context(), io.Discard, []*image.NRGBA{{}, {}}, 0, Options{}),
		"mixed sizes":    EncodeAnimation(t.Context(), io.Discard, []*image.NRGBA{small, large}, 0, Options{}),
		"negative delay": EncodeAnimation(t.Context(), io.Discard, []*image.NRGBA{small}, -1, Options{}),
	} {
		if err == nil {
			t.Errorf("%s: no error", name)
		}
	}
	reader, writer := io.Pipe()
	reader.Close()
	if err := Encode(writer, small, Options{}); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

// TestAnimation plays the file: each frame is wrapped as a still PNG and drawn over the last.
func TestAnimation(t *testing.T) {
	frames := []*image.NRGBA{ball(300, color.NRGBA{A: 255}), ball(300, color.NRGBA{}), ball(300, color.NRGBA{}), ball(300, color.NRGBA{})}
	frames[3].SetNRGBA(150, 140, color.NRGBA{})
	frames[3].SetNRGBA(20, 200, color.NRGBA{R: 255, A: 255})
	var file bytes.Buffer
	if err := EncodeAnimation(t.Context(), &file, frames, 40*time.Millisecond, Options{}); err != nil {
		t.Fatal(err)
	}
	expectSame(t, decode(t, file.Bytes()), frames[0])

	be := binary.BigEndian
	canvas := image.NewNRGBA(frames[0].Rect)
	var control, stream []byte
	played, sequence := 0, uint32(0)
	for rest := file.Bytes()[8:]; len(rest) > 0; rest = rest[12+be.Uint32(rest):] {
		name, body := string(rest[4:8]), rest[8:8+be.Uint32(rest)]
		if name == "fcTL" || name == "fdAT" {
			if be.Uint32(body) != sequence {
				t.Fatalf("sequence number %d, want %d", be.Uint32(body), sequence)
			}
			body, sequence = body[4:], sequence+1
		}
		if name == "IDAT" || name == "fdAT" {
			stream = append(stream, body...)
			continue
		}
		if stream != nil {
			still := bytes.NewBufferString(pngspec.Signature)
			out := chunkWriter{w: still}
			out.chunk("IHDR", control[:8], file.Bytes()[24:29])
			out.chunk("IDAT", stream)
			out.chunk("IEND")
			patch := decode(t, still.Bytes())
			at := image.Pt(int(be.Uint32(control[8:])), int(be.Uint32(control[12:])))
			draw.Draw(canvas, patch.Bounds().Add(at), patch, image.Point{}, draw.Src)
			expectSame(t, canvas, frames[played])
			if n, d := be.Uint16(control[16:]), be.Uint16(control[18:]); 25*n != d {
				t.Errorf("delay %d/%d", n, d)
			}
			played, stream = played+1, nil
		}
		control = body
	}
	if played != len(frames) {
		t.Errorf("played %d frames", played)
	}
}

func TestAdlerOfLongData(t *testing.T) {
	data := bytes.Repeat([]byte{0xff}, 3<<20+5)
	if got, want := adlerOf(data).value(), adler32.Checksum(data); got != want {
		t.Errorf("got %x, want %x", got, want)
	}
}

func BenchmarkEncode(b *testing.B) {
	for name, alpha := range map[string]uint8{"transparent": 0, "opaque": 255} {
		b.Run(name, func(b *testing.B) {
			img := ball(512, color.NRGBA{A: alpha})
			var file, standard bytes.Buffer
			if err := png.Encode(&standard, img); err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				file.Reset()
				if err := Encode(&file, img, Options{}); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(file.Len())/float64(standard.Len()), "size/stdlib")
		})
	}
}
