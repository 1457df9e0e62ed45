package pipeline

//go:generate go run ../internal/kernelgen

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"time"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/bulk"
	"github.com/trigon/trigon/raster"
)

// MaxSize is the largest width or height of a frame.
const MaxSize = raster.MaxSize

// A Frame collects draws and renders them. Rendering empties it, and a frame that
// is used again keeps its memory. It is for one goroutine at a time.
type Frame struct {
	// Width and Height may change between pictures.
	Width, Height int
	// Camera applies to the draws that follow.
	Camera Camera

	Samples    int        // 1 or 4 for each pixel; 0 means 1
	Background [4]float32 // linear RGB and straight alpha; the zero value is transparent
	Raw        bool       // store colours as they are, and do not decode textures; otherwise both are sRGB
	Threads    int        // the most to use; 0 means GOMAXPROCS

	KeepDepth, KeepIDs bool // fill Depth and IDs

	draws   drawList
	lastIDs []int32 // of each draw
	views   []view
	shaded  []int // the draws with a vertex shader
	err     error // from Draw

	scratch     scratch
	vertexStage vertexStage

	crew      crew
	geometry  geometry
	directory directory
	retained  []*canvas // by tile, between waves
	target    *image.NRGBA
	depth     []float32
	ids       []uint32
	stats     Stats
}

// NewFrame returns an empty frame with one sample for each pixel.
func NewFrame(width, height int) *Frame { return &Frame{Width: width, Height: height} }

func (f *Frame) rect() image.Rectangle { return image.Rect(0, 0, f.Width, f.Height) }

func (f *Frame) multisample() bool { return f.Samples == 4 }

func (f *Frame) tiles() image.Point {
	return image.Pt(f.Width+raster.TileSize-1, f.Height+raster.TileSize-1).Div(raster.TileSize)
}

// Draw queues a mesh. The shader is called during Render, and may be nil to draw
// only depth. If the draw cannot be made, Render returns the error.
func (f *Frame) Draw(mesh *Mesh, shader Shader, state State) { f.queue(mesh, shader, &state, 0) }

// DrawInstances queues a mesh once for each transform, which applies before the state's.
// A shader tells the instances apart by Fragments.Instance.
func (f *Frame) DrawInstances(mesh *Mesh, shader Shader, state State, transforms []geom.Mat4) {
	outer := state.Transform.OrIdentity()
	for i := range transforms {
		state.Transform = outer.Mul(transforms[i].OrIdentity())
		f.queue(mesh, shader, &state, i)
	}
}

func (f *Frame) queue(mesh *Mesh, shader Shader, state *State, instance int) {
	form, err := newDraw(mesh, state)
	if err != nil {
		f.err = cmp.Or(f.err, fmt.Errorf("draw %d: %w", f.draws.count, err))
		return
	}
	used := 0
	if len(f.lastIDs) > 0 {
		used = int(f.lastIDs[len(f.lastIDs)-1])
	}
	last := used + mesh.Len()<<form.shift()
	if last > math.MaxInt32-raster.Batch {
		f.err = cmp.Or(f.err, errors.New("a frame holds at most 2^31 triangles"))
	}
	if last == used || f.err != nil {
		return
	}
	viewport := cmp.Or(state.Viewport, f.rect())
	if n := len(f.views); n == 0 || f.views[n-1].viewport != viewport || f.views[n-1].camera != f.Camera {
		eye, w := f.Camera.Eye()
		at := eye.Narrow()
		f.views = append(f.views, view{f.Camera, viewport, f.Camera.ToScreen(viewport), [4]float32{at[0], at[1], at[2], float32(w)}})
	}
	f.lastIDs = append(f.lastIDs, int32(last))
	d := f.draws.add()
	d.mesh, d.shader, d.state, d.view, d.instance = mesh, shader, *state, len(f.views)-1, instance
	d.firstID, d.lastID, d.form = int32(used+1), int32(last), form
	if state.Vertex != nil {
		f.shaded = append(f.shaded, f.draws.count-1)
	}
	if d.state.Transform[15] == 0 {
		d.state.Transform = state.Transform.OrIdentity()
	}
}

