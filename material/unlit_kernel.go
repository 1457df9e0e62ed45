//go:build kernel

package material

import (
	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/lane"
)

// fill sets n colours to one.
//
//trigon:kernel
func fill(out *[4]geom.Lanes, color *[4]float32, n int) {
	c := *color
	for i := range lane.Range(n) {
		for k := range 4 {
			out[k][i] = c[k]
		}
	}
}

// scale sets n colours to others times a factor.
//
//trigon:kernel
func scale(out, in *[4]geom.Lanes, factor *[4]float32, n int) {
	c := *factor
	for i := range lane.Range(n) {
		for k := range 4 {
			out[k][i] = in[k][i] * c[k]
		}
	}
}

// multiply multiplies n colours by others and by a factor.
//
//trigon:kernel
func multiply(out, in *[4]geom.Lanes, factor *[4]float32, n int) {
	c := *factor
	for i := range lane.Range(n) {
		for k := range 4 {
			out[k][i] *= in[k][i] * c[k]
		}
	}
}

// cut discards the fragments whose alpha is below the cutoff.
//
//trigon:kernel
func cut(discarded, alpha *geom.Lanes, cutoff float32, n int) {
	for i := range lane.Range(n) {
		discarded[i] = lane.Select(alpha[i] < cutoff, float32(1), 0)
	}
}
