package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/trigon/trigon/batch"
	"github.com/trigon/trigon/internal/simd"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/thumbnail"
)

type benchCommand struct {
	Model  string `arg:"" help:"The model file, or - for standard input."`
	Frames int    `default:"15" placeholder:"N" help:"How many frames to time, after one to warm up. Default: 15."`
	Output string `short:"o" placeholder:"FILE" help:"Save the last frame."`
	JSON   bool   `help:"Print JSON."`
	Stats  bool   `help:"Say how many triangles each stage dropped, and the time that each took."`

	Options  thumbnail.Options  `embed:""`
	Settings thumbnail.Settings `embed:""`
}

func (*benchCommand) Help() string {
	return "A frame is all of drawing, from the scene to an image in memory: framing, every pass and the resolve. " +
		"Loading and encoding are not timed. The figure is the median."
}

type benchRecord struct {
	FrameMS float64      `json:"frame_ms"`
	MinMS   float64      `json:"min_ms"`
	MaxMS   float64      `json:"max_ms"`
	Frames  int          `json:"frames"`
	Threads int          `json:"threads"`
	SIMD    string       `json:"simd"`
	Stats   *statsRecord `json:"stats,omitempty"`
}

func (c *benchCommand) Run(ctx context.Context, out *streams) error {
	if c.Frames < 1 {
		return usageErrorf("--frames must be at least 1")
	}
	if c.Output != "" {
		if c.Options.Format = cmp.Or(c.Options.Format, thumbnail.FormatOf(c.Output)); thumbnail.FormatOf(c.Output) == "" {
			return usageErrorf("-o must name a .png, .jpg or .webp file, not %s", c.Output)
		}
	}
	loaded, err := load(ctx, c.Model, c.Settings, c.Options, out)
	if err != nil {
		return err
	}
	if err := batch.Protect(c.Output, loaded.Files); err != nil {
		return err
	}
	renderer := thumbnail.Renderer{Settings: c.Settings}
	picture, err := renderer.Draw(ctx, loaded.Scene, c.Options)
	runtime.GC() // of what loading left, or it would be collected during a frame
	var times []time.Duration
	for err == nil && len(times) < c.Frames {
		start := time.Now()
		err = renderer.Redraw(ctx, picture)
		times = append(times, time.Since(start))
	}
	if err != nil {
		return singleLine{fmt.Errorf("%s: %w", c.Model, err)}
	}
	if c.Output != "" {
		if err := picture.WriteFile(c.Output); err != nil {
			return err
		}
	}
	return c.print(times, picture.Stats, out)
}

func (c *benchCommand) print(times []time.Duration, stats pipeline.Stats, out *streams) error {
	last := times[len(times)-1] // which the stats are of
	slices.Sort(times)
	n := len(times)
	record := benchRecord{
		FrameMS: milliseconds((times[(n-1)/2] + times[n/2]) / 2), MinMS: milliseconds(times[0]), MaxMS: milliseconds(times[n-1]),
		Frames: n, Threads: runtime.GOMAXPROCS(0), SIMD: simd.Active.String(),
	}
	if c.Stats {
		record.Stats = newStatsRecord(stats, stageTime{"draw", last})
	}
	if c.JSON {
		return json.NewEncoder(out.stdout).Encode(record)
	}
	_, err := fmt.Fprintf(out.stdout, "%.3f ms a frame (median of %d, from %.3f to %.3f; %d threads, %s)\n",
		record.FrameMS, n, record.MinMS, record.MaxMS, record.Threads, record.SIMD)
	if c.Stats && err == nil {
		_, err = fmt.Fprintln(out.stdout, record.Stats)
	}
	return err
}
