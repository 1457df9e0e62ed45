package surface

import (
	"fmt"
	"strconv"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/model/internal/source"
	"github.com/trigon/trigon/pipeline"
)

// A Batch holds the attributes that a stretch of a file lists.
type Batch struct {
	Points  []geom.Vec3
	Normals [][3]float32
	UVs     [][2]float32
	Colors  [][4]float32 // see Color; it may be shorter than Points
}

// Reset empties b and keeps its memory.
func (b *Batch) Reset() { *b = Batch{b.Points[:0], b.Normals[:0], b.UVs[:0], b.Colors[:0]} }

// SetColor gives the latest point its colour.
func (b *Batch) SetColor(r, g, blue float64) {
	for len(b.Colors) < len(b.Points)-1 {
		b.Colors = append(b.Colors, [4]float32{})
	}
	b.Colors = append(b.Colors, Color(r, g, blue))
}

// UV turns coordinates whose origin is a texture's bottom left corner into a mesh's.
func UV(u, v float64) [2]float32 { return [2]float32{float32(u), float32(1 - v)} }

// Lists gather a file's batches.
type Lists struct {
	Positions Positions
	Normals   [][3]float32
	UVs       [][2]float32
	Colors    [][4]float32
}

// Add appends a batch. See Extend for share.
func (l *Lists) Add(b *Batch, share float64) {
	if len(b.Colors) > 0 {
		l.Colors, _ = Extend(l.Colors, l.Positions.Len()-len(l.Colors), 0)
		l.Colors = Append(l.Colors, b.Colors, share)
	}
	l.Positions.Add(b.Points, share)
	l.Normals, l.UVs = Append(l.Normals, b.Normals, share), Append(l.UVs, b.UVs, share)
}

// Finish returns the lists ready for use, and the transform back to the file's coordinates. See decodeColors for full.
func (l *Lists) Finish(full float32) (pipeline.Vertices, geom.Mat4) {
	positions, transform := l.Positions.Finish()
	if len(l.Colors) > 0 {
		l.Colors, _ = Extend(l.Colors, len(positions)-len(l.Colors), 0)
		decodeColors(l.Colors, full)
	}
	return pipeline.Vertices{Positions: positions, Normals: cleanNormals(l.Normals), Colors: orNil(l.Colors), UVs: orNil(l.UVs)}, transform
}

func orNil[T any](list []T) []T {
	if len(list) == 0 {
		return nil
	}
	return list
}

// A Table is a model as PLY and OFF give it: whole vertices, and what is made of them.
type Table struct {
	Faces      Faces
	FaceColors FaceColors
	FullColor  float32 // of FaceColors, as for decodeColors
	Runs       Runs
	Lines      []uint32

	corners []uint32
	unpaid  int64 // triangles beyond each face's first
}

// AddFace adds a polygon, or a line if it has two corners. The caller has
// counted one primitive for each face, of which toCome are left, this one included.
func (t *Table) AddFace(f *source.File, numbers []float64, vertices, toCome int64) (err error) {
	if t.corners, err = Corners(t.corners, numbers, vertices); err != nil {
		return err
	}
	if len(numbers) == 2 {
		t.Lines = append(t.Lines, t.corners...)
	}
	if t.unpaid += int64(max(0, len(numbers)-3)); t.unpaid > 0 && (t.unpaid >= span || toCome == 1) {
		if err := f.AddPrimitives(t.unpaid); err != nil {
			return err
		}
		t.unpaid = 0
	}
	t.Faces.Reserve(len(numbers), toCome)
	t.Faces.Add(t.corners)
	return nil
}

// Parts returns the faces, or else the lines, or else the vertices as points.
func (t *Table) Parts(f *source.File, v pipeline.Vertices) ([]Part, error) {
	indices := t.Faces.Indices
	switch {
	case len(indices) == 0 && len(t.Lines) == 0:
		return Cloud(v)
	case len(indices) == 0:
		v.Normals = nil
		return Split(f, pipeline.Lines, v, t.Lines, nil)
	}
	if err := t.Faces.Recut(f, v.Positions); err != nil {
		return nil, err
	}
	painted := t.FaceColors.palette != nil
	if painted {
		v = t.FaceColors.paint(v, indices, t.FullColor)
	}
	if v.Normals != nil {
		FitNormals(v, indices, Alone)
	} else if !painted { // faces with colours of their own are meant as facets
		return SplitSmooth(f, v, indices, t.Runs)
	}
	return Split(f, pipeline.Triangles, v, indices, t.Runs)
}

// Corners checks the vertex numbers of a face, and puts them in list.
func Corners(list []uint32, numbers []float64, vertices int64) ([]uint32, error) {
	list = list[:0]
	for _, number := range numbers {
		if !(number >= 0 && number < float64(vertices)) || float64(uint32(number)) != number {
			return nil, fmt.Errorf("vertex number %s is out of range: there are %d vertices, counted from 0",
				strconv.FormatFloat(number, 'g', 15, 64), vertices)
		}
		list = append(list, uint32(number))
	}
	return list, nil
}
