package server

import (
	"errors"
	"io"
	"sync"
	"sync/atomic"
)

const (
	chunkSize = 64 << 10
	// smallTransfer is how much of each upload or answer is charged to the share of small ones.
	smallTransfer = 4 << 20
)

var chunks = sync.Pool{New: func() any { return new([chunkSize]byte) }}

// An allowance is an amount of memory that is handed out at once or not at all.
type allowance struct {
	limit   int64
	used    atomic.Int64
	awaited atomic.Int64 // what uploads have announced and not yet sent
}

func (a *allowance) take(n int64) bool {
	if a.used.Add(n) > a.limit {
		a.used.Add(-n)
		return false
	}
	return true
}

// transfers is the memory for uploads and answers.
type transfers struct{ small, large allowance }

// A transfer is what one request holds of that memory.
type transfer struct {
	from         *transfers
	small, large int64

	awaitedBy *allowance
	awaited   int64
}

// announce reports whether an upload of a size is likely to find room. It holds none.
func (t *transfer) announce(size int64) bool {
	homes := []*allowance{&t.from.small, &t.from.large}
	if size > smallTransfer {
		homes, size = homes[1:], size-smallTransfer
	}
	for _, a := range homes {
		if expected(a.used.Load(), a.awaited.Load())+size <= a.limit {
			a.awaited.Add(size)
			t.awaitedBy, t.awaited = a, size
			return true
		}
	}
	return false
}

// stopAwaiting takes back up to n bytes of the announcement.
func (t *transfer) stopAwaiting(n int64) {
	if n = min(n, t.awaited); n > 0 {
		t.awaited -= n
		t.awaitedBy.awaited.Add(-n)
	}
}

func (t *transfer) grow(n int64) bool {
	t.stopAwaiting(n)
	switch {
	case t.small+n <= smallTransfer && t.from.small.take(n):
		t.small += n
	case t.from.large.take(n):
		t.large += n
	default:
		return false
	}
	return true
}

func (t *transfer) release() {
	t.stopAwaiting(t.awaited)
	t.from.small.used.Add(-t.small)
	t.from.large.used.Add(-t.large)
	t.small, t.large = 0, 0
}

// A spool holds an upload in memory. It is charged as the bytes arrive, so a
// client takes nothing by merely announcing a large one.
type spool struct {
	transfer
	chunks []*[chunkSize]byte
	size   int64
}

// append adds all of a stream, and returns that part of the spool.
func (s *spool) append(stream io.Reader) (*io.SectionReader, error) {
	start := s.size
	for {
		if s.size == int64(len(s.chunks))*chunkSize {
			if !s.grow(chunkSize) {
				return nil, errBusy
			}
			s.chunks = append(s.chunks, chunks.Get().(*[chunkSize]byte))
		}
		n, err := stream.Read(s.chunks[len(s.chunks)-1][s.size%chunkSize:])
		s.size += int64(n)
		if errors.Is(err, io.EOF) {
			return io.NewSectionReader(s, start, s.size-start), nil
		} else if err != nil {
			return nil, err
		}
	}
}

// ReadAt is for the sections, which keep within the size.
func (s *spool) ReadAt(p []byte, offset int64) (n int, _ error) {
	for n < len(p) {
		at := offset + int64(n)
		n += copy(p[n:], s.chunks[at/chunkSize][at%chunkSize:])
	}
	return n, nil
}

func (s *spool) release() {
	for _, chunk := range s.chunks {
		chunks.Put(chunk)
	}
	s.chunks, s.size = nil, 0
	s.transfer.release()
}
