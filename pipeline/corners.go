package pipeline

import (
	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/raster"
)

// cornerValues is up to four numbers at each corner of a batch of triangles.
type cornerValues = [3][4]geom.Lanes

// triangles is a batch of what is rasterized: a mesh's triangles, or halves of the quads that stand for
// its lines or points. Nothing is kept between stages: transforming again costs less than the memory would.
type triangles struct {
	raster.Corners
	vertices [3][raster.Batch]int32
	offsets  [3][raster.Batch]int32 // of the vertices in the attribute being fetched
}

// fetch finds the vertices of the first n ids, and stores their positions less the pivot. Each
// kernel is a short loop, so that the processor overlaps the cache misses of many passes.
func (t *triangles) fetch(positions *cornerValues, s *source, n int) {
	findVertices(t, s, n)
	size := int32(3)
	if s.shape.homogeneous {
		size = 4
	}
	fetchFour(positions, t, s.shape.positions, size, n)
	if s.pivot != [3]float32{} {
		subtract(positions, &s.pivot, n)
	}
}

// prefetchNext asks for the primitives that follow a full batch, which are most likely the next.
func (t *triangles) prefetchNext(s *source) {
	next := (int(t.ID[raster.Batch-1]-s.firstID) + 1) >> s.form.shift()
	prefetchPrimitives(s.shape, next*int(s.shape.corners), raster.Batch>>s.form.shift()*int(s.shape.corners))
}

// transform sets the corners of the first n ids. positions may be the corners themselves, if they need not be kept.
func (t *triangles) transform(positions *cornerValues, s *source, n int) {
	t.fetch(positions, s, n)
	if n == raster.Batch && positions == &t.At {
		t.prefetchNext(s)
	}
	project(&t.Corners, positions, &s.rows, s.shape.homogeneous, n)
	if s.form != faces {
		widen(t, positions, s, n)
	}
}
