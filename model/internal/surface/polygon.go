package surface

import (
	"math"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/model/internal/source"
)

// maxConcave is the most corners of a concave polygon.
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
	}
	return clipEars(f, flatten(points, normal))
}

var otherDiagonal = []int{1, 2, 3, 1, 3, 0}

func fanNormal(points []geom.Vec3, i int) geom.Vec3 {
	return points[i-1].Sub(points[0]).Cross(points[i].Sub(points[0]))
}

// flatten projects a polygon onto a grid, so that it runs anticlockwise.
func flatten(points []geom.Vec3, normal geom.Vec3) []spot {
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
	reach := 0.0
	for _, p := range points {
		reach = max(reach, math.Abs(p[u]-points[0][u]), math.Abs(p[v]-points[0][v]))
	}
	const gridBits = 29 // the most at which turn cannot overflow
	_, exponent := math.Frexp(reach)
	snap := func(c float64) int64 { return int64(math.Round(math.Ldexp(c, gridBits-exponent))) }
	spots := make([]spot, len(points))
	for i, p := range points {
		spots[i] = spot{x: snap(p[u] - points[0][u]), y: snap(p[v] - points[0][v])}
	}
	return spots
}
