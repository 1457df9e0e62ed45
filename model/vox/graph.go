package vox

import (
	"strconv"
	"strings"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/scene"
)

// A node is a transform, a group or a shape.
type node struct {
	attributes dictionary
	frame      dictionary // of a transform: its first
	layer      int32
	children   []int32
	models     []int32 // of a shape: its first, if any

	open  bool // while its children are being built
	built *scene.Node
}

func (d *document) readNode(kind string, r *reader) {
	id := r.int()
	n := &node{attributes: r.dictionary(), layer: -1}
	d.nodes[id] = n
	switch kind {
	case "nTRN":
		n.children = []int32{r.int()}
		r.int() // reserved
		if n.layer = r.int(); r.int() > 0 {
			n.frame = r.dictionary()
		}
	case "nGRP":
		for count := r.int(); count > 0 && !r.short; count-- {
			n.children = append(n.children, r.int())
		}
	case "nSHP":
		if r.int() > 0 {
			n.models = []int32{r.int()}
		}
	}
}

func (d *document) build(id int32, depth int) (*scene.Node, error) {
	n := d.nodes[id]
	switch {
	case n == nil:
		return nil, d.Broken("node %d does not exist", id)
	case n.open:
		return nil, d.Broken("the nodes form a cycle: node %d contains itself", id)
	case n.built != nil:
		return n.built, nil
	}
	if err := d.CheckDepth(depth); err != nil {
		return nil, err
	}
	transform, ok := placement(n.frame)
	if !ok {
		return nil, d.Broken("node %d has the invalid rotation %.20q or translation %.40q", id, n.frame["_r"], n.frame["_t"])
	}
	n.built = &scene.Node{Name: n.attributes["_name"], Transform: transform}
	if n.attributes["_hidden"] == "1" || d.hiddenLayers[n.layer] {
		return n.built, nil
	}
	n.open = true
	for _, child := range n.children {
		built, err := d.build(child, depth+1)
		if err != nil {
			return nil, err
		}
		n.built.Children = append(n.built.Children, built)
	}
	n.open = false
	for _, index := range n.models {
		if index < 0 || int(index) >= len(d.models) {
			return nil, d.Broken("node %d shows model %d, but the file has %d", id, index, len(d.models))
		}
		built, err := d.buildModel(d.models[index])
		if err != nil {
			return nil, err
		}
		n.built.Children = append(n.built.Children, built)
	}
	return n.built, nil
}

// buildModel returns a model's node, which puts the voxel corner nearest its middle at the origin.
func (d *document) buildModel(m *model) (*scene.Node, error) {
	if m.built != nil {
		return m.built, nil
	}
	if err := d.Context.Err(); err != nil {
		return nil, err
	}
	rectangles := d.mesher.cover(m.voxels, &d.palette)
	if err := d.AddPrimitives(2 * int64(len(rectangles))); err != nil {
		return nil, err
	}
	parts, err := d.palette.parts(rectangles)
	pivot := geom.Vec3{float64(m.size[0] / 2), float64(m.size[1] / 2), float64(m.size[2] / 2)}
	m.built = &scene.Node{Transform: geom.Translate(pivot.Scale(-1)), Parts: parts}
	return m.built, err
}

// placement reads a frame. Its rotation is a byte: two bits each for the column that
// is not zero in the first and in the second row, then a sign bit for each row.
func placement(frame dictionary) (m geom.Mat4, ok bool) {
	const unrotated = 1 << 2
	code := uint64(unrotated)
	if text := frame["_r"]; text != "" {
		code, _ = strconv.ParseUint(text, 10, 7)
	}
	first, second := code&3, code>>2&3
	if first == second || first == 3 || second == 3 {
		return m, false
	}
	for row, column := range [3]uint64{first, second, 3 - first - second} {
		m[4*int(column)+row] = float64(1 - 2*int(code>>(4+row)&1))
	}
	offsets := strings.Fields(frame["_t"])
	for axis, text := range offsets[:min(len(offsets), 3)] {
		var err error
		if m[12+axis], err = strconv.ParseFloat(text, 64); err != nil {
			return m, false
		}
	}
	m[15] = 1
	return m, m.Column(3).Finite()
}
