package filediff

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/gif"
	_ "image/jpeg"

	_ "golang.org/x/image/bmp"
	_ "golang.org/x/image/tiff"
	_ "golang.org/x/image/webp"

	"github.com/trigon/trigon/golden"
	"github.com/trigon/trigon/internal/pngdec"
)

var imageExtensions = []string{".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp", ".tif", ".tiff"}

// decode goes by the content, whatever the file's name.
func decode(path string, data []byte) (image.Image, error) {
	img, _, err := golden.Decode(data)
	if errors.Is(err, pngdec.ErrNotPNG) {
		img, err = decodeOther(data)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return img, nil
}

// standInForTwins returns a blank picture of their size if a and b are sound PNG files with the same
// pixel data, as they are whenever one program saves one picture twice. Otherwise it returns nil.
func standInForTwins(a, b []byte) image.Image {
	var fileA, fileB *pngdec.File
	var errA, errB error
	both(func() { fileA, errA = pngdec.Parse(a) }, func() { fileB, errB = pngdec.Parse(b) })
	if errA != nil || errB != nil || fileA.Animated || fileB.Animated ||
		!fileA.SameEncoding(fileB) || fileA.Verify(golden.MaxPixels) != nil {
		return nil
	}
	return &image.NRGBA{Pix: make([]byte, 4*fileA.Width), Stride: 0, Rect: image.Rect(0, 0, fileA.Width, fileA.Height)}
}

func decodeOther(data []byte) (image.Image, error) {
	config, format, err := image.DecodeConfig(bytes.NewReader(data))
	switch {
	case len(data) == 0:
		return nil, errors.New("the file is empty")
	case errors.Is(err, image.ErrFormat):
		return nil, errors.New("it is not a PNG, JPEG, WebP, GIF, BMP or TIFF image")
	case err != nil:
		return nil, err
	case float64(config.Width)*float64(config.Height) > golden.MaxPixels:
		return nil, fmt.Errorf("%dx%d is over the limit of %d pixels", config.Width, config.Height, golden.MaxPixels)
	case format == "gif":
		return decodeStillGIF(data)
	}
	img, _, err := image.Decode(bytes.NewReader(data))
	return img, err
}

func decodeStillGIF(data []byte) (image.Image, error) {
	file, err := gif.DecodeAll(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	if len(file.Image) > 1 {
		return nil, golden.ErrAnimated
	}
	return file.Image[0], nil
}
