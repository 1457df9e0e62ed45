package thumbnail

import (
	"cmp"
	"fmt"
	"math"
	"strconv"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/model"
	"github.com/trigon/trigon/scene"
)

const defaultFOV = 30

// reach is the radius about the origin that the depth range covers: the model, and room for its shadow.
const reach = 2

// A shot is a camera on the stage. Its projection may be off centre.
type shot struct{ view, projection geom.Mat4 }

// spins returns the model's rotation in each frame.
func spins(frames int) []geom.Mat4 {
	turns := []geom.Mat4{geom.Identity()}
	for i := 1; i < frames; i++ {
		turns = append(turns, geom.Rotate(geom.Vec3{0, 1, 0}, 2*math.Pi*float64(i)/float64(frames)))
	}
	return turns
}

// shoot places the camera, so that one framing holds for every frame of a turntable.
func (st *stage) shoot(o Options) (shot, error) {
	if o.Camera != "" {
		camera, world, err := findCamera(st.scene, o.Camera)
		s := fileShot(camera, st.root.Mul(world), st.root.Column(0).Length(), o)
		if err == nil && !s.projection.Mul(s.view).Inverse().Point(geom.Vec3{}).Finite() {
			err = errorOf(model.ErrBroken, "camera %q sees nothing: its node or its lens is scaled to zero", o.Camera)
		}
		return s, err
	}
	f := framer{stage: st, Options: o, spins: spins(o.Turntable)}
	shorter := float64(min(o.Size.Width, o.Size.Height))
	f.aspect = [2]float64{float64(o.Size.Width) / shorter, float64(o.Size.Height) / shorter}
	f.slope = geom.Tan(geom.Radians(cmp.Or(o.FOV, defaultFOV) / 2))
	f.fill = f.filledShare()
	view, err := f.place()
	if err != nil {
		return shot{}, err
	}
	s := shot{view, f.lens(view)}
	if o.Eye == nil || o.Orthographic {
		s.projection = f.crop(s).Mul(s.projection)
	}
	s.projection = zoomed(s.projection, o.Zoom)
	return s, nil
}

func zoomed(projection geom.Mat4, zoom float64) geom.Mat4 {
	return geom.Scale(geom.Vec3{zoom, zoom, 1}).Mul(projection)
}

// A framer fits a camera to a model's vertices.
type framer struct {
	*stage
	Options
	spins  []geom.Mat4
	aspect [2]float64 // the width and height, over the shorter of them
	slope  float64    // of the frustum's nearer sides
	fill   [2]float64 // the share of the width and height inside the margin
}

func (f framer) filledShare() (fill [2]float64) {
	sides := [2]float64{float64(f.Size.Width), float64(f.Size.Height)}
	margin := *f.Margin * min(sides[0], sides[1]) / 100
	if *f.Margin > 0 {
		margin = max(margin, min(1, min(sides[0], sides[1])/16)) // an icon keeps a clear border too
	}
	line, point := f.strokes(f.Options) // these reach beyond their vertices
	for i, side := range sides {
		fill[i] = max(side-margin-margin-max(line, point), side/10) / side
	}
	return fill
}

// swept returns the bounds of the model and its ground shadow after m, through the whole turn.
func (f framer) swept(m geom.Mat4) geom.Box {
	box := geom.EmptyBox()
	for _, spin := range f.spins {
		box = box.Union(f.extent(m.Mul(spin)))
		if f.GroundShadow {
			box = box.Union(f.shadowExtent(m, spin))
		}
	}
	return box
}

// shadowExtent returns the bounds after m of the model pressed onto the floor, and spread as far as its shadow shows.
func (f framer) shadowExtent(m, spin geom.Mat4) geom.Box {
	const spread = .22
	floor, box := f.box().Min[1], geom.EmptyBox()
	for _, offset := range []geom.Vec3{{spread, floor, 0}, {-spread, floor, 0}, {0, floor, spread}, {0, floor, -spread}} {
		box = box.Union(f.extent(m.Mul(geom.Translate(offset)).Mul(geom.Scale(geom.Vec3{1, 0, 1})).Mul(spin)))
	}
	return box
}

// place returns the view matrix.
func (f framer) place() (geom.Mat4, error) {
	var target geom.Vec3
	if f.Target != nil {
		target = f.root.Point(geom.Vec3(*f.Target))
	}
	if f.Eye != nil {
		eye := f.root.Point(geom.Vec3(*f.Eye))
		if distance := eye.Sub(target).Length(); !(distance > 1e-9 && distance < 1e9) {
			return geom.Mat4{}, errorOf(ErrOption, "eye %v is at the point that it looks at, or too far from it to see the model", *f.Eye)
		}
		return aimAlong(eye.Sub(target)).rotation().Mul(geom.Translate(eye.Scale(-1))), nil
	}
	if !(target.Length() < 1e9) {
		return geom.Mat4{}, errorOf(ErrOption, "target %v is too far from the model to see it", *f.Target)
	}
	facing := f.aim(f.Options).rotation().Mul(geom.Translate(target.Scale(-1)))
	radius := 1 + target.Length()
	eye := geom.Vec3{0, 0, radius * math.Sqrt(1+1/float64(f.slope*f.slope))} // from here the sphere just fills the view
	if f.FOV != 0 && !f.Orthographic {
		eye = f.nearestEye(facing)
	}
	return geom.Translate(eye.Scale(-1)).Mul(facing), nil
}

