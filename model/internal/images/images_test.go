package images

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trigon/trigon/model/internal/codectest"
	"github.com/trigon/trigon/model/internal/source"
	"github.com/trigon/trigon/texture"
)

func fixtures(t testing.TB) map[string][]byte {
	t.Helper()
	names, _ := filepath.Glob("testdata/[oc]*")
	all := map[string][]byte{}
	for _, name := range names {
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		all[filepath.Base(name)] = data
	}
	if len(all) == 0 {
		t.Fatal("there are no fixtures")
	}
	return all
}

// decodeAll decodes images as textures of model, and returns nil for those that are not set.
func decodeAll(model *source.File, images ...source.Image) ([]*texture.Texture, error) {
	textures := make([]*texture.Texture, len(images))
	for i, open := range images {
		model.WantTexture(nil, open, func(t *texture.Texture) { textures[i] = t })
	}
	requests, _ := model.Textures()
	return textures, Decode(model, requests)
}

func decodeOne(data []byte) (*image.NRGBA, error) {
	p := picture{file: source.FromBytes("picture", data)}
	if err := guard(p.file, p.readHeader); err != nil {
		return nil, err
	}
	img, err := p.format.decode(p.file, int(p.pixels()))
	if err != nil {
		return nil, err
	}
	out := image.NewNRGBA(img.Bounds())
	draw.Draw(out, out.Rect, img, image.Point{}, draw.Src)
	return out, nil
}

func TestEveryFormat(t *testing.T) {
	for name, data := range fixtures(t) {
		img, err := decodeOne(data)
		if err != nil || img.Rect != image.Rect(0, 0, 16, 16) {
			t.Fatalf("%s: %v", name, err)
		}
		// Lossy files may be this far off. Taking WebP as full range would be 16 off.
		const tolerance = 3
		for i, want := range []color.NRGBA{{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {0, 0, 0, 255}} {
			got := img.NRGBAAt(2+i%2*11, 2+i/2*11)
			if i == 3 && strings.HasPrefix(name, "clear") {
				want = color.NRGBA{got.R, got.G, got.B, 0}
			}
			if max(gap(got.R, want.R), gap(got.G, want.G), gap(got.B, want.B)) > tolerance || got.A != want.A {
				t.Errorf("%s: quarter %d is %v, want %v", name, i, got, want)
			}
		}
	}
}

func gap(a, b uint8) uint8 { return max(a, b) - min(a, b) }

func TestKTX2(t *testing.T) {
	names, _ := filepath.Glob("../ktx2/testdata/*.ktx2")
	data, err := os.ReadFile(names[0])
	if err == nil {
		_, err = decodeOne(data)
	}
	if err != nil {
		t.Error(err)
	}
}

func tga(kind, bits, descriptor byte, pixels string) []byte {
	return append([]byte{2, 0, kind, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 2, 0, bits, descriptor, 'i', 'd'}, pixels...)
}

func TestTGA(t *testing.T) {
	const greys = "\x01\x01\x01\xff\x02\x02\x02\xff\x03\x03\x03\xff\x04\x04\x04\xff"
	for name, c := range map[string]struct {
		file []byte
		want string
	}{
		"from the bottom":    {tga(tgaGrey, 8, 0, "\x03\x04\x01\x02"), greys},
		"from the top right": {tga(tgaGrey, 8, tgaTopToBottom|tgaRightToLeft, "\x02\x01\x04\x03"), greys},
		"grey with alpha":    {tga(tgaGrey|tgaRunLength, 16, 8, "\x83\x07\x80"), strings.Repeat("\x07\x07\x07\x80", 4)},
		"five bits":          {tga(tgaColor|tgaRunLength, 16, 0, "\x83\x10\x7c"), strings.Repeat("\xff\x00\x84\xff", 4)},
		"padded to 32 bits":  {tga(tgaColor|tgaRunLength, 32, 0, "\x83\x01\x02\x03\x00"), strings.Repeat("\x03\x02\x01\xff", 4)},
	} {
		if img, err := decodeOne(c.file); err != nil {
			t.Errorf("%s: %v", name, err)
		} else if string(img.Pix) != c.want {
			t.Errorf("%s: got % x, want % x", name, img.Pix, c.want)
		}
	}
}

func TestGIFFrameKeepsItsPlace(t *testing.T) {
	frame := image.NewPaletted(image.Rect(2, 1, 3, 2), color.Palette{color.White})
	var file bytes.Buffer
	if err := gif.EncodeAll(&file, &gif.GIF{Image: []*image.Paletted{frame}, Delay: []int{0}, Config: image.Config{Width: 4, Height: 4}}); err != nil {
		t.Fatal(err)
	}
	if img, err := decodeOne(file.Bytes()); err != nil || img.Rect.Dx() != 4 || img.NRGBAAt(2, 1).A != 255 || img.NRGBAAt(0, 0).A != 0 {
		t.Errorf("got %v, %v", img, err)
	}
}

func TestSharingAndWarnings(t *testing.T) {
	model, data := source.FromBytes("model", nil), fixtures(t)["opaque.png"]
	model.Limits.TexturePixels = 2 * 16 * 16
	good, cut := model.Embedded("good.png", data).AsImage(), model.Embedded("cut.png", data[:60]).AsImage()
	textures, err := decodeAll(model, good, model.SideImage("gone.png"), cut, good)
	if err != nil || textures[0] == nil || textures[0] != textures[3] || textures[1] != nil || textures[2] != nil {
		t.Fatalf("got %v, %v", textures, err)
	}
	if w := model.Warnings(); len(w) != 2 || !strings.Contains(w[0], "gone.png") || !strings.Contains(w[1], "cut.png") {
		t.Errorf("the warnings are %q", w)
	}
}

func TestBudgetComesBeforeDecoding(t *testing.T) {
	model := source.FromBytes("model", nil)
	model.Limits.TexturePixels = 2*16*16 - 1
	data := fixtures(t)["opaque.png"]
	textures, err := decodeAll(model, model.Embedded("a", data).AsImage(), model.Embedded("b", data).AsImage())
	if !errors.Is(err, source.ErrLimit) || textures[0] != nil {
		t.Errorf("got %v, %v", textures, err)
	}
}

func TestCancellationIsNoWarning(t *testing.T) {
	f := source.FromBytes("picture", fixtures(t)["opaque.png"])
	ctx, cancel := context.WithCancel(t.Context())
	f.Context = ctx
	cancel()
	if _, err := decodeAll(f, f.AsImage()); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, and the warnings %q", err, f.Warnings())
	}
}

