package texture

// A Sampler says how a texture is read. The zero value is trilinear and repeats.
type Sampler struct {
	Magnify, Minify Filter
	Mip             Mip
	WrapU, WrapV    Wrap
}

// A Filter says how the texels of one mip level are combined.
type Filter uint8

// The filters.
const (
	Linear  Filter = iota // blend the four nearest texels
	Nearest               // take the nearest texel
)

// Mip says which mip levels a minified texture is read from.
type Mip uint8

// The ways to use mip levels.
const (
	MipLinear  Mip = iota // blend the two nearest levels
	MipNearest            // take the nearest level
	MipNone               // always take the full-size image
)

// Wrap says what lies outside the coordinates 0 to 1.
type Wrap uint8

// The wrap modes.
const (
	Repeat Wrap = iota
	Clamp
	Mirror
)
