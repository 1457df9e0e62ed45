package pipeline

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/trigon/trigon/internal/bulk"
	"github.com/trigon/trigon/internal/parallel"
	"github.com/trigon/trigon/raster"
)

// A worker is one thread's room to work in. The arrays come first, where they are aligned for vectors.
type worker struct {
	corners triangles
	pixels  [raster.Blocks][raster.BlockLanes]int32
	depths  [raster.Blocks][raster.BlockLanes]float32
	ids     [raster.Blocks][raster.BlockLanes]uint32

	rasterizer *raster.Rasterizer
	fragments  *Fragments
	canvas     *canvas

	frame  *Frame
	number int
	blank  bool // pixels holds the frame's background
	shaded int
	tile   tileWork
}

// idle holds workers between stages, for all frames.
var idle = sync.Pool{New: func() any {
	w := &worker{rasterizer: new(raster.Rasterizer), fragments: bulk.New[Fragments](), canvas: bulk.New[canvas]()}
	w.rasterizer.Shade = w.shade
	return w
}}

// A crew runs the stages of one frame on its threads.
type crew struct {
	ctx     context.Context
	frame   *Frame
	next    atomic.Int64 // the next piece of the stage's work
	shaded  atomic.Int64 // fragments
	failure atomic.Pointer[error]
	others  parallel.Team
}

func (c *crew) start(ctx context.Context, f *Frame) {
	c.ctx, c.frame = ctx, f
	c.shaded.Store(0)
	c.failure.Store(nil)
}

func (c *crew) finish() { c.frame.stats.Fragments, c.ctx = int(c.shaded.Load()), nil }

// size returns the number of workers for so many pieces of work.
func (c *crew) size(pieces int) int {
	threads := c.frame.Threads
	if threads <= 0 {
		threads = runtime.GOMAXPROCS(0)
	}
	return max(min(threads, pieces), 1)
}

// run calls a stage on each worker, which takes pieces until none are left.
func (c *crew) run(stage func(*worker), pieces int) error {
	c.next.Store(0)
	if size := c.size(pieces); size > 1 { // the closure would be allocated for none
		c.others.Start(size-1, func(number int) { c.work(stage, number) })
	}
	c.work(stage, 0)
	c.others.Wait()
	if err := c.failure.Load(); err != nil {
		return *err
	}
	return c.ctx.Err()
}

func (c *crew) work(stage func(*worker), number int) {
	// The pool gives each thread the worker that is in its own core's cache.
	w := idle.Get().(*worker)
	w.frame, w.number, w.blank, w.shaded = c.frame, number, false, 0
	defer func() {
		c.shaded.Add(int64(w.shaded))
		w.release()
		if cause := recover(); cause != nil {
			c.failure.CompareAndSwap(nil, new(error(&PanicError{fmt.Sprint(cause), debug.Stack()})))
		}
	}()
	stage(w)
}

// release returns a worker to the pool, without what would keep a frame's meshes alive.
func (w *worker) release() {
	w.frame, w.fragments.frame, w.fragments.draw, w.tile.draw = nil, nil, nil, nil
	clear(w.tile.lists[:cap(w.tile.lists)])
	clear(w.tile.pending[:cap(w.tile.pending)])
	idle.Put(w)
}

// take returns the number of the next piece of work.
func (c *crew) take() int { return int(c.next.Add(1) - 1) }

func (c *crew) stopped() bool { return c.failure.Load() != nil || c.ctx.Err() != nil }

// A PanicError is a panic during Render, most likely in a shader.
type PanicError struct {
	Message string
	Stack   []byte
}

func (e *PanicError) Error() string { return "panic while drawing: " + e.Message }
