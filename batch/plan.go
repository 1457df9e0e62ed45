package batch

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/trigon/trigon/thumbnail"
)

// A run is a checked Batch.
type run struct {
	*Batch
	variants []variant

	sheet     *thumbnail.Sheet
	sheetUsed atomic.Bool           // some model is on it
	sheetErr  atomic.Pointer[error] // why it must not be written
}

// A variant is one of the pictures that are drawn of each model.
type variant struct {
	options thumbnail.Options
	infix   string // before the extension
	extra   bool   // it is one of Also
}

// A usageError is a thumbnail.ErrOption.
type usageError string

func (e usageError) Error() string { return string(e) }
func (usageError) Unwrap() error   { return thumbnail.ErrOption }

func (b *Batch) newRun(inputs int) (*run, error) {
	r := &run{Batch: b, variants: b.variants()}
	for _, v := range r.variants {
		if err := b.Settings.Check(v.options); err != nil {
			return nil, err
		}
	}
	if _, err := os.Stat(b.Settings.Environment); err != nil && b.Settings.Environment != "" { // once, not for each model
		return nil, fmt.Errorf("environment: %w", err)
	}
	switch {
	case b.Timeout < 0:
		return nil, usageError("the timeout cannot be negative")
	case b.Sheet && b.File == "":
		return nil, usageError("a sheet needs the name of a file")
	case b.File != "" && !b.Sheet && inputs > 1:
		return nil, usageError(fmt.Sprintf("%d models cannot be drawn to the one file %s: name a folder, or ask for a sheet", inputs, b.File))
	case (b.File == "-" || b.Sheet) && len(r.variants) > 1:
		return nil, usageError("a sheet or standard output takes one size and one mode")
	case b.File != "" && b.SkipFresh:
		return nil, usageError("skipping fresh pictures needs a folder as the output")
	case b.Sheet:
		var err error
		r.sheet, err = thumbnail.NewSheet(b.Settings, r.variants[0].options, inputs)
		return r, err
	case b.Folder != "" && b.File == "" && inputs > 1: // once, and before any model is drawn in vain
		if err := os.MkdirAll(b.Folder, 0o777); err != nil {
			return nil, fmt.Errorf("the output folder: %w", err)
		}
	}
	return r, nil
}

func (b *Batch) variants() (variants []variant) {
	sizes := distinct(b.Sizes)
	if sizes == nil {
		sizes = []thumbnail.Size{b.Options.Size}
	}
	for _, size := range sizes {
		main := variant{options: b.Options}
		main.options.Size = size
		if len(sizes) > 1 {
			main.infix = "." + size.String()
		}
		variants = append(variants, main)
		for _, mode := range distinct(b.Also) {
			extra := variant{main.options, main.infix + "." + string(mode), true}
			extra.options.Mode, extra.options.Format = mode, thumbnail.PNG
			if mode == thumbnail.Normals { // data like depth and ids: one surface a pixel
				extra.options.Samples, extra.options.Quality, extra.options.Background = 1, 1, ""
			}
			variants = append(variants, extra)
		}
	}
	return variants
}

func distinct[T comparable](values []T) (once []T) {
	for _, value := range values {
		if !slices.Contains(once, value) {
			once = append(once, value)
		}
	}
	return once
}

// path returns where a variant of an input goes.
func (r *run) path(input Input, v variant) string {
	extension := v.options.Format.Extension()
	if r.File == "" {
		return filepath.Join(r.Folder, filepath.FromSlash(input.Name)) + v.infix + extension
	}
	stem := strings.TrimSuffix(r.File, filepath.Ext(r.File))
	if !v.extra {
		extension = filepath.Ext(r.File)
	}
	return stem + v.infix + extension
}

func (r *run) mostPixels() (most int64) {
	for _, v := range r.variants {
		most = max(most, v.options.Pixels())
	}
	return most
}

func (r *run) finishSheet(ctx context.Context) error {
	if !r.sheetUsed.Load() {
		return nil
	}
	if err := r.sheetErr.Load(); err != nil {
		return *err
	}
	return r.write(ctx, r.File, r.sheet.Picture())
}