func TestRefusals(t *testing.T) {
	all := fixtures(t)
	edited := func(name string, at int, with string) string {
		return string(all[name][:at]) + with + string(all[name][at+len(with):])
	}
	for data, want := range map[string]string{
		edited("opaque.png", 16, "\x00\x01\x00\x00"):                 "65536x16, over the limit",
		edited("opaque.bmp", 18, "\x00\x40\x00\x00\x00\x40\x00\x00"): "cut off",
		edited("opaque.tga", 12, "\x00\x40\x00\x40"):                 "cut off",
		edited("clear.gif", 6, "\x00\x40\x00\x40"):                   "cut off",
		edited("opaque.tga", 12, "\x00\x00"):                         "no pixels",
		"":                                                           "empty",
		"version https://git-lfs.github.com/spec/v1":                 "Git LFS",
		"DDS |\x00\x00\x00":                                          "DDS",
		"<html>":                                                     "no known kind",
	} {
		codectest.RefusesCheaply(t, want, func() error {
			_, err := decodeOne([]byte(data))
			return err
		})
	}
}

// A file may do without its trailer, but then its pixels must be whole.
func TestEveryTruncation(t *testing.T) {
	for name, data := range fixtures(t) {
		whole, _ := decodeOne(data)
		for n := range data {
			if img, err := decodeOne(data[:n]); err == nil && !bytes.Equal(img.Pix, whole.Pix) {
				t.Errorf("%s: the first %d of %d bytes give other pixels", name, n, len(data))
			}
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, data := range fixtures(f) {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file := source.FromBytes("picture", data)
		file.Strict, file.Limits.TexturePixels = true, 1<<16
		if _, err := decodeAll(file, file.AsImage()); err != nil && (!strings.HasPrefix(err.Error(), "picture: ") || strings.Contains(err.Error(), "runtime error")) {
			t.Error(err)
		}
	})
}
