// Package cull decides what need not be drawn: triangles by their winding, and
// boxes by the view's frustum.
package cull

// Face says which side of triangles is not drawn.
type Face uint8

// The choices of face.
const (
	None Face = iota
	Back
	Front
)

// Winding is the order in which a triangle's corners are seen from its front.
type Winding uint8

// The windings.
const (
	CounterClockwise Winding = iota // as in OpenGL and glTF
	Clockwise                       // as in XNA and Direct3D
)

// Opposite returns the other winding, which is what a mirror makes of w.
func (w Winding) Opposite() Winding { return w ^ 1 }

// Windings is a set of windings, as they appear in the picture.
type Windings struct{ CounterClockwise, Clockwise bool }

// Drops returns the windings that are not drawn when f is culled and fronts are wound as given.
func (f Face) Drops(front Winding) Windings {
	if f == None {
		return Windings{}
	}
	clockwise := (f == Front) == (front == Clockwise)
	return Windings{CounterClockwise: !clockwise, Clockwise: clockwise}
}
