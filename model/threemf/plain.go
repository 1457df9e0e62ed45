package threemf

import (
	"bytes"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/model/internal/text"
)

// plainElements is the shortcut for vertices and triangles that have their three attributes in the usual
// order, and no others. Those are nearly all of a large file. Any other element, or a faulty one, is left to the XML reader.
func (m *meshReader) plainElements(data []byte) (taken int, _ error) {
	for s := (plainScanner{text.Scanner{Data: data}}); s.SkipSpace(); taken = s.At {
		switch {
		case s.skip(`<triangle v1="`):
			var corners [3]uint32
			plain := s.index(&corners[0], m.vertices) && s.skip(`" v2="`) && s.index(&corners[1], m.vertices) &&
				s.skip(`" v3="`) && s.index(&corners[2], m.vertices) && s.closes()
			if !plain {
				return taken, nil
			}
			if look, shown := m.nextTriangle(); shown {
				if err := m.add(corners, look); err != nil {
					return taken, err
				}
			}
		case m.triangles == 0 && s.skip(`<vertex x="`):
			var p geom.Vec3
			plain := s.number(&p[0]) && s.skip(`" y="`) && s.number(&p[1]) && s.skip(`" z="`) && s.number(&p[2]) && s.closes()
			if !plain {
				return taken, nil
			}
			m.addVertex(p)
		default:
			return taken, nil
		}
	}
	return taken, nil
}

// A plainScanner's methods report whether the text goes on as they expect.
type plainScanner struct{ text.Scanner }

func (s *plainScanner) skip(literal string) bool {
	rest := s.Data[s.At:]
	if len(rest) < len(literal) || string(rest[:len(literal)]) != literal {
		return false
	}
	s.At += len(literal)
	return true
}

func (s *plainScanner) closes() bool { return s.skip(`"/>`) || s.skip(`" />`) }

func (s *plainScanner) index(to *uint32, vertices uint32) bool {
	n, ok := s.Digits()
	*to = uint32(n)
	return ok && uint64(n) < uint64(vertices)
}

func (s *plainScanner) number(to *float64) (ok bool) {
	length := max(0, bytes.IndexByte(s.Data[s.At:], '"'))
	*to, ok = parseNumber(borrow(s.Data[s.At:][:length]))
	s.At += length
	return ok
}
