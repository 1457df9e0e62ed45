//go:build kernel

package studio

import (
	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/lane"
)

// peel discards the fragments that are not behind the nearest glass. It looks at the pixels all
// around, since a fragment at the edge of its triangle may be deeper than its pixel's centre.
//
//trigon:kernel
func peel(discarded *geom.Lanes, nearest *glassDepth, pixels *[2]geom.Lanes, positions *[3]geom.Lanes, n int) {
	for i := range lane.Range(n) {
		at, farthest := (int32(pixels[1][i])-1)*nearest.width+int32(pixels[0][i])-1, float32(1)
		for range 3 {
			a, b, c, _ := lane.Load4(nearest.depths, max(at, 0))
			at, farthest = at+nearest.width, min(farthest, a, b, c)
		}
		depth := depthOf(lane.At(positions, i), &nearest.toScreen)
		discarded[i] = lane.Select(depth < farthest*.9999, discarded[i], 1)
	}
}
