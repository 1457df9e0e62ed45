package pipeline

import (
	"cmp"
	"sync/atomic"
	"unsafe"

	"github.com/trigon/trigon/cull"
	"github.com/trigon/trigon/raster"
)

const (
	// chunkSize is about the number of triangles that a worker takes at a time. It holds whole clusters of any form.
	chunkSize = 8192
	// drawCost is what preparing a draw costs, in triangles.
	drawCost = 64
	// leastWaveSize is the number of bin entries at which a small frame's bins are drawn.
	leastWaveSize = 4 << 20
)

// A chunk is some whole draws, or a part of one.
type chunk struct {
	draw, end int // the first draw, and the one after the last
	offset    int // of the part's first triangle
}

// geometry is the stage that transforms triangles, culls them and sorts them into tiles.
type geometry struct {
	chunks   []chunk
	taken    int // by earlier waves
	binners  []*raster.Binner
	active   int // binners in this wave
	entries  atomic.Int64
	waveSize int64 // 0 means the default
}

func (g *geometry) done() bool { return g.taken >= len(g.chunks) }

func (d *draw) triangles() int { return int(d.lastID-d.firstID) + 1 }

// cutChunks divides the draws into pieces of work. Those cut into parts are prepared here, and the rest by their chunk.
func (f *Frame) cutChunks() {
	g := &f.geometry
	g.chunks, g.taken = g.chunks[:0], 0
	load, previous := chunkSize, int32(0)
	for i, last := range f.lastIDs {
		triangles := int(last - previous)
		previous = last
		if triangles > chunkSize {
			f.prepare(f.draws.at(i))
			for offset := 0; offset < triangles; offset += chunkSize {
				g.chunks = append(g.chunks, chunk{i, i + 1, offset})
			}
			load = chunkSize
			continue
		}
		if load >= chunkSize {
			g.chunks, load = append(g.chunks, chunk{draw: i}), 0
		}
		g.chunks[len(g.chunks)-1].end = i + 1
		load += triangles + drawCost
	}
}

// binWave bins chunks until the bins are full or none are left.
func (f *Frame) binWave() error {
	g := &f.geometry
	left := len(g.chunks) - g.taken
	g.active = f.crew.size(left)
	for len(g.binners) < g.active {
		g.binners = append(g.binners, new(raster.Binner))
	}
	g.entries.Store(0)
	err := f.crew.run((*worker).binChunks, left)
	g.taken += int(f.crew.next.Load())
	for _, b := range g.binners[:g.active] {
		s, c := &f.stats, b.Counts
		s.Outside, s.Culled, s.Empty, s.Drawn, s.Clipped = s.Outside+c.Outside, s.Culled+c.Culled, s.Empty+c.Empty, s.Drawn+c.Drawn, s.Clipped+c.Clipped
	}
	return err
}

func (w *worker) binChunks() {
	f := w.frame
	g := &f.geometry
	binner := g.binners[w.number]
	binner.Reset(f.tiles())
	// Between waves every tile keeps its canvas, so the bins may grow to a good part of that size first.
	limit := cmp.Or(g.waveSize, max(leastWaveSize, int64(len(f.retained))*int64(unsafe.Sizeof(canvas{}))/8))
	for g.entries.Load() < limit && !f.crew.stopped() {
		next := g.taken + f.crew.take()
		if next >= len(g.chunks) {
			return
		}
		c, before := g.chunks[next], binner.Entries
		for i := c.draw; i < c.end; i++ {
			d := f.draws.at(i)
			if d.triangles() <= chunkSize {
				f.prepare(d)
			}
			w.binDraw(binner, d, c.offset, min(c.offset+chunkSize, d.triangles()))
		}
		g.entries.Add(int64(binner.Entries - before))
	}
}

// binDraw bins a range of a draw's triangles, but for the clusters that lie outside the view.
func (w *worker) binDraw(binner *raster.Binner, d *draw, from, to int) {
	if d.side == cull.Outside {
		binner.Counts.Outside += to - from
		return
	}
	clusters, step := d.mesh.bounds.clusters, clusterSize<<d.form.shift()
	partly := d.side == cull.Across && len(clusters) > 1
	var frustum cull.Frustum
	if partly {
		frustum = w.frame.frustum(d, new(w.frame.toScreen(d)))
	}
	for ; from < to; from += step {
		end := min(from+step, to)
		if partly && frustum.Test(clusters[from/step]) == cull.Outside {
			binner.Counts.Outside += end - from
			continue
		}
		for at := from; at < end; at += raster.Batch {
			n := min(raster.Batch, end-at)
			countUp(&w.corners, int(d.firstID)+at, n)
			w.corners.transform(&w.corners.At, &d.source, n)
			binner.Add(&w.corners.Corners, n, &d.rule)
		}
	}
}
