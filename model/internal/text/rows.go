package text

import (
	"errors"
	"math"

	"github.com/trigon/trigon/model/internal/source"
)

// ErrEnough ends Rows early and without fault, whatever text follows.
var ErrEnough = errors.New("no more rows are wanted")

// rows are the numbers of a piece.
type rows struct {
	numbers []float64
	ends    []rowEnd
	fault   error // after the last row
}

type rowEnd struct{ number, at int }

// Rows passes the numbers of each line from offset on to use, in order. Blank
// lines and # comments are skipped. An error of use gets the line's number.
func Rows(f *source.File, offset int64, use func(row []float64) error) error {
	err := Parse(f, offset, AtLines, parseRows, func(_ *Piece, r *rows) error {
		start := 0
		for _, end := range r.ends {
			if err := use(r.numbers[start:end.number]); err != nil {
				if errors.Is(err, ErrEnough) || errors.Is(err, source.ErrLimit) {
					return err
				}
				return &SyntaxError{end.at, err.Error()}
			}
			start = end.number
		}
		return r.fault
	})
	if errors.Is(err, ErrEnough) {
		return nil
	}
	return err
}

func parseRows(piece *Piece, r *rows) error {
	s := &piece.Scanner
	numbers, ends := r.numbers[:0], r.ends[:0]
	r.fault = nil
	for r.fault == nil && s.SkipComments() {
		for {
			value, ok := s.number()
			if !ok {
				r.fault = s.Expected("a number")
				break
			}
			if numbers = append(numbers, value); !s.More() {
				ends = append(ends, rowEnd{len(numbers), s.At})
				break
			}
		}
	}
	r.numbers, r.ends = numbers, ends
	return nil
}

// number is Float with a shortcut for vertex numbers.
func (s *Scanner) number() (float64, bool) {
	if rest := s.Data[s.At:]; len(rest) > 8 && rest[1] != '.' {
		if value, count := leadingDigits(rest); count > 0 && rest[count] <= ' ' {
			s.At += count
			return float64(value), true
		}
	}
	return s.Float()
}

// Count returns a number as the length of a list, if it can be one.
func Count(number float64) (int, bool) {
	if !(number >= 0 && number <= math.MaxInt32) || float64(int(number)) != number {
		return 0, false
	}
	return int(number), true
}
