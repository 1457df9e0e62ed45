package batch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/trigon/trigon/model"
	"github.com/trigon/trigon/scene"
)

// An Input is a model to draw.
type Input struct {
	Path string // "-" is standard input
	Name string // its place in the mirrored tree, with slashes
	// Scene, unless nil, is drawn in place of a file. Path then only names it in messages.
	Scene *scene.Scene

	err     error // why it cannot be listed
	guessed bool  // it is a zip that was found, not named, and may hold anything
	unread  bool  // it was found, not named, and is in a format that is not read
}

// String names the input in messages.
func (in Input) String() string {
	if in.Path == "-" {
		return "standard input"
	}
	return in.Path
}

// Load reads the model. Its errors start with the input's name.
func (in Input) Load(ctx context.Context, loader model.Loader, pose model.Options, stdin io.Reader) (*model.Model, error) {
	switch {
	case in.err != nil:
		return nil, in.err
	case in.Scene != nil:
		return &model.Model{Scene: in.Scene}, nil
	case in.Path == "-":
		return loader.Read(ctx, interruptible(ctx, stdin), in.String(), pose)
	}
	loaded, err := loader.Load(ctx, in.Path, pose)
	if system, ok := err.(*fs.PathError); ok && system.Path == in.Path { //nolint:errorlint // A wrapped one has its own wording.
		err = fmt.Errorf("%s: %w", system.Path, system.Err)
	}
	return loaded, err
}

// IsNoModel reports whether an error of Load means only that a zip, which Find came upon, holds something else.
func (in Input) IsNoModel(err error) bool { return in.guessed && errors.Is(err, model.ErrUnsupported) }

// interruptible lets the end of the context stop a read that would block.
func interruptible(ctx context.Context, r io.Reader) io.Reader {
	reader, writer := io.Pipe()
	go func() {
		_, err := io.Copy(writer, r)
		writer.CloseWithError(err)
	}()
	context.AfterFunc(ctx, func() { writer.CloseWithError(ctx.Err()) })
	return reader
}

// Protect refuses an output that is, under any name, one of the files that its picture is drawn from.
func Protect(output string, sources []model.File) error {
	target, err := os.Stat(output)
	for _, source := range sources {
		if err == nil && output != "-" && source.Info != nil && os.SameFile(source.Info, target) {
			return fmt.Errorf("the picture would replace %s, which it is drawn from: choose another output", output)
		}
	}
	return nil
}
