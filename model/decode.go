package model

import (
	"slices"

	"github.com/trigon/trigon/model/internal/images"
	"github.com/trigon/trigon/model/internal/source"
)

// decode turns an open file into a model, whatever its format.
func decode(f *source.File) (*Model, error) {
	loaded, err := decodeAny(f)
	if cause := f.Context.Err(); cause != nil { // reads fail from then on, which can pass for a fault of the file
		return nil, cause
	}
	return loaded, err
}

func decodeAny(outer *source.File) (*Model, error) {
	f, kind, err := identify(outer)
	if err != nil {
		return nil, err
	}
	s, err := kind.decode(f)
	if err != nil {
		return nil, f.Wrap(err)
	}
	used, err := check(f, s)
	if err != nil {
		return nil, err
	}
	requests, after := f.Textures()
	requests = slices.DeleteFunc(requests, func(r source.TextureRequest) bool { return r.Owner != nil && !used[r.Owner] })
	if err := images.Decode(f, requests); err != nil {
		return nil, f.Wrap(err)
	}
	for _, work := range after {
		work()
	}

	s.Format = kind.name
	s.Warnings = append(s.Warnings, f.Warnings()...)
	loaded := &Model{Scene: s}
	for _, visit := range f.Visits() {
		loaded.Files = append(loaded.Files, File(visit))
	}
	return loaded, nil
}
