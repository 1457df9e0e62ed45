//go:build kernel

package meshopt

import "github.com/trigon/trigon/internal/lane"

// unfoldBytes is octahedral16 for elements of four bytes, the form of nearly all normals and tangents.
//
//trigon:kernel
func unfoldBytes(elements []int32) {
	for i := range lane.Range(len(elements)) {
		e := elements[i]
		u, v := float32(e<<24>>24), float32(e<<16>>24)
		z := float32(e<<8>>24) - lane.Abs(u) - lane.Abs(v)
		fold := min(z, 0)
		x, y := u+lane.Select(u < 0, -fold, fold), v+lane.Select(v < 0, -fold, fold)
		scale := 127 / lane.Sqrt(max(x*x+(y*y+z*z), 1))
		elements[i] = lane.Round(x*scale)&0xff | lane.Round(y*scale)&0xff<<8 | lane.Round(z*scale)&0xff<<16 | e>>24<<24
	}
}
