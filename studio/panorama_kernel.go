//go:build kernel

package studio

import (
	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/lane"
)

// blurSphere averages the whole sphere for n of its cells, weighted by GGX's lobe and the cosine.
//
//trigon:kernel
func blurSphere(out *[3][]float32, s *sphere, alpha2 float32, start, n int) {
	for i := range lane.Range(n) {
		normal := lane.Vec3{X: s.direction[0][start+i], Y: s.direction[1][start+i], Z: s.direction[2][start+i]}
		var sum lane.Vec3
		var total float32
		for k := range len(s.area) {
			cosine := normal.Dot(lane.Vec3{X: s.direction[0][k], Y: s.direction[1][k], Z: s.direction[2][k]})
			if lane.Any(cosine > 0) {
				denominator := (1+cosine)*.5*(alpha2-1) + 1
				weight := max(cosine, 0) * s.area[k] / (denominator * denominator)
				sum, total = sum.Add(lane.Vec3{X: s.light[0][k], Y: s.light[1][k], Z: s.light[2][k]}.Scale(weight)), total+weight
			}
		}
		out[0][start+i], out[1][start+i], out[2][start+i] = sum.X/total, sum.Y/total, sum.Z/total
	}
}

// halfTurns returns the angle of (x, y) over π, from -1 to 1, to within 3e-4.
func halfTurns(y, x float32) float32 {
	ax, ay := lane.Abs(x), lane.Abs(y)
	t := min(ax, ay) / max(ax, ay, 1e-30)
	angle := t * (.316831 + t*t*(-.091893+t*t*.025255))
	angle = lane.Select(ay > ax, .5-angle, angle)
	angle = lane.Select(x < 0, 1-angle, angle)
	return lane.Select(y < 0, -angle, angle)
}

// place returns where a direction lies in a panorama, in units of its height.
func place(d lane.Vec3) (u, v float32) {
	return 1 + halfTurns(d.X, -d.Z), halfTurns(lane.Sqrt(d.X*d.X+d.Z*d.Z), d.Y)
}

func (p *Panorama) texel(at int32) lane.Vec3 {
	r, g, b, _ := lane.Load4(p.texels, 4*at)
	return lane.Vec3{X: r, Y: g, Z: b}
}

// sample blends the four texels of a level that lie around a place.
func (p *Panorama) sample(start, height int32, u, v float32) lane.Vec3 {
	h := float32(height)
	x, y := u*h-.5, lane.Clamp(v*h-.5, 0, h-1)
	x = lane.Clamp(lane.Select(x < 0, x+2*h, x), 0, 2*h)
	left, top := min(lane.Floor(x), 2*h-1), min(lane.Floor(y), h-2)
	stride := 2*height + 1
	at := start + lane.Round(top)*stride + lane.Round(left)
	return p.texel(at).Mix(p.texel(at+1), x-left).Mix(p.texel(at+stride).Mix(p.texel(at+stride+1), x-left), y-top)
}

// scatterPanorama is Panorama.Diffuse.
//
//trigon:kernel
func scatterPanorama(out *[3]geom.Lanes, p *Panorama, normals *[3]geom.Lanes, n int) {
	for i := range lane.Range(n) {
		u, v := place(lane.At(normals, i))
		p.sample(p.starts[levels], p.heights[levels], u, v).Put(out, i)
	}
}

// mirrorPanorama is Panorama.Specular.
//
//trigon:kernel
func mirrorPanorama(out *[3]geom.Lanes, p *Panorama, directions *[3]geom.Lanes, roughness *geom.Lanes, n int) {
	for i := range lane.Range(n) {
		u, v := place(lane.At(directions, i))
		// The smoothest surfaces get the sharp level alone.
		detail := lane.Saturate(min(roughness[i], (roughness[i]-.06)*(.2/.14))) * (levels - 1)
		level := lane.Round(lane.Floor(detail))
		sharper, softer := p.sample(p.starts[level], p.heights[level], u, v), p.sample(p.starts[level+1], p.heights[level+1], u, v)
		sharper.Mix(softer, detail-float32(level)).Put(out, i)
	}
}
