// Package meshopt decodes the buffer views of the glTF extensions
// EXT_meshopt_compression and KHR_meshopt_compression.
package meshopt

import (
	"errors"
	"fmt"
)

// Format describes a compressed view. Its fields are the extension's own.
type Format struct {
	Count  int    `json:"count"`
	Stride int    `json:"byteStride"`
	Mode   string `json:"mode"`
	Filter string `json:"filter"`
}

var (
	errShort    = errors.New("the data ends too early")
	errLeftOver = errors.New("the data's length does not match its contents")
)

// Decode returns the Count elements of Stride bytes that data holds.
// It refuses a result of more than maxBytes.
func Decode(data []byte, f Format, maxBytes int) ([]byte, error) {
	out, err := decode(data, f, maxBytes)
	if err != nil {
		return nil, fmt.Errorf("meshopt: %w", err)
	}
	return out, nil
}

func decode(data []byte, f Format, maxBytes int) ([]byte, error) {
	if f.Count < 0 || f.Stride <= 0 {
		return nil, fmt.Errorf("count %d with byteStride %d is invalid", f.Count, f.Stride)
	}
	if f.Count > maxBytes/f.Stride {
		return nil, fmt.Errorf("%d elements of %d bytes pass the limit of %d bytes", f.Count, f.Stride, maxBytes)
	}
	if len(data) == 0 {
		return nil, errShort
	}
	filter, err := chooseFilter(f)
	if err != nil {
		return nil, err
	}
	indexStride := f.Stride == 2 || f.Stride == 4
	switch {
	case f.Mode == "ATTRIBUTES" && f.Stride%4 == 0 && f.Stride <= maxStride:
		return decodeAttributes(data, f.Count, f.Stride, filter)
	case f.Mode == "TRIANGLES" && indexStride && filter == nil && f.Count%3 == 0:
		return decodeTriangles(data, f.Count/3, f.Stride)
	case f.Mode == "INDICES" && indexStride && filter == nil:
		return decodeIndices(data, f.Count, f.Stride)
	}
	return nil, fmt.Errorf("mode %q with count %d, byteStride %d and filter %q is invalid", f.Mode, f.Count, f.Stride, f.Filter)
}

func headerError(header byte) error {
	return fmt.Errorf("header byte %#x is not a known version of this mode", header)
}
