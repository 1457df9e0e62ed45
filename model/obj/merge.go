package obj

import (
	"fmt"
	"strings"

	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/model/internal/source"
	"github.com/trigon/trigon/model/internal/surface"
	"github.com/trigon/trigon/model/internal/text"
)

// manyFacets is the number of normals from which one for each face gives way to
// flat shading. That needs no vertex for each corner, and differs only in the
// fold of a bent quad, which is by then too small to see.
const manyFacets = 1 << 16

// An attribute is what sets apart the vertices at one position. Its numbers
// count from 1. Without a normal, a negative number names the smoothing group.
type attribute struct{ uv, normal int32 }

// A pattern gives each corner's attribute from its position, as long as the
// file numbers its lists in step. Positions then serve as vertices, unchanged.
type pattern struct {
	uvs, normals int32 // all ones where the corners have them
	group        int32 // negative, where they have no normals
}

func (p pattern) attribute(position int32) attribute {
	return attribute{position & p.uvs, position&p.normals | p.group}
}

// loose holds lines or points.
type loose struct {
	indices []uint32
	runs    surface.Runs
}

// A merger joins the blocks in the file's order.
type merger struct {
	file    *source.File
	library *library

	lists          surface.Lists
	polypaint      []byte
	faces          surface.Faces
	runs           surface.Runs
	lines, points  loose
	pattern        pattern
	combiner       *surface.Combiner[attribute] // nil while the pattern holds
	likelyVertices int
	furthest       reach
	furthestPiece  int64

	names       names
	material    *material.PBR
	group       int32            // negative, or 0 for none
	groups      map[string]int32 // nil unless the file says what is smooth
	anyNormal   bool
	anyCurved   bool // some triangle has normals that differ
	faceted     bool // normals were dropped, as manyFacets says
	anyFreeForm bool
}

func (m *merger) merge(piece *text.Piece, b *block) error {
	before := corner{int32(m.lists.Positions.Len()), int32(len(m.lists.UVs)), int32(len(m.lists.Normals))}
	if max(before[position], before[uv], before[normal]) >= backwards/2 {
		return m.file.OverLimit("the model has more than %d vertices", backwards/2)
	}
	if b.behind.number < 0 && b.behind.number+backwards+before[position] < 1 {
		return &text.SyntaxError{At: b.behind.at, Message: "a negative vertex number reaches back before the first vertex"}
	}
	if b.ahead.number > m.furthest.number {
		m.furthest, m.furthestPiece = b.ahead, piece.Offset
		// A face may come before its vertices, but the rest of the file must have room for them.
		if room := (m.file.Size() - piece.Offset) / int64(len("v 0 0 0")); int64(b.ahead.number) > int64(before[position])+room {
			return &text.SyntaxError{At: b.ahead.at, Message: fmt.Sprintf("vertex number %d is out of range", b.ahead.number)}
		}
	}
	if err := m.file.AddPrimitives(int64(b.faces.Len())); err != nil {
		return err
	}
	m.lists.Add(&b.Batch, 0)
	m.polypaint = append(m.polypaint, b.polypaint...)
	if b.relative {
		resolve(b.corners, before)
	}

	done := 0
	for _, s := range b.statements {
		m.addCorners(b, done, s.corner)
		done = s.corner
		resolve(s.corners, before)
		if err := m.apply(s); err != nil {
			return err
		}
	}
	m.addCorners(b, done, len(b.corners))
	m.faces.Append(&b.faces, 0)
	return nil
}

// resolve turns the numbers that count backwards into plain ones.
func resolve(corners []corner, before corner) {
	for i := range corners {
		for list, number := range corners[i] {
			if number < 0 {
				corners[i][list] = max(0, number+backwards+before[list])
			}
		}
	}
}

// addCorners fills in the block's indices from start to end, which share a material and a smoothing group.
func (m *merger) addCorners(b *block, start, end int) {
	indices, hadNormals := b.faces.Indices, false
	for i := start; i < end; i += 3 {
		t := (*[3]corner)(b.corners[i:])
		hasNormals := t[0][normal] != 0 && t[1][normal] != 0 && t[2][normal] != 0
		curved := t[0][normal] != t[1][normal] || t[0][normal] != t[2][normal]
		m.anyCurved = m.anyCurved || curved || !hasNormals && m.group != 0
		group := m.group
		if t[0][normal] > manyFacets && !m.anyCurved {
			hasNormals, group, m.faceted = false, 0, true
		}
		if i == start || hasNormals != hadNormals {
			m.runs.Set(len(m.faces.Indices)+i, surface.Look{Material: m.material, Flat: !hasNormals && group == 0, Node: m.names.node()})
			hadNormals, m.anyNormal = hasNormals, m.anyNormal || hasNormals
		}
		if !hasNormals {
			t[0][normal], t[1][normal], t[2][normal] = group, group, group
		}
		if len(m.faces.Indices)+i == 0 {
			m.pattern = pattern{uvs: -min(t[0][uv], 1), normals: -min(max(t[0][normal], 0), 1), group: min(t[0][normal], 0)}
		}
		for j := range t {
			c := &t[j]
			own := attribute{c[uv], c[normal]}
			if m.combiner == nil {
				if own == m.pattern.attribute(c[position]) {
					indices[i+j] = uint32(c[position] - 1)
					continue
				}
				m.startCombining(m.faces.Indices, indices[:i+j])
			}
			indices[i+j] = m.combiner.Vertex(uint32(c[position]-1), own)
		}
	}
}

// startCombining renumbers the indices that followed the pattern.
func (m *merger) startCombining(earlier ...[]uint32) {
	m.combiner = new(surface.Combiner[attribute])
	m.combiner.Reserve(m.lists.Positions.Len(), m.likelyVertices+m.likelyVertices/8)
	for _, indices := range earlier {
		for i, index := range indices {
			indices[i] = m.combiner.Vertex(index, m.pattern.attribute(int32(index)+1))
		}
	}
}

func (m *merger) apply(s statement) (err error) {
	switch s.keyword {
	case useMaterial:
		m.material, err = m.library.use(s.argument)
	case materialLibrary:
		m.library.name(s.argument)
	case smoothingGroup:
		m.setGroup(strings.ToLower(s.argument))
	case objectName:
		m.names.setObject(s.argument)
	case groupName:
		m.names.setGroup(s.argument)
	case freeForm:
		m.anyFreeForm = true
	case lineStrip:
		m.lines.runs.Set(len(m.lines.indices), surface.Look{Material: m.material, Node: m.names.node()})
		for i := 1; i < len(s.corners); i++ {
			m.lines.indices = append(m.lines.indices, uint32(s.corners[i-1][position]-1), uint32(s.corners[i][position]-1))
		}
		err = m.file.AddPrimitives(int64(max(0, len(s.corners)-1)))
	case points:
		m.points.runs.Set(len(m.points.indices), surface.Look{Material: m.material, Node: m.names.node()})
		for _, c := range s.corners {
			m.points.indices = append(m.points.indices, uint32(c[position]-1))
		}
		err = m.file.AddPrimitives(int64(len(s.corners)))
	}
	return err
}

func (m *merger) setGroup(name string) {
	if m.groups == nil {
		m.groups = map[string]int32{}
	}
	if m.group = m.groups[name]; m.group == 0 && name != "" && name != "0" && name != "off" {
		m.group = -1 - int32(len(m.groups))
		m.groups[name] = m.group
	}
}
