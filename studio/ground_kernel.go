//go:build kernel

package studio

import (
	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/lane"
)

// coverWithin sets each texel to 1 where a surface touches the floor, falling to 0 as its depth does by 1/steepness.
//
//trigon:kernel
func coverWithin(out, depths []float32, steepness float32) {
	for i := range lane.Range(len(out)) {
		out[i] = lane.Select(depths[i] > 0, lane.Saturate(1-(1-depths[i])*steepness), 0)
	}
}

// convolve sets each number to the scaled, weighted sum of others that are a step apart.
//
//trigon:kernel
func convolve(out, in, weights []float32, scale float32, step int) {
	for i := range lane.Range(len(out)) {
		var sum float32
		for k := range len(weights) {
			sum += in[k*step+i] * weights[k]
		}
		out[i] = sum * scale
	}
}

// dim takes a share of the light where it is covered.
//
//trigon:kernel
func dim(light, cover []float32, darkness float32) {
	for i := range lane.Range(len(light)) {
		light[i] *= 1 - darkness*cover[i]
	}
}

// shadeGround gives black, as opaque as the shadow. It fades toward the picture's border, which would cut it off.
//
//trigon:kernel
func shadeGround(out *[4]geom.Lanes, m *groundLookup, positions *[3]geom.Lanes, pixels *[2]geom.Lanes, n int) {
	perFade := 1 / (.05 * min(m.picture[0], m.picture[1]))
	for i := range lane.Range(n) {
		p := lane.At(positions, i)
		x, y := p.Row(&m.toMap[0])-.5, p.Row(&m.toMap[1])-.5
		left, top := lane.Floor(x), lane.Floor(y)
		at := lane.Round(top)*groundSide + lane.Round(left)
		a, b := lane.Load2(m.light, at)
		c, d := lane.Load2(m.light, at+groundSide)
		light := lane.Mix(lane.Mix(a, b, x-left), lane.Mix(c, d, x-left), y-top)
		x, y = pixels[0][i], pixels[1][i]
		fadeX, fadeY := ease((min(x, m.picture[0]-x)-.5)*2*perFade-1), ease((min(y, m.picture[1]-y)-.5)*2*perFade-1)
		lane.Vec3{}.PutRGB(out, i)
		out[3][i] = (1 - light) * (1 + fadeX) * (1 + fadeY) * .25
	}
}
