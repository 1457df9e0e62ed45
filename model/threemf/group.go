package threemf

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/texture"
)

// mostLayers bounds the work for each texel of a multiproperty.
const mostLayers = 16

// rgba is a linear colour with straight alpha.
type rgba = [4]float32

// The elements that hold groups of properties.
const (
	baseMaterials   = "basematerials"
	colorGroup      = "colorgroup"
	textureGroup    = "texture2dgroup"
	composites      = "compositematerials"
	multiProperties = "multiproperties"
)

// A group is a list of properties. Once linked, it has colors, or uvs and a picture, or layers.
type group struct {
	element string
	colors  []rgba
	uvs     [][2]float32
	picture *picture
	layers  []layer
	stacks  [][]uint32 // of a multiproperty: an entry of each layer

	refers   []uint32    // the ids of its texture, its base materials or its layers
	mixed    []uint32    // of composites: which of the base materials
	shares   [][]float64 // of composites: how much of each
	multiply []bool      // of each layer but the first

	linked   bool
	fault    error
	top      int           // what onlyTexture found: the layer plus one, or -1
	material *material.PBR // of a textured group
}

type layer struct {
	*group
	multiply bool
}

// A swatch is one entry of a group. The zero value is no colour.
type swatch struct {
	group *group
	entry uint32
}

type picture struct {
	path    string
	sampler texture.Sampler
	bounded [2]bool // whether there is nothing outside 0 to 1, along u and v
}

func readPicture(t *tag) *picture {
	wraps := map[string]texture.Wrap{"mirror": texture.Mirror, "clamp": texture.Clamp, "none": texture.Clamp}
	u, v := t.text("tilestyleu"), t.text("tilestylev")
	p := &picture{path: t.text("path"), sampler: texture.Sampler{WrapU: wraps[u], WrapV: wraps[v]}, bounded: [2]bool{u == "none", v == "none"}}
	if t.text("filter") == "nearest" {
		p.sampler.Magnify = texture.Nearest
	}
	return p
}

// openGroup returns nil if the tag starts no group.
func openGroup(t *tag) *group {
	switch t.name {
	case baseMaterials:
		return &group{element: baseMaterials}
	case colorGroup:
		return &group{element: colorGroup}
	case textureGroup:
		return &group{element: textureGroup, refers: []uint32{t.index("texid")}}
	case composites:
		return &group{element: composites, refers: []uint32{t.index("matid")}, mixed: t.indices("matindices")}
	case multiProperties:
		g := &group{element: multiProperties, refers: t.indices("pids")}
		for method := range strings.FieldsSeq(t.raw("blendmethods")) {
			g.multiply = append(g.multiply, method == "multiply")
		}
		return g
	}
	return nil
}

func (g *group) add(t *tag) {
	switch {
	case g.element == baseMaterials && t.name == "base", g.element == colorGroup && t.name == "color":
		text := cmp.Or(t.raw("color"), t.raw("displaycolor"))
		c, ok := parseColor(text)
		if !ok && text != "" {
			g.fault = fmt.Errorf("%.40q is not a colour", text)
		}
		if g.element == baseMaterials && c[3] == 0 { // Nobody means a material that cannot be seen.
			c[3] = 1
		}
		g.colors = append(grow(g.colors, 1), c)
	case g.element == textureGroup && t.name == "tex2coord":
		g.uvs = append(grow(g.uvs, 1), [2]float32{float32(t.number("u")), float32(1 - t.number("v"))})
	case g.element == composites && t.name == "composite":
		g.shares = append(g.shares, t.numbers("values"))
	case g.element == multiProperties && t.name == "multi":
		g.stacks = append(g.stacks, t.indices("pindices"))
	}
}

// parseColor reads #RRGGBB or #RRGGBBAA. For anything else it returns a light grey.
func parseColor(text string) (rgba, bool) {
	digits := strings.Trim(text, "#\" \t\r\n")
	value, err := strconv.ParseUint(digits, 16, 32)
	if err != nil || len(digits) != 6 && len(digits) != 8 {
		return rgba{.6, .6, .6, 1}, false
	}
	if len(digits) == 6 {
		value = value<<8 | 0xff
	}
	linear := geom.SRGBTable()
	return rgba{linear[byte(value>>24)], linear[byte(value>>16)], linear[byte(value>>8)], float32(byte(value)) / 255}, true
}

