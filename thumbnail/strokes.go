package thumbnail

import (
	"cmp"
	"math"

	"github.com/trigon/trigon/pipeline"
)

// strokes returns the width of lines and the size of points in the finished
// picture's pixels, or 0 for those that the model lacks.
func (st *stage) strokes(o Options) (line, point float64) {
	side := float64(min(o.Size.Width, o.Size.Height))
	if n := st.count(pipeline.Lines); n > 0 {
		line = cmp.Or(o.LineWidth, max(min(side/200, side/math.Sqrt(float64(n))/4), 1.25))
	}
	if n := st.count(pipeline.Points); n > 0 { // a scanned surface should look closed
		point = cmp.Or(o.PointSize, max(min(side/48, 1.8*side/math.Sqrt(float64(n))), 1.5))
	}
	return min(line, 64), min(point, 64)
}
