package raster

// A vertex is x, y, z and w as in Corners.
type vertex [4]float64

// guard is where triangles are cut, in pixels from the origin: far enough inside
// MaxSize that rounding keeps the cut there, and past the last sample of any picture.
const guard = MaxSize - 1./64

// clipPlanes are positive inside: the near and far planes, and the guard band.
var clipPlanes = [...]vertex{{0, 0, -1, 1}, {0, 0, 1, 0}, {1, 0, 0, guard}, {-1, 0, 0, guard}, {0, 1, 0, guard}, {0, -1, 0, guard}}

func (v *vertex) dot(p *vertex) float64 {
	return float64(v[0]*p[0]) + float64(v[1]*p[1]) + float64(v[2]*p[2]) + float64(v[3]*p[3])
}

// A polygon is room to clip in. Each plane adds one corner, or through rounding a few.
type polygon [2][16]vertex

// clip returns the part of triangle i that can be rasterized, after Sutherland and Hodgman.
func (p *polygon) clip(c *Corners, i int) []vertex {
	corners, spare := p[0][:3], p[1][:0]
	for k := range corners {
		at := &c.At[k]
		corners[k] = vertex{float64(at[0][i]), float64(at[1][i]), float64(at[2][i]), float64(at[3][i])}
	}
	for plane := range clipPlanes {
		if corners, spare = cut(spare[:0], corners, &clipPlanes[plane]), corners; len(corners) < 3 {
			return nil
		}
	}
	for _, v := range corners {
		if !(v[3] > 0) { // the eye itself, with a near plane through it
			return nil
		}
	}
	return corners
}

func cut(kept, corners []vertex, plane *vertex) []vertex {
	previous := &corners[len(corners)-1]
	before := previous.dot(plane)
	for k := range corners {
		current := &corners[k]
		now := current.dot(plane)
		// Going from the inside out gives both triangles at an edge the same point.
		if before >= 0 && now < 0 {
			kept = append(kept, between(previous, current, before, now))
		} else if before < 0 && now >= 0 {
			kept = append(kept, between(current, previous, now, before))
		}
		if now >= 0 {
			kept = append(kept, *current)
		}
		previous, before = current, now
	}
	return kept
}

func between(inside, outside *vertex, above, below float64) (v vertex) {
	near, far := below/(below-above), above/(above-below)
	for k := range v {
		v[k] = float64(inside[k]*near) + float64(outside[k]*far)
	}
	return v
}

// clipInto writes what is left of triangle i to pieces as a fan, and returns their number.
func (c *Corners) clipInto(pieces *Corners, i int) int {
	var polygon polygon
	corners := polygon.clip(c, i)
	n := max(len(corners)-2, 0)
	for piece := range n {
		pieces.ID[piece] = c.ID[i]
		for k, at := range [3]int{0, piece + 1, piece + 2} {
			v, to := &corners[at], &pieces.At[k]
			w := float32(v[3])
			to[0][piece], to[1][piece], to[2][piece], to[3][piece] = float32(v[0]), float32(v[1]), min(max(float32(v[2]), 0), w), w
		}
	}
	return n
}
