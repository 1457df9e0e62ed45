package pipeline

import (
	"errors"
	"fmt"
	"math"

	"github.com/trigon/trigon/cull"
	"github.com/trigon/trigon/geom"
)

// A VertexShader changes a draw's vertices, for any Shader to colour. Set it as State.Vertex.
//
// It runs once on each vertex of the mesh for each draw or instance, and the frame holds all the results
// until its picture is done. To move a whole mesh, State.Transform is faster and needs no memory.
type VertexShader struct {
	// Shade is called during Render, on many goroutines at once and in no set order.
	// It must work out each vertex from that vertex's inputs alone, and must not keep the batch.
	Shade func(*VertexBatch)
	// Writes names what Shade sets. The other attributes pass through.
	Writes Outputs
	// Varyings are attributes that Shade adds. For Fragments.Attribute they follow the mesh's Extra.
	Varyings []Varying
	// Bounds, unless nil, holds all that is drawn, in the mesh's coordinates. Only then can a draw be skipped as out of view.
	Bounds *geom.Box
}

// Outputs is a set of things that a vertex shader writes.
type Outputs uint8

// The outputs. OutPositions are in the mesh's coordinates, and go on through the state's transform and the camera.
// OutClip takes the place of those for drawing; Fragments.Position and flat normals still come from the positions.
const (
	OutPositions Outputs = 1 << iota
	OutNormals
	OutTangents
	OutColors
	OutUVs
	OutUVs1
	OutClip
)

// A Varying is an Attribute whose values a vertex shader gives.
type Varying struct {
	Size          int // 1 to 4
	Interpolation Interpolation
}

// A VertexBatch is consecutive vertices of one draw, as one slice for each attribute.
type VertexBatch struct {
	// In is the mesh's vertices, which must not be changed.
	In Vertices
	// Out has the slices that Writes names, each starting as a copy of In's, or as zeros
	// where the mesh has none. Its Extra is the Varyings, which start as zeros.
	Out Vertices
	// Clip is for OutClip: x, y, z and w as in OpenGL's gl_Position. It starts as zeros.
	Clip [][4]float32

	First    int // the number of the first vertex in its mesh
	Instance int // the draw's number in DrawInstances, or 0

	frame *Frame
	draw  *draw
}

// State returns the draw's state, which must not be changed. Its Transform includes the instance's.
func (b *VertexBatch) State() *State { return &b.draw.state }

// Camera returns the draw's camera.
func (b *VertexBatch) Camera() Camera { return b.frame.views[b.draw.view].camera }

// Project sets Clip to the positions (Out's, if they are written) after the state's transform and the camera.
func (b *VertexBatch) Project() {
	camera, positions := b.Camera(), b.In.Positions
	if b.Out.Positions != nil {
		positions = b.Out.Positions
	}
	m := camera.Projection.OrIdentity().Mul(camera.View.OrIdentity()).Mul(b.draw.state.Transform)
	for i, p := range positions {
		x, y, z := float64(p[0]), float64(p[1]), float64(p[2])
		for k := range 4 {
			b.Clip[i][k] = float32(float64(m[k]*x) + float64(m[4+k]*y) + float64(m[8+k]*z) + m[12+k])
		}
	}
}

func (s *VertexShader) check() error {
	if s.Shade == nil {
		return errors.New("the vertex shader has no Shade")
	}
	for i, v := range s.Varyings {
		if v.Size < 1 || v.Size > 4 {
			return fmt.Errorf("the vertex shader's Varyings[%d] has size %d, and not 1 to 4", i, v.Size)
		}
	}
	return nil
}

// vertexBatchSize keeps a batch's inputs and outputs in the cache.
const vertexBatchSize = 512

// vertexStage runs the vertex shaders, before any triangle is looked at.
type vertexStage struct {
	jobs    []vertexJob
	batches []*VertexBatch // by worker
}

type vertexJob struct {
	draw  *draw
	input *Mesh
	first int
}

// anywhere is the bounds of vertices that a shader has yet to place.
var anywhere = geom.Box{
	Min: geom.Vec3{-math.MaxFloat32, -math.MaxFloat32, -math.MaxFloat32},
	Max: geom.Vec3{math.MaxFloat32, math.MaxFloat32, math.MaxFloat32},
}

// shadeVertices gives each draw that has a vertex shader a mesh of the results.
func (f *Frame) shadeVertices() error {
	stage := &f.vertexStage
	defer stage.release()
	for _, number := range f.shaded {
		d := f.draws.at(number)
		if err := d.state.Vertex.check(); err != nil {
			return fmt.Errorf("draw %d: %w", number, err)
		}
		input := d.mesh
		if !f.mayShow(d) {
			d.mesh = f.scratch.like(input, bounds{box: geom.EmptyBox()})
			continue
		}
		d.mesh = f.scratch.output(input, d.state.Vertex)
		for first := 0; first < len(input.vertices.Positions); first += vertexBatchSize {
			stage.jobs = append(stage.jobs, vertexJob{d, input, first})
		}
	}
	if len(stage.jobs) == 0 {
		return nil
	}
	for len(stage.batches) < f.crew.size(len(stage.jobs)) {
		stage.batches = append(stage.batches, new(VertexBatch))
	}
	return f.crew.run((*worker).shadeVertices, len(stage.jobs))
}

