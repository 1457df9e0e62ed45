package source

import (
	"bytes"
	"io"
	"os"
)

// spoolInMemory is how much of a stream is held in memory before it moves to a temporary file.
const spoolInMemory = 16 << 20

// Read returns a file with the content of a stream. It has no side files.
func (j *Job) Read(name string, stream io.Reader) (*File, error) {
	f := j.NewFile(name, nil, 0)
	return f, f.spool(stream, func(_, total int64) error { return f.checkSize(total) })
}

// Filtered returns a file like f with the content of a stream that is made from f.
func (f *File) Filtered(stream io.Reader) (*File, error) {
	filtered := f.with(f.Name, nil, 0)
	return filtered, filtered.spool(stream, func(_, _ int64) error { return nil })
}

// spool makes a stream the file's content. allow is asked about every piece read.
func (f *File) spool(stream io.Reader, allow func(more, total int64) error) error {
	metered := &meter{file: f, stream: stream, allow: allow}
	var memory bytes.Buffer
	defer func() {
		if f.data == nil {
			f.data = bytes.NewReader(memory.Bytes())
		}
	}()
	if _, err := memory.ReadFrom(io.LimitReader(metered, spoolInMemory-bytes.MinRead)); err != nil || metered.ended {
		return f.Wrap(err)
	}
	temporary, err := os.CreateTemp("", "trigon-")
	if err != nil { // a read-only container, or a browser
		_, err = memory.ReadFrom(metered)
		return f.Wrap(err)
	}
	f.onClose(temporary.Close)
	if os.Remove(temporary.Name()) != nil { // Windows removes only closed files
		f.onClose(func() error { return os.Remove(temporary.Name()) })
	}
	f.data = temporary
	_, err = io.Copy(temporary, io.MultiReader(&memory, metered))
	return f.Wrap(err)
}

// A meter adds what is read through it to a file's size.
type meter struct {
	file   *File
	stream io.Reader
	allow  func(more, total int64) error
	ended  bool
}

func (m *meter) Read(p []byte) (int, error) {
	if err := m.file.Context.Err(); err != nil {
		return 0, err
	}
	n, err := m.stream.Read(p)
	m.file.size += int64(n)
	m.ended = err == io.EOF
	if refusal := m.allow(int64(n), m.file.size); refusal != nil {
		return n, refusal
	}
	return n, err
}

func (j *Job) onClose(cleanup func() error) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.cleanups = append(j.cleanups, cleanup)
}
