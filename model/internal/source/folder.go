package source

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/klauspost/compress/zip"
)

// A Visit is a file that a load read, or looked for in vain.
type Visit struct {
	Path string
	Info fs.FileInfo // nil if it was not found
}

// Visits returns the files that the job read or missed, outside of archives.
func (j *Job) Visits() []Visit { return j.visits }

// Visited adds to the job's visits.
func (j *Job) Visited(path string, info fs.FileInfo) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.visits = append(j.visits, Visit{path, info})
}

// A Folder is the tree of files that a model may refer to.
type Folder struct {
	fsys    fs.FS
	base    string               // its path on disk, if it has one
	archive *File                // the zip file that it is, if any
	members map[string]*zip.File // its files

	mutex    sync.Mutex
	opened   map[string]*File
	listings map[string]map[string]string // by directory, then by folded name
}

// NewFolder returns the folder of a file system, whose path on disk is base, or "" if it has none.
func NewFolder(fsys fs.FS, base string) *Folder {
	return &Folder{fsys: fsys, base: base, opened: map[string]*File{}, listings: map[string]map[string]string{}}
}

// Folder returns the content of a zip archive as a folder.
func (f *File) Folder() (*Folder, error) {
	listing, err := f.Zip()
	if err != nil {
		return nil, err
	}
	folder := NewFolder(listing, "")
	folder.archive, folder.members = f, map[string]*zip.File{}
	for _, entry := range listing.File {
		if name := strings.ReplaceAll(entry.Name, `\`, "/"); !strings.HasSuffix(name, "/") {
			folder.members[path.Clean("/" + name)[1:]] = entry
		}
	}
	return folder, nil
}

// PlaceIn makes dir in folder the place of f's side files.
func (f *File) PlaceIn(folder *Folder, dir string) { f.folder, f.dir = folder, dir }

// Open opens the file of exactly that name, once.
func (d *Folder) Open(job *Job, name string) (*File, error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if f := d.opened[name]; f != nil {
		return f, nil
	}
	f, err := d.open(job, name)
	if err != nil {
		return nil, err
	}
	f.PlaceIn(d, path.Dir(name))
	d.opened[name] = f
	return f, nil
}

func (d *Folder) open(job *Job, name string) (*File, error) {
	if entry := d.members[name]; entry != nil {
		return d.archive.Entry(entry)
	}
	info, err := fs.Stat(d.fsys, name) // before opening, as that would wait on a pipe
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || d.archive != nil {
		return nil, &fs.PathError{Op: "open", Path: d.path(name), Err: errors.New("not a regular file")}
	}
	handle, err := d.fsys.Open(name)
	if err != nil {
		return nil, err
	}
	return job.Adopt(d.path(name), handle)
}

// Adopt returns the file of an open handle, which the job will close.
func (j *Job) Adopt(path string, handle fs.File) (*File, error) {
	j.onClose(handle.Close)
	info, err := handle.Stat()
	if err != nil {
		return nil, err
	}
	j.Visited(path, info)
	data, seekable := handle.(io.ReaderAt)
	f := j.NewFile(Printable(path), data, info.Size())
	if err := f.checkSize(f.size); err != nil {
		return nil, err
	}
	if !seekable || !info.Mode().IsRegular() {
		return j.Read(f.Name, handle)
	}
	return f, nil
}

func (d *Folder) path(name string) string {
	if d.base == "" {
		return name
	}
	return filepath.Join(d.base, filepath.FromSlash(name))
}
