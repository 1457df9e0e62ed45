package mesh_test

import (
	"fmt"
	"log"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/mesh"
	"github.com/trigon/trigon/pipeline"
)

func must(m *pipeline.Mesh, err error) *pipeline.Mesh {
	if err != nil {
		log.Fatal(err)
	}
	return m
}

var (
	square = pipeline.Vertices{
		Positions: [][3]float32{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}},
		UVs:       [][2]float32{{0, 1}, {1, 1}, {1, 0}, {0, 0}},
	}
	tetrahedron = pipeline.Vertices{Positions: [][3]float32{{0, 0, 0}, {3, 0, 0}, {0, 2, 0}, {0, 0, 1}}}
)

// A fan or a strip is a list as soon as it is a mesh.
func Example_fanToList() {
	fan := must(pipeline.NewUnindexedMesh(pipeline.TriangleFan, square))
	fmt.Println(fan.Indices())
	// Output: [0 1 2 0 2 3]
}

func ExampleStrips() {
	list := must(pipeline.NewMesh(pipeline.Triangles, square, []uint16{0, 1, 2, 0, 2, 3}))
	fmt.Println(mesh.Strips(list))
	// Output: [1 2 0 3]
}

func ExampleWeld() {
	soup := must(pipeline.NewUnindexedMesh(pipeline.Triangles, pipeline.Vertices{Positions: [][3]float32{
		{0, 0, 0}, {1, 0, 0}, {1, 1, 0},
		{0, 0, 0}, {1, 1, 0}, {0, 1, 0},
	}}))
	welded := mesh.Weld(soup)
	fmt.Println(len(welded.Vertices().Positions), "vertices:", welded.Indices())
	// Output: 4 vertices: [0 1 2 0 2 3]
}

func ExampleInspect() {
	solid := must(pipeline.NewMesh(pipeline.Triangles, tetrahedron, []uint16{0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3}))
	fmt.Printf("%+v\n", mesh.Inspect(solid))
	fmt.Println(mesh.Inspect(mesh.Flip(solid)).Volume)
	// Output:
	// {OpenEdges:0 MiswoundEdges:0 BranchedEdges:0 Volume:1}
	// -1
}

func ExampleUnifyWinding() {
	// The first triangle faces inwards.
	solid := must(pipeline.NewMesh(pipeline.Triangles, tetrahedron, []uint16{0, 1, 2, 0, 1, 3, 0, 3, 2, 1, 2, 3}))
	fmt.Println(mesh.Inspect(solid).MiswoundEdges, "miswound edges")
	fmt.Println(mesh.UnifyWinding(solid).Indices())
	// Output:
	// 3 miswound edges
	// [0 2 1 0 1 3 0 3 2 1 2 3]
}

func ExampleTangents() {
	plain := must(pipeline.NewUnindexedMesh(pipeline.TriangleFan, square))
	v := must(mesh.Tangents(mesh.SmoothNormals(plain, geom.Radians(30)))).Vertices()
	fmt.Println(v.Normals[0], v.Tangents[0])
	// Output: [0 0 1] [1 0 0 1]
}
