package thumbnail

import (
	"context"
	"errors"

	"github.com/trigon/trigon/scene"
)

// A Renderer draws one picture after another, and keeps its buffers between
// them. The zero value is ready. It is not safe for concurrent use: give each goroutine its own.
type Renderer struct {
	Settings Settings
}

// Draw draws a scene, which should have been loaded with options.Pose. Beside
// the errors of Settings.Check and the context, it gives a model.ErrBroken if
// the scene has nothing to draw or lacks the camera that the options name.
func (r *Renderer) Draw(ctx context.Context, s *scene.Scene, options Options) (*Picture, error) {
	return nil, errors.ErrUnsupported
}

// Cover finds what each pixel of a picture shows. It costs a second, cheaper
// pass over the scene, and leaves the picture as it is. Of a turntable it covers the first frame.
func (r *Renderer) Cover(ctx context.Context, p *Picture) (*Coverage, error) {
	return nil, errors.ErrUnsupported
}

// Redraw draws a picture again from its scene, framing included, but leaves its
// bounds and warnings as they are. It is the unit that a benchmark times.
func (r *Renderer) Redraw(ctx context.Context, p *Picture) error {
	return errors.ErrUnsupported
}
