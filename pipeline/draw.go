package pipeline

import (
	"cmp"
	"errors"
	"image"

	"github.com/trigon/trigon/cull"
	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/raster"
)

// A form says which triangles stand for a primitive.
type form uint8

const (
	faces  form = iota // itself
	lines              // two, for a ribbon
	points             // two, for a square
	wires              // two for each edge, and two unused

	wireShift = 3
)

// shift returns the logarithm of the number of triangles for each primitive.
func (f form) shift() int { return [...]int{faces: 0, lines: 1, points: 1, wires: wireShift}[f] }

// A source is what the kernels need to find a draw's triangle by its id.
type source struct {
	projection
	shape     *shape
	firstID   int32
	halfWidth float32
	form      form
	thin      bool // lines are a pixel wide, without multisampling
	hideWires cull.Windings
}

// A view is a camera with its viewport. Draws in a row share one.
type view struct {
	camera   Camera
	viewport image.Rectangle
	toScreen geom.Mat4
	eye      [4]float32
}

// A draw is one call of Frame.Draw. Its triangles have the ids from firstID to lastID.
type draw struct {
	state    State
	view     int
	instance int

	// What every tile reads lies together, from here on.
	mesh   *Mesh
	shader Shader
	lastID int32

	// The rest is set by prepare.
	source
	rule     raster.Rule
	mode     raster.Mode
	side     cull.Side
	front    cull.Winding
	blend    Blend
	keep     Channels
	centroid bool
	mirrored bool
	discards bool
	deferred bool // its visible samples are shaded later, by their ids
	paints   bool
}

func newDraw(mesh *Mesh, state *State) (form, error) {
	switch {
	case mesh == nil:
		return 0, errors.New("the mesh is nil")
	case state.Blend > Replace || state.DepthTest > Always || state.DepthWrite > WriteNever || state.Cull > cull.Front || state.Front > cull.Clockwise:
		return 0, errors.New("the state has an unknown mode")
	case mesh.topology == Points:
		return points, nil
	case mesh.topology == Lines:
		return lines, nil
	case state.Wireframe:
		return wires, nil
	}
	return faces, nil
}

// toScreen returns the matrix from a draw's mesh to the picture.
func (f *Frame) toScreen(d *draw) geom.Mat4 {
	if d.mesh.shape.homogeneous {
		return Camera{}.ToScreen(f.views[d.view].viewport)
	}
	return f.views[d.view].toScreen.Mul(d.state.Transform)
}

// window returns the pixels that a draw may change.
func (f *Frame) window(d *draw) image.Rectangle {
	window := f.rect().Intersect(f.views[d.view].viewport)
	if d.state.Scissor != (image.Rectangle{}) {
		window = window.Intersect(d.state.Scissor)
	}
	return window
}

// frustum returns the planes outside which a draw's vertices have no effect.
func (f *Frame) frustum(d *draw, toScreen *geom.Mat4) cull.Frustum {
	return cull.NewFrustum(toScreen, f.window(d).Inset(-1-int(min(d.halfWidth, 1<<30))))
}

func (d *draw) setHalfWidth() {
	if d.form == points {
		d.halfWidth = max(cmp.Or(d.state.PointSize, 1)/2, 0)
	} else if d.form != faces {
		d.halfWidth = max(cmp.Or(d.state.LineWidth, 1)/2, 0)
	}
}

// prepare works out all that follows from a draw's state, unless it lies outside the view.
func (f *Frame) prepare(d *draw) {
	s, window, bounds := &d.state, f.window(d), d.mesh.measure()
	toScreen := f.toScreen(d)
	d.setHalfWidth()
	frustum := f.frustum(d, &toScreen)
	if d.side = frustum.Test(bounds.box); d.side == cull.Outside || window.Empty() {
		d.side = cull.Outside
		return
	}
	d.projection, d.shape = newProjection(&toScreen, bounds.pivot), &d.mesh.shape
	d.thin = d.halfWidth == .5 && !f.multisample()

	if d.front, d.mirrored = s.Front, s.Transform.Determinant() < 0; d.mirrored {
		d.front = d.front.Opposite()
	}
	d.rule = raster.Rule{Multisample: f.multisample(), Compare: compares[s.DepthTest], Bias: s.DepthBias, SlopeBias: s.SlopeBias}
	d.rule.SetWindow(window)
	if d.form == faces {
		d.rule.Drop = s.Cull.Drops(d.front)
	} else {
		d.hideWires = s.Cull.Drops(d.front)
	}

	d.blend, d.keep, d.centroid = s.Blend, s.Keep, s.Centroid
	discarder, ok := d.shader.(Discarder)
	d.discards = ok && discarder.Discards()
	d.paints = d.shader != nil && s.Keep != AllChannels && f.target != nil
	d.deferred = d.paints && s.hides() && s.writesDepth() && s.Keep == 0
	switch {
	case !s.writesDepth():
		d.mode = raster.Scan
	case (d.deferred || !d.paints) && !d.discards && s.DepthTest == Less && window == f.rect():
		d.mode = raster.Fill
	default:
		d.mode = raster.ScanToCommit
	}
}
