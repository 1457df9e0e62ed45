// Package golden compares pictures with approved ones.
package golden

import (
	"image"
	"image/color"
	"image/png"
	"io"
	"os"
	"path/filepath"

	"github.com/trigon/trigon/internal/atomicfile"
)

// TB is the part of testing.TB that Assert uses.
type TB interface {
	Helper()
	Name() string
	Errorf(format string, args ...any)
	Logf(format string, args ...any)
}

// An Option loosens a comparison.
type Option func()

// Assert fails the test unless img equals testdata/golden/name.png. GOLDEN=update writes it.
func Assert(t TB, name string, img image.Image, options ...Option) {
	t.Helper()
	path := filepath.Join("testdata", "golden", name+".png")
	if matches(path, img) {
		return
	}
	if os.Getenv("GOLDEN") != "update" {
		t.Errorf("%s is missing or differs; GOLDEN=update go test writes it", path)
		return
	}
	err := os.MkdirAll(filepath.Dir(path), 0o777)
	if err == nil {
		err = atomicfile.Write(path, func(w io.Writer) error { return png.Encode(w, img) })
	}
	if err != nil {
		t.Errorf("%v", err)
	}
}

func matches(path string, got image.Image) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	want, err := png.Decode(file)
	if err != nil || want.Bounds().Size() != got.Bounds().Size() {
		return false
	}
	origin := got.Bounds().Min
	for y := range want.Bounds().Dy() {
		for x := range want.Bounds().Dx() {
			if color.RGBA64Model.Convert(want.At(x, y)) != color.RGBA64Model.Convert(got.At(origin.X+x, origin.Y+y)) {
				return false
			}
		}
	}
	return true
}
