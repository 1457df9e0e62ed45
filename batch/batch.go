// Package batch draws many models to many pictures, on all cores and in bounded
// memory. A model that fails does not stop the others.
package batch

import (
	"context"
	"io"
	"path"
	"time"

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
	Input       Input
	Err         error // it names the model
	Skipped     bool  // its pictures were fresh
	Unsupported bool  // it is a zip that Find came upon, with no model that can be read
	Outputs     []Output
	Warnings    []string
	Load        time.Duration
	Elapsed     time.Duration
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
	pool := Pool{Settings: b.Settings, Timeout: b.Timeout, Memory: b.Memory, Pixels: r.mostPixels()}
	results := make([]*Result, len(inputs))
	err = pool.Run(ctx, inputs, func(ctx context.Context, renderer *thumbnail.Renderer, i int) error {
		results[i] = &Result{Input: inputs[i]}
		return job{run: r, renderer: renderer, index: i, Result: results[i]}.do(ctx)
	}, func(i int, elapsed time.Duration, err error) {
		if err != nil && r.sheet != nil {
			r.sheet.Put(i, nil, "failed: "+path.Base(inputs[i].Name))
		}
		results[i].Elapsed, results[i].Err = elapsed, err
		report(*results[i])
		results[i] = nil
	})
	if err != nil {
		return err
	}
	return r.finishSheet(ctx)
}
