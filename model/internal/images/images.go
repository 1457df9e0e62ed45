// Package images decodes the textures of a model.
package images

import (
	"cmp"
	"image"
	"slices"

	"github.com/trigon/trigon/internal/parallel"
	"github.com/trigon/trigon/model/internal/source"
	"github.com/trigon/trigon/texture"
)

// A picture is an encoded image on its way to a texture.
type picture struct {
	file    *source.File
	format  format
	size    image.Point
	texture *texture.Texture
	err     error
}

// Decode fulfils the requests, which are all in use. It charges every image to
// f.Limits by its stated size before it decodes any, decodes each *source.File
// once on f.Threads goroutines, and then calls each Set in order. An image that
// is missing or broken goes to f.Tolerate.
func Decode(f *source.File, requests []source.TextureRequest) error {
	wanted, distinct, err := survey(f, requests)
	if err != nil {
		return err
	}
	// The slowest start first, so that the threads finish together.
	slices.SortStableFunc(distinct, func(a, b *picture) int { return cmp.Compare(b.effort(), a.effort()) })
	parallel.Limited(f.Threads, len(distinct), func(i int) { distinct[i].err = guard(distinct[i].file, distinct[i].decode) })
	if err := f.Context.Err(); err != nil {
		return err
	}
	for i, p := range wanted {
		if p.err == nil {
			requests[i].Set(p.texture)
		} else if err := f.Tolerate(p.err); err != nil {
			return err
		}
	}
	return nil
}

// survey reads the headers. It returns the picture of each request, and those that are to be decoded.
func survey(f *source.File, requests []source.TextureRequest) (wanted, distinct []*picture, _ error) {
	byFile := map[*source.File]*picture{}
	var pixels int64
	for _, request := range requests {
		file, err := request.Image()
		p := byFile[file]
		if err != nil {
			p = &picture{err: err}
		} else if p == nil {
			p = &picture{file: file}
			byFile[file] = p
			if p.err = guard(file, p.readHeader); p.err == nil {
				distinct, pixels = append(distinct, p), pixels+p.pixels()
			}
		}
		if err := f.Tolerate(p.err); err != nil {
			return nil, nil, err
		}
		if pixels > f.Limits.TexturePixels {
			return nil, nil, f.OverLimit("the textures have more than the limit of %d pixels together", f.Limits.TexturePixels)
		}
		wanted = append(wanted, p)
	}
	return wanted, distinct, nil
}

func (p *picture) pixels() int64 { return int64(p.size.X) * int64(p.size.Y) }

// effort is roughly in proportion to the time that decoding takes.
func (p *picture) effort() int64 { return p.pixels() + 4*p.file.Size() }

func (p *picture) readHeader() (err error) {
	if p.format, err = identify(p.file); err != nil {
		return err
	}
	config, err := p.format.config(p.file)
	p.size = image.Pt(config.Width, config.Height)
	switch limit := p.file.Limits.TextureSide; {
	case err != nil:
		return err
	case min(p.size.X, p.size.Y) <= 0:
		return p.file.Broken("the image has no pixels")
	case max(p.size.X, p.size.Y) > limit:
		return p.file.OverLimit("the texture is %dx%d, over the limit of %d pixels a side", p.size.X, p.size.Y, limit)
	case p.format.densest > 0 && p.pixels()/p.format.densest > p.file.Size():
		return p.file.CutOff("the image states %dx%d pixels", p.size.X, p.size.Y)
	}
	return nil
}

func (p *picture) decode() error {
	img, err := p.format.decode(p.file, int(p.pixels()))
	if err == nil {
		p.texture = texture.New(img)
	}
	return err
}

// guard makes the failure of a step an error that names the file. That includes
// a panic in another module's decoder, which no caller could recover from here.
func guard(f *source.File, step func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = f.Broken("the image cannot be decoded: %v", cause)
		}
	}()
	return f.Wrap(explain(f, step()))
}
