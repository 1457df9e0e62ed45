// Package pngspec holds the facts of the PNG format that its reader and its writer share.
package pngspec

// Signature is how every PNG file starts.
const Signature = "\x89PNG\r\n\x1a\n"

// ColorType says which channels a pixel has.
type ColorType byte

// The colour types, with their numbers in the header chunk.
const (
	Gray      ColorType = 0
	RGB       ColorType = 2
	Palette   ColorType = 3
	GrayAlpha ColorType = 4
	RGBA      ColorType = 6
)

// Channels is the number of samples in a pixel, or 0 if c is no colour type.
func (c ColorType) Channels() int {
	switch c {
	case Gray, Palette:
		return 1
	case GrayAlpha:
		return 2
	case RGB:
		return 3
	case RGBA:
		return 4
	}
	return 0
}

// The row filters: what is predicted for a byte, and subtracted from it before compression.
const (
	FilterNone = iota
	FilterSub
	FilterUp
	FilterAverage
	FilterPaeth
)
