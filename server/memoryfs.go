package server

import (
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"
)

// entryBytes is about what an entry takes, beside its content.
const entryBytes = 512

// A memoryFS is all that the loader of an upload can open. It has each file and folder under its path.
type memoryFS map[string]*entry

// An entry is its own fs.FileInfo.
type entry struct {
	name     string
	data     *io.SectionReader // nil for a folder
	children []fs.DirEntry
}

// add makes a file, or a folder if data is nil, and the folders above it. It reports whether the name was free.
func (m memoryFS) add(name string, data *io.SectionReader) bool {
	if existing := m[name]; existing != nil {
		return data == nil && existing.IsDir()
	}
	e := &entry{name: path.Base(name), data: data}
	if name != "." {
		dir := path.Dir(name)
		if !m.add(dir, nil) {
			return false
		}
		m[dir].children = append(m[dir].children, fs.FileInfoToDirEntry(e))
	}
	m[name] = e
	return true
}

func (m memoryFS) Open(name string) (fs.File, error) {
	e := m[name]
	if e == nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return memoryFile{io.NewSectionReader(e.data, 0, e.Size()), e}, nil
}

func (m memoryFS) ReadDir(name string) ([]fs.DirEntry, error) {
	e := m[name]
	if e == nil {
		return nil, &fs.PathError{Op: "readdir", Path: name, Err: fs.ErrNotExist}
	}
	return slices.SortedFunc(slices.Values(e.children), func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) }), nil
}

type memoryFile struct {
	*io.SectionReader
	entry *entry
}

func (f memoryFile) Stat() (fs.FileInfo, error) { return f.entry, nil }
func (memoryFile) Close() error                 { return nil }

func (e *entry) Name() string     { return e.name }
func (e *entry) IsDir() bool      { return e.data == nil }
func (*entry) ModTime() time.Time { return time.Time{} }
func (*entry) Sys() any           { return nil }

func (e *entry) Size() int64 {
	if e.IsDir() {
		return 0
	}
	return e.data.Size()
}

func (e *entry) Mode() fs.FileMode {
	if e.IsDir() {
		return fs.ModeDir | 0o555
	}
	return 0o444
}
