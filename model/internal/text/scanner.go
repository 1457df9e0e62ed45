// Package text scans the line-based model formats, on all cores where a file is large.
package text

import (
	"bytes"
	"fmt"
	"strconv"
)

// A Scanner steps through the words of a piece of text. Only SkipSpace and
// SkipComments pass the end of a line, which is LF, CR or both.
type Scanner struct {
	Data []byte
	At   int
}

// isBlank counts control characters, such as NUL padding and DOS's end-of-file mark, as spaces.
func isBlank(c byte) bool { return c <= ' ' && !isLineEnd(c) }

func isLineEnd(c byte) bool { return c == '\n' || c == '\r' }

// More skips blanks and reports whether the line has a further word before any # comment.
func (s *Scanner) More() bool {
	for data, i := s.Data, s.At; i < len(data); i++ {
		if c := data[i]; !isBlank(c) {
			s.At = i
			return c > ' ' && c != '#'
		}
	}
	s.At = len(s.Data)
	return false
}

// SkipSpace skips blanks and line ends, and reports whether any text is left.
func (s *Scanner) SkipSpace() bool {
	data, i := s.Data, s.At
	for i < len(data) && data[i] <= ' ' {
		i++
	}
	s.At = i
	return i < len(data)
}

// SkipComments is SkipSpace that also skips # comments.
func (s *Scanner) SkipComments() bool {
	for s.SkipSpace() {
		if s.Data[s.At] != '#' {
			return true
		}
		s.Rest()
	}
	return false
}

// Rest returns what is left of the line, without blanks around it.
func (s *Scanner) Rest() []byte {
	s.More()
	data, start := s.Data, s.At
	end := start
	for end < len(data) && !isLineEnd(data[end]) {
		end++
	}
	s.At = end
	for end > start && data[end-1] <= ' ' {
		end--
	}
	return data[start:end]
}

// Word returns the line's next word, which is empty if there is none.
func (s *Scanner) Word() []byte {
	s.More()
	data, start := s.Data, s.At
	end := start
	for end < len(data) && data[end] > ' ' {
		end++
	}
	s.At = end
	return data[start:end]
}

// Keyword returns the next word in lower case.
func (s *Scanner) Keyword() string { return string(bytes.ToLower(s.Word())) }

// Is reports whether a word is the given one, of lower-case letters, in any case.
func Is(word []byte, letters string) bool {
	if len(word) != len(letters) {
		return false
	}
	for i, c := range word {
		if c|0x20 != letters[i] {
			return false
		}
	}
	return true
}

// A SyntaxError is a fault at a place in a Scanner's data. Parse and Locate give it its line.
type SyntaxError struct {
	At      int
	Message string
}

func (e *SyntaxError) Error() string { return e.Message }

// Errorf returns a fault at the scanner's place.
func (s *Scanner) Errorf(format string, args ...any) error {
	return &SyntaxError{s.At, fmt.Sprintf(format, args...)}
}

// Expected returns the fault that the next word is not what the format calls for.
func (s *Scanner) Expected(what string) error {
	if word := s.Word(); len(word) > 0 {
		return s.Errorf("expected %s, found %s", what, Quote(word))
	}
	return s.Errorf("expected %s, found the end of the line", what)
}

// Quote returns the start of a word from a file, safe to show in a message.
func Quote(word []byte) string {
	const most = 40
	if len(word) > most {
		return strconv.Quote(string(word[:most])) + "..."
	}
	return strconv.Quote(string(word))
}
