package material

import (
	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/texture"
)

// Lighting is what shines on materials, and how their light becomes a colour.
type Lighting struct {
	Lights      []Light     // in the world's coordinates
	Ambient     [3]float32  // light that comes evenly from all sides, where there is no Environment
	Environment Environment // or nil
	Occluder    Occluder    // or nil
	// Backdrop is what transmission shows. Without one, glass is blended over the picture, and neither bends nor blurs it.
	Backdrop *Backdrop

	Unit     float32 // the length in the world of one unit of AttenuationDistance; 0 means 1
	Exposure float32 // multiplies all light; 0 means 1
	ToneMap  ToneMap
}

// A ToneMap fits bright light into a picture's range.
type ToneMap uint8

// The tone maps.
const (
	Clamp   ToneMap = iota // cut each channel off at 1
	Neutral                // Khronos PBR Neutral
)

// An Environment is light from far away, by direction in the world. Its methods
// take n unit vectors, and are called on many goroutines at once.
type Environment interface {
	// Diffuse gives the light that leaves a matt white surface with each normal.
	Diffuse(out, normals *[3]geom.Lanes, n int)
	// Specular gives the light that comes from each direction, blurred as by a metal of that roughness.
	Specular(out, directions *[3]geom.Lanes, roughness *geom.Lanes, n int)
}

// An Occluder says how much light reaches fragments, from 0 to 1. The normals are
// those of the geometry, on the side that is seen. It is called on many goroutines at once.
type Occluder interface {
	// Shadow gives the share of the first light.
	Shadow(out *geom.Lanes, f *pipeline.Fragments, normals *[3]geom.Lanes)
	// Occlusion gives the share of the environment. Points and lines without normals are not lit, and only multiplied by this.
	Occlusion(out *geom.Lanes, f *pipeline.Fragments, normals *[3]geom.Lanes)
}

// A Backdrop is a finished picture of what lies behind glass.
type Backdrop struct {
	Picture    *texture.Texture // its colours, once decoded, are multiplied by alpha
	ToPicture  geom.Mat4        // from the world to its texture coordinates; it may be a projection
	Background [4]float32       // behind the picture, as in pipeline.Frame
}

// evenLight is an Environment of one colour.
type evenLight [3]float32

func (e evenLight) Diffuse(out, _ *[3]geom.Lanes, n int) {
	tint(out, nil, (*[3]float32)(&e), false, n)
}

func (e evenLight) Specular(out, directions *[3]geom.Lanes, _ *geom.Lanes, n int) {
	e.Diffuse(out, directions, n)
}