// Render draws what is queued into a new image.
func (f *Frame) Render(ctx context.Context) (*image.NRGBA, error) {
	if err := f.check(); err != nil {
		f.Reset()
		return nil, err
	}
	img := &image.NRGBA{Pix: bulk.Make[uint8](4*f.Width*f.Height, 4*f.Width*f.Height), Stride: 4 * f.Width, Rect: f.rect()}
	if err := f.render(ctx, img); err != nil {
		return nil, err
	}
	return img, nil
}

// RenderInto is Render into an image of the frame's size, such as a part of a larger one. It replaces every pixel.
func (f *Frame) RenderInto(ctx context.Context, img *image.NRGBA) error {
	if img == nil || img.Rect.Size() != f.rect().Size() || img.Stride%4 != 0 {
		f.err = cmp.Or(f.err, fmt.Errorf("the image does not have the frame's size, %dx%d", f.Width, f.Height))
	}
	return f.render(ctx, img)
}

// RenderDepth is Render without colour, as for a shadow map. It fills Depth, and IDs if they are kept.
func (f *Frame) RenderDepth(ctx context.Context) error { return f.render(ctx, nil) }

// Depth returns the last picture's depth, by rows: 1 on the near plane, falling to 0 on the far plane and where
// nothing is drawn. A multisampled pixel gives its nearest sample's. The next picture reuses the slice.
func (f *Frame) Depth() []float32 { return f.depth }

// IDs returns, for each pixel of Depth, the State.ID of the draw that wrote it, or 0.
func (f *Frame) IDs() []uint32 { return f.ids }

// Reset drops the queued draws.
func (f *Frame) Reset() {
	f.draws.reset()
	f.lastIDs, f.views, f.err, f.target = f.lastIDs[:0], f.views[:0], nil, nil
	clear(f.retained)
	f.shaded = f.shaded[:0]
	f.scratch.reset()
}

func (f *Frame) check() error {
	switch {
	case f.Width < 1 || f.Height < 1 || f.Width > MaxSize || f.Height > MaxSize:
		return fmt.Errorf("a frame is 1 to %d pixels each way, not %dx%d", MaxSize, f.Width, f.Height)
	case f.Samples != 0 && f.Samples != 1 && f.Samples != 4:
		return fmt.Errorf("a frame has 1 or 4 samples, not %d", f.Samples)
	}
	return f.err
}

func (f *Frame) render(ctx context.Context, target *image.NRGBA) error {
	defer f.Reset()
	if err := f.check(); err != nil {
		return err
	}
	tiles := f.tiles()
	f.target, f.stats = target, Stats{Draws: f.draws.count}
	f.depth = resize(f.depth, f.Width*f.Height, f.KeepDepth || target == nil)
	f.ids = resize(f.ids, f.Width*f.Height, f.KeepIDs)
	f.retained = resize(f.retained, tiles.X*tiles.Y, true)
	f.crew.start(ctx, f)
	defer f.crew.finish()

	vertices := time.Now()
	if err := f.shadeVertices(); err != nil {
		return err
	}
	f.stats.Geometry = time.Since(vertices)
	f.directory.build(f.lastIDs)
	f.cutChunks()
	// Bins are drawn whenever they fill up, so that memory does not follow the number of triangles.
	for {
		start := time.Now()
		if err := f.binWave(); err != nil {
			return err
		}
		binned := time.Now()
		err := f.crew.run((*worker).drawTiles, len(f.retained))
		f.stats.Geometry += binned.Sub(start)
		f.stats.Pixels += time.Since(binned)
		if err != nil || f.geometry.done() {
			return err
		}
	}
}

// resize returns a slice of n elements if it is wanted, and else an empty one, reusing list's memory.
func resize[T any](list []T, n int, wanted bool) []T {
	if !wanted {
		return list[:0]
	}
	if cap(list) < n {
		return bulk.Make[T](n, n)
	}
	return list[:n]
}
