package main

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"

	"github.com/trigon/trigon/golden"
	"github.com/trigon/trigon/internal/pngenc"
)

func TestDiff(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/diff",
		RequireExplicitExec: true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": status, "dots": writeDots, "reds": countReds,
		},
	})
}

var dotEncoders = map[string]func(io.Writer, *image.Paletted) error{
	"png":  func(w io.Writer, img *image.Paletted) error { return png.Encode(w, img) },
	"bmp":  func(w io.Writer, img *image.Paletted) error { return bmp.Encode(w, img) },
	"gif":  func(w io.Writer, img *image.Paletted) error { return gif.Encode(w, img, nil) },
	"tiff": func(w io.Writer, img *image.Paletted) error { return tiff.Encode(w, img, nil) },
	"jpeg": func(w io.Writer, img *image.Paletted) error { return jpeg.Encode(w, img, &jpeg.Options{Quality: 100}) },
	"cropped": func(w io.Writer, img *image.Paletted) error {
		return png.Encode(w, img.SubImage(image.Rect(0, 0, 10, 8)))
	},
	"recoloured": func(w io.Writer, img *image.Paletted) error {
		img.Palette[1] = color.White
		return png.Encode(w, img)
	},
	"truncated": func(w io.Writer, img *image.Paletted) error {
		var file bytes.Buffer
		if err := png.Encode(&file, img); err != nil {
			return err
		}
		_, err := w.Write(file.Bytes()[:file.Len()-20])
		return err
	},
	"animated-gif": func(w io.Writer, img *image.Paletted) error {
		return gif.EncodeAll(w, &gif.GIF{Image: []*image.Paletted{img, img}, Delay: []int{1, 1}})
	},
	"animated-png": func(w io.Writer, img *image.Paletted) error {
		frame := image.NewNRGBA(img.Rect)
		return pngenc.EncodeAnimation(context.Background(), w, []*image.NRGBA{frame, frame}, time.Second, pngenc.Options{})
	},
}

// writeDots is the script command "dots FILE COUNT KIND": a 10x10 picture whose first pixels are 20 steps lighter.
func writeDots(ts *testscript.TestScript, _ bool, args []string) {
	count, err := strconv.Atoi(args[1])
	ts.Check(err)
	img := image.NewPaletted(image.Rect(0, 0, 10, 10), color.Palette{color.Gray{100}, color.Gray{120}})
	for i := range count {
		img.Pix[i] = 1
	}
	var file bytes.Buffer
	ts.Check(dotEncoders[args[2]](&file, img))
	path := ts.MkAbs(args[0])
	ts.Check(os.MkdirAll(filepath.Dir(path), 0o777))
	ts.Check(os.WriteFile(path, file.Bytes(), 0o666))
}

// countReds is the script command "reds FILE COUNT": the picture must have so many red pixels.
func countReds(ts *testscript.TestScript, _ bool, args []string) {
	img, _, err := golden.ReadFile(ts.MkAbs(args[0]))
	ts.Check(err)
	count, size := 0, img.Bounds().Size()
	for i := range size.X * size.Y {
		if img.At(i%size.X, i/size.X) == (color.NRGBA{255, 0, 0, 255}) {
			count++
		}
	}
	if strconv.Itoa(count) != args[1] {
		ts.Fatalf("%d red pixels, want %s", count, args[1])
	}
}
