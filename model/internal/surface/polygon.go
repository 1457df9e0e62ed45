package surface

import (
	"math"

	"github.com/rclancey/go-earcut"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/model/internal/source"
)

// maxConcave is the most corners of a concave polygon. The time to cut one grows faster than their number.
const maxConcave = 50_000

// Triangulate returns the corners of n-2 triangles that fill a polygon of n
// points and are wound as it is, or nil if a fan around the first point does.
func Triangulate(f *source.File, points []geom.Vec3) ([]int, error) {
	var normal geom.Vec3
	for i := 2; i < len(points); i++ {
		normal = normal.Add(fanNormal(points, i))
	}
	folded := false
	for i := 2; i < len(points) && !folded; i++ {
		folded = fanNormal(points, i).Dot(normal) < 0
	}
	switch {
	case !folded || !normal.Finite():
		return nil, nil
	case len(points) == 4:
		return otherDiagonal, nil
	case len(points) > maxConcave:
		return nil, f.OverLimit("a concave face has %d corners, more than the limit of %d", len(points), maxConcave)
	case f.Context.Err() != nil:
		return nil, f.Context.Err()
	}
	corners, err := earcut.Earcut(flatten(points, normal), nil, 2)
	if len(corners) == 0 || len(corners) > 3*(len(points)-2) {
		return nil, err
	}
	// Repeated and collinear points give no triangle. Empty ones keep the count.
	return append(corners, make([]int, 3*(len(points)-2)-len(corners))...), nil
}

var otherDiagonal = []int{1, 2, 3, 1, 3, 0}

func fanNormal(points []geom.Vec3, i int) geom.Vec3 {
	return points[i-1].Sub(points[0]).Cross(points[i].Sub(points[0]))
}

// flatten projects a polygon so that it runs anticlockwise, as earcut's triangles do. The
// coordinates are whole numbers, whose products are exact whether or not a processor fuses them.
func flatten(points []geom.Vec3, normal geom.Vec3) []float64 {
	drop := 0
	for axis := range normal {
		if math.Abs(normal[axis]) > math.Abs(normal[drop]) {
			drop = axis
		}
	}
	u, v := (drop+1)%3, (drop+2)%3
	if normal[drop] < 0 {
		u, v = v, u
	}
	flat, reach := make([]float64, 0, 2*len(points)), 0.0
	for _, p := range points {
		p = p.Sub(points[0])
		flat, reach = append(flat, p[u], p[v]), max(reach, math.Abs(p[u]), math.Abs(p[v]))
	}
	_, exponent := math.Frexp(reach)
	for i := range flat {
		flat[i] = math.Round(math.Ldexp(flat[i], 23-exponent))
	}
	return flat
}
