package ply

import (
	"math"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/model/internal/source"
	"github.com/trigon/trigon/model/internal/surface"
)

// batchSize is how many vertices are gathered before they join the lists.
const batchSize = 4096

// colors says where an element keeps its colour.
type colors struct {
	channels []int // nil if it has none
	full     float32
	splat    bool // the channels are the constant term of a Gaussian splat's spherical harmonics
}

func findColors(e *element) colors {
	c := colors{full: 1, channels: e.findAll("red green blue", "r g b", "diffuse_red diffuse_green diffuse_blue")}
	if c.channels == nil {
		c.channels, c.splat = e.findAll("f_dc_0 f_dc_1 f_dc_2"), true
	} else if !e.properties[c.channels[0]].item.float {
		c.full = 255
	}
	return c
}

func (c *colors) of(r *record) (red, green, blue float64) {
	red, green, blue = r.number(c.channels[0]), r.number(c.channels[1]), r.number(c.channels[2])
	if c.splat {
		level := func(term float64) float64 { return min(1, .5+float64(term*(.5/math.SqrtPi))) }
		return level(red), level(green), level(blue)
	}
	return red, green, blue
}

// vertices reads the vertex element.
type vertices struct {
	*element
	position, normal, uvs []int // properties
	uvScale               float64
	colors                colors

	batch surface.Batch
	lists surface.Lists
}

func newVertices(f *source.File, e *element) (*vertices, error) {
	v := &vertices{
		element: e, colors: findColors(e), uvScale: 1,
		position: e.findAll("x y z"),
		normal:   e.findAll("nx ny nz", "normal_x normal_y normal_z"),
		uvs:      e.findAll("s t", "u v", "texture_u texture_v", "texture_s texture_t"),
	}
	switch {
	case e.find(false, "packed_position") >= 0:
		return nil, f.Unsupported("compressed Gaussian splats are not supported")
	case v.position == nil:
		return nil, f.Broken("the vertices lack the properties x, y and z")
	}
	if v.uvs != nil {
		if t := e.properties[v.uvs[0]].item; !t.signed && t.size <= 2 {
			v.uvScale = 1 / float64(int(1)<<(8*t.size)-1)
		}
	}
	return v, nil
}

// add may be called from several goroutines.
func (v *vertices) add(b *surface.Batch, r *record) {
	b.Points = append(b.Points, geom.Vec3{})
	point := &b.Points[len(b.Points)-1]
	point[0], point[1], point[2] = r.number(v.position[0]), r.number(v.position[1]), r.number(v.position[2])
	if v.normal != nil {
		b.Normals = append(b.Normals, [3]float32{})
		normal := &b.Normals[len(b.Normals)-1]
		normal[0], normal[1], normal[2] = float32(r.number(v.normal[0])), float32(r.number(v.normal[1])), float32(r.number(v.normal[2]))
	}
	if v.uvs != nil {
		b.UVs = append(b.UVs, surface.UV(r.number(v.uvs[0])*v.uvScale, float64(r.number(v.uvs[1])*v.uvScale)))
	}
	if v.colors.channels != nil {
		b.SetColor(v.colors.of(r))
	}
}

func (v *vertices) flush(b *surface.Batch) {
	v.lists.Add(b, float64(v.count-int64(v.lists.Positions.Len()+len(b.Points)))/batchSize)
	b.Reset()
}

func (v *vertices) consume(r *record, toCome int64) error {
	if v.add(&v.batch, r); len(v.batch.Points) == batchSize || toCome == 1 {
		v.flush(&v.batch)
	}
	return nil
}
