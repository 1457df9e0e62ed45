package source

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zip"
	"golang.org/x/text/encoding/charmap"

	"github.com/trigon/trigon/internal/inflate"
)

// IsZip reports whether the file starts as a zip archive does.
func (f *File) IsZip() bool {
	return bytes.HasPrefix(f.Head(), []byte("PK\x03\x04")) || bytes.HasPrefix(f.Head(), []byte("PK\x05\x06"))
}

// Zip returns the file's listing as a zip archive, which is read only once.
// Read its entries with OpenEntry or Entry, which apply the limits.
func (f *File) Zip() (*zip.Reader, error) {
	f.zipOnce.Do(func() {
		f.zip, f.zipErr = zip.NewReader(f, f.size)
		switch {
		case errors.Is(f.zipErr, zip.ErrInsecurePath): // entries are never written to disk
			f.zipErr = nil
		case errors.Is(f.zipErr, zip.ErrFormat), errors.Is(f.zipErr, io.ErrUnexpectedEOF):
			f.zipErr = f.CutOff("the zip archive lacks its directory")
		}
		if f.zipErr != nil {
			return
		}
		f.zip.RegisterDecompressor(zip.Deflate, func(packed io.Reader) io.ReadCloser { return inflate.NewReader(packed) })
		for _, entry := range f.zip.File {
			if !utf8.ValidString(entry.Name) { // the format's original encoding, which Windows still writes
				entry.Name, _ = charmap.CodePage437.NewDecoder().String(entry.Name) // every byte has a meaning
			}
		}
	})
	return f.zip, f.Wrap(f.zipErr)
}

// OpenEntry streams an entry of f.Zip(). It counts the stated size against the
// limit; the reader fails if the entry turns out longer.
func (f *File) OpenEntry(entry *zip.File) (io.ReadCloser, error) {
	const encrypted = 1
	if entry.Flags&encrypted != 0 {
		return nil, f.Unsupported("%q is protected by a password", entry.Name)
	}
	if err := f.AddUnpacked(int64(entry.UncompressedSize64)); err != nil {
		return nil, err
	}
	stream, err := entry.Open()
	if errors.Is(err, zip.ErrAlgorithm) {
		return nil, f.Unsupported("%q is packed by zip method %d; only deflate is supported", entry.Name, entry.Method)
	}
	return stream, f.Wrap(err)
}

// Entry unpacks an entry of f.Zip() into a file of its own.
func (f *File) Entry(entry *zip.File) (*File, error) {
	stream, err := f.OpenEntry(entry)
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	unpacked := f.with(f.Name+"/"+Printable(entry.Name), nil, 0)
	return unpacked, unpacked.spool(stream, func(_, _ int64) error { return nil })
}

// A Member is a file in a zip archive.
type Member struct {
	Name string // for Folder.Open
	Size uint64
}

// Members lists the files of an archive's folder, by name.
func (d *Folder) Members() (members []Member) {
	for _, name := range slices.Sorted(maps.Keys(d.members)) {
		members = append(members, Member{name, d.members[name].UncompressedSize64})
	}
	return members
}

// IsTar reports whether the file starts as a tar archive does.
func (f *File) IsTar() bool {
	const magicAt = 257
	magic := f.Head()[min(len(f.Head()), magicAt):]
	return bytes.HasPrefix(magic, []byte("ustar\x00")) || bytes.HasPrefix(magic, []byte("ustar  \x00")) // POSIX, GNU
}

// IsGzip reports whether the file starts as a gzip stream does.
func (f *File) IsGzip() bool { return bytes.HasPrefix(f.Head(), []byte("\x1f\x8b\x08")) }

// Gunzip returns the file's unpacked content, under the same name and with the same side files.
func (f *File) Gunzip() (*File, error) {
	unpacked := f.with(f.Name, nil, 0)
	stream, err := gzip.NewReader(f.Reader())
	if err == nil {
		err = unpacked.spool(stream, func(more, _ int64) error { return f.AddUnpacked(more) })
	}
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, f.CutOff("the gzip stream does not end")
	case errors.Is(err, gzip.ErrHeader) && unpacked.size > 0: // padding after the stream, which gzip ignores too
		err = nil
	}
	return unpacked, f.Wrap(err)
}
