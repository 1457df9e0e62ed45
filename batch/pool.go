package batch

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/trigon/trigon/thumbnail"
)

// A Pool shares the cores and an amount of memory among models. Its fields are as a Batch's.
type Pool struct {
	Settings thumbnail.Settings
	Timeout  time.Duration
	Memory   thumbnail.Bytes
	Pixels   int64 // of the largest picture, as Options.Pixels counts them
}

// A Task loads and draws the input with the given index.
type Task func(ctx context.Context, renderer *thumbnail.Renderer, index int) error

// Run does the task for several inputs at once, and calls done, one call at a time, as each finishes.
// A panic or the timeout becomes the task's error. Run's own error is the context's.
func (p Pool) Run(ctx context.Context, inputs []Input, task Task, done func(index int, elapsed time.Duration, err error)) error {
	cores := cmp.Or(p.Settings.Threads, runtime.GOMAXPROCS(0))
	budget := int64(cmp.Or(p.Memory, 1<<30))
	// A worker's frames stay allocated, so they are taken out of the budget for good.
	const bytesPerPixel = 24
	frames := bytesPerPixel * max(p.Pixels, 1)
	workers := max(min(cores, len(inputs), int(min(budget/2/frames, 1<<20))), 1)
	budget = max(budget-int64(workers)*frames, 1)

	memory := semaphore.NewWeighted(budget)
	var mutex sync.Mutex // guards next and done
	next := 0
	take := func() int {
		mutex.Lock()
		defer mutex.Unlock()
		next++
		return next - 1
	}
	work := func() {
		renderer := &thumbnail.Renderer{Settings: p.Settings}
		for i := take(); i < len(inputs); i = take() {
			need := min(estimate(inputs[i].Path), budget)
			if memory.Acquire(ctx, need) != nil {
				return
			}
			// A model gets the cores that it keeps others from using.
			renderer.Settings.Threads = max(cores/min(workers, len(inputs)-i), int(float64(cores)*float64(need)/float64(budget)))
			start := time.Now()
			err := p.attempt(ctx, task, renderer, i, inputs[i])
			elapsed := time.Since(start)
			memory.Release(need)
			if err == nil || ctx.Err() == nil {
				mutex.Lock()
				done(i, elapsed, err)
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
	return ctx.Err()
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

// A timeoutError is a context.DeadlineExceeded.
type timeoutError string

func (e timeoutError) Error() string { return string(e) }
func (timeoutError) Unwrap() error   { return context.DeadlineExceeded }

// attempt does one task within the timeout, and turns a panic into its error.
func (p Pool) attempt(ctx context.Context, task Task, renderer *thumbnail.Renderer, index int, input Input) (err error) {
	if p.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, p.Timeout)
		defer cancel()
	}
	defer func() {
		if fault := recover(); fault != nil {
			*renderer = thumbnail.Renderer{Settings: renderer.Settings}
			err = fmt.Errorf("%s: internal error: %v", input, fault)
		}
		if err != nil && ctx.Err() == context.DeadlineExceeded {
			err = timeoutError(fmt.Sprintf("%s: stopped after the timeout of %v", input, p.Timeout))
		}
	}()
	return task(ctx, renderer, index)
}
