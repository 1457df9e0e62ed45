package stl

import (
	"bytes"
	"slices"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/model/internal/surface"
)

// flag is the attribute's top bit. The other 15 are three channels of five.
const flag = 1 << 15

// A convention says how attributes give colours. VisCAM and SolidView flag a
// coloured facet and put blue lowest. Materialise Magics, known by COLOR= in
// the header, flags a facet that takes the header's colour, and puts red lowest.
type convention struct {
	redLowest bool
	ownFlag   uint16 // the top bit of a facet with a colour of its own
	overall   *material.PBR
}

func conventionOf(comment []byte) convention {
	_, color, magics := bytes.Cut(comment, []byte("COLOR="))
	switch {
	case !magics || len(color) < 4:
		return convention{ownFlag: flag}
	case bytes.HasPrefix(color, []byte("\x7f\x7f\x7f MATERIAL=")): // MeshLab mixes the two
		return convention{redLowest: true, ownFlag: flag}
	case string(color[:4]) == "\x00\x00\x00\x00":
		return convention{redLowest: true}
	}
	return convention{redLowest: true, overall: paint(color[0], color[1], color[2])}
}

// key returns the 15 bits of a facet's own colour, or flag if it has none.
func (c convention) key(attribute uint16) uint16 { return min(attribute^c.ownFlag, flag) }

func (c convention) material(key uint16) *material.PBR {
	if key == flag {
		return c.overall
	}
	channel := func(shift int) uint8 { return uint8((key>>shift&31*255 + 15) / 31) }
	if c.redLowest {
		return paint(channel(0), channel(5), channel(10))
	}
	return paint(channel(10), channel(5), channel(0))
}

func paint(r, g, b uint8) *material.PBR {
	linear := geom.SRGBTable()
	return surface.Plain([4]float32{linear[r], linear[g], linear[b], 1})
}

// A group is a run of facets of one colour. A material for each takes less than half the memory of vertex colours.
type group struct {
	facets   int
	material *material.PBR
}

// groupByColor returns the groups, and the place of each facet's first corner,
// or nil if none moves. Each group is followed by the spare vertex that a mesh needs.
func groupByColor(comment []byte, attributes []uint16) (groups []group, places []int) {
	if len(attributes) == 0 {
		return nil, nil
	}
	c := conventionOf(comment)
	if first := attributes[0]; !slices.ContainsFunc(attributes, func(a uint16) bool { return a != first }) {
		switch first {
		case 0, 0x2020, 0xcccc, 0xcdcd, 0xffff: // what exporters that know nothing of colour leave there
			return []group{{len(attributes), c.overall}}, nil
		}
		return []group{{len(attributes), c.material(c.key(first))}}, nil
	}

	next := make([]int, flag+1)
	for _, attribute := range attributes {
		next[c.key(attribute)]++
	}
	start := 0
	for key, count := range next {
		if count > 0 {
			groups = append(groups, group{count, c.material(uint16(key))})
			next[key], start = start, start+3*count+1
		}
	}
	if len(groups) == 1 {
		return groups, nil
	}
	places = make([]int, len(attributes))
	for i, attribute := range attributes {
		places[i] = next[c.key(attribute)]
		next[c.key(attribute)] += 3
	}
	return groups, places
}
