package fauxcompat

import (
	"cmp"
	"context"
	"errors"
	"image"
	"reflect"

	"github.com/fogleman/fauxgl"

	"github.com/trigon/trigon/cull"
	"github.com/trigon/trigon/pipeline"
)

// A Context draws with a fauxgl.Shader. Its fields mean what those of a fauxgl.Context do.
//
// Unlike there, draws wait until Render, and each picture starts afresh. A draw copies the struct that Shader
// points to, so its fields may change between draws; what those point to, such as a texture, must not.
type Context struct {
	// Frame is Raw. Use it to set Samples or Threads, to read depth, and to queue other kinds of draw.
	Frame *pipeline.Frame

	ClearColor fauxgl.Color // the background
	Shader     fauxgl.Shader
	ReadDepth  bool
	WriteDepth bool
	WriteColor bool
	AlphaBlend bool
	Wireframe  bool
	FrontFace  fauxgl.Face
	Cull       fauxgl.Cull
	LineWidth  float64
	DepthBias  float64

	err error
}

// NewContext returns a context with fauxgl's defaults.
func NewContext(width, height int) *Context {
	frame := pipeline.NewFrame(width, height)
	frame.Raw = true
	return &Context{
		Frame: frame, Shader: fauxgl.NewSolidColorShader(fauxgl.Identity(), fauxgl.Color{R: 1, B: 1, A: 1}),
		ReadDepth: true, WriteDepth: true, WriteColor: true, AlphaBlend: true,
		FrontFace: fauxgl.FaceCCW, Cull: fauxgl.CullBack, LineWidth: 2,
	}
}

// DrawMesh queues a mesh's triangles and lines as they are now. For one that
// is drawn often, it is faster to convert it once and use Draw.
func (c *Context) DrawMesh(m *fauxgl.Mesh) {
	c.DrawTriangles(m.Triangles)
	c.DrawLines(m.Lines)
}

// DrawTriangles is DrawMesh for triangles.
func (c *Context) DrawTriangles(triangles []*fauxgl.Triangle) {
	if len(triangles) > 0 {
		c.drawConverted(Triangles(fauxgl.NewTriangleMesh(triangles)))
	}
}

// DrawLines is DrawMesh for lines.
func (c *Context) DrawLines(lines []*fauxgl.Line) {
	if len(lines) > 0 {
		c.drawConverted(Lines(fauxgl.NewLineMesh(lines)))
	}
}

func (c *Context) drawConverted(m *pipeline.Mesh, err error) {
	if c.err = cmp.Or(c.err, err); err == nil {
		c.Draw(m)
	}
}

// Draw queues a mesh, whose vertices the shader sees as ToMesh gives them.
func (c *Context) Draw(m *pipeline.Mesh) {
	if c.Shader == nil || m == nil {
		c.err = cmp.Or(c.err, errors.New("the shader or the mesh is nil"))
		return
	}
	s, state := newShader(snapshot(c.Shader), c.Frame, m), c.state()
	state.Vertex = &s.vertex
	c.Frame.Draw(m, s, state)
}

// snapshot copies a shader, because programs for fauxgl change one between draws.
func snapshot(shader fauxgl.Shader) fauxgl.Shader {
	original := reflect.ValueOf(shader)
	if original.Kind() != reflect.Pointer || original.IsNil() {
		return shader
	}
	twin := reflect.New(original.Type().Elem())
	twin.Elem().Set(original.Elem())
	return twin.Interface().(fauxgl.Shader)
}

func (c *Context) state() pipeline.State {
	s := pipeline.State{
		Blend: pipeline.Over, DepthTest: pipeline.LessEqual, DepthWrite: pipeline.WriteAlways, DepthBias: float32(-c.DepthBias),
		Cull: cull.Back, Wireframe: c.Wireframe, LineWidth: float32(c.LineWidth),
	}
	if !c.AlphaBlend {
		s.Blend = pipeline.Replace
	}
	if !c.ReadDepth {
		s.DepthTest = pipeline.Always
	}
	if !c.WriteDepth {
		s.DepthWrite = pipeline.WriteNever
	}
	if !c.WriteColor {
		s.Keep = pipeline.AllChannels
	}
	if c.FrontFace == fauxgl.FaceCW {
		s.Front = cull.Clockwise
	}
	switch c.Cull {
	case fauxgl.CullNone:
		s.Cull = cull.None
	case fauxgl.CullFront:
		s.Cull = cull.Front
	}
	return s
}

// Render draws what is queued into a new image. A panic in a shader is a *pipeline.PanicError.
func (c *Context) Render(ctx context.Context) (*image.NRGBA, error) {
	if err := c.begin(); err != nil {
		return nil, err
	}
	return c.Frame.Render(ctx)
}

// RenderInto is Render into an image of the context's size.
func (c *Context) RenderInto(ctx context.Context, img *image.NRGBA) error {
	if err := c.begin(); err != nil {
		return err
	}
	return c.Frame.RenderInto(ctx, img)
}

func (c *Context) begin() (err error) {
	c.Frame.Background = Color(c.ClearColor)
	if err, c.err = c.err, nil; err != nil {
		c.Frame.Reset()
	}
	return err
}
