package thumbnail

import (
	"context"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/scene"
)

// A vantage is the framing of an earlier picture.
type vantage struct {
	camera Camera
	bounds geom.Box
}

// DrawFrom is Draw without framing: it takes the Camera and Bounds of an earlier picture with the
// same options, so that what has not changed in the model stays where it was. Parts that lie far
// outside those bounds may be cut off.
func (r *Renderer) DrawFrom(ctx context.Context, s *scene.Scene, options Options, camera Camera, bounds geom.Box) (*Picture, error) {
	switch {
	case options.Views != "" || options.Camera != "":
		return nil, errorOf(ErrOption, "an earlier picture's camera excludes views and camera")
	case bounds.Empty() || camera.Forward.Cross(camera.Up).Length() == 0 || !(camera.FieldOfView > 0 || camera.HalfHeight > 0):
		return nil, errorOf(ErrOption, "the camera and bounds are not those of a picture")
	}
	return r.drawNew(ctx, s, options, &vantage{camera, bounds})
}

// take frames the picture's scene, or a recoloured copy of it.
func (p *Picture) take(s *scene.Scene, o Options) (take, error) {
	if p.from == nil {
		return newTake(s, o)
	}
	st := &stage{scene: s, bounds: p.from.bounds}
	st.count(s.Roots)
	st.fit(o)
	return take{stage: st, shot: p.from.camera.shot(st.root, o), Options: o, spin: geom.Identity()}, nil
}

// shot undoes shot.describe.
func (c Camera) shot(root geom.Mat4, o Options) shot {
	view := geom.LookAt(geom.Vec3{}, root.Direction(c.Forward), root.Direction(c.Up)).Mul(geom.Translate(root.Point(c.Eye).Scale(-1)))
	f, top := framer{Options: o, slope: geom.Tan(geom.Radians(c.FieldOfView / 2))}, 1.
	if f.Orthographic = c.FieldOfView == 0; f.Orthographic {
		top = c.HalfHeight * root.Column(0).Length()
	}
	f.aspect = [2]float64{top * float64(o.Size.Width) / float64(o.Size.Height), top}
	return shot{view, geom.Translate(geom.Vec3{c.Shift[0], c.Shift[1], 0}).Mul(f.lens(view))}
}
