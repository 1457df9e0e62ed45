package fauxcompat

import (
	"math"

	"github.com/fogleman/fauxgl"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/pipeline"
)

// A shader is a fauxgl.Shader as both of our kinds, for one mesh.
type shader struct {
	theirs fauxgl.Shader
	frame  *pipeline.Frame
	vertex pipeline.VertexShader
	extras int  // of the mesh, which come before the varyings
	flat   bool // the mesh is triangles without normals
}

// The varyings hold a fauxgl.Vertex, but for the x and y of its Output, which follow from the pixel.
const (
	positionAndU = iota
	normalAndV
	color
	rest // Texture.Z, Output.Z and Output.W
)

var varyings = []pipeline.Varying{positionAndU: {Size: 4}, normalAndV: {Size: 4}, color: {Size: 4}, rest: {Size: 3}}

func newShader(theirs fauxgl.Shader, frame *pipeline.Frame, m *pipeline.Mesh) *shader {
	v := m.Vertices()
	s := &shader{theirs: theirs, frame: frame, extras: len(v.Extra), flat: len(v.Normals) == 0 && m.Topology() == pipeline.Triangles}
	s.vertex = pipeline.VertexShader{Shade: s.shadeVertices, Writes: pipeline.OutClip, Varyings: varyings}
	return s
}

func (s *shader) shadeVertices(b *pipeline.VertexBatch) {
	out := b.Out.Extra
	var in fauxgl.Vertex
	for i := range b.Clip {
		getVertex(&in, &b.In, i)
		v := s.theirs.Vertex(in)
		put4(b.Clip[i][:], v.Output.X, v.Output.Y, v.Output.Z, v.Output.W)
		put4(out[positionAndU].Values[4*i:], v.Position.X, v.Position.Y, v.Position.Z, v.Texture.X)
		put4(out[normalAndV].Values[4*i:], v.Normal.X, v.Normal.Y, v.Normal.Z, v.Texture.Y)
		put4(out[color].Values[4*i:], v.Color.R, v.Color.G, v.Color.B, v.Color.A)
		put3(out[rest].Values[3*i:], v.Texture.Z, v.Output.Z, v.Output.W)
	}
}

func (s *shader) Discards() bool { return true }

func (s *shader) Shade(f *pipeline.Fragments) {
	discarded := f.Discarded()
	// Filling several vertices before the calls keeps each call from waiting for its own.
	var room [32]fauxgl.Vertex
	for first := 0; first < f.N; first += len(room) {
		vertices := room[:min(len(room), f.N-first)]
		s.interpolate(vertices, f, first)
		for k := range vertices {
			i, out := first+k, s.theirs.Fragment(vertices[k])
			f.Color[0][i], f.Color[1][i], f.Color[2][i], f.Color[3][i] = float32(out.R), float32(out.G), float32(out.B), float32(out.A)
			if out.A == 0 && out == fauxgl.Discard {
				discarded[i] = 1
			}
		}
	}
}

// interpolate fills in the vertices of the fragments from first on.
func (s *shader) interpolate(vertices []fauxgl.Vertex, f *pipeline.Fragments, first int) {
	p, n, c, r := f.Attribute(s.extras+positionAndU), f.Attribute(s.extras+normalAndV), f.Attribute(s.extras+color), f.Attribute(s.extras+rest)
	pixel, perX, perY := f.Pixel(), 2/float64(s.frame.Width), 2/float64(s.frame.Height)
	for k := range vertices {
		v, i := &vertices[k], uint(first+k)%geom.BatchSize
		v.Position.X, v.Position.Y, v.Position.Z = float64(p[0][i]), float64(p[1][i]), float64(p[2][i])
		v.Texture.X, v.Texture.Y, v.Texture.Z = float64(p[3][i]), float64(n[3][i]), float64(r[0][i])
		v.Color.R, v.Color.G, v.Color.B, v.Color.A = float64(c[0][i]), float64(c[1][i]), float64(c[2][i]), float64(c[3][i])
		x, y, z := float64(n[0][i]), float64(n[1][i]), float64(n[2][i])
		if square := float64(x*x) + float64(y*y) + float64(z*z); square > 0 {
			scale := 1 / math.Sqrt(square)
			x, y, z = x*scale, y*scale, z*scale
		} else if s.flat {
			face := f.Normal()
			x, y, z = float64(face[0][i]), float64(face[1][i]), float64(face[2][i])
		}
		v.Normal.X, v.Normal.Y, v.Normal.Z = x, y, z
		w := float64(r[2][i])
		v.Output.X, v.Output.Y = (float64(float64(pixel[0][i])*perX)-1)*w, (1-float64(float64(pixel[1][i])*perY))*w
		v.Output.Z, v.Output.W = float64(r[1][i]), w
	}
}
