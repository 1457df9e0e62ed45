// Package source is what every model format reads from: the file's bytes, its
// side files, and the limits, warnings and textures of one load.
//
// Its methods may be called from several goroutines, but warnings and textures
// keep the order of the calls, so make those from one.
package source

import (
	"bytes"
	"context"
	"errors"
	"io"
	"path"
	"strings"
	"sync"

	"github.com/klauspost/compress/zip"

	"github.com/trigon/trigon/internal/bulk"
)

// headSize is how much of a file decides its format.
const headSize = 8 << 10

// Options mirrors model.Options.
type Options struct {
	Scene, Animation string
	Time             *float64
	Variant          string
}

// A Job is the state that the files of one load share.
type Job struct {
	Context context.Context
	Options Options
	Limits  Limits
	Strict  bool
	Threads int // at least 1

	mutex                sync.Mutex
	primitives, unpacked int64
	warnings             []string
	requests             []TextureRequest
	afterTextures        []func()
	visits               []Visit
	cleanups             []func() error
}

// Close releases the files that the job opened.
func (j *Job) Close() {
	for _, cleanup := range j.cleanups {
		_ = cleanup() // they were only read
	}
}

// A File is a model, a side file or a part of either.
type File struct {
	*Job
	Name string // as messages give it

	data   io.ReaderAt
	size   int64
	folder *Folder // where its side files are; nil if it can have none
	dir    string  // its own directory within folder

	headOnce sync.Once
	head     []byte
	zipOnce  sync.Once
	zip      *zip.Reader
	zipErr   error
}

// A Match says how well a file's content fits a format.
type Match uint8

// The matches. Among formats that fit equally well, the extension decides.
const (
	No    Match = iota
	Maybe       // believed only if the extension agrees, or if no other format fits
	Yes
)

// NewFile returns a file without side files.
func (j *Job) NewFile(name string, data io.ReaderAt, size int64) *File {
	return &File{Job: j, Name: name, data: data, size: size}
}

// Embedded returns a file of the given bytes, which has f's side files.
func (f *File) Embedded(name string, data []byte) *File {
	return f.with(name, bytes.NewReader(data), int64(len(data)))
}

// Section returns a file of size bytes of f, which are read only when asked for.
func (f *File) Section(name string, offset, size int64) *File {
	return f.with(name, io.NewSectionReader(f.data, offset, size), size)
}

func (f *File) with(name string, data io.ReaderAt, size int64) *File {
	return &File{Job: f.Job, Name: name, data: data, size: size, folder: f.folder, dir: f.dir}
}

// Size returns the length in bytes.
func (f *File) Size() int64 { return f.size }

// Extension returns that of the file's name.
func (f *File) Extension() string { return Extension(f.Name) }

// Extension returns the last one of a name but for ".gz", with its dot and in lower case.
func Extension(name string) string { return path.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz")) }

// ReadAt implements io.ReaderAt. It fails once the context is done.
func (f *File) ReadAt(p []byte, offset int64) (int, error) {
	if err := f.Context.Err(); err != nil {
		return 0, err
	}
	if offset < 0 { // a file on disk would report this as a fault of the file system
		return 0, f.Broken("an offset points before the start of the file")
	}
	return f.data.ReadAt(p, offset)
}

// Reader returns a new, unbuffered reader of the whole file.
func (f *File) Reader() *io.SectionReader { return io.NewSectionReader(f, 0, f.size) }

// Fill reads len(p) bytes at offset, or says that the file is cut off.
func (f *File) Fill(p []byte, offset int64) error {
	n, err := f.ReadAt(p, offset)
	switch {
	case n == len(p):
		return nil
	case errors.Is(err, io.EOF):
		return f.CutOff("%d bytes are needed", offset+int64(len(p)))
	}
	return f.Wrap(err)
}

// Bytes reads the whole file into a new slice.
func (f *File) Bytes() ([]byte, error) {
	data := bulk.Make[byte](int(f.size), int(f.size))
	return data, f.Fill(data, 0)
}

// Head returns the first few kilobytes, which must not be changed.
func (f *File) Head() []byte {
	f.headOnce.Do(func() {
		f.head = make([]byte, min(f.size, headSize))
		n, _ := f.ReadAt(f.head, 0) // a read that fails here fails again in the parser
		f.head = f.head[:n]
	})
	return f.head
}
