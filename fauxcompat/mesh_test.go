package fauxcompat_test

import (
	"math"
	"reflect"
	"testing"

	"github.com/fogleman/fauxgl"

	"github.com/trigon/trigon/fauxcompat"
	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/mesh"
	"github.com/trigon/trigon/pipeline"
)

func TestMatricesMeanTheSame(t *testing.T) {
	theirs, p := phong(width, height).Matrix.Rotate(fauxgl.V(1, 2, 3), .3), fauxgl.V(.3, -.2, .9)
	want := theirs.MulPositionW(p)
	got := fauxcompat.Matrix(theirs).Point(fauxcompat.Vector(p))
	if got.Sub(fauxcompat.Vector(want.Vector().DivScalar(want.W))).Length() > 1e-12 || fauxcompat.ToMatrix(fauxcompat.Matrix(theirs)) != theirs {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestMeshesSurviveTheRoundTrip(t *testing.T) {
	// Enough for several spans, of numbers that single precision holds. Only the last corner has a third texture coordinate.
	vertex := func(n int) fauxgl.Vertex {
		x := float64(n)
		return fauxgl.Vertex{Position: fauxgl.V(x, -x, 2), Normal: fauxgl.V(0, 1, 0), Texture: fauxgl.V(.5, x/4, 0), Color: fauxgl.Gray(x / 8)}
	}
	want := fauxgl.NewEmptyMesh()
	for i := range 40000 {
		want.Triangles = append(want.Triangles, fauxgl.NewTriangle(vertex(i), vertex(i+1), vertex(i+2)))
	}
	want.Triangles[39999].V3.Texture.Z, want.Triangles[7].V1.Color.A = 3, .5
	want.Lines = []*fauxgl.Line{fauxgl.NewLine(vertex(1), vertex(2)), fauxgl.NewLine(vertex(2), vertex(0))}

	triangles := must(fauxcompat.Triangles(want))
	got := fauxcompat.ToMesh(triangles)
	got.Add(fauxcompat.ToMesh(must(fauxcompat.Lines(want))))
	if !reflect.DeepEqual(got, want) {
		t.Error("the mesh has changed")
	}
	if n := len(triangles.Vertices().Positions); n > 41000 {
		t.Errorf("%d vertices, of which 40,003 differ", n)
	}
	if v := must(fauxcompat.Triangles(cube())).Vertices(); v.Colors != nil || v.UVs != nil || v.Extra != nil || len(v.Normals) == 0 {
		t.Errorf("a cube has the attributes %+v", v)
	}
	if n := must(fauxcompat.Lines(cube())).Len(); n != 0 {
		t.Errorf("a cube has %d lines", n)
	}
}

func sameMesh(a, b *pipeline.Mesh) bool {
	return reflect.DeepEqual(a.Vertices(), b.Vertices()) && reflect.DeepEqual(a.Indices(), b.Indices())
}

func TestShapesAreClosedAndIgnoreTheLastBits(t *testing.T) {
	for name, c := range map[string]struct {
		shape  *fauxgl.Mesh
		volume float64
	}{
		"cube": {fauxgl.NewCube(), 1}, "sphere": {fauxgl.NewSphere(4), 4 * math.Pi / 3}, "globe": {fauxgl.NewLatLngSphere(5, 5), 4 * math.Pi / 3},
		"cylinder": {fauxgl.NewCylinder(5, true), math.Pi}, "cone": {fauxgl.NewCone(5, true), math.Pi / 3},
	} {
		want := must(fauxcompat.Shape(c.shape, geom.Radians(30)))
		if got := mesh.Inspect(want); got.OpenEdges != 0 || math.Abs(got.Volume/c.volume-1) > .01 {
			t.Errorf("%s: %+v, want the volume %v", name, got, c.volume)
		}
		c.shape.Transform(fauxgl.Scale(fauxgl.V(1-3e-16, 1-3e-16, 1-3e-16)).Translate(fauxgl.V(-1e-16, 1e-16, 0)))
		if !sameMesh(must(fauxcompat.Shape(c.shape, geom.Radians(30))), want) {
			t.Errorf("%s depends on the last bits", name)
		}
	}
}

func TestVoxelShapesAreRepeatable(t *testing.T) {
	var voxels []fauxgl.Voxel
	for i := range 40 {
		voxels = append(voxels, fauxgl.Voxel{X: i % 5, Y: i % 3, Z: i % 4, Color: fauxgl.Gray(float64(i % 2))})
	}
	if !sameMesh(must(fauxcompat.Shape(fauxgl.NewVoxelMesh(voxels), 0)), must(fauxcompat.Shape(fauxgl.NewVoxelMesh(voxels), 0))) {
		t.Error("two runs differ")
	}
}

func TestSimplifyKeepsTheShape(t *testing.T) {
	sphere := must(fauxcompat.Shape(fauxgl.NewSphere(3), math.Pi))
	simpler := must(fauxcompat.Simplify(sphere, .25))
	if got := mesh.Inspect(simpler); simpler.Len() > 320 || simpler.Len() < 300 || math.Abs(got.Volume-4.1) > .1 {
		t.Errorf("%d triangles, %+v", simpler.Len(), got)
	}
	for _, factor := range []float64{0, -1, 2, math.NaN()} {
		if _, err := fauxcompat.Simplify(sphere, factor); err == nil {
			t.Errorf("the factor %v gives no error", factor)
		}
	}
}
