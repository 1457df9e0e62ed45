package jpegdec

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trigon/trigon/internal/simd"
	"github.com/trigon/trigon/model/internal/codectest"
)

var pattern = flag.String("jpegs", "testdata/*.jpg", "the files to compare with image/jpeg, and to time")

func read(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func files(t testing.TB) []string {
	t.Helper()
	names, err := filepath.Glob(*pattern)
	if len(names) == 0 {
		t.Fatal("no files: ", err)
	}
	return names
}

func decode(t testing.TB, data []byte) *image.NRGBA {
	t.Helper()
	img, err := Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return img
}

// The standard library has an integer transform and truncates colours, so it differs by a few steps.
func TestAgreesWithStandardLibrary(t *testing.T) {
	for _, name := range files(t) {
		if strings.Contains(name, "twin-") {
			continue
		}
		t.Run(filepath.Base(name), func(t *testing.T) {
			got := decode(t, read(t, name))
			want, err := jpeg.Decode(bytes.NewReader(read(t, name)))
			if err != nil || got.Rect != want.Bounds() {
				t.Fatalf("got the size %v; image/jpeg: %v", got.Rect, err)
			}
			for y := range got.Rect.Dy() {
				for x := range got.Rect.Dx() {
					a, b := got.NRGBAAt(x, y), color.NRGBAModel.Convert(want.At(x, y)).(color.NRGBA)
					if max(gap(a.R, b.R), gap(a.G, b.G), gap(a.B, b.B)) > 3 || a.A != 255 {
						t.Fatalf("pixel %d,%d is %v, want %v", x, y, a, b)
					}
				}
			}
		})
	}
}

func gap(a, b uint8) uint8 { return max(a, b) - min(a, b) }

// Users' goldens depend on these pixels.
func TestPixelsArePinned(t *testing.T) {
	const want = "a0391c15f49cbaaf1df8fde8818c2009de93cc9e1ded42f1363c1062acb3d795"
	defer func(path simd.Path) { simd.Active = path }(simd.Active)
	plain := read(t, "testdata/420.jpg")
	for _, simd.Active = range simd.Available() {
		for name, data := range map[string][]byte{
			"baseline":                  plain,
			"progressive with restarts": read(t, "testdata/twin-progressive.jpg"),
			"a scan for each channel":   read(t, "testdata/twin-planes.jpg"),
			"no end marker":             plain[:len(plain)-2],
			"bytes after the end":       append(bytes.Clone(plain), "\xff\xc0 trailer"...),
			"bytes between segments":    bytes.Replace(plain, []byte("\xff\xdb"), []byte("\x00\x00\xff\xff\xdb"), 1),
		} {
			if got := fmt.Sprintf("%x", sha256.Sum256(decode(t, data).Pix)); got != want {
				t.Errorf("%s, %v: the pixels hash to %s", name, simd.Active, got)
			}
		}
	}
}

func TestEveryTruncation(t *testing.T) {
	for _, name := range []string{"420.jpg", "422-restarts.jpg", "grey.jpg", "twin-planes.jpg"} {
		data := read(t, "testdata/"+name)
		for n := range len(data) - 2 {
			if _, err := Decode(bytes.NewReader(data[:n])); err == nil {
				t.Fatalf("%s: no error for the first %d of %d bytes", name, n, len(data))
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	plain := string(read(t, "testdata/420.jpg"))
	const frame, scan = "\xff\xc0\x00\x11\x08\x00\x13\x00\x8b", "\xff\xda\x00\x08\x01\x01\x00\x00\x3f\x00"
	for want, edit := range map[string][2]string{
		"cut short":        {frame, "\xff\xc0\x00\x11\x08\x3f\xff\x3f\xff"},
		"arithmetic":       {frame, "\xff\xc9" + frame[2:]},
		"no Huffman table": {"\x03\x01\x00\x02\x11", "\x03\x01\x33\x02\x11"},
		"12 bits":          {frame, frame[:4] + "\x0c" + frame[5:]},
	} {
		data := strings.Replace(plain, edit[0], edit[1], 1)
		codectest.RefusesCheaply(t, want, func() error {
			_, err := Decode(strings.NewReader(data))
			return err
		})
	}
	endless := strings.Replace(plain, "\xff\xd9", strings.Repeat(scan, maxScans), 1)
	if _, err := Decode(strings.NewReader(endless)); err == nil || !strings.Contains(err.Error(), "too many scans") {
		t.Errorf("got %v for a file of %d scans", err, maxScans+1)
	}
}

func FuzzDecode(f *testing.F) {
	for _, name := range files(f) {
		f.Add(read(f, name))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		config, _ := DecodeConfig(bytes.NewReader(data))
		if img, err := Decode(bytes.NewReader(data)); err == nil && img.Rect != image.Rect(0, 0, config.Width, config.Height) {
			t.Errorf("the size is %v, but the header said %dx%d", img.Rect, config.Width, config.Height)
		}
	})
}

func BenchmarkDecode(b *testing.B) {
	for _, name := range files(b) {
		data := read(b, name)
		b.Run(filepath.Base(name)+"/ours", func(b *testing.B) {
			for b.Loop() {
				decode(b, data)
			}
		})
		b.Run(filepath.Base(name)+"/standard", func(b *testing.B) {
			for b.Loop() {
				if _, err := jpeg.Decode(bytes.NewReader(data)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
