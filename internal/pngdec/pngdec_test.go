package pngdec

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/png"
	"maps"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/trigon/trigon/internal/pngspec"
)

const noLimit = math.MaxInt

func assemble(chunks ...chunk) []byte {
	file := []byte(pngspec.Signature)
	for _, c := range append(chunks, chunk{name: "IEND"}) {
		named := append([]byte(c.name), c.body...)
		file = append(binary.BigEndian.AppendUint32(file, uint32(len(c.body))), named...)
		file = binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(named))
	}
	return file
}

func header(width, height, depth int, colorType pngspec.ColorType, interlace byte) chunk {
	body := binary.BigEndian.AppendUint64(nil, uint64(width)<<32|uint64(height))
	return chunk{"IHDR", append(body, byte(depth), byte(colorType), 0, 0, interlace)}
}

func deflate(data []byte, level int) []byte {
	var out bytes.Buffer
	w, _ := zlib.NewWriterLevel(&out, level)
	_, _ = w.Write(data)
	w.Close()
	return out.Bytes()
}

// randomFile has random filters over random bytes. Some rows are nearly all zeros, as in real files.
func randomFile(random *rand.Rand, width, height, depth int, colorType pngspec.ColorType, interlace byte, transparent bool) []byte {
	noise := func(n, oneIn int) []byte {
		data := make([]byte, n)
		for i := range data {
			if random.IntN(oneIn) == 0 {
				data[i] = byte(random.Uint32())
			}
		}
		return data
	}
	passes := []pass{{0, 0, 1, 1}}
	if interlace == 1 {
		passes = adam7[:]
	}
	var raw []byte
	for _, p := range passes {
		for y := p.y; y < height && p.x < width; y += p.stepY {
			bits := (width - p.x + p.stepX - 1) / p.stepX * depth * colorType.Channels()
			raw = append(append(raw, byte(random.IntN(5))), noise((bits+7)/8, 1+50*random.IntN(2))...)
		}
	}
	chunks := []chunk{header(width, height, depth, colorType, interlace)}
	if colorType == pngspec.Palette {
		chunks = append(chunks, chunk{"PLTE", noise(3<<depth-3, 1)})
		if transparent {
			chunks = append(chunks, chunk{"tRNS", noise(1<<depth/2, 1)})
		}
	} else if transparent && colorType.Channels()%2 == 1 {
		chunks = append(chunks, chunk{"tRNS", make([]byte, 2*colorType.Channels())})
	}
	stream := deflate(raw, zlib.BestSpeed)
	cut := random.IntN(len(stream))
	return assemble(append(chunks, chunk{"IDAT", stream[:cut]}, chunk{"IDAT", stream[cut:]})...)
}

func everyKind(width, height int, visit func(name string, file []byte)) {
	random := rand.New(rand.NewPCG(uint64(width), uint64(height)))
	for _, kind := range []struct {
		colorType pngspec.ColorType
		depths    []int
	}{
		{pngspec.Gray, []int{1, 2, 4, 8, 16}}, {pngspec.Palette, []int{1, 2, 4, 8}},
		{pngspec.GrayAlpha, []int{8, 16}}, {pngspec.RGB, []int{8, 16}}, {pngspec.RGBA, []int{8, 16}},
	} {
		for _, depth := range kind.depths {
			for variant := range 4 {
				name := fmt.Sprintf("%dx%d, type %d, %d bits, variant %d", width, height, kind.colorType, depth, variant)
				visit(name, randomFile(random, width, height, depth, kind.colorType, byte(variant%2), variant >= 2))
			}
		}
	}
}

func expectSame(t *testing.T, name string, got, want image.Image) {
	t.Helper()
	if got.Bounds() != want.Bounds() {
		t.Fatalf("%s: bounds %v, want %v", name, got.Bounds(), want.Bounds())
	}
	for y := range want.Bounds().Dy() {
		for x := range want.Bounds().Dx() {
			if g, w := got.At(x, y), got.ColorModel().Convert(want.At(x, y)); g != w {
				t.Fatalf("%s: pixel %d,%d is %v, want %v", name, x, y, g, w)
			}
		}
	}
}

func TestEveryKindEqualsStandardLibrary(t *testing.T) {
	sizes := []image.Point{{67, 90}}
	for i := range 24 {
		sizes = append(sizes, image.Pt(1+i, 1+i%9))
	}
	for _, size := range sizes {
		everyKind(size.X, size.Y, func(name string, file []byte) {
			want, err := png.Decode(bytes.NewReader(file))
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			got, err := Decode(file, size.X*size.Y)
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			expectSame(t, name, got, want)
		})
	}
}

func TestPaethForAllNeighbours(t *testing.T) {
	distance := func(a, b int) int { return max(a-b, b-a) }
	row, above := make([]byte, 8), make([]byte, 8)
	for i := 0; i < 1<<24; i += 4 {
		up, corner := i>>8&255, i>>16
		for lane := range 4 {
			row[lane], row[4+lane] = byte(i+lane-corner), 0
			above[lane], above[4+lane] = byte(corner), byte(up)
		}
		undoPaeth4(row, above)
		for lane := range 4 {
			left := i&255 + lane
			want := left
			for _, other := range [...]int{up, corner} {
				if distance(other, left+up-corner) < distance(want, left+up-corner) {
					want = other
				}
			}
			if got := paeth(left, up, corner); got != want || int(row[4+lane]) != want {
				t.Fatalf("left %d, up %d, corner %d: got %d and %d, want %d", left, up, corner, got, row[4+lane], want)
			}
		}
	}
}

