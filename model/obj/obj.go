// Package obj reads Wavefront OBJ with its MTL materials.
package obj

import (
	"bytes"

	"github.com/trigon/trigon/model/internal/source"
	"github.com/trigon/trigon/model/internal/text"
	"github.com/trigon/trigon/scene"
)

// Sniff reports whether a file is OBJ. It has no signature, so its lines must mostly be statements.
func Sniff(f *source.File) source.Match {
	s := &text.Scanner{Data: text.Head(f)}
	var vertices, known, unknown int
	for ; s.SkipComments(); s.Rest() {
		switch s.Keyword() {
		case "v":
			if s.Floats(make([]float64, 3)) == 3 {
				vertices++
			}
			known++
		case "vt", "vn", "vp", "f", "l", "p", "o", "g", "s", "mtllib", "usemtl":
			known++
		default:
			unknown++
		}
	}
	switch {
	case f.IsZip(), f.IsGzip(), f.IsTar(): // an archive may hold the text as it is
		return source.No
	case vertices > 0 && known > unknown:
		return source.Yes
	case !text.Seems(s.Data):
		return source.No
	case known > unknown, f.Extension() == ".obj", unknown == 0 && bytes.HasPrefix(s.Data, []byte("#")) && len(s.Data) > 1<<10:
		return source.Maybe
	}
	return source.No
}

// Decode reads a model.
func Decode(f *source.File) (*scene.Scene, error) {
	f, err := text.Open(f)
	if err != nil {
		return nil, err
	}
	m := &merger{file: f, library: newLibrary(f)}
	m.reserve()
	if err := text.Parse(f, 0, atStatements, parse, m.merge); err != nil {
		return nil, err
	}
	return m.finish()
}
