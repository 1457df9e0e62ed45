package gltf

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/trigon/trigon/model/gltf/internal/draco"
	"github.com/trigon/trigon/model/internal/source"
)

// dracoPrimitive is KHR_draco_mesh_compression.
type dracoPrimitive struct {
	BufferView ref                `json:"bufferView"`
	Attributes map[string]integer `json:"attributes"` // the ids within the compressed mesh
}

// A dracoView is a buffer view that holds a compressed mesh, which several primitives may share.
type dracoView struct {
	packed  *source.File
	charged int64
	mesh    *draco.Mesh
}

// dracoTask returns the decoding of a primitive's mesh, or nil if it needs none. It is charged by the
// size that the accessors state, so that limits do not depend on which thread comes first.
func (l *loader) dracoTask(p *primitive) (task, error) {
	if p.Extensions.Draco == nil {
		return nil, nil
	}
	r := p.Extensions.Draco.BufferView
	v, err := l.view(r)
	if err != nil || v.draco != nil {
		return nil, err
	}
	d := &dracoView{packed: v.data}
	v.draco = d
	if a := find(l.doc.Accessors, p.Indices); a != nil {
		d.charged = 4 * int64(a.Count)
	}
	for name := range p.Extensions.Draco.Attributes {
		if a := find(l.doc.Accessors, p.Attributes[name]); a != nil {
			d.charged = min(d.charged+int64(a.Count)*int64(a.components()*componentType(a.ComponentType).size()), math.MaxInt64/8)
		}
	}
	return func() error {
		err := d.decode(4 * d.charged) // Decoding widens every component to four bytes.
		if errors.Is(err, draco.ErrLimit) {
			return nil // The accessors understate it, so it is left to dracoMesh.
		}
		return l.within("buffer view "+r.String(), err)
	}, l.addUnpackedBuffer(d.charged)
}

func (d *dracoView) decode(maxBytes int64) error {
	data, err := d.packed.Bytes()
	if err == nil {
		d.mesh, err = draco.Decode(data, int(min(maxBytes, math.MaxInt32)))
	}
	return err
}

// dracoMesh returns the mesh in a view that dracoTask has seen, and charges what its accessors left out.
func (l *loader) dracoMesh(r ref) (*draco.Mesh, error) {
	d := l.doc.BufferViews[r.index()].draco
	if d.mesh == nil {
		if err := d.decode(l.Limits.UnpackedBytes); errors.Is(err, draco.ErrLimit) {
			return nil, l.OverLimit("buffer view %v: %w", r, err)
		} else if err != nil {
			return nil, l.within("buffer view "+r.String(), err)
		}
	}
	size := int64(len(d.mesh.Indices))
	for _, a := range d.mesh.Attributes {
		size += int64(len(a.Data))
	}
	more := max(0, size-d.charged)
	d.charged += more
	return d.mesh, l.addUnpackedBuffer(more)
}

// applyDraco points a primitive's accessors at its decoded mesh, if it has one. Counts and types are
// the mesh's own: the encoder splits and merges vertices, and some exporters state them from before.
func (l *loader) applyDraco(p *primitive, g *geometry) error {
	compressed := p.Extensions.Draco
	if compressed == nil {
		return nil
	}
	decoded, err := l.dracoMesh(compressed.BufferView)
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(compressed.Attributes)) {
		if g.attributes[name] == nil {
			continue
		}
		id := compressed.Attributes[name]
		i := slices.IndexFunc(decoded.Attributes, func(a draco.Attribute) bool { return integer(a.ID) == id })
		if i < 0 {
			return fmt.Errorf("%q: the Draco mesh has no attribute %d", name, id)
		}
		values, a := decoded.Attributes[i], *g.attributes[name]
		a.Count, a.floats, a.Type = integer(decoded.Vertices), nil, "SCALAR"
		if values.Components > 1 {
			a.Type = "VEC" + strconv.Itoa(values.Components)
		}
		a.elements = elements{ComponentType: integer(dracoType(values.Type)), decoded: l.Embedded(l.Name, values.Data)}
		g.attributes[name] = &a
	}
	g.indices = &accessor{Type: "SCALAR", Count: integer(len(decoded.Indices) / 4)}
	g.indices.elements = elements{ComponentType: integer(typeUint32), decoded: l.Embedded(l.Name, decoded.Indices)}
	return nil
}

// dracoType returns 0 for the types that glTF lacks.
func dracoType(t draco.Type) componentType {
	return [draco.Bool + 1]componentType{
		draco.Int8: typeInt8, draco.Uint8: typeUint8, draco.Int16: typeInt16, draco.Uint16: typeUint16,
		draco.Int32: typeInt32, draco.Uint32: typeUint32, draco.Float32: typeFloat32,
	}[t]
}
