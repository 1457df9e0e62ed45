package threemf

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/klauspost/compress/zip"
	"github.com/orisano/gosax"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/trigon/trigon/model/internal/source"
)

const (
	blockSize  = 256 << 10 // unpacked at a time
	tagSize    = 16 << 10  // at first
	longestTag = 32 << 20  // or comment or run of text, which the XML reader holds whole
)

// A shortcut reads whole elements from the start of text, in place of the XML reader, and returns their length.
type shortcut func(text []byte) (int, error)

// scan calls visit with each tag of an XML entry. One goroutine unpacks while another parses.
func scan(f *source.File, entry *zip.File, visit func(*tag) error) error {
	return scanWith(f, entry, visit, func([]byte) (int, error) { return 0, nil })
}

// scanWith is scan that offers the text after each tag to a shortcut first.
func scanWith(f *source.File, entry *zip.File, visit func(*tag) error, quick shortcut) error {
	packed, err := f.OpenEntry(entry)
	if err != nil {
		return err
	}
	defer packed.Close()
	size := int(min(entry.UncompressedSize64+1, blockSize))
	from, to := io.Pipe()
	var unpacker sync.WaitGroup
	defer unpacker.Wait()
	defer from.Close()
	unpacker.Go(func() {
		blocks := bufio.NewWriterSize(to, size)
		_, err := blocks.ReadFrom(transform.NewReader(packed, unicode.BOMOverride(transform.Nop)))
		to.CloseWithError(errors.Join(err, blocks.Flush()))
	})

	s := scanner{text: bufio.NewReaderSize(from, size), quick: quick}
	err = s.run(gosax.NewReaderSize(&s, tagSize), visit)
	if err == nil || f.Wrap(err) == err { //nolint:errorlint // Wrap returns errors that have their place as they are
		return err
	}
	return f.Broken("%s: offset %d: %w", source.Printable(entry.Name), s.parsed, err)
}

type scanner struct {
	text         *bufio.Reader
	quick        shortcut
	read, parsed int64
}

// Read gives the XML reader no more than a tag at a time. Once that has parsed
// all that it was given, it stands between tags, where the shortcut may take over.
func (s *scanner) Read(p []byte) (int, error) {
	if s.read-s.parsed > longestTag {
		return 0, fmt.Errorf("a tag or text is longer than %d bytes", longestTag)
	}
	if s.read == s.parsed {
		n, err := s.quick(s.buffered())
		s.skip(n)
		if s.parsed = s.read; err != nil {
			return 0, err
		}
	}
	if _, err := s.text.Peek(1); err != nil {
		return 0, err
	}
	text := s.buffered()
	text = text[:min(len(text), len(p))]
	if end := bytes.IndexByte(text, '>'); end >= 0 {
		text = text[:end+1]
	}
	s.skip(copy(p, text))
	return len(text), nil
}

func (s *scanner) buffered() []byte {
	text, _ := s.text.Peek(s.text.Buffered()) // what is buffered cannot fail
	return text
}

func (s *scanner) skip(buffered int) {
	n, _ := s.text.Discard(buffered)
	s.read += int64(n)
}

func (s *scanner) run(events *gosax.Reader, visit func(*tag) error) error {
	var t tag
	for depth := 0; ; {
		event, err := events.Event()
		if errors.Is(err, io.EOF) || event.Type() == gosax.EventEOF {
			return errors.New("the XML is cut off")
		} else if err != nil {
			return err
		}
		if kind := event.Type(); kind == gosax.EventStart || kind == gosax.EventEnd {
			if err := t.parse(event.Bytes); err != nil {
				return err
			}
			if kind == gosax.EventStart {
				depth++
				t.closing = false
				if err := visit(&t); t.err != nil {
					return t.err
				} else if err != nil {
					return err
				}
			}
			if kind == gosax.EventEnd || bytes.HasSuffix(event.Bytes, []byte("/>")) {
				t.closing = true
				if err := visit(&t); err != nil {
					return err
				}
				if depth--; depth <= 0 {
					_, err := io.Copy(io.Discard, s.text) // to have the checksum checked
					return err
				}
			}
		}
		s.parsed += int64(len(event.Bytes))
	}
}
