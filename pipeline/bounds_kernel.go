//go:build kernel

package pipeline

import "github.com/trigon/trigon/internal/lane"

const largest = 0x1.fffffep127

// boxPositions finds boxes that together hold the finite ones of n primitives.
//
//trigon:kernel
func boxPositions(out *laneBoxes, s *shape, first int32, n int) {
	out.clear()
	for base := 0; base < n; base += len(out[0]) {
		for i := range lane.Range(len(out[0])) {
			p, _ := s.fetch(s.vertices(first + min(int32(base+i), int32(n-1))))
			out.include(i, p)
		}
	}
}

// boxProjected is boxPositions after a projection.
//
//trigon:kernel
func boxProjected(out *laneBoxes, s *shape, first int32, n int, by *projection) {
	out.clear()
	for base := 0; base < n; base += len(out[0]) {
		for i := range lane.Range(len(out[0])) {
			p, _ := s.fetch(s.vertices(first + min(int32(base+i), int32(n-1))))
			for k := range 3 {
				c := by.apply(p[k].Sub(lane.Vec(by.pivot)), 1)
				p[k] = lane.Vec3{X: c.X, Y: c.Y, Z: c.Z}.Scale(1 / c.W)
			}
			out.include(i, p)
		}
	}
}

func (b *laneBoxes) clear() {
	for i := range lane.Range(len(b[0])) {
		for k := range 3 {
			b[k][i], b[3+k][i] = largest, -largest
		}
	}
}

func (b *laneBoxes) include(i int, p [3]lane.Vec3) {
	poison := p[0].Scale(0).Add(p[1].Scale(0)).Add(p[2].Scale(0))
	finite := poison.X+poison.Y+poison.Z == 0
	values := [3][3]float32{{p[0].X, p[1].X, p[2].X}, {p[0].Y, p[1].Y, p[2].Y}, {p[0].Z, p[1].Z, p[2].Z}}
	for k := range 3 {
		v := values[k]
		b[k][i] = lane.Select(finite, min(v[0], v[1], v[2], b[k][i]), b[k][i])
		b[3+k][i] = lane.Select(finite, max(v[0], v[1], v[2], b[3+k][i]), b[3+k][i])
	}
}
