package gltf

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/trigon/trigon/model/internal/source"
)

type buffer struct {
	URI        string  `json:"uri"`
	ByteLength integer `json:"byteLength"`

	data *source.File
}

type bufferView struct {
	Buffer     ref     `json:"buffer"`
	ByteOffset integer `json:"byteOffset"`
	ByteLength integer `json:"byteLength"`
	ByteStride integer `json:"byteStride"`

	Extensions viewCompression `json:"extensions"`

	data  *source.File
	draco *dracoView
}

// view returns a buffer view with its data, which is read only when asked for.
func (l *loader) view(r ref) (*bufferView, error) {
	v, err := lookUp("buffer view", l.doc.BufferViews, r)
	if err != nil || v.data != nil {
		return v, err
	}
	v.data, err = l.viewData(v)
	return v, l.within("buffer view "+r.String(), err)
}

// viewData is the one place where a view's bytes come from.
func (l *loader) viewData(v *bufferView) (*source.File, error) {
	if m := v.meshopt(); m != nil {
		return l.meshoptData(m)
	}
	return l.bufferRange(v.Buffer, v.ByteOffset, v.ByteLength)
}

func (l *loader) bufferRange(r ref, offset, length integer) (*source.File, error) {
	b, err := lookUp("buffer", l.doc.Buffers, r)
	if err != nil {
		return nil, err
	}
	if b.data == nil {
		switch {
		case b.URI != "":
			if b.data, err = l.open(b.URI, l.Name); err != nil {
				return nil, err
			}
		case r.index() == 0 && l.binary != nil:
			b.data = l.binary
		default:
			return nil, fmt.Errorf("buffer %v has no data", r)
		}
		l.credit += b.data.Size()
	}
	switch end := offset + length; {
	case int64(end) <= b.data.Size():
		return b.data.Section(b.data.Name, int64(offset), int64(length)), nil
	case end <= b.ByteLength && b.data.Name != l.Name:
		return nil, fmt.Errorf("%s", b.data.CutOff("the model states %d", b.ByteLength)) //nolint:errorlint // so that the model is named too
	default:
		return nil, fmt.Errorf("it ends at byte %d, but buffer %v has only %d", end, r, b.data.Size())
	}
}

// open returns the side file that a URI names, or the content of a data URI under the given name.
func (l *loader) open(uri, name string) (*source.File, error) {
	unescaped, err := url.PathUnescape(uri)
	if err != nil { // a name with a bare percent sign
		unescaped = uri
	}
	if scheme, rest, _ := strings.Cut(unescaped, ":"); strings.EqualFold(scheme, "data") {
		data, err := decodeDataURI(rest)
		if err != nil {
			return nil, err
		}
		return l.Embedded(name, data), nil
	}
	side, err := l.Side(unescaped)
	if err != nil && unescaped != uri { // Some exporters do not escape the names that they write.
		if literal, err := l.Side(uri); err == nil {
			return literal, nil
		}
	}
	return side, err
}

func decodeDataURI(rest string) ([]byte, error) {
	kind, payload, found := strings.Cut(rest, ",")
	if !found {
		return nil, errors.New("a data URI has no comma")
	}
	if !strings.HasSuffix(strings.ToLower(kind), ";base64") {
		return []byte(payload), nil
	}
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(payload, "=\r\n "))
	if err != nil {
		return nil, fmt.Errorf("a data URI is damaged: %w", err)
	}
	return data, nil
}

// charge accounts for bytes that are about to be made. What goes beyond the size of the buffers
// counts as unpacked, since a small file can ask for the same data over and over.
func (l *loader) charge(bytes int64) error {
	covered := min(bytes, l.credit)
	l.credit -= covered
	if err := l.AddUnpacked(bytes - covered); err != nil {
		return err
	}
	return l.Context.Err()
}
