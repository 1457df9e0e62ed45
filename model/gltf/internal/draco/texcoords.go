package draco

import "math"

// A vector is a quantized position. Its sums wrap, as the encoder's do.
type vector struct{ x, y, z int64 }

func (v vector) add(w vector) vector { return vector{v.x + w.x, v.y + w.y, v.z + w.z} }
func (v vector) sub(w vector) vector { return vector{v.x - w.x, v.y - w.y, v.z - w.z} }
func (v vector) mul(s int64) vector  { return vector{v.x * s, v.y * s, v.z * s} }
func (v vector) div(s int64) vector  { return vector{v.x / s, v.y / s, v.z / s} }
func (v vector) dot(w vector) int64  { return v.x*w.x + v.y*w.y + v.z*w.z }
func (v vector) cross(w vector) vector {
	return vector{v.y*w.z - v.z*w.y, v.z*w.x - v.x*w.z, v.x*w.y - v.y*w.x}
}

// at returns the position of a corner.
func (a *attribute) at(c int32) vector {
	p := a.values[3*int(a.order.entry(c)):][:3]
	return vector{int64(p[0]), int64(p[1]), int64(p[2])}
}

// predictTexCoords assumes that a face has the same shape in the texture as in
// space, which leaves one flag to say on which side of its known edge it lies.
func (d *decoder) predictTexCoords(a, positions *attribute) {
	n := int(d.int32())
	flags := d.flagStream()
	if n < 0 || n > len(a.order.corners) {
		d.fail(errPrediction)
		return
	}
	sides := make([]bool, n) // last first
	side := true
	for i := range sides {
		side = side == flags.next()
		sides[i] = side
	}

	w, uv := d.readWrap(), a.values
	for entry, c := range a.order.corners {
		from, to := int(a.order.entry(next(c))), int(a.order.entry(previous(c)))
		var u, v int64
		if from < entry {
			u, v = int64(uv[2*from]), int64(uv[2*from+1])
		} else if entry > 0 {
			u, v = int64(uv[2*entry-2]), int64(uv[2*entry-1])
		}
		if from < entry && to < entry {
			du, dv := int64(uv[2*to])-u, int64(uv[2*to+1])-v
			origin := positions.at(next(c))
			edge := positions.at(previous(c)).sub(origin)
			if square := edge.dot(edge); square != 0 && (du != 0 || dv != 0) {
				if n--; n < 0 {
					d.fail(errPrediction)
					return
				}
				// Both distances are scaled by the edge's length.
				tip := positions.at(c).sub(origin)
				along := edge.dot(tip)
				height := tip.sub(edge.mul(along).div(square))
				across := floorSqrt(uint64(height.dot(height) * square))
				if !sides[n] {
					across = -across
				}
				u, v = (u*square+along*du+across*dv)/square, (v*square+along*dv-across*du)/square
			}
		}
		uv[2*entry], uv[2*entry+1] = w.correct(int32(u), uv[2*entry]), w.correct(int32(v), uv[2*entry+1])
	}
}

func floorSqrt(n uint64) int64 {
	// Rounding n to a float can only push the root up past a whole number.
	root := min(uint64(math.Sqrt(float64(n))), math.MaxUint32)
	if root*root > n {
		root--
	}
	return int64(root)
}
