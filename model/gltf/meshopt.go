package gltf

import (
	"cmp"
	"fmt"
	"math"

	"github.com/trigon/trigon/model/gltf/internal/meshopt"
	"github.com/trigon/trigon/model/internal/source"
)

// viewCompression is the extensions of a buffer view. KHR's adds to what EXT's allows.
type viewCompression struct {
	EXT *meshoptView `json:"EXT_meshopt_compression"`
	KHR *meshoptView `json:"KHR_meshopt_compression"`
}

type meshoptView struct {
	Buffer     ref     `json:"buffer"`
	ByteOffset integer `json:"byteOffset"`
	ByteLength integer `json:"byteLength"`
	ByteStride integer `json:"byteStride"`
	Count      integer `json:"count"`
	Mode       string  `json:"mode"`
	Filter     string  `json:"filter"`

	packed *source.File // set once the view is charged
}

// meshopt returns nil for a plain view. A compressed view's own buffer is a fallback, and is never read.
func (v *bufferView) meshopt() *meshoptView { return cmp.Or(v.Extensions.KHR, v.Extensions.EXT) }

// openMeshopt finds a view's compressed bytes, and charges what they unpack to.
func (l *loader) openMeshopt(m *meshoptView) (err error) {
	const widest = 256
	if m.ByteStride > widest {
		return fmt.Errorf("meshopt: a stride of %d bytes is more than the %d allowed", m.ByteStride, widest)
	}
	if m.packed, err = l.bufferRange(m.Buffer, m.ByteOffset, m.ByteLength); err != nil {
		return err
	}
	return l.addUnpackedBuffer(int64(m.Count * m.ByteStride))
}

// unpack decodes an opened view. Several may run at once.
func (m *meshoptView) unpack() (*source.File, error) {
	data, err := m.packed.Bytes()
	if err != nil {
		return nil, err
	}
	format := meshopt.Format{Count: int(min(m.Count, math.MaxInt32)), Stride: int(m.ByteStride), Mode: m.Mode, Filter: m.Filter}
	data, err = meshopt.Decode(data, format, math.MaxInt)
	if err != nil {
		return nil, err
	}
	return m.packed.Embedded(m.packed.Name, data), nil
}

func (l *loader) meshoptData(m *meshoptView) (*source.File, error) {
	if err := l.openMeshopt(m); err != nil {
		return nil, err
	}
	return m.unpack()
}

// meshoptTask returns the decoding of the view that an accessor reads, or nil if it needs none.
// References that lead nowhere are left for the code that follows them to report.
func (l *loader) meshoptTask(r ref) (task, error) {
	a := find(l.doc.Accessors, r)
	if a == nil {
		return nil, nil
	}
	v := find(l.doc.BufferViews, a.BufferView)
	if v == nil || v.meshopt() == nil || v.meshopt().packed != nil {
		return nil, nil
	}
	place := "buffer view " + a.BufferView.String()
	return func() (err error) {
		v.data, err = v.meshopt().unpack()
		return l.within(place, err)
	}, l.within(place, l.openMeshopt(v.meshopt()))
}
