package golden

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"path/filepath"

	"github.com/trigon/trigon/internal/atomicfile"
	"github.com/trigon/trigon/internal/pngdec"
	"github.com/trigon/trigon/internal/pngenc"
)

// ErrLFSPointer means that a checkout has left Git LFS's small text file in place of a picture.
var ErrLFSPointer = errors.New("it is a Git LFS pointer, not the picture: run `git lfs pull`, or check out with `lfs: true`")

// ErrAnimated refuses a file with several frames, where a change after the first would go unseen.
var ErrAnimated = errors.New("it is animated, and only still pictures can be compared")

// ReadFile decodes a PNG file of up to [MaxPixels] pixels, and returns its text chunks too.
func ReadFile(path string) (img image.Image, text map[string]string, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, nil, err
	}
	if img, text, err = Decode(data); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	return img, text, nil
}

// Decode is [ReadFile] for bytes in memory.
func Decode(data []byte) (img image.Image, text map[string]string, err error) {
	if bytes.HasPrefix(data, []byte("version https://git-lfs")) {
		return nil, nil, ErrLFSPointer
	}
	file, err := pngdec.Parse(data)
	if err != nil {
		return nil, nil, err
	}
	if file.Animated {
		return nil, nil, ErrAnimated
	}
	img, err = file.Decode(MaxPixels)
	return img, file.Text(), err
}

// WriteFile replaces the file at path, in one step, with img as a PNG that has the given text
// chunks. It makes the folders on the way.
func WriteFile(path string, img image.Image, text map[string]string) error {
	if _, exact := img.(*image.Paletted); !exact {
		p, err := newPicture(img)
		if err != nil {
			return err
		}
		img = p.image()
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return atomicfile.Write(path, func(w io.Writer) error { return pngenc.Encode(w, img, pngenc.Options{Text: text}) })
}