// nearestEye pushes the four sides of the frustum up to the vertices, and returns where they meet.
func (f framer) nearestEye(facing geom.Mat4) (eye geom.Vec3) {
	sx, sy := float64(f.slope*f.aspect[0]*f.fill[0]), float64(f.slope*f.aspect[1]*f.fill[1])
	sides := func(sign float64) geom.Box {
		return f.swept(geom.FromAxes(geom.Vec3{sign, 0, 0}, geom.Vec3{0, sign, 0}, geom.Vec3{sx, sy, 1}, geom.Vec3{}).Mul(facing))
	}
	high, low := sides(1).Max, sides(-1).Max
	eye[2] = high[2] + .02 // in front of a model that is seen end on
	for i, slope := range []float64{sx, sy} {
		if f.Target == nil {
			eye[i] = float64((high[i] - low[i]) / 2)
		}
		eye[2] = max(eye[2], max(high[i]-eye[i], low[i]+eye[i])/slope)
	}
	return eye
}

// lens returns the centred projection for a view, with a depth range that holds the model.
func (f framer) lens(view geom.Mat4) geom.Mat4 {
	distance := -view.Column(3)[2]
	far := max(distance, 0) + reach
	if f.Orthographic {
		return geom.Orthographic(-f.aspect[0], f.aspect[0], -f.aspect[1], f.aspect[1], max(distance-reach, 0), far)
	}
	near := max(distance-reach, (distance-1)/2, .0002)
	return geom.Perspective(2*geom.Atan2(float64(f.slope*f.aspect[1]), 1), f.aspect[0]/f.aspect[1], near, far)
}

// crop returns the scale and shift of the projected picture that centre the model and fill the space inside the margin.
func (f framer) crop(s shot) geom.Mat4 {
	box := f.swept(s.projection.Mul(s.view))
	if f.Target != nil || f.Eye != nil { // what the camera looks at stays in the middle
		box = box.Include(box.Min.Scale(-1)).Include(box.Max.Scale(-1))
	}
	size, centre := box.Size(), box.Center()
	scale := min(2*f.fill[0]/size[0], 2*f.fill[1]/size[1])
	if !(scale < 1e6) { // a point, or a line seen end on
		scale = 1
	}
	return geom.Scale(geom.Vec3{scale, scale, 1}).Mul(geom.Translate(geom.Vec3{-centre[0], -centre[1], 0}))
}

// findCamera returns a camera by name or else by number, with its transform to the file's coordinates.
func findCamera(s *scene.Scene, name string) (found scene.Camera, at geom.Mat4, err error) {
	var offered []string
	numbered := false
	for node, world := range s.Cameras() {
		camera := node.Camera
		switch {
		case camera == nil:
		case camera.Name == name || node.Name == name:
			if _, err := strconv.Atoi(name); err != nil {
				return *camera, world, nil
			}
			found, at, numbered = *camera, world, true // unless a camera has this number
		case len(offered) < 20:
			offered = append(offered, fmt.Sprintf("%d %q", camera.Index, cmp.Or(camera.Name, node.Name)))
		}
		if camera != nil && strconv.Itoa(camera.Index) == name {
			return *camera, world, nil
		}
	}
	switch {
	case numbered:
		return found, at, nil
	case offered == nil:
		return found, at, errorOf(model.ErrBroken, "there is no camera %q: the model has none", name)
	}
	return found, at, errorOf(model.ErrBroken, "there is no camera %q: choose %s", name, anyOf(offered))
}

// fileShot takes a file's camera as it is. Its node's scale does not count; unit is the length of one of the file's.
func fileShot(camera scene.Camera, world geom.Mat4, unit float64, o Options) shot {
	eye := world.Column(3)
	view := geom.LookAt(geom.Vec3{}, world.Column(2).Scale(-1), world.Column(1)).Mul(geom.Translate(eye.Scale(-1)))
	aspect, near, far := float64(o.Size.Width)/float64(o.Size.Height), float64(camera.Near*unit), float64(camera.Far*unit)
	if camera.FieldOfView != 0 {
		return shot{view, zoomed(geom.Perspective(camera.FieldOfView, aspect, near, far), o.Zoom)}
	}
	top := float64(camera.HalfHeight * unit)
	right := float64(top * aspect)
	return shot{view, zoomed(geom.Orthographic(-right, right, -top, top, near, far), o.Zoom)}
}

// describe returns the shot in the file's coordinates.
func (s shot) describe(root geom.Mat4) Camera {
	toFile := s.view.Mul(root).Inverse()
	camera := Camera{Eye: toFile.Column(3), Forward: toFile.Column(2).Unit().Scale(-1), Up: toFile.Column(1).Unit()}
	axis := s.projection.Point(geom.Vec3{0, 0, -1})
	camera.Shift = [2]float64{axis[0], axis[1]}
	if s.projection[11] == 0 {
		camera.HalfHeight = toFile.Column(1).Length() / s.projection[5]
	} else {
		camera.FieldOfView = degrees(2 * geom.Atan2(1, s.projection[5]))
	}
	return camera
}
