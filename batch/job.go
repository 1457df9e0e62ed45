package batch

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/trigon/trigon/model"
	"github.com/trigon/trigon/thumbnail"
)

// A job is the drawing of one model.
type job struct {
	*run
	*Result
	renderer *thumbnail.Renderer
	index    int
}

func (j job) do(ctx context.Context) error {
	// A model that had no side files when it was drawn need not be loaded to find them.
	if info, err := os.Stat(j.Input.Path); j.SkipFresh && err == nil && j.fresh([]model.File{{Info: info}}) {
		j.Skipped = true
		return nil
	}
	start := time.Now()
	loaded, err := j.Input.Load(ctx, j.renderer.Settings.Loader(), j.Options.Pose(), j.Stdin)
	j.Load = time.Since(start)
	if j.Unsupported = j.Input.IsNoModel(err); j.Unsupported {
		j.Warnings = []string{err.Error()}
		return nil
	}
	if err != nil {
		return err
	}
	if j.Skipped = j.SkipFresh && len(loaded.Files) > 1 && j.fresh(loaded.Files); j.Skipped {
		return nil
	}
	if err := j.protect(loaded.Files); err != nil {
		return err
	}
	for _, v := range j.variants {
		if err := j.draw(ctx, loaded, v); err != nil {
			return fmt.Errorf("%s: %w", j.Input, err)
		}
	}
	return nil
}

// protect keeps the pictures off their own sources.
func (j job) protect(sources []model.File) error {
	environment, _ := os.Stat(j.Settings.Environment)
	sources = append(slices.Clip(sources), model.File{Info: environment})
	for _, v := range j.variants {
		if err := Protect(j.path(j.Input, v), sources); err != nil {
			j.sheetErr.Store(&err)
			return fmt.Errorf("%v: %w", j.Input, err)
		}
	}
	return nil
}

func (j job) draw(ctx context.Context, loaded *model.Model, v variant) error {
	start := time.Now()
	picture, err := j.renderer.Draw(ctx, loaded.Scene, v.options)
	if err != nil {
		return err
	}
	for _, warning := range picture.Warnings {
		if !slices.Contains(j.Warnings, warning) {
			j.Warnings = append(j.Warnings, warning)
		}
	}
	output := Output{Path: j.path(j.Input, v), Camera: picture.Camera, Stats: picture.Stats, Draw: time.Since(start)}
	if j.File == "" {
		picture.Text[stampKey] = j.stamp(v, loaded.Files)
	}
	if j.sheet != nil {
		j.sheet.Put(j.index, picture, j.Input.Name)
		j.sheetUsed.Store(true)
	} else if err := j.write(ctx, output.Path, picture); err != nil {
		return err
	}
	output.Encode = time.Since(start) - output.Draw
	j.Outputs = append(j.Outputs, output)
	return nil
}

func (r *run) write(ctx context.Context, path string, picture *thumbnail.Picture) error {
	if path == "-" {
		return picture.EncodeContext(ctx, r.Stdout)
	}
	return picture.WriteFileContext(ctx, path)
}
