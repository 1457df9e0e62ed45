package pipeline

import (
	"image"

	"github.com/trigon/trigon/cull"
	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/raster"
)

// State says how one mesh is drawn. The zero value draws both sides, opaque, with the usual depth test.
type State struct {
	Transform geom.Mat4 // from the mesh to the world; the zero value is the identity

	Vertex *VertexShader // nil leaves the vertices as they are

	Cull  cull.Face
	Front cull.Winding // a transform that mirrors swaps it

	Blend Blend
	Keep  Channels // those that the draw leaves as they are

	DepthTest  DepthTest
	DepthWrite DepthWrite
	// DepthBias moves the mesh toward the camera, by a share of the range of Frame.Depth.
	// SlopeBias does so by its change in depth over so many pixels. Either may be negative.
	DepthBias, SlopeBias float32

	Wireframe            bool    // draw the triangles' edges as lines
	LineWidth, PointSize float32 // in pixels; 0 means 1

	// Centroid keeps a multisampled pixel's attributes within its triangle's, where they would be
	// extrapolated to a centre that lies outside. That calms sparkles on thin triangles.
	Centroid bool

	Viewport image.Rectangle // where the camera's view lies in the frame; the zero value is all of it
	Scissor  image.Rectangle // nothing is drawn outside; the zero value is the whole frame

	ID uint32 // what Frame.IDs gives where this draw has written depth
}

// Blend says how a shader's colour is combined with what is there.
type Blend uint8

// The blend modes. Shaders give straight alpha to all but Premultiplied.
const (
	Opaque        Blend = iota // replace it, and ignore alpha
	Over                       // cover it by alpha
	Premultiplied              // as Over, for a colour already multiplied by alpha
	Add                        // add the colour times alpha
	Multiply                   // tint it, by alpha
	Replace                    // replace it, alpha included
)

// Channels is a set of colour channels.
type Channels uint8

// The channels.
const (
	Red Channels = 1 << iota
	Green
	Blue
	Alpha
	AllChannels = Red | Green | Blue | Alpha
)

// DepthTest says when a sample is drawn, by its distance against the one stored.
type DepthTest uint8

// The depth tests.
const (
	Less DepthTest = iota
	LessEqual
	Equal
	GreaterEqual
	Greater
	Always
)

var compares = [...]raster.Compare{
	Less: {Closer: true}, LessEqual: {Closer: true, Equal: true}, Equal: {Equal: true},
	GreaterEqual: {Equal: true, Farther: true}, Greater: {Farther: true}, Always: {Closer: true, Equal: true, Farther: true},
}

// DepthWrite says whether a draw stores its depth.
type DepthWrite uint8

// The choices.
const (
	WriteIfOpaque DepthWrite = iota // only where Blend is Opaque or Replace
	WriteAlways
	WriteNever
)

func (s *State) writesDepth() bool {
	return s.DepthWrite == WriteAlways || s.DepthWrite == WriteIfOpaque && s.hides()
}

// hides reports whether the draw's colour does not depend on what is behind it.
func (s *State) hides() bool { return s.Blend == Opaque || s.Blend == Replace }

// A Camera places the world in the picture, by OpenGL's conventions. A zero matrix is the
// identity, so the zero Camera shows x and y from -1 to 1, with z = -1 nearest.
type Camera struct{ View, Projection geom.Mat4 }

// ToScreen returns the matrix from the world to a viewport: x and y in pixels, and z as in Frame.Depth.
func (c Camera) ToScreen(viewport image.Rectangle) geom.Mat4 {
	width, height := float64(float64(viewport.Dx())/2), float64(float64(viewport.Dy())/2)
	screen := geom.Mat4{
		0: width, 5: -height, 10: -.5,
		12: float64(viewport.Min.X) + width, 13: float64(viewport.Min.Y) + height, 14: .5, 15: 1,
	}
	return screen.Mul(c.Projection.OrIdentity()).Mul(c.View.OrIdentity())
}

// Eye returns the camera's place in the world and a w of 1 or, for a parallel projection, the direction toward it and 0.
func (c Camera) Eye() (eye geom.Vec3, w float64) {
	// The eye is the one point that projects to x = y = w = 0.
	inverse := c.Projection.OrIdentity().Mul(c.View.OrIdentity()).Inverse()
	if eye = inverse.Column(2); inverse[11] == 0 {
		return eye.Scale(-1).Unit(), 0
	}
	return eye.Scale(1 / inverse[11]), 1
}