// release lets go of the caller's meshes.
func (s *vertexStage) release() {
	clear(s.jobs)
	s.jobs = s.jobs[:0]
	for _, b := range s.batches {
		clear(b.In.Extra[:cap(b.In.Extra)])
		*b = VertexBatch{In: Vertices{Extra: b.In.Extra[:0]}, Out: Vertices{Extra: b.Out.Extra[:0]}}
	}
}

func (f *Frame) mayShow(d *draw) bool {
	if d.state.Vertex.Bounds == nil {
		return true
	}
	toScreen := f.toScreen(d)
	d.setHalfWidth()
	frustum := f.frustum(d, &toScreen)
	return frustum.Test(*d.state.Vertex.Bounds) != cull.Outside
}

// output returns a mesh like input, with room of its own for what a shader writes.
func (s *scratch) output(input *Mesh, shader *VertexShader) *Mesh {
	m := s.like(input, bounds{box: anywhere})
	v, n, writes := &m.vertices, len(input.vertices.Positions), shader.Writes
	replace(s, &v.Positions, n, writes&OutPositions)
	replace(s, &v.Normals, n, writes&OutNormals)
	replace(s, &v.Tangents, n, writes&OutTangents)
	replace(s, &v.Colors, n, writes&OutColors)
	replace(s, &v.UVs, n, writes&OutUVs)
	replace(s, &v.UVs1, n, writes&OutUVs1)
	v.Extra = append(s.attributes.take(len(v.Extra) + len(shader.Varyings))[:0], v.Extra...)
	for _, varying := range shader.Varyings {
		v.Extra = append(v.Extra, Attribute{s.numbers(n * varying.Size), varying.Size, varying.Interpolation})
	}
	if m.shape.homogeneous = writes&OutClip != 0; m.shape.homogeneous {
		m.shape.positions = s.numbers(4 * n)
	} else {
		m.shape.positions, m.bounds.pivot = numbers(v.Positions), input.measure().pivot
	}
	return m
}

func replace[T vector](s *scratch, list *[]T, n int, written Outputs) {
	if written != 0 {
		*list = takeVectors[T](s, n)
	}
}

func (w *worker) shadeVertices() {
	f := w.frame
	stage := &f.vertexStage
	for !f.crew.stopped() {
		next := f.crew.take()
		if next >= len(stage.jobs) {
			return
		}
		job, b := &stage.jobs[next], stage.batches[w.number]
		b.load(f, job)
		job.draw.state.Vertex.Shade(b)
	}
}

func (b *VertexBatch) load(f *Frame, job *vertexJob) {
	d := job.draw
	in, out, writes := &job.input.vertices, &d.mesh.vertices, d.state.Vertex.Writes
	from, to := job.first, min(job.first+vertexBatchSize, len(in.Positions))
	b.frame, b.draw, b.First, b.Instance = f, d, from, d.instance
	b.In.Positions, b.Out.Positions = pair(in.Positions, out.Positions, from, to, writes&OutPositions)
	b.In.Normals, b.Out.Normals = pair(in.Normals, out.Normals, from, to, writes&OutNormals)
	b.In.Tangents, b.Out.Tangents = pair(in.Tangents, out.Tangents, from, to, writes&OutTangents)
	b.In.Colors, b.Out.Colors = pair(in.Colors, out.Colors, from, to, writes&OutColors)
	b.In.UVs, b.Out.UVs = pair(in.UVs, out.UVs, from, to, writes&OutUVs)
	b.In.UVs1, b.Out.UVs1 = pair(in.UVs1, out.UVs1, from, to, writes&OutUVs1)
	_, b.Clip = pair(nil, vectors[[4]float32](d.mesh.shape.positions), from, to, writes&OutClip)
	b.In.Extra, b.Out.Extra = b.In.Extra[:0], b.Out.Extra[:0]
	for i, a := range out.Extra {
		if a.Values = a.Values[from*a.Size : to*a.Size : to*a.Size]; i < len(in.Extra) {
			b.In.Extra = append(b.In.Extra, a)
		} else {
			clear(a.Values)
			b.Out.Extra = append(b.Out.Extra, a)
		}
	}
}

// pair returns a batch's part of an input and, if that is written, of its output with the starting values.
func pair[T vector](in, out []T, from, to int, written Outputs) (_, _ []T) {
	if in = part(in, from, to); written == 0 {
		return in, nil
	}
	out = out[from:to:to]
	clear(out[copy(out, in):])
	return in, out
}
