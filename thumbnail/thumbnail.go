// Package thumbnail turns a model into a finished picture: framed, lit and encoded.
//
//	img, err := thumbnail.File(ctx, "part.stl", thumbnail.Options{})
//
// Options say what the picture looks like, and Settings what may be read and
// used. For many pictures, or for warnings and animations, use a Renderer.
package thumbnail

import (
	"context"
	"image"
	"io"
	"runtime/debug"
	"sync"

	"github.com/trigon/trigon/model"
)

// File draws the model at path, within the default limits.
func File(ctx context.Context, path string, options Options) (image.Image, error) {
	return drawOnce(ctx, options, func() (*model.Model, error) { return model.Loader{}.Load(ctx, path, options.Pose()) })
}

// Read draws the model in a stream, within the default limits. A model with side files must come as a zip.
func Read(ctx context.Context, r io.Reader, options Options) (image.Image, error) {
	return drawOnce(ctx, options, func() (*model.Model, error) { return model.Loader{}.Read(ctx, r, "", options.Pose()) })
}

func drawOnce(ctx context.Context, options Options, load func() (*model.Model, error)) (image.Image, error) {
	var r Renderer
	if err := r.Settings.Check(options); err != nil {
		return nil, err
	}
	loaded, err := load()
	if err != nil {
		return nil, err
	}
	picture, err := r.Draw(ctx, loaded.Scene, options)
	if err != nil {
		return nil, err
	}
	return picture.Image, nil
}

// Version returns the version of Trigon in this program, or "devel" if the build has none.
func Version() string { return version() }

var version = sync.OnceValue(func() string {
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(build.Deps, &build.Main) {
			if module.Path == "github.com/trigon/trigon" && module.Version != "" && module.Version != "(devel)" {
				return module.Version
			}
		}
	}
	return "devel"
})
