// Package batch draws many models to many pictures, on all cores and in bounded
// memory. A model that fails does not stop the others.
package batch

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/thumbnail"
)

// A Batch says what to draw of each model, and where to put it.
type Batch struct {
	Options  thumbnail.Options
	Settings thumbnail.Settings

	// Sizes, if there are any, take the place of Options.Size. Of several, each goes to NAME.WxH.png.
	Sizes []thumbnail.Size
	// Also lists modes to draw from the same camera, each to NAME.MODE.png.
	Also []thumbnail.Mode

	// Folder gets the mirrored tree: the input b/part.glb is drawn to b/part.glb.png.
	Folder string
	// File, unless empty, is the one picture instead: of the only input, or the Sheet. "-" is Stdout.
	File  string
	Sheet bool // draw all the inputs on one labelled sheet

	// SkipFresh passes over a model whose pictures in Folder were drawn by this
	// version with these options, and are newer than it and its side files.
	SkipFresh bool
	Timeout   time.Duration // for each model; 0 is none
	// Memory is about what the models in hand may take together, going by their
	// files' sizes. One that needs more is drawn alone. 0 is 1 GiB.
	Memory thumbnail.Bytes

	Stdin  io.Reader
	Stdout io.Writer
}

// A Result is what became of one input.
type Result struct {
	Input    Input
	Err      error // it names the model
	Skipped  bool  // its pictures were fresh, or it is a zip without a model
	Outputs  []Output
	Warnings []string
	Load     time.Duration
	Elapsed  time.Duration
}

// An Output is one picture of a model.
type Output struct {
	Path   string
	Camera thumbnail.Camera
	Stats  pipeline.Stats
	Draw   time.Duration
	Encode time.Duration
}

// Run draws the inputs and reports each, one call at a time, as it finishes. The
// error is about the batch as a whole: bad options, the sheet, or the context.
func (b *Batch) Run(ctx context.Context, inputs []Input, report func(Result)) error {
	r, err := b.newRun(len(inputs))
	if err != nil {
		return err
	}
	cores := cmp.Or(b.Settings.Threads, runtime.GOMAXPROCS(0))
	budget := int64(cmp.Or(b.Memory, 1<<30))
	// A worker's frames stay allocated, so they are taken out of the budget for good.
	frames := r.frameBytes()
	workers := max(min(cores, len(inputs), int(min(budget/2/frames, 1<<20))), 1)
	budget = max(budget-int64(workers)*frames, 1)

	memory := semaphore.NewWeighted(budget)
	var mutex sync.Mutex // guards next and report
	next := 0
	take := func() int {
		mutex.Lock()
		defer mutex.Unlock()
		next++
		return next - 1
	}
	work := func() {
		renderer := &thumbnail.Renderer{Settings: b.Settings}
		for i := take(); i < len(inputs); i = take() {
			need := min(estimate(inputs[i].Path), budget)
			if memory.Acquire(ctx, need) != nil {
				return
			}
			// A model gets the cores that it keeps others from using.
			renderer.Settings.Threads = max(cores/min(workers, len(inputs)-i), int(float64(cores)*float64(need)/float64(budget)))
			result := r.attempt(ctx, renderer, i, inputs[i])
			memory.Release(need)
			if result.Err == nil || ctx.Err() == nil {
				mutex.Lock()
				report(result)
				mutex.Unlock()
			}
		}
	}
	var group sync.WaitGroup
	for range workers - 1 {
		group.Go(work)
	}
	work()
	group.Wait()
	if err := ctx.Err(); err != nil {
		return err
	}
	return r.finishSheet()
}

// estimate guesses the memory that a model takes while it is drawn.
func estimate(file string) int64 {
	const (
		floor  = 16 << 20 // for side files
		plain  = 4        // bytes of memory for one of a file
		packed = 24       // where geometry or textures are compressed
	)
	info, err := os.Stat(file)
	if err != nil {
		return floor
	}
	switch strings.ToLower(filepath.Ext(file)) {
	case ".stl", ".ply", ".obj", ".off":
		return floor + plain*info.Size()
	}
	return floor + packed*info.Size()
}

// attempt draws one model within the timeout, and turns a panic into its error.
func (r *run) attempt(ctx context.Context, renderer *thumbnail.Renderer, index int, input Input) (result Result) {
	if r.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, r.Timeout)
		defer cancel()
	}
	j := job{run: r, renderer: renderer, index: index, Result: &result}
	result.Input = input
	defer func(start time.Time) {
		if fault := recover(); fault != nil {
			*renderer = thumbnail.Renderer{Settings: renderer.Settings}
			result.Err = fmt.Errorf("%s: internal error: %v", input, fault)
		}
		if result.Err != nil && ctx.Err() == context.DeadlineExceeded {
			result.Err = fmt.Errorf("%s: stopped after the timeout of %v: %w", input, r.Timeout, ctx.Err())
		}
		if result.Err != nil && r.sheet != nil {
			r.sheet.Put(index, nil, "failed: "+path.Base(input.Name))
		}
		result.Elapsed = time.Since(start)
	}(time.Now())
	result.Err = j.do(ctx)
	return result
}
