package gltf

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/scene"
)

type primitive struct {
	Attributes map[string]ref    `json:"attributes"`
	Indices    ref               `json:"indices"`
	Material   ref               `json:"material"`
	Mode       optional[integer] `json:"mode"`
	Targets    []map[string]ref  `json:"targets"`
	Extensions struct {
		Draco    *dracoPrimitive `json:"KHR_draco_mesh_compression"`
		Variants struct {
			Mappings []struct {
				Material ref   `json:"material"`
				Variants []ref `json:"variants"`
			} `json:"mappings"`
		} `json:"KHR_materials_variants"`
	} `json:"extensions"`

	geometry *geometry
}

// geometry holds the accessors of a primitive.
type geometry struct {
	attributes map[string]*accessor
	indices    *accessor // nil if there are none
}

// A pose is what a node does to the shape of its mesh.
type pose struct {
	weights []float32
	skin    *skin
}

// geometryOf is the one place where a primitive's attributes and indices come from. It is called once for each.
func (l *loader) geometryOf(p *primitive) (_ *geometry, err error) {
	g := &geometry{attributes: map[string]*accessor{}}
	for _, name := range slices.Sorted(maps.Keys(p.Attributes)) {
		if r := p.Attributes[name]; r != none {
			if g.attributes[name], err = lookUp("accessor", l.doc.Accessors, r); err != nil {
				return nil, err
			}
		}
	}
	if p.Indices != none {
		if g.indices, err = lookUp("accessor", l.doc.Accessors, p.Indices); err != nil {
			return nil, err
		}
	}
	return g, l.applyDraco(p, g)
}

// parts returns those of a mesh's primitives that keep accepts, in a pose.
// Calls with the same key share them.
func (l *loader) parts(r ref, posed pose, keep func(*primitive) bool, key string) ([]scene.Part, error) {
	m := &l.doc.Meshes[r.index()]
	parts, done := m.parts[key]
	if done {
		return parts, nil
	}
	for i := range m.Primitives {
		// The specification has primitives without positions skipped.
		if p := &m.Primitives[i]; p.Attributes["POSITION"] != none && keep(p) {
			part, err := l.part(p, posed)
			if err != nil {
				return nil, l.within(fmt.Sprintf("mesh %v, primitive %d", r, i), err)
			}
			parts = append(parts, part)
		}
	}
	if m.parts == nil {
		m.parts = map[string][]scene.Part{}
	}
	m.parts[key] = slices.Clip(parts)
	return m.parts[key], nil
}

func (l *loader) part(p *primitive, posed pose) (part scene.Part, err error) {
	if err := l.place(1); err != nil {
		return part, err
	}
	uvSets := [2]integer{0, unusedSet}
	if r := p.materialIn(l.variant); r != none {
		m, err := l.material(r)
		if err != nil {
			return part, err
		}
		part.Material, uvSets = m.built, m.uvSets
	}
	topology, err := p.topology()
	if err != nil {
		return part, err
	}
	if p.geometry == nil {
		if p.geometry, err = l.geometryOf(p); err != nil {
			return part, err
		}
	}
	vertices, err := l.vertices(p, posed, uvSets)
	if err != nil {
		return part, err
	}
	part.Mesh, err = l.assemble(topology, vertices, p.geometry.indices)
	return part, err
}

func (p *primitive) materialIn(variant ref) ref {
	for _, mapping := range p.Extensions.Variants.Mappings {
		if variant != none && slices.Contains(mapping.Variants, variant) {
			return mapping.Material
		}
	}
	return p.Material
}

func (p *primitive) topology() (pipeline.Topology, error) {
	if p.Extensions.Draco != nil { // A strip, too, decodes to a list.
		return pipeline.Triangles, nil
	}
	modes := [...]pipeline.Topology{
		pipeline.Points, pipeline.Lines, pipeline.LineLoop, pipeline.LineStrip,
		pipeline.Triangles, pipeline.TriangleStrip, pipeline.TriangleFan,
	}
	if mode := p.Mode.or(4); mode < integer(len(modes)) {
		return modes[mode], nil
	}
	return 0, fmt.Errorf("the mode %d is unknown", p.Mode.value)
}