func TestEveryTruncationAndFlippedBitFails(t *testing.T) {
	file := randomFile(rand.New(rand.NewPCG(1, 1)), 9, 7, 4, pngspec.Palette, 0, false)
	for n := range file {
		if _, err := Decode(file[:n], noLimit); err == nil {
			t.Errorf("%d of %d bytes decoded", n, len(file))
		}
		flipped := bytes.Clone(file)
		flipped[n] ^= 1
		if _, err := Decode(flipped, noLimit); err == nil {
			t.Errorf("decoded with byte %d changed", n)
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	gray, data := header(2, 1, 8, pngspec.Gray, 0), chunk{"IDAT", deflate([]byte{0, 1, 2}, 1)}
	for want, file := range map[string][]byte{
		"not a PNG":           []byte("GIF89a"),
		"cannot fill":         assemble(header(10000, 10000, 8, pngspec.RGBA, 0), data),
		"too large":           assemble(header(math.MaxInt32, math.MaxInt32, 16, pngspec.RGBA, 0), data),
		"size is 0x1":         assemble(header(0, 1, 8, pngspec.Gray, 0), data),
		"type 2 with 4 bits":  assemble(header(2, 1, 4, pngspec.RGB, 0), data),
		"interlace":           assemble(header(2, 1, 8, pngspec.Gray, 2), data),
		"no palette":          assemble(header(2, 1, 8, pngspec.Palette, 0), data),
		"header must come":    assemble(data, gray),
		"CgBI":                assemble(chunk{name: "CgBI"}, gray, data),
		`"WHAT" is unknown`:   assemble(gray, chunk{name: "WHAT"}, data),
		"before its last row": assemble(header(2, 2, 8, pngspec.Gray, 0), data),
		"row filter 5":        assemble(gray, chunk{"IDAT", deflate([]byte{5, 1, 2}, 1)}),
		"not a zlib":          assemble(gray, chunk{"IDAT", []byte("hello")}),
	} {
		if _, err := Decode(file, noLimit); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := Decode(assemble(gray, data), 1); !errors.Is(err, ErrTooLarge) {
		t.Errorf("over the limit: got %v", err)
	}
}

func fileWithText() []byte {
	return assemble(header(1, 1, 8, pngspec.Gray, 0),
		chunk{"tEXt", []byte("plain\x00caf\xe9")},
		chunk{"tEXt", []byte("bad sum\x00original")},
		chunk{"zTXt", append([]byte("packed\x00\x00"), deflate([]byte("caf\xe9"), 9)...)},
		chunk{"IDAT", deflate([]byte{0, 1}, 1)},
		chunk{"iTXt", []byte("wide\x00\x00\x00fr\x00large\x00café")},
		chunk{"iTXt", append([]byte("both\x00\x01\x00\x00\x00"), deflate([]byte("café"), 9)...)},
		chunk{"iTXt", []byte("malformed\x00\x00\x00")},
		chunk{"zTXt", append([]byte("bomb\x00\x00"), deflate(make([]byte, maxInflatedText+1), 9)...)})
}

func TestText(t *testing.T) {
	file, err := Parse(bytes.Replace(fileWithText(), []byte("original"), []byte("modified"), 1))
	if err != nil {
		t.Fatal(err)
	}
	want := map[string]string{"plain": "café", "packed": "café", "wide": "café", "both": "café"}
	if got := file.Text(); !maps.Equal(got, want) {
		t.Errorf("got %.20q", got)
	}
}

func FuzzDecode(f *testing.F) {
	everyKind(9, 5, func(_ string, file []byte) { f.Add(file) })
	f.Add(fileWithText())
	f.Fuzz(func(t *testing.T, data []byte) {
		// Mend the checksums, or no mutation would get past them.
		data = bytes.Clone(data)
		for rest := data[min(8, len(data)):]; len(rest) >= 12 && uint64(binary.BigEndian.Uint32(rest)) <= uint64(len(rest)-12); {
			end := 8 + binary.BigEndian.Uint32(rest)
			binary.BigEndian.PutUint32(rest[end:], crc32.ChecksumIEEE(rest[4:end]))
			rest = rest[end+4:]
		}
		file, err := Parse(data)
		if err != nil {
			return
		}
		file.Text()
		img, err := file.Decode(1 << 16)
		if verified := file.Verify(1 << 16); fmt.Sprint(verified) != fmt.Sprint(err) {
			t.Errorf("Verify gives %v, and Decode %v", verified, err)
		}
		if err == nil && img.Bounds() != image.Rect(0, 0, file.Width, file.Height) {
			t.Errorf("bounds %v in a file of %dx%d", img.Bounds(), file.Width, file.Height)
		}
	})
}

func BenchmarkDecode(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	texture := image.NewNRGBA(image.Rect(0, 0, 1024, 1024))
	for i := range 1 << 20 {
		x, y := i%1024, i/1024
		v := 120 + 100*math.Sin(float64(x*y)/9000) + 3*random.Float64()
		texture.SetNRGBA(x, y, color.NRGBA{uint8(v), uint8(v * .8), uint8(v/2) + uint8(x/16), 255})
	}
	var file bytes.Buffer
	if err := png.Encode(&file, texture); err != nil {
		b.Fatal(err)
	}
	for name, decode := range map[string]func() (image.Image, error){
		"pngdec": func() (image.Image, error) { return Decode(file.Bytes(), noLimit) },
		"stdlib": func() (image.Image, error) { return png.Decode(bytes.NewReader(file.Bytes())) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := decode(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
