package text

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/trigon/trigon/model/internal/source"
)

// Head returns the start of a file as text, as Open would give it.
func Head(f *source.File) []byte { return UTF8(f.Head()) }

// UTF8 converts text that has a byte-order mark, and copies any other.
func UTF8(data []byte) []byte {
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // what cannot be decoded is replaced
	return data
}

// Seems reports whether the start of a file, from Head, is free of bytes that text never has.
func Seems(head []byte) bool {
	return !slices.ContainsFunc(head, func(c byte) bool { return c < '\t' })
}

// Start returns a scanner of a file's first 256 KiB, which is room for any header.
func Start(f *source.File) (*Scanner, error) {
	data := make([]byte, min(f.Size(), pieceSize))
	return &Scanner{Data: data}, f.Fill(data, 0)
}

// Open returns the file in UTF-8 if it has a byte-order mark, and as it is if not.
func Open(f *source.File) (*source.File, error) {
	if bytes.Equal(Head(f), f.Head()) {
		return f, nil
	}
	return f.Filtered(transform.NewReader(f.Reader(), unicode.BOMOverride(transform.Nop)))
}

// Locate gives a SyntaxError its file and line, for data that starts at offset.
// A fault at the very end of the file means that it is cut off.
func Locate(f *source.File, offset int64, err error) error {
	syntax, ok := errors.AsType[*SyntaxError](err)
	if !ok {
		return err
	}
	offset += int64(syntax.At)
	line, err := lineAt(f, offset)
	switch {
	case err != nil:
		return f.Wrap(err)
	case offset >= f.Size():
		return f.CutOff("line %d: %s", line, syntax.Message)
	}
	return f.BrokenLine(line, "%s", syntax.Message)
}

// lineAt counts lines only once there is a fault, so that parsers need not.
func lineAt(f *source.File, offset int64) (int, error) {
	var ends lineEnds
	_, err := io.Copy(&ends, io.LimitReader(f.Reader(), offset))
	if ends.feeds == 0 {
		return ends.returns + 1, err
	}
	return ends.feeds + 1, err
}

type lineEnds struct{ feeds, returns int }

func (e *lineEnds) Write(p []byte) (int, error) {
	e.feeds += bytes.Count(p, []byte{'\n'})
	e.returns += bytes.Count(p, []byte{'\r'})
	return len(p), nil
}
