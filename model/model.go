// Package model turns a model file into a scene. It reads glTF, STL, OBJ, PLY,
// 3MF, OFF, 3DS and VOX, also when gzipped or in a .zip with their side files.
// The content decides the format; the extension only breaks ties.
//
// Files are not trusted: what a load may use is bounded by Limits, and nothing
// is read from the network or from outside the model's folder.
package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/trigon/trigon/model/internal/source"
	"github.com/trigon/trigon/scene"
)

// The kinds of failure, for errors.Is. An error of none of them comes from the
// context, or from the file system if the model itself cannot be read.
var (
	ErrLimit       = source.ErrLimit       // the model is over one of the Limits
	ErrUnsupported = source.ErrUnsupported // the format, or a feature that the file requires, is unknown or not read
	ErrBroken      = source.ErrBroken      // the file is damaged, incomplete or has nothing to draw, or lacks what Options names
)

// Options choose among what a file offers. The zero value takes its defaults.
// They are safe to accept from a request.
type Options struct {
	Scene     string   // a scene's name or number
	Animation string   // an animation's name or number; the first if only Time is set
	Time      *float64 // seconds into the animation; nil with no Animation is the rest pose
	Variant   string   // a material variant's name or number
}

// A Loader says what a load may read and use. The zero value is ready and
// safe. Its fields are for the operator: never let a request set them.
type Loader struct {
	Limits Limits
	// Root is the folder within which side files may lie. It must hold the
	// model, and is the model's own folder if empty. LoadFS ignores it.
	Root    string
	Strict  bool // a missing or broken texture or material file fails, where it would warn
	Threads int  // 0 uses every core
}

// A Model is a scene with the files that it came from.
type Model struct {
	Scene *scene.Scene
	// Files lists the model file, unless it was a stream, then its side files.
	// The scene stays the same for as long as they do.
	Files []File
}

// A File is one that a load read, or looked for in vain.
type File struct {
	Path string      // on disk, or within the fs.FS
	Info fs.FileInfo // when it was opened; nil if it was missing
}

// Load returns the default scene of the model at path, within the default limits.
func Load(ctx context.Context, path string) (*scene.Scene, error) {
	loaded, err := Loader{}.Load(ctx, path, Options{})
	if err != nil {
		return nil, err
	}
	return loaded.Scene, nil
}

// Load reads the model at path, with side files from its folder.
func (l Loader) Load(ctx context.Context, path string, options Options) (*Model, error) {
	job := l.newJob(ctx, options)
	defer job.Close()
	// The caller chose this path, so unlike a side file it may be a link or a pipe.
	handle, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	if info, err := handle.Stat(); err == nil && info.IsDir() {
		handle.Close()
		return nil, &fs.PathError{Op: "open", Path: path, Err: errors.New("is a folder, not a model file")}
	}
	f, err := job.Adopt(path, handle)
	if err != nil {
		return nil, err
	}
	return l.decodeIn(f, filepath.Dir(path))
}

// LoadFS reads the model called name, with side files from anywhere in fsys.
// os.DirFS follows links out of its folder; os.Root's FS does not.
func (l Loader) LoadFS(ctx context.Context, fsys fs.FS, name string, options Options) (*Model, error) {
	job := l.newJob(ctx, options)
	defer job.Close()
	f, err := source.NewFolder(fsys, "").Open(job, name)
	if err != nil {
		return nil, err
	}
	return decode(f)
}

// Read reads a model from a stream. The name is for messages and for breaking
// ties between formats, and may be empty. Side files are found only inside a
// .zip, or in Root if that is set. A long stream is kept in a temporary file.
func (l Loader) Read(ctx context.Context, r io.Reader, name string, options Options) (*Model, error) {
	job := l.newJob(ctx, options)
	defer job.Close()
	f, err := job.Read(source.Printable(cmp.Or(name, "model")), r)
	if err != nil {
		return nil, err
	}
	if l.Root == "" {
		return decode(f)
	}
	return l.decodeIn(f, l.Root)
}

func (l Loader) newJob(ctx context.Context, options Options) *source.Job {
	threads := l.Threads
	if threads <= 0 {
		threads = runtime.GOMAXPROCS(0)
	}
	return &source.Job{Context: ctx, Options: source.Options(options), Limits: l.Limits.orDefaults(), Strict: l.Strict, Threads: threads}
}

// decodeIn decodes a file whose side files are relative to dir on disk.
func (l Loader) decodeIn(f *source.File, dir string) (*Model, error) {
	base, within := cmp.Or(l.Root, dir), "."
	root, err := os.OpenRoot(base)
	if err != nil {
		if l.Root != "" {
			return nil, err
		}
		return decode(f) // a folder that cannot be listed may still hold a readable model
	}
	defer root.Close()
	if l.Root != "" {
		if within, err = relative(l.Root, dir); err != nil {
			return nil, err
		}
		if !filepath.IsLocal(within) {
			return nil, fmt.Errorf("%s is outside the root folder %s", f.Name, l.Root)
		}
	}
	f.PlaceIn(source.NewFolder(root.FS(), base), filepath.ToSlash(within))
	return decode(f)
}

// relative returns the way from one folder to another, with links resolved.
func relative(from, to string) (_ string, err error) {
	for _, path := range []*string{&from, &to} {
		if *path, err = filepath.Abs(*path); err != nil {
			return "", err
		}
		if *path, err = filepath.EvalSymlinks(*path); err != nil {
			return "", err
		}
	}
	return filepath.Rel(from, to)
}
