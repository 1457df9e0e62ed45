// Package stl reads binary and text STL. Stored normals are often wrong, so
// they are ignored and the facets are shaded flat from their corners.
package stl

import (
	"bytes"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/model/internal/source"
	"github.com/trigon/trigon/model/internal/text"
	"github.com/trigon/trigon/scene"
)

// Sniff reports whether a file is STL. The binary form has no signature but its length.
func Sniff(f *source.File) source.Match {
	switch {
	case hasStatedSize(f):
		return source.Yes
	case f.IsZip():
	case isText(f):
		head := bytes.ToLower(text.Head(f))
		first := (&text.Scanner{Data: bytes.TrimSpace(head)}).Word()
		opens, facets := bytes.HasPrefix(first, []byte("solid")), bytes.Contains(head, []byte("facet"))
		switch {
		case opens && facets:
			return source.Yes
		case opens, facets && bytes.Contains(head, []byte("outer loop")):
			return source.Maybe
		}
	case f.Extension() == ".stl", f.Size() > headerSize && startsWithFacets(f):
		return source.Maybe
	}
	return source.No
}

// isText ignores the first word, since many binary headers begin with "solid" too.
func isText(f *source.File) bool {
	head := text.Head(f)
	if bytes.Contains(bytes.ToLower(head[min(len(head), headerSize):]), []byte("vertex")) {
		return true
	}
	return !hasStatedSize(f) && text.Seems(head)
}

// Decode reads a model.
func Decode(f *source.File) (*scene.Scene, error) {
	decode := decodeBinary
	if isText(f) {
		decode = decodeText
	}
	node, err := decode(f)
	if err != nil {
		return nil, err
	}
	return &scene.Scene{Roots: []*scene.Node{node}, Up: geom.Vec3{0, 0, 1}}, nil
}
