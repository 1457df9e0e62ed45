package surface

import (
	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/meshdata"
	"github.com/trigon/trigon/internal/parallel"
	"github.com/trigon/trigon/mesh"
	"github.com/trigon/trigon/model/internal/source"
	"github.com/trigon/trigon/pipeline"
)

// crease is the angle, in degrees, up to which faces are smoothed where a file says nothing of shading.
const crease = 30

// SplitSmooth is Split for triangles that have no normals, and gives them some.
func SplitSmooth(f *source.File, v pipeline.Vertices, indices []uint32, runs Runs) ([]Part, error) {
	m, err := pipeline.NewMesh(pipeline.Triangles, v, indices)
	if err != nil {
		return nil, err
	}
	m = mesh.SmoothNormals(m, geom.Radians(crease)) // it keeps the triangles' order
	if len(runs) > 1 {
		return Split(f, pipeline.Triangles, m.Vertices(), m.Indices(), runs)
	}
	var look Look
	if len(runs) == 1 {
		look = runs[0].look
	}
	return []Part{look.part(m)}, nil
}

// cleanNormals gives each normal unit length, or zero if it has no direction.
// It returns nil if most have none: some exporters write zeros throughout.
func cleanNormals(normals [][3]float32) [][3]float32 {
	usable := 0
	for i := range normals {
		n := &normals[i]
		if square := float32(n[0]*n[0]) + float32(n[1]*n[1]) + float32(n[2]*n[2]); !(square > .999 && square < 1.001) {
			if *n = unit(geom.Widen(*n)); *n == [3]float32{} {
				continue
			}
		}
		usable++
	}
	if usable <= len(normals)/4 {
		return nil
	}
	return normals
}

func unit(v geom.Vec3) [3]float32 {
	if length := v.Length(); length > 0 && v.Finite() {
		return v.Scale(1 / length).Narrow()
	}
	return [3]float32{}
}

// FitNormals winds each triangle to agree with its normals, as the back of a
// face is lit with them reversed. It then replaces each zero normal by the mean
// of the faces around it; vertices for which group returns the same number share theirs.
func FitNormals(v pipeline.Vertices, indices []uint32, group func(vertex uint32) uint32) {
	parallel.Spans(len(indices)/3, span, func(start, end int) {
		for t := indices[3*start : 3*end]; len(t) >= 3; t = t[3:] {
			x, y, z := faceNormal(v.Positions, t)
			a, b, c := &v.Normals[t[0]], &v.Normals[t[1]], &v.Normals[t[2]]
			if float32(x*(a[0]+b[0]+c[0]))+float32(y*(a[1]+b[1]+c[1]))+float32(z*(a[2]+b[2]+c[2])) < 0 {
				t[1], t[2] = t[2], t[1]
			}
		}
	})

	missing := func(vertex uint32) bool { n := &v.Normals[vertex]; return n[0] == 0 && n[1] == 0 && n[2] == 0 }
	groups := 0
	for vertex := range uint32(len(v.Normals)) {
		if missing(vertex) {
			groups = max(groups, int(group(vertex))+1)
		}
	}
	if groups == 0 {
		return
	}
	sums := make([][3]float32, groups)
	for t := indices; len(t) >= 3; t = t[3:] {
		x, y, z := faceNormal(v.Positions, t)
		if total := x + y + z; total-total != 0 { // not finite
			continue
		}
		for _, vertex := range t[:3] {
			if missing(vertex) {
				sum := &sums[group(vertex)]
				sum[0], sum[1], sum[2] = sum[0]+x, sum[1]+y, sum[2]+z
			}
		}
	}
	for vertex := range uint32(len(v.Normals)) {
		if missing(vertex) {
			if v.Normals[vertex] = unit(geom.Widen(sums[group(vertex)])); missing(vertex) {
				v.Normals[vertex][2] = 1
			}
		}
	}
}

// Alone is the group for FitNormals in which no vertices share a normal.
func Alone(vertex uint32) uint32 { return vertex }

func faceNormal(positions [][3]float32, triangle []uint32) (x, y, z float32) {
	return meshdata.FaceNormal(&positions[triangle[0]], &positions[triangle[1]], &positions[triangle[2]])
}
