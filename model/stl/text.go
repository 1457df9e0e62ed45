package stl

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/model/internal/source"
	"github.com/trigon/trigon/model/internal/surface"
	"github.com/trigon/trigon/model/internal/text"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/scene"
)

func decodeText(f *source.File) (*scene.Node, error) {
	f, err := text.Open(f)
	if err != nil {
		return nil, err
	}
	var all surface.Positions
	parse := func(piece *text.Piece, corners *[]geom.Vec3) error { return parseLoops(f, &piece.Scanner, corners) }
	err = text.Parse(f, 0, afterFacet, parse, func(piece *text.Piece, corners *[]geom.Vec3) error {
		if err := f.AddPrimitives(int64(len(*corners) / 3)); err != nil {
			return err
		}
		all.Add(*corners, piece.Share)
		return nil
	})
	if err == nil {
		err = checkEnding(f)
	}
	if err != nil {
		return nil, err
	}
	positions, transform := all.Finish()
	mesh, err := pipeline.NewUnindexedMesh(pipeline.Triangles, pipeline.Vertices{Positions: positions})
	return &scene.Node{Transform: transform, Parts: []scene.Part{{Mesh: mesh}}}, err
}

// afterFacet cuts after the word endfacet, as some files have no line ends at all.
func afterFacet(data []byte, from int) int {
	const word = "endfacet"
	for i := max(from, len(word)); i < len(data); i++ {
		if data[i] <= ' ' && text.Is(data[i-len(word):i], word) {
			return i
		}
	}
	return -1
}

// parseLoops turns each run of vertices into triangles. The words between the runs say nothing that is used.
func parseLoops(f *source.File, s *text.Scanner, result *[]geom.Vec3) error {
	corners := (*result)[:0]
	for seekLoop(s) {
		first := len(corners)
		for ; isVertex(s.Data[s.At:]); s.SkipSpace() {
			s.At += len("vertex")
			corners = append(corners, geom.Vec3{})
			corner := &corners[len(corners)-1]
			for axis := range corner {
				var ok bool
				if corner[axis], ok = s.Float(); !ok {
					if corner[axis], ok = onNextLine(s); !ok {
						return s.Expected("a coordinate")
					}
				}
			}
		}
		// The next word is endloop, or else endfacet or facet.
		if s.At == len(s.Data) || s.Data[s.At]|0x20 != 'e' && s.Data[s.At]|0x20 != 'f' {
			return s.Expected("vertex or endloop")
		}
		switch n := len(corners) - first; {
		case n < 3:
			return s.Errorf("a facet needs 3 vertices, but this one has %d", n)
		case n > 3:
			cut, err := triangles(f, corners[first:])
			if err != nil {
				return err
			}
			corners = append(corners[:first], cut...)
		}
	}
	*result = corners
	return nil
}

func onNextLine(s *text.Scanner) (float64, bool) {
	start := s.At
	s.SkipSpace()
	value, ok := s.Float()
	if !ok && s.At < len(s.Data) {
		s.At = start
	}
	return value, ok
}

func triangles(f *source.File, polygon []geom.Vec3) ([]geom.Vec3, error) {
	order, err := surface.Triangulate(f, polygon)
	corners := surface.AppendFan(nil, polygon)
	for i, corner := range order {
		corners[i] = polygon[corner]
	}
	return corners, err
}

func isVertex(data []byte) bool {
	const lower = 0x20202020
	return len(data) >= 6 && binary.LittleEndian.Uint32(data)|lower == 'v'|'e'<<8|'r'<<16|'t'<<24 &&
		binary.LittleEndian.Uint16(data[4:])|lower>>16 == 'e'|'x'<<8
}

// seekLoop moves to the next "vertex" that starts a line or follows "loop", and so is no part of a solid's name.
func seekLoop(s *text.Scanner) bool {
	for data := s.Data; ; s.At++ {
		if s.At = nextV(data, s.At); s.At == len(data) {
			return false
		}
		if !isVertex(data[s.At:]) {
			continue
		}
		before := s.At
		for before > 0 && (data[before-1] == ' ' || data[before-1] == '\t') {
			before--
		}
		if before == 0 || data[before-1] < ' ' || before >= 4 && text.Is(data[before-4:before], "loop") {
			return true
		}
	}
}

// nextV finds the letter v in either case, eight bytes at a time. No other keyword has one.
func nextV(data []byte, i int) int {
	const ones = 0x0101010101010101
	for ; i+8 <= len(data); i += 8 {
		word := (binary.LittleEndian.Uint64(data[i:]) | 0x20*ones) ^ 'v'*ones
		if zeros := (word - ones) &^ word & (0x80 * ones); zeros != 0 {
			return i + bits.TrailingZeros64(zeros)/8
		}
	}
	for i < len(data) && data[i]|0x20 != 'v' {
		i++
	}
	return i
}

// checkEnding lets a file lack endsolid, but not stop within a facet.
func checkEnding(f *source.File) error {
	tail := make([]byte, min(f.Size(), 4<<10))
	if err := f.Fill(tail, f.Size()-int64(len(tail))); err != nil {
		return err
	}
	tail = bytes.ToLower(tail)
	last := func(word string) int { return bytes.LastIndex(tail, []byte(word)) }
	trimmed := bytes.TrimRight(tail, " \t\r\n\x00")
	lastLine := bytes.TrimSpace(trimmed[bytes.LastIndexAny(trimmed, "\r\n")+1:])
	if max(last("facet normal"), last("outer loop")) > last("end") || bytes.HasPrefix([]byte("facet normal"), lastLine) {
		return f.CutOff("it ends within a facet")
	}
	return nil
}
