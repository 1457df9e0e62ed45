package main

import (
	"fmt"
	"image"
	"image/color"
	_ "image/jpeg"
	_ "image/png"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	_ "golang.org/x/image/webp"
)

// picture is the script command "picture FILE FACT...". A fact is a format, a size such as 8x8, or a pixel such as 0,0=ffffffff.
func picture(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: picture FILE FACT...")
	}
	img, format, err := image.Decode(strings.NewReader(ts.ReadFile(args[0])))
	ts.Check(err)
	size := fmt.Sprintf("%dx%d", img.Bounds().Dx(), img.Bounds().Dy())
	for _, fact := range args[1:] {
		place, want, isPixel := strings.Cut(fact, "=")
		if !isPixel {
			if fact != format && fact != size {
				ts.Fatalf("%s is a %s of %s, not %s", args[0], format, size, fact)
			}
			continue
		}
		column, row, _ := strings.Cut(place, ",")
		x, _ := strconv.Atoi(column)
		y, _ := strconv.Atoi(row)
		c := color.NRGBAModel.Convert(img.At(x, y)).(color.NRGBA)
		if got := fmt.Sprintf("%x", []byte{c.R, c.G, c.B, c.A}); !strings.HasSuffix(got, want) {
			ts.Fatalf("%s has %s at %s, not %s", args[0], got, place, want)
		}
	}
}
