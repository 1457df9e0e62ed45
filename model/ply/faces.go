package ply

import (
	"slices"

	"github.com/trigon/trigon/model/internal/surface"
	"github.com/trigon/trigon/model/internal/text"
	"github.com/trigon/trigon/pipeline"
)

var edgeEnds = []string{"vertex1 vertex2", "v1 v2"}

// faces reads the face element.
type faces struct {
	*element
	reader                *reader
	corners, uvs, texture int // properties, or -1
	colors                colors

	combiner surface.Combiner[[2]float32]
}

func newFaces(r *reader, e *element) (*faces, error) {
	corners, err := r.cornerList(e)
	f := &faces{element: e, reader: r, corners: corners, uvs: e.find(true, "texcoord"), texture: e.find(false, "texnumber"), colors: findColors(e)}
	if r.vertices.colors.channels != nil || f.uvs >= 0 && len(r.textures) > 0 { // MeshLab adds face colours that it does not show either
		f.colors.channels = nil
	}
	r.table.FullColor = f.colors.full
	return f, err
}

func (r *reader) cornerList(e *element) (int, error) {
	list := e.find(true, "vertex_indices", "vertex_index")
	if list < 0 {
		list = slices.IndexFunc(e.properties, func(p property) bool { return p.isList() && !p.item.float })
	}
	if list < 0 {
		return 0, r.Broken("the element %q lacks the list vertex_indices", e.name)
	}
	return list, nil
}

func (f *faces) consume(r *record, toCome int64) error {
	table := &f.reader.table
	first := table.Faces.Len()
	if err := table.AddFace(f.reader.File, r.list(f.corners), f.reader.vertices.count, toCome); err != nil {
		return err
	}
	if f.colors.channels != nil {
		table.FaceColors.Add(first, table.Faces.Len(), surface.Color(f.colors.of(r)))
	}
	if f.texture >= 0 {
		var look surface.Look
		if n, ok := text.Count(r.number(f.texture)); ok && n < len(f.reader.materials) {
			look.Material = f.reader.materials[n]
		}
		table.Runs.Set(3*first, look)
	}
	if f.uvs >= 0 {
		f.combine(table.Faces.Indices[3*first:], r.list(f.uvs))
	}
	return nil
}

// combine turns the positions of a fan into vertices with the texture coordinates of its corners.
func (f *faces) combine(fan []uint32, uvs []float64) {
	if f.combiner.Keys == nil {
		f.combiner.Reserve(int(f.reader.vertices.count), 2*int(f.reader.vertices.count))
	}
	for i, position := range fan {
		corner := i/3 + i%3
		if i%3 == 0 {
			corner = 0
		}
		var uv [2]float32
		if 2*corner+1 < len(uvs) {
			uv = surface.UV(uvs[2*corner], uvs[2*corner+1])
		}
		fan[i] = f.combiner.Vertex(position, uv)
	}
}

func (f *faces) spreadUVs(v pipeline.Vertices) pipeline.Vertices {
	if len(f.combiner.Keys) == 0 {
		return v
	}
	v.UVs = nil
	v = f.combiner.Spread(v)
	v.UVs = surface.Values(&f.combiner, func(uv [2]float32) [2]float32 { return uv })
	return v
}

// strips returns the consumer of triangle strips, which -1 restarts.
func (r *reader) strips(e *element) (consumer, error) {
	list, err := r.cornerList(e)
	var strip []uint32
	return func(rec *record, _ int64) (err error) {
		numbers, faces := rec.list(list), &r.table.Faces
		if err := r.AddPrimitives(int64(max(0, len(numbers)-3))); err != nil {
			return err
		}
		faces.Reserve(len(numbers), 1)
		for len(numbers) > 0 {
			end := slices.IndexFunc(numbers, func(n float64) bool { return n == -1 || n == 1<<32-1 })
			if end < 0 {
				end = len(numbers)
			}
			if strip, err = surface.Corners(strip, numbers[:end], r.vertices.count); err != nil {
				return err
			}
			for i := 2; i < len(strip); i++ {
				if a, b, c := strip[i-2+i%2], strip[i-1-i%2], strip[i]; a != b && b != c && c != a {
					faces.Indices = append(faces.Indices, a, b, c)
				}
			}
			numbers = numbers[min(end+1, len(numbers)):]
		}
		return nil
	}, err
}

func (r *reader) edges(ends []int) consumer {
	return func(rec *record, toCome int64) error {
		return r.table.AddFace(r.File, []float64{rec.number(ends[0]), rec.number(ends[1])}, r.vertices.count, toCome)
	}
}
