package mesh

import (
	"math"
	"testing"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/pipeline"
)

func triangles(t testing.TB, vertices pipeline.Vertices, indices []uint32) *pipeline.Mesh {
	t.Helper()
	m, err := pipeline.NewMesh(pipeline.Triangles, vertices, indices)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// cube is wound counter-clockwise from outside, and has sides of 2.
func cube(t testing.TB) *pipeline.Mesh {
	return triangles(t, pipeline.Vertices{Positions: [][3]float32{
		{-1, -1, 1}, {1, -1, 1}, {1, 1, 1}, {-1, 1, 1}, {-1, -1, -1}, {1, -1, -1}, {1, 1, -1}, {-1, 1, -1},
	}}, []uint32{0, 1, 2, 2, 3, 0, 1, 5, 6, 6, 2, 1, 7, 6, 5, 5, 4, 7, 4, 0, 3, 3, 7, 4, 4, 5, 1, 1, 0, 4, 3, 2, 6, 6, 7, 3})
}

// lathe turns a profile of (radius, z) about the Z axis, repeating the vertices along the UV seam.
func lathe(t testing.TB, sides int, profile [][2]float64) *pipeline.Mesh {
	var v pipeline.Vertices
	var indices []uint32
	for row, point := range profile {
		for side := range sides + 1 {
			angle := 2 * math.Pi * float64(side%sides) / float64(sides)
			v.Positions = append(v.Positions, geom.Vec3{point[0] * math.Cos(angle), point[0] * math.Sin(angle), point[1]}.Narrow())
			v.UVs = append(v.UVs, [2]float32{float32(side) / float32(sides), 1 - float32(row)/float32(len(profile)-1)})
			if here, below := uint32(len(v.UVs)-1), uint32(len(v.UVs)-sides-2); row > 0 && side > 0 {
				indices = append(indices, below-1, below, here, below-1, here, here-1)
			}
		}
	}
	return triangles(t, v, indices)
}

// torus has radii of 2 and 1.
func torus(t testing.TB, sides int) *pipeline.Mesh {
	profile := make([][2]float64, sides+1)
	for i := range profile {
		angle := 2 * math.Pi * float64(i%sides) / float64(sides)
		profile[i] = [2]float64{2 + math.Cos(angle), math.Sin(angle)}
	}
	return lathe(t, sides, profile)
}

func cylinder(t testing.TB, sides int) *pipeline.Mesh {
	return lathe(t, sides, [][2]float64{{0, -1}, {1, -1}, {1, 1}, {0, 1}})
}

// soup gives each corner a vertex of its own.
func soup(m *pipeline.Mesh) *pipeline.Mesh {
	return rebuild(m, gather(m.Vertices(), 0, corners(m)), nil)
}

func unitFaceNormal(m *pipeline.Mesh, triangle int) geom.Vec3 {
	at := func(corner int) geom.Vec3 { return geom.Widen(m.Vertices().Positions[m.Vertex(triangle, corner)]) }
	return at(1).Sub(at(0)).Cross(at(2).Sub(at(0))).Unit()
}

// checkNormals compares the normal at each corner of each triangle that has an area with what want makes of its position and face normal.
func checkNormals(t *testing.T, m *pipeline.Mesh, tolerance float64, want func(position, face geom.Vec3) geom.Vec3) {
	t.Helper()
	for i := range m.Len() {
		face := unitFaceNormal(m, i)
		if face == (geom.Vec3{}) || !face.Finite() {
			continue
		}
		for corner := range 3 {
			vertex := m.Vertex(i, corner)
			got, want := geom.Widen(m.Vertices().Normals[vertex]), want(geom.Widen(m.Vertices().Positions[vertex]), face)
			if !(got.Sub(want).Length() <= tolerance) {
				t.Fatalf("triangle %d, corner %d: normal %v, want %v", i, corner, got, want)
			}
		}
	}
}

func flat(_, face geom.Vec3) geom.Vec3 { return face }
