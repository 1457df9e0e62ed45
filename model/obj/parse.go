package obj

import (
	"bytes"
	"encoding/hex"
	"slices"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/model/internal/surface"
	"github.com/trigon/trigon/model/internal/text"
)

// The lists that a corner's numbers refer to, in the order of v/vt/vn.
const (
	position = iota
	uv
	normal
)

// A corner holds numbers counted from 1, or 0 for none. Those that the file
// counts backwards are kept, until the piece is merged, as the number within
// the piece's own list less backwards.
type corner [3]int32

const backwards = 1 << 30

// maxCorners bounds the memory that one line takes before its triangles are counted against the limit.
const maxCorners = 1 << 20

// A statement is a line that changes how the faces after it are drawn, or a line or points.
type statement struct {
	keyword  keyword
	corner   int // how many corners of triangles came before it
	argument string
	corners  []corner
}

type keyword uint8

const (
	useMaterial keyword = iota
	materialLibrary
	smoothingGroup
	objectName
	groupName
	lineStrip
	points
	freeForm
)

// A reach is the furthest that a piece's position numbers go in one direction, and where.
type reach struct {
	number int32
	at     int
}

// A block is what a piece of the file says.
type block struct {
	surface.Batch
	faces         surface.Faces // its indices are filled in when it is merged
	corners       []corner      // of each triangle
	statements    []statement
	polypaint     []byte // mask, red, green and blue for each vertex
	ahead, behind reach
	relative      bool // some number counts backwards

	polygon []corner
}

// atStatements cuts after a line end that no backslash escapes.
func atStatements(data []byte, from int) int {
	for from < len(data) {
		if from = text.AtLines(data, from); from < 0 {
			break
		}
		if before := bytes.TrimRight(data[max(0, from-1-text.Lookbehind):from], " \t\r\n"); !bytes.HasSuffix(before, []byte(`\`)) {
			return from
		}
	}
	return -1
}

// joinLines blanks each backslash and line end within geometry. Names and comments may end in one that is part of a path.
func joinLines(data []byte) {
	for s, joined := (text.Scanner{Data: data}), false; s.SkipSpace(); {
		start := s.At
		line := s.Rest()
		if joined = line[len(line)-1] == '\\' && (joined || bytes.IndexByte([]byte("vflp"), line[0]|0x20) >= 0); joined {
			end := s.At
			for _, c := range []byte("\r\n") {
				if end < len(data) && data[end] == c {
					end++
				}
			}
			for i := start + len(line) - 1; i < end; i++ {
				data[i] = ' '
			}
			s.At = end
			joined = s.More()
		}
	}
}

func parse(piece *text.Piece, b *block) (err error) {
	b.Reset()
	b.faces.Reset()
	b.corners, b.statements, b.polypaint = b.corners[:0], b.statements[:0], b.polypaint[:0]
	b.ahead, b.behind, b.relative = reach{}, reach{}, false
	s := &piece.Scanner
	if bytes.IndexByte(s.Data, '\\') >= 0 {
		joinLines(s.Data)
	}
	for err == nil && s.SkipSpace() {
		switch word := s.Word(); {
		case text.Is(word, "v"):
			err = b.parsePosition(s)
		case text.Is(word, "f"):
			err = b.parseFace(s)
		case text.Is(word, "vn"):
			var n geom.Vec3
			if s.Floats(n[:]) < len(n) {
				err = s.Expected("a normal's three numbers")
			}
			b.Normals = append(b.Normals, n.Narrow())
		case text.Is(word, "vt"):
			var t [2]float64
			if s.Floats(t[:]) < len(t) && (s.More() || s.At == len(s.Data)) {
				err = s.Expected("a texture coordinate")
			}
			b.UVs = append(b.UVs, surface.UV(t[0], t[1]))
		default:
			err = b.parseStatement(s, word)
		}
		if err == nil && s.At < len(s.Data) && s.Data[s.At] != '\n' {
			s.Rest()
		}
	}
	return err
}

func (b *block) parsePosition(s *text.Scanner) error {
	var v [7]float64
	n := s.Floats(v[:])
	if n < 3 {
		return s.Expected("a coordinate")
	}
	b.Points = append(b.Points, geom.Vec3{v[0], v[1], v[2]})
	if n >= 6 {
		b.SetColor(v[3], v[4], v[5])
	}
	return nil
}

func (b *block) parseFace(s *text.Scanner) error {
	if err := b.parseCorners(s); err != nil {
		return err
	}
	if len(b.polygon) < 3 && s.At == len(s.Data) {
		return s.Errorf("a face needs 3 corners, but this one has %d", len(b.polygon))
	}
	b.faces.Skip(len(b.polygon))
	b.corners = surface.AppendFan(b.corners, b.polygon)
	return nil
}

// parseCorners reads words such as 1, 1/2, 1//3 and 1/2/3 into b.polygon.
func (b *block) parseCorners(s *text.Scanner) error {
	b.polygon = b.polygon[:0]
	for s.More() {
		if len(b.polygon) == maxCorners {
			return s.Errorf("a statement lists more than %d vertices", maxCorners)
		}
		start := s.At
		b.polygon = append(b.polygon, corner{})
		c := &b.polygon[len(b.polygon)-1]
		for list := range c {
			switch number, ok := s.Digits(); {
			case uint64(number) < backwards/2 && (number > 0 || list != position):
				c[list] = int32(number)
			case number < 0 && number > -backwards/2:
				length := [...]int{len(b.Points), len(b.UVs), len(b.Normals)}[list]
				c[list], b.relative = int32(min(int64(length)+number+1, backwards/2)-backwards), true
			case ok && list == position:
				return s.Errorf("vertex number %d is out of range: they are counted from 1", number)
			case list == position:
				return s.Expected("a vertex number")
			}
			if s.At == len(s.Data) || s.Data[s.At] != '/' {
				break
			}
			s.At++
		}
		if s.At < len(s.Data) && s.Data[s.At] > ' ' && s.Data[s.At] != '#' {
			s.At = start
			return s.Expected("a corner such as 1, 1/2 or 1/2/3")
		}
		if number := c[position]; number > b.ahead.number {
			b.ahead = reach{number, start}
		} else if number < b.behind.number {
			b.behind = reach{number, start}
		}
	}
	return nil
}

func (b *block) parseStatement(s *text.Scanner, word []byte) (err error) {
	add := func(k keyword, argument []byte, corners []corner) {
		b.statements = append(b.statements, statement{k, len(b.corners), string(argument), corners})
	}
	switch {
	case text.Is(word, "usemtl"):
		add(useMaterial, s.Rest(), nil)
	case text.Is(word, "mtllib"):
		add(materialLibrary, s.Rest(), nil)
	case text.Is(word, "s"):
		add(smoothingGroup, s.Word(), nil)
	case text.Is(word, "o"):
		add(objectName, s.Rest(), nil)
	case text.Is(word, "g"):
		add(groupName, s.Rest(), nil)
	case text.Is(word, "fo"):
		return b.parseFace(s)
	case text.Is(word, "l"):
		err = b.parseCorners(s)
		add(lineStrip, nil, slices.Clone(b.polygon))
	case text.Is(word, "p"):
		err = b.parseCorners(s)
		add(points, nil, slices.Clone(b.polygon))
	case text.Is(word, "surf"), text.Is(word, "curv"):
		add(freeForm, nil, nil)
	case string(word) == "#MRGB": // ZBrush's vertex colours
		if painted, err := hex.AppendDecode(b.polypaint, s.Word()); err == nil {
			b.polypaint = painted
		}
	}
	return err
}
