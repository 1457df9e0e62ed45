package pipeline

import (
	"image"
	"math"
	"slices"

	"github.com/trigon/trigon/raster"
)

// tileWork is a worker's progress through one tile.
type tileWork struct {
	canvas  *canvas
	lists   [][]int32 // what is left of each binner's bin
	draw    *draw
	batched int // triangles waiting in the worker's corners
	area    raster.Area
	pending []pendingDraw
	// resolving is set while pending draws are shaded: their samples are final.
	resolving bool
}

// A pendingDraw has written ids that have not been shaded yet.
type pendingDraw struct {
	draw *draw
	area raster.Area
}

func (w *worker) drawTiles() {
	f := w.frame
	for !f.crew.stopped() {
		tile := f.crew.take()
		if tile >= len(f.retained) {
			return
		}
		w.drawTile(tile)
	}
}

func (w *worker) drawTile(number int) {
	f, t := w.frame, &w.tile
	*t = tileWork{canvas: f.retained[number], lists: t.lists[:0], pending: t.pending[:0]}
	for _, binner := range f.geometry.binners[:f.geometry.active] {
		if bin := binner.Bins[number]; len(bin) > 0 {
			t.lists = append(t.lists, bin)
		}
	}
	columns, last := f.tiles().X, f.geometry.done()
	origin := image.Pt(number%columns, number/columns).Mul(raster.TileSize)
	if len(t.lists) > 0 {
		if t.canvas == nil {
			if t.canvas = w.canvas; !last {
				t.canvas = new(canvas)
				f.retained[number] = t.canvas
			}
			t.canvas.clear(f)
		}
		w.rasterizer.Begin(&t.canvas.Tile, origin)
		w.fragments.origin = origin
		w.drawBins()
	}
	if last {
		w.store(t.canvas, f.rect().Intersect(image.Rectangle{origin, origin.Add(image.Pt(raster.TileSize, raster.TileSize))}))
	}
}

// drawBins merges the binners' lists by id, which is the order of drawing.
func (w *worker) drawBins() {
	t := &w.tile
	for len(t.lists) > 0 && !w.frame.crew.stopped() {
		first, limit := 0, int32(math.MaxInt32)
		for i := 1; i < len(t.lists); i++ {
			if head := t.lists[i][0]; head < t.lists[first][0] {
				first, limit = i, t.lists[first][0]
			} else {
				limit = min(limit, head)
			}
		}
		ids := t.lists[first]
		if t.draw == nil || ids[0] > t.draw.lastID {
			w.endDraw()
			w.beginDraw(ids[0])
		}
		limit = min(limit, t.draw.lastID)
		room := w.corners.ID[t.batched:]
		n := min(len(room), len(ids))
		if ids[n-1] > limit {
			n, _ = slices.BinarySearch(ids[:n], limit+1)
		}
		if t.batched += copy(room, ids[:n]); t.batched == raster.Batch {
			w.rasterize()
		}
		if t.lists[first] = ids[n:]; n == len(ids) {
			t.lists = slices.Delete(t.lists, first, first+1)
		}
	}
	w.endDraw()
	w.shadePending()
}

func (w *worker) beginDraw(id int32) {
	f, t := w.frame, &w.tile
	d := f.drawOf(id)
	if !d.deferred { // it reads colours, or replaces ids without colouring them
		w.shadePending()
	}
	t.draw, t.area = d, raster.Area{}
}

func (w *worker) rasterize() {
	t := &w.tile
	w.corners.transform(&w.corners.At, &t.draw.source, t.batched)
	t.area = t.area.Union(w.rasterizer.Draw(&w.corners.Corners, t.batched, &t.draw.rule, t.draw.mode))
	t.batched = 0
}

func (w *worker) endDraw() {
	t := &w.tile
	if t.batched > 0 {
		w.rasterize()
	}
	w.rasterizer.Flush()
	if t.area != (raster.Area{}) && t.draw.deferred {
		t.pending = append(t.pending, pendingDraw{t.draw, t.area})
	}
}

// shadePending shades each sample that a deferred draw still owns.
func (w *worker) shadePending() {
	t := &w.tile
	t.resolving = true
	for _, p := range t.pending {
		t.draw = p.draw
		w.rasterizer.Collect(p.area, p.draw.firstID, p.draw.lastID, p.draw.rule.Multisample)
	}
	t.pending, t.resolving = t.pending[:0], false
}

// shade takes the present draw's stamps through its shader and into the tile.
func (w *worker) shade(stamps []raster.Stamp) {
	t, fragments := &w.tile, w.fragments
	d := t.draw
	discards := d.discards && !t.resolving
	commits := d.mode == raster.ScanToCommit && !t.resolving
	paints := d.paints && d.deferred == t.resolving
	if commits && !discards {
		w.rasterizer.Commit(0, len(stamps), &d.rule)
	}
	if !paints && !discards {
		return
	}
	for from := 0; from < len(stamps) && !w.frame.crew.stopped(); {
		to := from + fragments.load(w.frame, d, stamps[from:], !paints)
		if fragments.N > 0 {
			d.shader.Shade(fragments)
			w.shaded += fragments.N
		}
		if discards {
			dropDiscarded(stamps[from:to], &fragments.discarded)
		}
		if discards && commits {
			w.rasterizer.Commit(from, to, &d.rule)
		}
		if paints {
			t.canvas.paint(stamps[from:to], &fragments.Color, d)
		}
		from = to
	}
}
