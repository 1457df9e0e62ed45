package model

import (
	"bytes"
	"slices"
	"strings"

	"github.com/trigon/trigon/model/internal/source"
	"github.com/trigon/trigon/model/internal/text"
)

// maxWrappers is how deep a model may lie in gzip streams and zip archives.
const maxWrappers = 4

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
func HasExtension(name string) bool { return slices.Contains(Extensions(), source.Extension(name)) }

// identify returns the model within any wrappers, and its format.
func identify(f *source.File) (_ *source.File, _ format, err error) {
	for range maxWrappers + 1 {
		if err := f.Fill(make([]byte, min(f.Size(), 1)), 0); err != nil { // lest a failed read pass for an unknown format
			return nil, format{}, err
		}
		kind, match := bestMatch(f)
		switch {
		case f.Size() == 0:
			return nil, format{}, f.Broken("the file is empty")
		case match == source.Yes:
			return f, kind, nil
		case f.IsGzip():
			f, err = f.Gunzip()
		case f.IsZip() && match == source.No:
			f, err = modelIn(f)
		default:
			if err = describeForeign(f); err == nil && match == source.No {
				err = describeUnknown(f)
			}
			return f, kind, err
		}
		if err != nil {
			return nil, format{}, err
		}
	}
	return nil, format{}, f.OverLimit("the model is packed more than %d times over", maxWrappers)
}

func bestMatch(f *source.File) (best format, bestMatch source.Match) {
	for _, kind := range formats() {
		match := kind.sniff(f)
		if match > bestMatch || match == bestMatch && slices.Contains(kind.extensions, f.Extension()) {
			best, bestMatch = kind, match
		}
	}
	return best, bestMatch
}

func describeUnknown(f *source.File) error {
	if name := foreignExtension(f.Name); name != "" {
		return unsupported(f, name)
	}
	var names []string
	for _, kind := range formats() {
		if slices.Contains(kind.extensions, f.Extension()) {
			first := (&text.Scanner{Data: bytes.TrimSpace(text.Head(f))}).Rest()
			return f.Broken("this is not a %s file, or its start is damaged: it begins with %s", kind.name, text.Quote(first))
		}
		names = append(names, kind.name)
	}
	return f.Unsupported("the format is unknown; those that are read are %s", strings.Join(names, ", "))
}
