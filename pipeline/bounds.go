package pipeline

import (
	"math"
	"slices"
	"sync"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/parallel"
	"github.com/trigon/trigon/internal/simd"
)

// clusterSize is the number of consecutive primitives that share a box.
const clusterSize = geom.BatchSize

// bounds is what is measured once for a mesh.
type bounds struct {
	box      geom.Box
	clusters []geom.Box
	// pivot is subtracted from positions first, so that a mesh far from its own origin keeps its precision.
	pivot [3]float32
}

// Bounds returns the box around the primitives, leaving out unused vertices
// and primitives with a vertex that is not finite.
func (m *Mesh) Bounds() geom.Box { return m.measure().box }

func (m *Mesh) measure() *bounds {
	m.measured.Do(func() {
		b := &m.bounds
		b.clusters = make([]geom.Box, (m.Len()+clusterSize-1)/clusterSize)
		parallel.Spans(len(b.clusters), 256, func(start, end int) {
			for i := start; i < end; i++ {
				b.clusters[i] = m.clusterBox(i, nil)
			}
		})
		b.box = geom.EmptyBox()
		for _, box := range b.clusters {
			b.box = b.box.Union(box)
		}
		b.choosePivot()
	})
	return &m.bounds
}

func (b *bounds) choosePivot() {
	// Meshes that are not far keep the pivot 0, so that those with shared vertices meet without cracks.
	const far = 256
	if !b.box.Empty() && b.box.Center().Length() > far*b.box.Size().Length() {
		b.pivot = b.box.Center().Narrow()
	}
}

// A projection is a matrix for positions from which a pivot has been subtracted.
type projection struct {
	rows  geom.Rows
	pivot [3]float32
}

func newProjection(m *geom.Mat4, pivot [3]float32) projection {
	if pivot != [3]float32{} {
		m = new(m.Mul(geom.Translate(geom.Widen(pivot))))
	}
	return projection{m.Rows(), pivot}
}

// laneBoxes is a box for each lane: the least, then the greatest x, y and z.
type laneBoxes [6][simd.Lanes]float32

// A ruler is room to measure clusters in.
type ruler struct {
	triangles
	boxes laneBoxes
}

var spareRulers = sync.Pool{New: func() any { return new(ruler) }}

// clusterBox returns the box around a cluster, after a projection unless that is nil.
func (m *Mesh) clusterBox(cluster int, p *projection) (b geom.Box) {
	r := spareRulers.Get().(*ruler)
	defer spareRulers.Put(r)
	s, n := source{shape: &m.shape}, min(clusterSize, m.Len()-cluster*clusterSize)
	countUp(&r.triangles, cluster*clusterSize, n)
	if m.topology != Triangles { // one of the two halves has all of the vertices
		s.form = lines
		for i := range n {
			r.ID[i] *= 2
		}
	}
	if p != nil {
		s.projection = *p
	}
	if r.fetch(&r.At, &s, n); p == nil && n == clusterSize {
		r.prefetchNext(&s)
	}
	if p != nil {
		project(&r.Corners, &r.At, &p.rows, false, n)
	}
	enclose(&r.boxes, &r.At, p != nil, n)
	for k := range 3 {
		b.Min[k], b.Max[k] = float64(slices.Min(r.boxes[k][:])), float64(slices.Max(r.boxes[3+k][:]))
	}
	if b.Empty() {
		return geom.EmptyBox()
	}
	return b
}

// Extent returns the box around the primitives after a transform, which may be
// a projection with the whole mesh in front of its eye. Unlike the transform of Bounds, it is tight.
func (m *Mesh) Extent(transform geom.Mat4) geom.Box {
	b := m.measure()
	p, extent := newProjection(&transform, b.pivot), geom.EmptyBox()
	// A sample of the clusters gives a box that most of the others lie inside, and can be skipped.
	const stride = 16
	for start := range min(stride, len(b.clusters)) {
		for i := start; i < len(b.clusters); i += stride {
			if !b.clusters[i].Empty() && (start == 0 || !holds(extent, b.clusters[i], &transform)) {
				extent = extent.Union(m.clusterBox(i, &p))
			}
		}
	}
	return extent
}

// holds reports whether box lies inside outer after a transform.
func holds(outer, box geom.Box, m *geom.Mat4) bool {
	center, half := box.Center(), box.Size().Scale(.5)
	w := geom.Vec3{m[3], m[7], m[11]}
	// below reports whether sign*(row - limit*w) is negative all over the box.
	below := func(row int, sign, limit float64) bool {
		n := geom.Vec3{m[row], m[4+row], m[8+row]}.Sub(w.Scale(limit))
		reach := half.Dot(geom.Vec3{math.Abs(n[0]), math.Abs(n[1]), math.Abs(n[2])})
		return float64(sign*(n.Dot(center)+m[12+row]-float64(limit*m[15])))+reach < 0
	}
	for k := range 3 {
		if !below(k, 1, outer.Max[k]) || !below(k, -1, outer.Min[k]) {
			return false
		}
	}
	return true
}
