package thumbnail

import (
	"context"
	"image"
	"slices"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/bulk"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/scene"
)

// A Renderer draws one picture after another, and keeps its buffers between
// them. The zero value is ready. It is not safe for concurrent use: give each goroutine its own.
type Renderer struct {
	Settings Settings

	frame   pipeline.Frame
	painter scene.Painter
	look    look
	still   image.NRGBA // the last picture
	large   image.NRGBA // the same before it was scaled down
}

// A take is all that decides one frame.
type take struct {
	*stage
	shot
	Options           // resolved
	spin    geom.Mat4 // of the model on the stage
}

// newTake frames a scene.
func newTake(s *scene.Scene, o Options) (take, error) {
	st, err := newStage(s, o)
	if err != nil {
		return take{}, err
	}
	shot, err := st.shoot(o)
	return take{st, shot, o, geom.Identity()}, err
}

// placing returns the transform from the file's coordinates to the frame's world.
func (t take) placing() geom.Mat4 { return t.spin.Mul(t.root) }

// cells returns the options of each view on a sheet, or else o alone.
func (o Options) cells() (cells []Options) {
	if o.Views == "" {
		return []Options{o}
	}
	for _, view := range o.Views.list() {
		o.View = view
		cells = append(cells, o)
	}
	return cells
}

// Draw draws a scene, which should have been loaded with options.Pose. Beside
// the errors of Settings.Check and the context, it gives a model.ErrBroken if
// the scene has nothing to draw or lacks the camera that the options name.
func (r *Renderer) Draw(ctx context.Context, s *scene.Scene, options Options) (*Picture, error) {
	return r.drawNew(ctx, s, options, nil)
}

func (r *Renderer) drawNew(ctx context.Context, s *scene.Scene, options Options, from *vantage) (*Picture, error) {
	if err := r.Settings.Check(options); err != nil {
		return nil, err
	}
	p := &Picture{Text: map[string]string{}, scene: s, options: options.resolved(), from: from, threads: r.Settings.Threads}
	first, err := r.draw(ctx, p)
	if err != nil {
		return nil, err
	}
	p.Camera, p.Bounds = first.describe(first.root), first.measure()
	p.Warnings = slices.Concat(s.Warnings, first.warnings(p.Stats))
	return p, nil
}

// Redraw draws a picture again from its scene, framing included, but leaves its
// camera, bounds and warnings as they are. It is the unit that a benchmark times.
func (r *Renderer) Redraw(ctx context.Context, p *Picture) error {
	_, err := r.draw(ctx, p)
	return err
}

// draw fills in a picture's pixels, and returns its first take.
func (r *Renderer) draw(ctx context.Context, p *Picture) (take, error) {
	o := p.options
	s, err := recolored(p.scene, o)
	if err != nil {
		return take{}, err
	}
	first, err := p.take(s, o.cells()[0])
	switch {
	case err != nil:
	case o.Mode == Depth:
		err = r.drawDepth(ctx, first, p)
	case o.Mode == ID:
		err = r.drawIDs(ctx, first, p)
	case o.Views != "":
		err = r.drawViews(ctx, first, p)
	case o.Turntable > 0:
		err = r.drawTurntable(ctx, first, p)
	default:
		p.Image, err = &r.still, r.expose(ctx, first, resize(&r.still, o.Size))
	}
	p.Stats = r.frame.Stats()
	return first, err
}

func (r *Renderer) drawTurntable(ctx context.Context, t take, p *Picture) error {
	p.Frames = nil
	for _, t.spin = range spins(t.Turntable) {
		frame := resize(new(image.NRGBA), t.Size)
		if err := r.expose(ctx, t, frame); err != nil {
			return err
		}
		p.Frames = append(p.Frames, frame)
	}
	p.Image = p.Frames[0]
	return nil
}

func (r *Renderer) drawViews(ctx context.Context, first take, p *Picture) error {
	cells := p.options.cells()
	sheet, err := newSheet(layOut(first.Size, len(cells)), p.options, p.threads)
	if err != nil {
		return err
	}
	for i, o := range cells {
		t, err := newTake(first.scene, o)
		if err != nil {
			return err
		}
		if err := r.expose(ctx, t, resize(&r.still, o.Size)); err != nil {
			return err
		}
		sheet.put(i, &r.still, string(o.View))
	}
	p.Image = sheet.canvas
	return nil
}

// expose draws one frame in colour.
func (r *Renderer) expose(ctx context.Context, t take, img *image.NRGBA) error {
	r.prepare(t)
	defer r.release()
	target := img
	if t.Quality > 1 {
		target = resize(&r.large, Size{r.frame.Width, r.frame.Height})
	}
	if err := r.paint(ctx, t); err != nil {
		return err
	}
	if err := r.frame.RenderInto(ctx, target); err != nil {
		return err
	}
	if t.Mode == Overdraw {
		colorCounts(target, t.Background)
	}
	if t.Quality > 1 {
		shrink(img, target, t.Quality, t.raw())
	}
	return nil
}

// raw reports whether colours pass through without sRGB.
func (o Options) raw() bool { return o.ColorSpace == "raw" || o.Mode == Normals }

// prepare sets the frame and the painter up for a take.
func (r *Renderer) prepare(t take) {
	f, p := &r.frame, &r.painter
	f.Width, f.Height, f.Samples, f.Threads = t.Size.Width*t.Quality, t.Size.Height*t.Quality, t.Samples, r.Settings.Threads
	f.Camera = pipeline.Camera{View: t.view, Projection: t.projection}
	f.Raw, f.Background, f.KeepDepth, f.KeepIDs = t.raw(), t.Background.linear(t.raw()), false, false

	line, point := t.strokes(t.Options)
	p.Root, p.Default, p.Cull = t.placing(), t.defaultMaterial(), t.culled()
	p.State = pipeline.State{Front: t.front(), LineWidth: t.scaled(line), PointSize: t.scaled(point)}
}

// release leaves nothing of a take for the next, and lets go of its scene.
func (r *Renderer) release() {
	r.frame.Reset()
	r.painter.Lighting, r.painter.Restyle = nil, nil
}

// resize gives img a size, in the memory that it has if that is enough.
func resize(img *image.NRGBA, size Size) *image.NRGBA {
	n := 4 * size.Width * size.Height
	if cap(img.Pix) < n {
		img.Pix = bulk.Make[uint8](n, n)
	}
	*img = image.NRGBA{Pix: img.Pix[:n], Stride: 4 * size.Width, Rect: image.Rect(0, 0, size.Width, size.Height)}
	return img
}
