package texture

import "github.com/trigon/trigon/geom"

// Coords is where a batch of fragments samples, and how that changes from pixel to pixel,
// which picks the mip level. It has room for the work of sampling, so it is for one goroutine at a time.
type Coords struct {
	U, V, UPerX, VPerX, UPerY, VPerY geom.Lanes

	taps taps
}

// taps passes a batch from one stage of sampling to the next. Each stage is a short loop, so
// that the processor overlaps many passes; one long loop would wait for each cache miss in turn.
type taps struct {
	detail geom.Lanes // the level with a fraction, or -1 where the texture is magnified

	upper, lower [geom.BatchSize]int32 // where the left texel of each row lies
	step         [geom.BatchSize]int32 // from there to the right texel, or inAtlas
	x, y, weight geom.Lanes            // the shares of the right texels, the lower ones, and the level
	texels       [4][geom.BatchSize]int32
}

// What a batch's levels are like.
const (
	twoLevels   = 1 // some lane lies between two
	mixedLevels = 2 // the lanes' finer levels differ
)

// A mode is a Sampler as the kernels take it.
type mode struct {
	srgb, opaque            bool
	wrapU, wrapV            Wrap
	nearMagnify, nearMinify bool
	mip                     Mip
}

// Sample writes the red, green, blue and straight alpha at the first n coordinates to out, each from 0 to 1.
func (t *Texture) Sample(out *[4]geom.Lanes, at *Coords, n int, s Sampler, encoding Encoding) {
	c := &t.top
	if s.Mip != MipNone {
		c = t.chain(encoding)
	}
	m := &mode{encoding == SRGB, t.opaque, s.WrapU, s.WrapV, s.Magnify == Nearest, s.Minify == Nearest, s.Mip}
	// Where any lane needs a second level all read one, since adding with a weight of 0 changes nothing.
	levels := chooseLevels(at, c, n, m)
	for pass := range 1 + levels&twoLevels {
		locate(at, c, n, m, float32(pass), levels&mixedLevels != 0)
		fetch(&at.taps, c, n)
		blend(out, &at.taps, n, m, pass > 0)
	}
}

// Transform sets c to the first n of from, with (u, v) taken to (m[0]*u + m[1]*v + m[2], m[3]*u + m[4]*v + m[5]).
func (c *Coords) Transform(from *Coords, n int, m *[6]float32) { transform(c, from, n, m) }
