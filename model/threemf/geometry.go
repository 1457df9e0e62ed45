package threemf

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/meshdata"
	"github.com/trigon/trigon/model/internal/source"
	"github.com/trigon/trigon/model/internal/surface"
)

// chargeEvery is how many triangles are counted against the limit at a time.
const chargeEvery = 4096

// geometry is an object's mesh.
type geometry struct {
	frame      geom.Mat4 // from positions to the file's coordinates
	positions  [][3]float32
	indices    []uint32
	properties []property // for each run of triangles that have the same
	runs       []uint32   // the run of each triangle; nil if all have the default
}

// A property names a group, and an entry of it for each corner of a triangle.
type property struct {
	pid     uint32
	entries [3]uint32
}

// The values of property.pid that are no group's id.
const (
	defaultPID  = absent     // whatever the object has or inherits
	filamentPID = absent - 1 // the project's filaments
)

// A meshReader fills in an object's geometry.
type meshReader struct {
	*object
	file      *source.File
	filaments int      // in the project
	volumes   []volume // that are not yet passed
	points    surface.Positions
	vertices  uint32 // in the file; painting adds more positions
	triangles uint32 // in the file
	uncharged int64
}

func (m *meshReader) vertex(t *tag) error {
	if m.triangles > 0 {
		return errors.New("a vertex follows the triangles")
	}
	m.addVertex(geom.Vec3{t.number("x"), t.number("y"), t.number("z")})
	return nil
}

func (m *meshReader) addVertex(p geom.Vec3) {
	m.points.Add([]geom.Vec3{p}, 0)
	m.vertices++
}

func (m *meshReader) triangle(t *tag) error {
	corners := [3]uint32{t.index("v1"), t.index("v2"), t.index("v3")}
	if last := max(corners[0], corners[1], corners[2]); last >= m.vertices {
		return fmt.Errorf("index %d is out of range: object %d has %d vertices", last, m.id, m.vertices)
	}
	look, shown := m.nextTriangle()
	if !shown {
		return nil
	}
	if len(t.attributes) == len(corners) {
		return m.add(corners, look)
	}
	look = m.property(t, look)
	if code := cmp.Or(t.raw("paint_color"), t.raw("mmu_segmentation")); code != "" && m.filaments > 0 {
		return m.paint(corners, look, code)
	}
	return m.add(corners, look)
}

// nextTriangle counts a triangle, and returns how the volume that it lies in is drawn.
func (m *meshReader) nextTriangle() (look property, shown bool) {
	if m.triangles == 0 {
		m.positions, m.frame = m.points.Finish()
		m.indices = meshdata.Roomy[uint32](3 * m.expected())[:0]
	}
	var s setting
	for len(m.volumes) > 0 && m.volumes[0].last < m.triangles {
		m.volumes = m.volumes[1:]
	}
	if len(m.volumes) > 0 && m.volumes[0].first <= m.triangles {
		s = m.volumes[0].setting
	}
	m.triangles++
	return m.filament(s.filament, property{pid: defaultPID}), !s.hidden
}

func (m *meshReader) property(t *tag, fallback property) property {
	p := property{t.optional("pid"), [3]uint32{t.optional("p1"), t.optional("p2"), t.optional("p3")}}
	if p.pid == absent {
		p.pid = m.pid
	}
	if p.pid == absent || p.pid == m.pid && p.entries[0] == absent {
		return fallback
	}
	if p.entries[0] == absent {
		p.entries[0] = 0
	}
	if p.entries[1] == absent || p.entries[2] == absent {
		p.entries[1], p.entries[2] = p.entries[0], p.entries[0]
	}
	return p
}

// filament returns the property of a filament, counted from 1, or the fallback if the project lacks it.
func (m *meshReader) filament(n int, fallback property) property {
	if n < 1 || n > m.filaments {
		return fallback
	}
	i := uint32(n - 1)
	return property{filamentPID, [3]uint32{i, i, i}}
}

// expected is about how many triangles a closed mesh has. Room for them saves copies, and pages that stay untouched cost nothing.
func (m *meshReader) expected() int { return 2*len(m.positions) + len(m.positions)/8 }

func (m *meshReader) add(corners [3]uint32, look property) error {
	if m.runs == nil && look.pid != defaultPID {
		earlier := len(m.indices) / 3
		m.properties, m.runs = []property{{pid: defaultPID}}, make([]uint32, earlier, max(earlier, m.expected()))
	}
	if m.runs != nil {
		if look != m.properties[len(m.properties)-1] {
			m.properties = append(grow(m.properties, 1), look)
		}
		m.runs = append(grow(m.runs, 1), uint32(len(m.properties)-1))
	}
	m.indices = append(grow(m.indices, 3), corners[0], corners[1], corners[2])
	if m.uncharged++; m.uncharged < chargeEvery {
		return nil
	}
	m.uncharged = 0
	return m.file.AddPrimitives(chargeEvery)
}

func (m *meshReader) finish() error {
	m.frame = m.frame.OrIdentity()
	return m.file.AddPrimitives(m.uncharged)
}

// grow makes room for n more elements and the spare one that a mesh needs. It
// doubles, since append's smaller steps leave several times as much garbage.
func grow[T any](s []T, n int) []T {
	if len(s)+n < cap(s) {
		return s
	}
	return append(make([]T, 0, 2*len(s)+n+1), s...)
}
