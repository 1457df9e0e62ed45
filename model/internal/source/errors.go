package source

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The kinds of error, which package model exports.
var (
	ErrLimit       = errors.New("over a limit")
	ErrUnsupported = errors.New("unknown or unsupported format")
	ErrBroken      = errors.New("broken model")
)

// maxWarnings keeps a file from flooding a log.
const maxWarnings = 100

// A fault is an error with its kind and its place.
type fault struct {
	kind  error
	place string
	cause error
}

func (e *fault) Error() string   { return e.place + ": " + e.cause.Error() }
func (e *fault) Unwrap() []error { return []error{e.kind, e.cause} }

// Broken returns an ErrBroken that names the file.
func (f *File) Broken(format string, args ...any) error {
	return &fault{ErrBroken, f.Name, fmt.Errorf(format, args...)}
}

// BrokenLine returns an ErrBroken that names the file and a line, counted from 1.
func (f *File) BrokenLine(line int, format string, args ...any) error {
	return &fault{ErrBroken, fmt.Sprintf("%s: line %d", f.Name, line), fmt.Errorf(format, args...)}
}

// BrokenAt returns an ErrBroken that names the file and a byte offset.
func (f *File) BrokenAt(offset int64, format string, args ...any) error {
	return &fault{ErrBroken, fmt.Sprintf("%s: offset %d", f.Name, offset), fmt.Errorf(format, args...)}
}

// CutOff returns an ErrBroken for a file that ends early. The format says what was expected.
func (f *File) CutOff(format string, args ...any) error {
	return f.Broken("the file is cut off after %d bytes, as by an incomplete download: %s", f.size, fmt.Sprintf(format, args...))
}

// Unsupported returns an ErrUnsupported that names the file.
func (f *File) Unsupported(format string, args ...any) error {
	return &fault{ErrUnsupported, f.Name, fmt.Errorf(format, args...)}
}

// OverLimit returns an ErrLimit that names the file.
func (f *File) OverLimit(format string, args ...any) error {
	return &fault{ErrLimit, f.Name, fmt.Errorf(format, args...)}
}

// Wrap makes err an ErrBroken of this file, unless it is nil, has a kind
// already, or comes from the context or the file system.
func (f *File) Wrap(err error) error {
	var known *fault
	var system *fs.PathError
	if err == nil || errors.As(err, &known) || errors.As(err, &system) || canceled(err) {
		return err
	}
	return f.Broken("%w", err)
}

func canceled(err error) bool {
	return errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}

// Warn notes something that the picture will lack. Repeats are dropped.
func (j *Job) Warn(format string, args ...any) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if len(j.warnings) < maxWarnings {
		if warning := fmt.Sprintf(format, args...); !slices.Contains(j.warnings, warning) {
			j.warnings = append(j.warnings, warning)
		}
	}
}

// Warnings returns what Warn and Tolerate noted.
func (j *Job) Warnings() []string { return j.warnings }

// Tolerate is for the failure of something that the model can be drawn without,
// such as a texture: it warns and returns nil. It returns the error if the job
// is strict, the context is done or a limit is exceeded.
func (f *File) Tolerate(err error) error {
	if err == nil || f.Strict || errors.Is(err, ErrLimit) || canceled(err) {
		return f.Wrap(err)
	}
	f.Warn("%v", err)
	return nil
}

// Printable returns a name as it is if that is safe to show in a terminal, and quoted if not.
func Printable(name string) string {
	if utf8.ValidString(name) && !strings.ContainsFunc(name, unicode.IsControl) {
		return name
	}
	return strconv.Quote(name)
}