func (g *group) size() int { return max(len(g.colors), len(g.uvs), len(g.stacks)) }

// link resolves the ids in a group, once.
func (p *part) link(g *group) error {
	if !g.linked && g.fault == nil {
		switch g.element {
		case textureGroup:
			if g.picture = p.pictures[g.refers[0]]; g.picture == nil {
				g.fault = fmt.Errorf("texture %d does not exist", g.refers[0])
			}
		case composites:
			g.fault = g.mix(p.groups[g.refers[0]])
		case multiProperties:
			g.fault = p.stack(g)
		}
	}
	g.linked = true
	return g.fault
}

// mix works out the colours of composite materials.
func (g *group) mix(base *group) error {
	if base == nil || base.element != baseMaterials || len(g.mixed) == 0 || int(slices.Max(g.mixed)) >= len(base.colors) {
		return errors.New("a composite is made of base materials that do not exist")
	}
	blend := func(shares []float64) (c rgba, ok bool) {
		var total float32
		for i, share := range shares[:min(len(shares), len(g.mixed))] {
			total += float32(max(share, 0))
			c = addScaled(c, base.colors[g.mixed[i]], float32(max(share, 0)))
		}
		return rgba{c[0] / total, c[1] / total, c[2] / total, c[3] / total}, total > 0
	}
	even, _ := blend(slices.Repeat([]float64{1}, len(g.mixed)))
	for _, shares := range g.shares {
		c, ok := blend(shares)
		if !ok {
			c = even
		}
		g.colors = append(g.colors, c)
	}
	return nil
}

// stack links the layers of a multiproperty. Without a texture among them, it becomes a list of colours.
func (p *part) stack(g *group) error {
	if len(g.refers) == 0 || len(g.refers) > mostLayers {
		return fmt.Errorf("a multiproperty has %d layers, not 1 to %d", len(g.refers), mostLayers)
	}
	for i, id := range g.refers {
		below := p.groups[id]
		if below == nil || below.element == multiProperties {
			return fmt.Errorf("the property group %d is not one that can be a layer", id)
		}
		if err := p.link(below); err != nil {
			return err
		}
		g.layers = append(g.layers, layer{below, i > 0 && i <= len(g.multiply) && g.multiply[i-1]})
		for _, stack := range g.stacks {
			if n := entryIn(stack, i); int(n) >= below.size() {
				return fmt.Errorf("the property group %d has no entry %d", id, n)
			}
		}
	}
	if !slices.ContainsFunc(g.layers, layer.textured) {
		for entry := range g.stacks {
			g.colors = append(g.colors, composite(g.layers, func(i int) rgba { return g.layers[i].colors[g.entryOf(i, uint32(entry))] }))
		}
		g.layers = nil
	}
	return nil
}

// entryOf returns what an entry of a multiproperty takes from a layer.
func (g *group) entryOf(layer int, entry uint32) uint32 { return entryIn(g.stacks[entry], layer) }

func entryIn(stack []uint32, layer int) uint32 {
	if layer < len(stack) {
		return stack[layer]
	}
	return 0
}

func (l layer) textured() bool { return l.picture != nil }

// composite blends the layers' colours from the first up. The result is opaque.
func composite(layers []layer, colorOf func(layer int) rgba) rgba {
	c := colorOf(0)
	for i := 1; i < len(layers); i++ {
		if over := colorOf(i); layers[i].multiply {
			c = rgba{c[0] * over[0], c[1] * over[1], c[2] * over[2]}
		} else {
			c = addScaled(addScaled(rgba{}, c, 1-over[3]), over, over[3])
		}
	}
	c[3] = 1
	return c
}

func addScaled(sum, c rgba, weight float32) rgba {
	return rgba{sum[0] + float32(c[0]*weight), sum[1] + float32(c[1]*weight), sum[2] + float32(c[2]*weight), sum[3] + float32(c[3]*weight)}
}
