package text

import (
	"slices"

	"github.com/trigon/trigon/model/internal/source"
)

const (
	// pieceSize keeps a piece and what is made of it in a core's cache.
	pieceSize = 256 << 10
	// longestLine has room for ten million triangles in one strip.
	longestLine = 128 << 20
	// Lookbehind is how many bytes before a place may decide whether it is a cut.
	Lookbehind = 64
	// overhang is how far past its size a piece is first searched for its end.
	overhang = 2 << 10
)

// A Cut returns where a piece may start, by the first mark in data at or after from, or -1.
type Cut func(data []byte, from int) int

// AtLines cuts after the end of a line.
func AtLines(data []byte, from int) int {
	if found := slices.IndexFunc(data[from:], isLineEnd); found >= 0 {
		return from + found + 1
	}
	return -1
}

// A Piece is a stretch of a file between two cuts. Its data may be changed.
type Piece struct {
	Scanner
	Number int     // counted from 0; some pieces are empty
	Offset int64   // of Data in the file
	Share  float64 // the size of the rest of the file, in pieces of this size

	buffer []byte
}

// Parse cuts the file from offset on into pieces. It calls parse for several
// at a time, and then merge for each in the file's order. A goroutine keeps its
// T from one piece to the next. The error is the first in the file.
func Parse[T any](f *source.File, offset int64, cut Cut, parse, merge func(*Piece, *T) error) error {
	type worker struct {
		piece Piece
		state T
	}
	var failed *Piece
	var fault error
	err := source.InOrder(f.Job, int((f.Size()-offset+pieceSize-1)/pieceSize),
		func(i int, w *worker) error {
			if err := w.piece.read(f, offset, i, cut); err != nil {
				return err
			}
			return parse(&w.piece, &w.state)
		},
		func(w *worker, err error) error {
			if err == nil {
				err = merge(&w.piece, &w.state)
			}
			failed, fault = &w.piece, err
			return err
		})
	if fault != nil {
		return Locate(f, failed.Offset, fault)
	}
	return err
}

// read takes the text from the first cut within a piece's share of the file to the first cut after that share.
func (p *Piece) read(f *source.File, origin int64, number int, cut Cut) error {
	nominal := origin + int64(number)*pieceSize
	base := max(origin, nominal-Lookbehind)
	*p = Piece{Number: number, Offset: nominal, buffer: p.buffer[:0]}
	start, end := int(nominal-base), int(min(nominal+pieceSize, f.Size())-base)
	if err := p.extend(f, base, end+overhang); err != nil {
		return err
	}
	if number > 0 {
		if start = cut(p.buffer, start); start < 0 || start > end {
			return nil
		}
	}
	for from := end; ; {
		if end = cut(p.buffer, from); end >= 0 {
			break
		}
		if end = len(p.buffer); base+int64(end) == f.Size() {
			break
		}
		if from = end; end > longestLine {
			return f.OverLimit("a line is longer than the limit of %d bytes", longestLine)
		}
		if err := p.extend(f, base, end); err != nil {
			return err
		}
	}
	p.Data, p.Offset = p.buffer[start:end], base+int64(start)
	p.Share = float64(f.Size()-base-int64(end)) / float64(max(end-start, pieceSize))
	return nil
}

func (p *Piece) extend(f *source.File, base int64, more int) error {
	have := len(p.buffer)
	more = int(min(int64(more), f.Size()-base-int64(have)))
	p.buffer = slices.Grow(p.buffer, more)[:have+more]
	return f.Fill(p.buffer[have:], base+int64(have))
}
