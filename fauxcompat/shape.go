package fauxcompat

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/fogleman/fauxgl"

	"github.com/trigon/trigon/mesh"
	"github.com/trigon/trigon/pipeline"
)

// Shape is Triangles for what fauxgl generates, such as NewSphere, NewCylinder and NewVoxelMesh, made the same
// everywhere. Their last bits differ between processors, so it moves positions to a grid of about a millionth of
// the shape's reach from the origin, and computes new normals that are smooth up to the crease angle, in radians.
func Shape(shape *fauxgl.Mesh, crease float64) (*pipeline.Mesh, error) {
	shape = shape.Copy()
	box := shape.BoundingBox()
	_, exponent := math.Frexp(float64(float32(box.Min.Abs().Max(box.Max.Abs()).MaxComponent())))
	step := math.Ldexp(1, exponent-20)
	snap := func(x float64) float64 { return float64(math.Round(x/step)*step) + 0 } // never -0
	for _, t := range shape.Triangles {
		for _, v := range [...]*fauxgl.Vertex{&t.V1, &t.V2, &t.V3} {
			v.Position, v.Normal = fauxgl.V(snap(v.Position.X), snap(v.Position.Y), snap(v.Position.Z)), fauxgl.Vector{}
		}
	}
	// The voxel mesher's order changes from run to run.
	slices.SortStableFunc(shape.Triangles, func(a, b *fauxgl.Triangle) int { return slices.Compare(sortKey(a), sortKey(b)) })
	m, err := Triangles(shape)
	if err != nil {
		return nil, err
	}
	return mesh.SmoothNormals(mesh.Weld(m), crease), nil
}

func sortKey(t *fauxgl.Triangle) []float64 {
	a, b, c := t.V1.Position, t.V2.Position, t.V3.Position
	return []float64{a.Z, a.Y, a.X, b.Z, b.Y, b.X, c.Z, c.Y, c.X}
}

// Simplify returns a mesh with about factor times as many triangles, by fauxgl's method, and with positions only.
// The result may differ from run to run, so keep it in a file if a golden picture depends on it.
func Simplify(m *pipeline.Mesh, factor float64) (simpler *pipeline.Mesh, err error) {
	if m.Topology() != pipeline.Triangles {
		return nil, errors.New("only triangles can be simplified")
	}
	if !(factor > 0 && factor <= 1) {
		return nil, fmt.Errorf("the factor is %v, and not above 0 and at most 1", factor)
	}
	defer func() {
		if recover() != nil { // it has run out of edges to collapse
			simpler, err = nil, fmt.Errorf("fauxgl cannot simplify this mesh to %v of its triangles", factor)
		}
	}()
	theirs := ToMesh(m)
	theirs.Triangles = slices.DeleteFunc(theirs.Triangles, (*fauxgl.Triangle).IsDegenerate)
	theirs.Simplify(factor)
	for _, t := range theirs.Triangles {
		t.V1.Normal, t.V2.Normal, t.V3.Normal = fauxgl.Vector{}, fauxgl.Vector{}, fauxgl.Vector{}
	}
	if simpler, err = Triangles(theirs); err != nil {
		return nil, err
	}
	return mesh.Weld(simpler), nil
}