func (l *loader) vertices(p *primitive, posed pose, uvSets [2]integer) (v pipeline.Vertices, err error) {
	get := func(name string, form shape) (values []float32) {
		if err == nil && p.geometry.attributes[name] != nil {
			values, err = l.morphed(p, name, form, posed.weights)
			err = l.within(name, err)
		}
		return values
	}
	uvs := func(set integer) [][2]float32 {
		return reinterpret[[2]float32](get("TEXCOORD_"+strconv.Itoa(int(set)), exactly(2)))
	}
	v.Positions = reinterpret[[3]float32](get("POSITION", exactly(3)))
	v.Normals = reinterpret[[3]float32](get("NORMAL", exactly(3)))
	if v.Normals != nil { // Without normals, the specification has tangents ignored.
		v.Tangents = reinterpret[[4]float32](get("TANGENT", shape{3, 4, 1}))
	}
	v.Colors = reinterpret[[4]float32](get("COLOR_0", shape{3, 4, 1}))
	v.UVs, v.UVs1 = uvs(uvSets[0]), uvs(uvSets[1])
	if err != nil || posed.skin == nil {
		return v, err
	}
	return l.deform(v, p.geometry, posed.skin)
}

// attribute returns one value for each vertex of a primitive.
func (l *loader) attribute(g *geometry, a *accessor, form shape) ([]float32, error) {
	count := g.attributes["POSITION"].Count
	if a.Count < count {
		return nil, fmt.Errorf("it has %d values for %d vertices", a.Count, count)
	}
	values, err := l.floats(a, form)
	if err != nil {
		return nil, err
	}
	return values[:int(count)*form.width], nil
}

// morphed returns an attribute with the primitive's morph targets added in.
func (l *loader) morphed(p *primitive, name string, form shape, weights []float32) ([]float32, error) {
	a := p.geometry.attributes[name]
	if name == "COLOR_0" || name == "NORMAL" || name == "TANGENT" {
		a.Normalized = true // Whole numbers can mean nothing else here, and exporters forget to say so.
	}
	values, err := l.attribute(p.geometry, a, form)
	if err != nil {
		return nil, err
	}
	shared := true
	for i, weight := range weights[:min(len(weights), len(p.Targets))] {
		if weight == 0 || p.Targets[i][name] == none {
			continue
		}
		var offsets []float32
		target, err := lookUp("accessor", l.doc.Accessors, p.Targets[i][name])
		if err == nil {
			offsets, err = l.attribute(p.geometry, target, shape{least: form.least, width: form.width})
		}
		if err == nil {
			err = l.charge(4 * int64(len(values)))
		}
		if err != nil {
			return nil, l.within("morph target "+strconv.Itoa(i), err)
		}
		if shared {
			values, shared = append(make([]float32, 0, cap(values)), values...), false
		}
		for j, offset := range offsets {
			values[j] += float32(weight * offset)
		}
	}
	return values, nil
}

func (l *loader) assemble(topology pipeline.Topology, v pipeline.Vertices, a *accessor) (*pipeline.Mesh, error) {
	primitives := int64(len(v.Positions))
	if a != nil {
		if a.components() != 1 {
			return nil, errors.New("the indices are not of type SCALAR")
		}
		primitives = int64(a.Count)
	}
	list := topology == topology.List()
	if list {
		primitives /= int64(topology.Corners())
	} else if topology != pipeline.LineLoop {
		primitives = max(0, primitives-int64(topology.Corners()-1))
	}
	if err := l.AddPrimitives(primitives); err != nil {
		return nil, err
	}
	if a == nil {
		if list {
			v = firstVertices(v, int(primitives)*topology.Corners())
		}
		return pipeline.NewUnindexedMesh(topology, v)
	}

	indices, err := read[uint32](l, a, exactly(1))
	if err != nil {
		return nil, l.within("indices", err)
	}
	if list {
		return pipeline.NewMesh(topology, v, indices[:int(primitives)*topology.Corners()])
	}
	// glTF forbids primitive restart, but WebGL 2 cannot turn it off, so files that use it look right to their authors.
	if restart := uint32(1<<(8*componentType(a.ComponentType).size()) - 1); int64(restart) >= int64(len(v.Positions)) {
		for i, index := range indices {
			if index == restart {
				indices[i] = math.MaxUint32
			}
		}
	}
	return pipeline.NewMesh(topology, v, indices)
}

func firstVertices(v pipeline.Vertices, n int) pipeline.Vertices {
	return pipeline.Vertices{
		Positions: first(v.Positions, n), Normals: first(v.Normals, n), Tangents: first(v.Tangents, n),
		Colors: first(v.Colors, n), UVs: first(v.UVs, n), UVs1: first(v.UVs1, n),
	}
}

func first[T any](values []T, n int) []T { return values[:min(n, len(values))] }
