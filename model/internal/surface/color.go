package surface

import (
	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/pipeline"
)

// Matte is the roughness of a surface that its file says nothing of.
const Matte = .6

// Plain returns a two-sided plastic of a linear colour, for files that say no more than that.
func Plain(color [4]float32) *material.PBR {
	m := material.NewPBR(color)
	m.Roughness, m.DoubleSided = Matte, true
	return m
}

// Color returns a colour as the file gives it, for decodeColors.
func Color(r, g, b float64) [4]float32 { return [4]float32{float32(r), float32(g), float32(b), 1} }

// decodeColors turns sRGB colours into linear ones. Their largest value says
// whether they run to 1, 255 or 65535; full is the least that it may say. A
// zero element stands for a colour that the file left out, and becomes grey.
func decodeColors(colors [][4]float32, full float32) {
	for i := range colors {
		for _, channel := range colors[i][:3] {
			if channel > 2*full && full < 65535 { // baked light overshoots 1 a little
				full = 255
				if channel > 2*full {
					full = 65535
				}
			}
		}
	}
	linear, scale := geom.SRGBTable(), 255/full
	for i := range colors {
		color := &colors[i]
		for c, channel := range color[:3] {
			level := uint8(0)
			if color[3] == 0 {
				level = 200
			} else if channel > 0 {
				level = uint8(min(float32(channel*scale)+.5, 255))
			}
			color[c] = linear[level]
		}
		color[3] = 1
	}
}

// FaceColors holds a colour for each triangle.
type FaceColors struct {
	palette [][4]float32
	known   map[[4]float32]uint32
	entries []uint32
}

// Add gives a colour to the triangles from first up to end. Those skipped have none.
func (c *FaceColors) Add(first, end int, color [4]float32) {
	if c.palette == nil {
		c.palette, c.known = make([][4]float32, 1), map[[4]float32]uint32{}
	}
	var entry uint32
	if last := len(c.entries) - 1; last >= 0 && c.palette[c.entries[last]] == color {
		entry = c.entries[last]
	} else {
		entry = c.known[color]
	}
	if entry == 0 {
		entry, c.palette = uint32(len(c.palette)), append(c.palette, color)
		if len(c.known) < 1<<12 { // with more, neighbours seldom share one
			c.known[color] = entry
		}
	}
	c.entries, _ = Extend(c.entries, end-len(c.entries), 0)
	for i := first; i < end; i++ {
		c.entries[i] = entry
	}
}

// paint returns the vertices split where colours meet, and renumbers indices. See decodeColors for full.
func (c *FaceColors) paint(v pipeline.Vertices, indices []uint32, full float32) pipeline.Vertices {
	decodeColors(c.palette, full)
	c.entries, _ = Extend(c.entries, len(indices)/3-len(c.entries), 0)
	var combiner Combiner[uint32]
	combiner.Reserve(len(v.Positions), 2*len(v.Positions))
	for i, index := range indices {
		indices[i] = combiner.Vertex(index, c.entries[i/3])
	}
	v.Colors = nil
	v = combiner.Spread(v)
	v.Colors = Values(&combiner, func(entry uint32) [4]float32 { return c.palette[entry] })
	return v
}
