package pngdec

import (
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding/charmap"

	"github.com/trigon/trigon/internal/inflate"
)

// maxInflatedText bounds the compressed text of a whole file.
const maxInflatedText = 4 << 20

// Text returns the file's text chunks by keyword, in UTF-8. It leaves out malformed ones, and
// compressed ones once those have come to 4 MiB.
func (f *File) Text() map[string]string {
	text := make(map[string]string, len(f.text))
	budget := int64(maxInflatedText)
	for _, c := range f.text {
		keyword, value, ok := bytes.Cut(c.body, []byte{0})
		compressed := false
		switch {
		case ok && c.name == "tEXt":
		case c.name == "zTXt" && len(value) >= 1:
			value, compressed = value[1:], true
		case c.name == "iTXt" && len(value) >= 2:
			fields := bytes.SplitN(value[2:], []byte{0}, 3) // Language, translated keyword, text.
			value, compressed, ok = fields[len(fields)-1], value[0] == 1, len(fields) == 3
		default:
			ok = false
		}
		if ok && compressed {
			value, ok = inflateText(value, &budget)
		}
		switch {
		case ok && c.name == "iTXt":
			text[fromLatin1(keyword)] = string(value)
		case ok:
			text[fromLatin1(keyword)] = fromLatin1(value)
		}
	}
	return text
}

func inflateText(data []byte, budget *int64) ([]byte, bool) {
	stream := inflate.NewZlibReader(bytes.NewReader(data))
	defer stream.Close()
	var text bytes.Buffer
	n, err := io.CopyN(&text, stream, *budget)
	*budget -= n
	return text.Bytes(), errors.Is(err, io.EOF)
}

func fromLatin1(data []byte) string {
	text, _ := charmap.ISO8859_1.NewDecoder().Bytes(data) // Every byte is a character.
	return string(text)
}
