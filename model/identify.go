package model

import (
	"path"
	"slices"
	"strings"

	"github.com/trigon/trigon/model/internal/source"
)

// Extensions returns those of the model formats, such as ".stl", in lower case.
// Any of them may be followed by ".gz", and a model may be in a ".zip".
func Extensions() (all []string) {
	for _, kind := range formats() {
		all = append(all, kind.extensions...)
	}
	return all
}

// HasExtension reports whether a file's name ends in one of the Extensions,
// in any letter case and with or without ".gz".
func HasExtension(name string) bool { return slices.Contains(Extensions(), extension(name)) }

func extension(name string) string {
	return path.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz"))
}

func identify(f *source.File) (*source.File, format, error) {
	for _, kind := range formats() {
		if kind.sniff(f) != source.No {
			return f, kind, nil
		}
	}
	return nil, format{}, f.Unsupported("unknown format")
}
