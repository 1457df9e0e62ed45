package server

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
)

// settleTime is longer than a tick of any file system's clock. A file that
// changed more recently could change again and keep its stamp.
const settleTime = 3 * time.Second

// A question is one that a loader can ask of a folder.
type question struct {
	about aspect
	name  string
}

type aspect uint8

const (
	kind    aspect = iota // whether it is there, and is a file or a folder
	listing               // the names in a folder
	content
)

// evidence is all that a load learned from a folder: the files that it read,
// and the places where it looked in vain. While that holds, so does the picture.
type evidence map[question]digest

// A stamp is what the file system says of a file. If it has settled, it changes whenever the content does.
type stamp struct {
	device, inode     uint64
	size              int64
	modified, changed int64 // in Unix nanoseconds; no program can set the latter back
}

// An inspector answers questions about a folder, for one request.
type inspector struct {
	ctx        context.Context
	files      fs.FS
	digests    *lru.Cache[stamp, digest]
	maxBytes   int64 // no larger file is loaded, so none is hashed
	settleTime time.Duration
}

func (in inspector) confirms(e evidence) bool {
	for q, then := range e {
		if in.ask(q) != then {
			return false
		}
	}
	return true
}

// ask returns the zero digest for what cannot be read.
func (in inspector) ask(q question) digest {
	info, err := fs.Stat(in.files, q.name) // before opening, as that would wait on a pipe
	switch {
	case err != nil:
		return digest{}
	case q.about == content && info.Mode().IsRegular() && info.Size() <= in.maxBytes:
		return in.hash(q.name)
	case q.about == listing && info.IsDir():
		entries, _ := fs.ReadDir(in.files, q.name) // what cannot be listed is empty to the loader too
		sum := sha256.New()
		for _, entry := range entries {
			fmt.Fprintf(sum, "%s/", entry.Name())
		}
		return digest(sum.Sum(nil))
	}
	return sha256.Sum256([]byte(info.Mode().Type().String()))
}

func (in inspector) hash(name string) digest {
	file, err := in.files.Open(name)
	if err != nil {
		return digest{}
	}
	defer file.Close()
	st, stamped := stampOf(file)
	settled := stamped && time.Since(time.Unix(0, st.changed)) > in.settleTime
	if known, ok := in.digests.Get(st); ok && settled {
		return known
	}
	sum := sha256.New()
	for err == nil && in.ctx.Err() == nil {
		_, err = io.CopyN(sum, file, 4<<20)
	}
	if err != io.EOF { //nolint:errorlint // CopyN returns it bare
		return digest{}
	}
	found := digest(sum.Sum(nil))
	if settled {
		in.digests.Add(st, found)
	}
	return found
}

// A witness is a folder that gathers evidence of how it is used. It asks each
// question before the loader has its answer, so a change in between is found by the next check.
type witness struct {
	inspector
	mutex    sync.Mutex
	evidence evidence
}

func (w *witness) note(q question) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if _, asked := w.evidence[q]; !asked {
		w.evidence[q] = w.ask(q)
	}
}

func (w *witness) Open(name string) (fs.File, error) {
	w.note(question{content, name})
	return w.files.Open(name)
}

func (w *witness) Stat(name string) (fs.FileInfo, error) {
	w.note(question{kind, name})
	return fs.Stat(w.files, name)
}

func (w *witness) ReadDir(name string) ([]fs.DirEntry, error) {
	w.note(question{listing, name})
	return fs.ReadDir(w.files, name)
}
