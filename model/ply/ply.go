// Package ply reads the Polygon File Format, as text and in both byte orders.
package ply

import (
	"bytes"

	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/model/internal/source"
	"github.com/trigon/trigon/model/internal/surface"
	"github.com/trigon/trigon/model/internal/text"
	"github.com/trigon/trigon/scene"
	"github.com/trigon/trigon/texture"
)

// Sniff reports whether a file is PLY.
func Sniff(f *source.File) source.Match {
	if s := (text.Scanner{Data: bytes.TrimSpace(text.Head(f))}); s.Keyword() == "ply" {
		return source.Yes
	}
	return source.No
}

// A record is a row of an element.
type record struct {
	numbers []float64
	starts  []int // of each property in numbers; a list starts with its length
}

func (r *record) number(property int) float64 { return r.numbers[r.starts[property]] }

func (r *record) list(property int) []float64 {
	return r.numbers[r.starts[property]+1:][:int(r.number(property))]
}

// A consumer takes an element's records. toCome counts those that are left, this one included.
type consumer func(r *record, toCome int64) error

// A reader is the state of one load.
type reader struct {
	*source.File
	*header
	vertices  *vertices
	faces     *faces // nil if there are none
	table     surface.Table
	consumers map[*element]consumer
	materials []*material.PBR // one for each texture
}

// Decode reads a model.
func Decode(f *source.File) (*scene.Scene, error) {
	f, err := text.Open(f)
	if err != nil {
		return nil, err
	}
	r := &reader{File: f, consumers: map[*element]consumer{}}
	if r.header, err = readHeader(f); err != nil {
		return nil, err
	}
	if err := r.plan(); err != nil {
		return nil, err
	}
	read := r.readBinary
	if r.encoding == ascii {
		read = r.readText
	}
	if err := read(); err != nil {
		return nil, err
	}

	vertices, transform := r.vertices.lists.Finish(r.vertices.colors.full)
	if r.faces != nil && r.faces.uvs >= 0 {
		vertices = r.faces.spreadUVs(vertices)
	}
	parts, err := r.table.Parts(f, vertices)
	return surface.Scene(parts, transform), err
}

// plan chooses a consumer for each element that is drawn.
func (r *reader) plan() (err error) {
	named := map[string]*element{}
	for _, e := range r.elements {
		if named[e.name] == nil {
			named[e.name] = e
		}
	}
	if named["vertex"] == nil {
		return r.Broken("there is nothing to draw: the file has no vertices")
	}
	if r.vertices, err = newVertices(r.File, named["vertex"]); err != nil {
		return err
	}
	r.consumers[r.vertices.element] = r.vertices.consume

	drawn := r.vertices.element
	switch face, strips, edge := named["face"], named["tristrips"], named["edge"]; {
	case face != nil:
		if r.faces, err = newFaces(r, face); err != nil {
			return err
		}
		drawn, r.consumers[face] = face, r.faces.consume
	case strips != nil:
		if r.consumers[strips], err = r.strips(strips); err != nil {
			return err
		}
		drawn = strips
	case edge != nil && edge.findAll(edgeEnds...) != nil:
		drawn, r.consumers[edge] = edge, r.edges(edge.findAll(edgeEnds...))
	}
	if r.vertices.uvs != nil || r.faces != nil && r.faces.uvs >= 0 {
		r.wantTextures()
	}
	return r.AddPrimitives(drawn.count)
}

func (r *reader) wantTextures() {
	for _, name := range r.textures {
		m := surface.Plain([4]float32{.6, .6, .6, 1})
		r.WantTexture(m, r.SideImage(name), func(t *texture.Texture) { m.Color, m.ColorMap.Texture = [4]float32{1, 1, 1, 1}, t })
		r.materials = append(r.materials, m)
	}
	if len(r.materials) > 0 {
		r.table.Runs.Set(0, surface.Look{Material: r.materials[0]})
	}
}

func (r *reader) cutOff(e *element, toCome int64) error {
	return r.CutOff("its header counts %d of the element %q, but it holds %d", e.count, e.name, e.count-toCome)
}
