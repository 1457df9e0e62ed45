// Package off reads Geomview's Object File Format, with the normals, colours
// and texture coordinates that its keyword announces.
package off

import (
	"bytes"
	"errors"
	"fmt"
	"math"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/model/internal/source"
	"github.com/trigon/trigon/model/internal/surface"
	"github.com/trigon/trigon/model/internal/text"
	"github.com/trigon/trigon/scene"
)

// batchSize is how many vertices are gathered before they join the lists.
const batchSize = 4096

// A header is the keyword [ST][C][N][4][n]OFF and the counts.
type header struct {
	uvs, colors, normals, homogeneous, anyDimension bool
	vertices, faces                                 int64
}

// keyword reads the optional first word, which the counts may follow with no space.
func (h *header) keyword(s *text.Scanner) bool {
	s.SkipComments()
	start := s.At
	word := s.Word()
	end := bytes.Index(bytes.ToUpper(word[:min(len(word), 10)]), []byte("OFF"))
	if s.At = start; end < 0 || end > len(word) {
		return false
	}
	prefix := word[:end]
	for len(prefix) > 0 {
		switch prefix[0] {
		case 'S', 'T', 's', 't':
			h.uvs = true
		case 'C', 'c':
			h.colors = true
		case '4':
			h.homogeneous = true
		case 'N':
			h.normals = true
		case 'n': // in a keyword that is all lower case, this too means normals
			h.anyDimension, h.normals = word[end] == 'O', h.normals || word[end] != 'O'
		default:
			return false
		}
		prefix = prefix[1:]
	}
	s.At += end + len("OFF")
	return true
}

func (h *header) read(f *source.File, s *text.Scanner) error {
	h.keyword(s)
	if ahead := *s; ahead.Keyword() == "binary" {
		return f.Unsupported("binary OFF is not supported; save it as text")
	}
	counts := []*int64{&h.vertices, &h.faces}
	dimension := int64(3)
	if h.anyDimension {
		counts = append([]*int64{&dimension}, counts...)
	}
	for _, count := range counts {
		s.SkipComments()
		var ok bool
		if *count, ok = s.Int(); !ok {
			return s.Expected("the numbers of vertices and faces")
		}
		if *count < 0 || *count > math.MaxInt32 {
			return s.Errorf("the count %d is out of range", *count)
		}
	}
	s.Rest() // the number of edges, which nothing uses
	const leastVertex, leastFace = len("\n0 0 0"), len("\n0")
	switch {
	case dimension != 3:
		return f.Unsupported("the model has %d dimensions, not 3", dimension)
	case h.vertices*int64(leastVertex)+h.faces*int64(leastFace) > f.Size():
		return f.CutOff("its header counts %d vertices and %d faces", h.vertices, h.faces)
	case h.faces == 0:
		return f.AddPrimitives(h.vertices)
	}
	return f.AddPrimitives(h.faces)
}

// Sniff reports whether a file is OFF.
func Sniff(f *source.File) source.Match {
	s := &text.Scanner{Data: text.Head(f)}
	named := new(header).keyword(s)
	s.SkipComments()
	_, counted := s.Int()
	switch {
	case named && (counted || s.Keyword() == "binary"):
		return source.Yes
	case f.Extension() == ".off" && (named || text.Seems(s.Data)):
		return source.Maybe
	}
	return source.No
}

// A reader takes the rows of numbers after the header.
type reader struct {
	header
	file                    *source.File
	verticesRead, facesRead int64

	batch surface.Batch
	lists surface.Lists
	table surface.Table
}

// Decode reads a model.
func Decode(f *source.File) (*scene.Scene, error) {
	f, err := text.Open(f)
	if err != nil {
		return nil, err
	}
	s, err := text.Start(f)
	if err != nil {
		return nil, err
	}
	r := reader{file: f, table: surface.Table{FullColor: 1}}
	if err := r.read(f, s); err != nil {
		return nil, text.Locate(f, 0, err)
	}
	if r.vertices+r.faces > 0 {
		if err := text.Rows(f, int64(s.At), r.row); err != nil {
			return nil, err
		}
	}
	if r.verticesRead < r.vertices || r.facesRead < r.faces {
		return nil, f.CutOff("its header counts %d vertices and %d faces, but it holds %d and %d",
			r.vertices, r.faces, r.verticesRead, r.facesRead)
	}
	vertices, transform := r.lists.Finish(1)
	parts, err := r.table.Parts(f, vertices)
	return surface.Scene(parts, transform), err
}

func (r *reader) row(row []float64) (err error) {
	if r.verticesRead < r.vertices {
		err = r.vertex(row)
	} else {
		err = r.face(row)
	}
	if err == nil && r.verticesRead == r.vertices && r.facesRead == r.faces {
		return text.ErrEnough
	}
	return err
}

func (r *reader) vertex(row []float64) error {
	need := 3
	for _, part := range [...]struct {
		present bool
		size    int
	}{{r.homogeneous, 1}, {r.normals, 3}, {r.uvs, 2}} {
		if part.present {
			need += part.size
		}
	}
	if len(row) < need {
		return fmt.Errorf("a vertex needs %d numbers, but this one has %d", need, len(row))
	}
	point, row := geom.Vec3(row), row[3:]
	if r.homogeneous {
		point, row = point.Scale(1/row[0]), row[1:]
	}
	r.batch.Points = append(r.batch.Points, point)
	if r.normals {
		r.batch.Normals, row = append(r.batch.Normals, geom.Vec3(row).Narrow()), row[3:]
	}
	if r.uvs {
		r.batch.UVs, row = append(r.batch.UVs, surface.UV(row[len(row)-2], row[len(row)-1])), row[:len(row)-2]
	}
	if r.colors && len(row) >= 3 {
		r.batch.SetColor(row[0], row[1], row[2])
	}
	if r.verticesRead++; len(r.batch.Points) == batchSize || r.verticesRead == r.vertices {
		r.lists.Add(&r.batch, float64(r.vertices-r.verticesRead)/batchSize)
		r.batch.Reset()
	}
	return nil
}

func (r *reader) face(row []float64) error {
	n, ok := text.Count(row[0])
	switch {
	case !ok:
		return errors.New("expected a face, which starts with its number of corners; the header's counts may be wrong")
	case n >= len(row):
		return fmt.Errorf("a face of %d corners lists only %d", n, len(row)-1)
	}
	first := r.table.Faces.Len()
	if err := r.table.AddFace(r.file, row[1:1+n], r.vertices, r.faces-r.facesRead); err != nil {
		return err
	}
	if color := row[1+n:]; len(color) >= 3 {
		r.table.FaceColors.Add(first, r.table.Faces.Len(), surface.Color(color[0], color[1], color[2]))
	}
	r.facesRead++
	return nil
}
