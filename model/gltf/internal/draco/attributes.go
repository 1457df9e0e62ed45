package draco

import (
	"fmt"
	"math"
)

// How an attribute's values are stored.
const (
	storedVerbatim = iota
	storedIntegers
	storedQuantized
	storedOctahedral
)

const semanticPosition = 0

// A group is the attributes that are stored in one order.
type group struct {
	table      *cornerTable // nil in a sequential mesh
	walk       uint8
	attributes []*attribute
}

type attribute struct {
	Attribute
	semantic, storage uint8
	order             *order  // nil in a sequential mesh, whose entries are its points
	values            []int32 // by entry, unless stored verbatim
}

// width returns how many integers an entry has.
func (a *attribute) width() int {
	if a.storage == storedOctahedral {
		return 2
	}
	return a.Components
}

func (d *decoder) readAttributes() {
	groups := make([]group, d.uint8())
	if d.surface != nil {
		for i := range groups {
			d.readGroupConnectivity(&groups[i])
		}
	}
	var positions *attribute
	for i := range groups {
		groups[i].attributes = d.readDescriptions()
	}
	for _, g := range groups {
		if d.err != nil {
			return
		}
		var o *order
		entries := d.mesh.Vertices
		if g.table != nil {
			o = d.surface.order(g.table, g.walk)
			if entries = len(o.corners); entries > d.mesh.Vertices {
				d.fail(errConnectivity)
			}
		}
		for _, a := range g.attributes {
			if a.order = o; a.storage == storedVerbatim {
				a.Data = d.take(entries * a.Components * a.Type.size())
			} else {
				d.readValues(a, entries, positions)
			}
			if a.semantic == semanticPosition && positions == nil {
				positions = a
			}
		}
		for _, a := range g.attributes {
			if d.err != nil {
				return
			}
			d.restore(a)
			d.mesh.Attributes = append(d.mesh.Attributes, a.Attribute)
		}
	}
}

func (d *decoder) readGroupConnectivity(g *group) {
	seamSet, hasSeams := int(int8(d.uint8())), d.uint8() != 0
	g.table, g.walk = d.surface.base, d.uint8()
	switch {
	case g.walk > walkByDegree:
		d.unsupported("attribute traversal", g.walk)
	case seamSet >= len(d.surface.seamed) || hasSeams && seamSet < 0:
		d.fail(errConnectivity)
	case hasSeams:
		g.table = d.surface.seamed[seamSet]
	}
}

// maxAttributes bounds the probability tables, each of which can be far larger than its data.
const maxAttributes = 255

func (d *decoder) readDescriptions() []*attribute {
	n := d.count()
	if n > maxAttributes-d.attributes {
		d.fail(fmt.Errorf("the mesh passes the limit of %d attributes", maxAttributes))
		return nil
	}
	d.attributes += n
	attributes := make([]*attribute, n)
	for i := range attributes {
		a := &attribute{semantic: d.uint8()}
		a.Type, a.Components = Type(d.uint8()), int(d.uint8())
		d.uint8() // whether it is normalized, which glTF's accessor decides
		a.ID = uint32(d.varint())
		attributes[i] = a
	}
	for _, a := range attributes {
		a.storage = d.uint8()
		if !a.valid() {
			d.fail(fmt.Errorf("attribute %d cannot have %d components of type %d in coding %d", a.ID, a.Components, a.Type, a.storage))
			return nil
		}
		// Prediction may visit every face, so very few vertices earn no discount.
		faces := len(d.mesh.Indices) / 12
		d.reserve(max(d.mesh.Vertices, faces/2), a.Components*max(a.Type.size(), 4))
	}
	return attributes
}

func (a *attribute) valid() bool {
	if a.Components == 0 || a.Type < Int8 || a.Type > Bool {
		return false
	}
	switch a.storage {
	case storedIntegers:
		return a.Type <= Uint32
	case storedQuantized:
		return a.Type == Float32
	case storedOctahedral:
		return a.Type == Float32 && a.Components == 3
	}
	return a.storage == storedVerbatim
}

// restore fills in a.Data: for each point, its entry in the attribute's own type.
func (d *decoder) restore(a *attribute) {
	size := a.Components * a.Type.size()
	var put func(dst []byte, entry int)
	switch a.storage {
	case storedVerbatim:
		stored := a.Data
		put = func(dst []byte, entry int) { copy(dst, stored[entry*size:]) }
	case storedIntegers:
		put = a.narrow
	case storedQuantized:
		put = d.readDequantizer(a)
	case storedOctahedral:
		grid := d.octahedron(d.uint8())
		put = func(dst []byte, entry int) {
			x, y, z := grid.unitVector(a.values[2*entry], a.values[2*entry+1])
			putFloat(dst, 0, x)
			putFloat(dst, 1, y)
			putFloat(dst, 2, z)
		}
	}
	if d.err != nil {
		return
	}
	a.Data = make([]byte, d.mesh.Vertices*size)
	for point := range d.mesh.Vertices {
		entry := point
		if a.order != nil {
			entry = int(a.order.entry(d.surface.points[point]))
		}
		put(a.Data[point*size:][:size], entry)
	}
}

func (a *attribute) narrow(dst []byte, entry int) {
	size := a.Type.size()
	for c, v := range a.values[entry*a.Components:][:a.Components] {
		for b := range size {
			dst[c*size+b] = byte(v >> (8 * b))
		}
	}
}

func (d *decoder) readDequantizer(a *attribute) func(dst []byte, entry int) {
	origin := make([]float32, a.Components)
	for c := range origin {
		origin[c] = d.float32()
	}
	extent, bits := d.float32(), d.uint8()
	if bits < 1 || bits > 30 {
		d.unsupported("quantization depth", bits)
	}
	step := extent / float32(int32(1)<<bits-1)
	return func(dst []byte, entry int) {
		for c, v := range a.values[entry*len(origin):][:len(origin)] {
			putFloat(dst, c, float32(float32(v)*step)+origin[c])
		}
	}
}

func putFloat(dst []byte, component int, v float32) {
	le.PutUint32(dst[4*component:], math.Float32bits(v))
}
