package thumbnail

import (
	"cmp"
	"math"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/pipeline"
)

// strokes returns the width of lines and the size of points in the finished
// picture's pixels, or 0 for those that the model lacks.
func (st *stage) strokes(o Options) (line, point float64) {
	side := float64(min(o.Size.Width, o.Size.Height))
	if n := st.primitives[pipeline.Lines]; n > 0 {
		line = cmp.Or(o.LineWidth, max(min(side/200, side/math.Sqrt(float64(n))/4), 1.25))
	}
	if n := st.primitives[pipeline.Points]; n > 0 { // a scanned surface should look closed
		point = cmp.Or(o.PointSize, max(min(side/48, 1.8*side/math.Sqrt(float64(n))), 1.5))
	}
	return min(line, 64), min(point, 64)
}

// wireWidth returns the width of triangles' edges, which thin out where they crowd.
func (st *stage) wireWidth(o Options) float64 {
	side, least := float64(min(o.Size.Width, o.Size.Height)), .4
	if o.Samples == 1 {
		least = 1 / float64(o.Quality)
	}
	return cmp.Or(o.LineWidth, max(min(max(side/400, 1), side/math.Sqrt(float64(st.primitives[pipeline.Triangles]))/6), least))
}

// scaled converts a length from the finished picture's pixels to the frame's.
func (o Options) scaled(pixels float64) float32 { return float32(pixels * float64(o.Quality)) }

// wireBias returns the change in a frame's depth over a thousandth of the model's radius, at about its centre.
func (t take) wireBias() float32 {
	box := t.measure().Transform(t.view.Mul(t.placing()))
	radius := float64(box.Size().Length() / 2)
	z := min(box.Center()[2], -radius)
	depth := func(z float64) float64 { return t.projection.Point(geom.Vec3{0, 0, z})[2] }
	return float32((depth(z) - depth(z+radius/1000)) / 2)
}
