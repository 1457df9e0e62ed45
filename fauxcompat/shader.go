package fauxcompat

import (
	"math"

	"github.com/fogleman/fauxgl"

	"github.com/trigon/trigon/pipeline"
)

// A shader is a fauxgl.Shader as both of our kinds.
type shader struct {
	theirs fauxgl.Shader
	frame  *pipeline.Frame
	vertex pipeline.VertexShader
}

// The varyings hold a fauxgl.Vertex, but for the x and y of its Output, which follow from the pixel.
const (
	positionAndU = iota
	normalAndV
	color
	rest // Texture.Z, Output.Z and Output.W
)

var varyings = []pipeline.Varying{positionAndU: {Size: 4}, normalAndV: {Size: 4}, color: {Size: 4}, rest: {Size: 3}}

func newShader(theirs fauxgl.Shader, frame *pipeline.Frame) *shader {
	s := &shader{theirs: theirs, frame: frame}
	s.vertex = pipeline.VertexShader{Shade: s.shadeVertices, Writes: pipeline.OutClip, Varyings: varyings}
	return s
}

func (s *shader) shadeVertices(b *pipeline.VertexBatch) {
	out := b.Out.Extra
	var in fauxgl.Vertex
	for i := range b.Clip {
		getVertex(&in, &b.In, i)
		v := s.theirs.Vertex(in)
		put(b.Clip[i][:], v.Output.X, v.Output.Y, v.Output.Z, v.Output.W)
		put(out[positionAndU].Values[4*i:], v.Position.X, v.Position.Y, v.Position.Z, v.Texture.X)
		put(out[normalAndV].Values[4*i:], v.Normal.X, v.Normal.Y, v.Normal.Z, v.Texture.Y)
		put(out[color].Values[4*i:], v.Color.R, v.Color.G, v.Color.B, v.Color.A)
		*(*[3]float32)(out[rest].Values[3*i:]) = narrow(fauxgl.V(v.Texture.Z, v.Output.Z, v.Output.W))
	}
}

func put(to []float32, a, b, c, d float64) {
	_ = to[3]
	to[0], to[1], to[2], to[3] = float32(a), float32(b), float32(c), float32(d)
}

func (s *shader) Discards() bool { return true }

func (s *shader) Shade(f *pipeline.Fragments) {
	vertices := f.Mesh().Vertices()
	first := len(vertices.Extra) - len(varyings)
	p, n, c, r := f.Attribute(first+positionAndU), f.Attribute(first+normalAndV), f.Attribute(first+color), f.Attribute(first+rest)
	pixel, discarded := f.Pixel(), f.Discarded()
	perX, perY := 2/float64(s.frame.Width), 2/float64(s.frame.Height)
	flat := len(vertices.Normals) == 0 && f.HasNormals()
	var v fauxgl.Vertex
	for i := range min(f.N, len(discarded)) {
		v.Position.X, v.Position.Y, v.Position.Z = float64(p[0][i]), float64(p[1][i]), float64(p[2][i])
		v.Texture.X, v.Texture.Y, v.Texture.Z = float64(p[3][i]), float64(n[3][i]), float64(r[0][i])
		v.Color.R, v.Color.G, v.Color.B, v.Color.A = float64(c[0][i]), float64(c[1][i]), float64(c[2][i]), float64(c[3][i])
		x, y, z := float64(n[0][i]), float64(n[1][i]), float64(n[2][i])
		if square := float64(x*x) + float64(y*y) + float64(z*z); square > 0 {
			scale := 1 / math.Sqrt(square)
			x, y, z = x*scale, y*scale, z*scale
		} else if flat {
			face := f.Normal()
			x, y, z = float64(face[0][i]), float64(face[1][i]), float64(face[2][i])
		}
		v.Normal.X, v.Normal.Y, v.Normal.Z = x, y, z
		w := float64(r[2][i])
		v.Output.X, v.Output.Y = (float64(float64(pixel[0][i])*perX)-1)*w, (1-float64(float64(pixel[1][i])*perY))*w
		v.Output.Z, v.Output.W = float64(r[1][i]), w

		out := s.theirs.Fragment(v)
		f.Color[0][i], f.Color[1][i], f.Color[2][i], f.Color[3][i] = float32(out.R), float32(out.G), float32(out.B), float32(out.A)
		if out.A == 0 && out == fauxgl.Discard {
			discarded[i] = 1
		}
	}
}
