//go:build kernel

package pipeline

import "github.com/trigon/trigon/internal/lane"

const largest = 0x1.fffffep127

// enclose finds boxes that together hold the finite ones of n triangles, after division by w if projected.
//
//trigon:kernel
func enclose(out *laneBoxes, corners *cornerValues, projected bool, n int) {
	for i := range lane.Range(len(out[0])) {
		low, high := lane.Splat(largest), lane.Splat(-largest)
		for base := 0; base < n; base += len(out[0]) {
			var p [3]lane.Vec3
			for k := range 3 {
				if p[k] = lane.RGB(&corners[k], base+i); projected {
					p[k] = p[k].Scale(1 / corners[k][3][base+i])
				}
			}
			poison := p[0].Scale(0).Add(p[1].Scale(0)).Add(p[2].Scale(0))
			if poison.X+poison.Y+poison.Z == 0 && int32(base+i) < int32(n) {
				for k := range 3 {
					low = lane.Vec3{X: min(low.X, p[k].X), Y: min(low.Y, p[k].Y), Z: min(low.Z, p[k].Z)}
					high = lane.Vec3{X: max(high.X, p[k].X), Y: max(high.Y, p[k].Y), Z: max(high.Z, p[k].Z)}
				}
			}
		}
		out[0][i], out[1][i], out[2][i], out[3][i], out[4][i], out[5][i] = low.X, low.Y, low.Z, high.X, high.Y, high.Z
	}
}
