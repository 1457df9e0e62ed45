package threemf

import (
	"errors"
	"strings"

	"github.com/trigon/trigon/geom"
)

// deepestSplit is far beyond what a slicer's brush makes, and what float32 can show.
const deepestSplit = 64

var errPaint = errors.New("a triangle's paint is damaged")

// A painter reads the tree into which a slicer's brush splits a triangle. Its hexadecimal
// digits are read from the right. The low two bits of one count the sides that are split in
// half. The high two give the corner to start from or, if none is split, the filament.
type painter struct {
	*meshReader
	unpainted property
	code      string
}

func (m *meshReader) paint(corners [3]uint32, unpainted property, code string) error {
	p := painter{m, unpainted, strings.TrimSpace(code)}
	return p.node(corners, 0)
}

// digit returns -1 if there is none.
func (p *painter) digit() int {
	if p.code == "" {
		return -1
	}
	last := p.code[len(p.code)-1]
	p.code = p.code[:len(p.code)-1]
	if last >= 'a' {
		last -= 'a' - 'A'
	}
	return strings.IndexByte("0123456789ABCDEF", last)
}

func (p *painter) node(corners [3]uint32, depth int) error {
	digit := p.digit()
	if digit < 0 || depth > deepestSplit {
		return errPaint
	}
	sides, high := digit&3, digit>>2
	if sides == 0 {
		for more := high == 3; more; high += digit {
			if digit = p.digit(); digit < 0 {
				return errPaint
			}
			more = digit == 15
		}
		return p.add(corners, p.filament(high, p.unpainted))
	}

	a, b, c := corners[high%3], corners[(high+1)%3], corners[(high+2)%3]
	var children [4][3]uint32
	switch sides {
	case 1:
		bc := p.midpoint(b, c)
		children = [4][3]uint32{{a, b, bc}, {bc, c, a}}
	case 2:
		ab, ca := p.midpoint(a, b), p.midpoint(c, a)
		children = [4][3]uint32{{a, ab, ca}, {ab, b, ca}, {b, c, ca}}
	default:
		ab, bc, ca := p.midpoint(a, b), p.midpoint(b, c), p.midpoint(c, a)
		children = [4][3]uint32{{a, ab, ca}, {ab, b, bc}, {bc, c, ca}, {ab, bc, ca}}
	}
	for i := sides; i >= 0; i-- {
		if err := p.node(children[i], depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (p *painter) midpoint(a, b uint32) uint32 {
	middle := geom.Widen(p.positions[a]).Add(geom.Widen(p.positions[b])).Scale(.5)
	p.positions = append(grow(p.positions, 1), middle.Narrow())
	return uint32(len(p.positions) - 1)
}
