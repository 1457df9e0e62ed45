//go:build kernel

package studio

import (
	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/lane"
)

// A texel is a depth with the share of the sky, from 0 to 255, in its lowest byte. It is 0 where nothing is drawn.
func newTexel(depth, sky float32) float32 {
	return lane.FromBits(lane.Bits(depth)&^0xff | lane.Round(sky))
}

func skyOf(texel float32) float32 { return float32(lane.Bits(texel) & 0xff) }

func (s *depthScale) at(depth float32) float32 { return depth*s.slope + s.offset }

// gentler returns the slope toward the neighbour that is likelier to be on the same surface.
// Where both are far behind, the surface is a texel wide and is taken to face the camera.
func gentler(before, after, scale float32) float32 {
	const steepest = 12
	slope := lane.Select(lane.Abs(before) < lane.Abs(after), before, after) * scale
	return lane.Select(lane.Abs(slope) < steepest || before*after > 0, slope, 0)
}

// findHorizons fills n texels of an occlusion map's row, from start.
//
//trigon:kernel
func findHorizons(texels, depths []float32, s *horizonSearch, start, n int) {
	for i := range lane.Range(n) {
		depth := depths[start+i]
		var texel float32
		if lane.Any(depth > 0) {
			scale := 1 / s.scale.at(depth)
			slopeX := gentler(depth-depths[start-1+i], depths[start+1+i]-depth, scale)
			slopeY := gentler(depth-depths[start-s.stride+i], depths[start+s.stride+i]-depth, scale)
			normalZ := 1 / lane.Sqrt(1+slopeX*slopeX+slopeY*slopeY)
			var hidden float32
			for ray := range len(s.rays) {
				var horizon float32
				for k := range tapsPerRay {
					t := &s.rays[ray][k]
					other := depths[start+t.offset+i]
					z := (other - depth) * scale
					// A horizon at an angle hides the square of its sine of a matt surface's light.
					height, squared := max((z-slopeX*t.x-slopeY*t.y)*normalZ-t.bias, 0), z*z+t.squared
					horizon = max(lane.Select(other > 0, height*height/squared*(t.fade-squared*s.perSquared), 0), horizon)
				}
				hidden += horizon
			}
			open := 1 / (1 + hidden*(3.5/float32(len(s.rays))))
			texel = lane.Select(depth > 0, newTexel(depth, open*open*255), 0)
		}
		texels[start+i] = texel
	}
}

// smooth averages n texels of a row with each pair of opposite neighbours, so far apart from them, that lies in line with them.
//
//trigon:kernel
func smooth(out, texels []float32, s *horizonSearch, apart, start, n int) {
	for i := range lane.Range(n) {
		texel := texels[start+i]
		if lane.Any(texel > 0) {
			scale := 1 / s.scale.at(texel)
			sum, total := skyOf(texel), float32(1)
			steps := [4]int{apart, apart * (s.stride - 1), apart * s.stride, apart * (s.stride + 1)}
			for k := range 4 {
				a, b := texels[start-steps[k]+i], texels[start+steps[k]+i]
				weight := lane.Select(min(a, b) > 0, max(1-.25*lane.Abs((a+b-2*texel)*scale), 0), 0)
				sum, total = sum+weight*(skyOf(a)+skyOf(b)), total+2*weight
			}
			texel = lane.Select(texel > 0, newTexel(texel, sum/total), 0)
		}
		out[start+i] = texel
	}
}

// place returns where a pixel lies in the map, whose texels' centres are whole numbers.
func (m *occlusionLookup) place(pixels *[2]geom.Lanes, i int) (x, y float32) {
	return lane.Clamp(pixels[0][i]*m.perPixel[0]-.5, 0, m.last[0]) + m.border, lane.Clamp(pixels[1][i]*m.perPixel[1]-.5, 0, m.last[1]) + m.border
}

func depthOf(p lane.Vec3, toMap *geom.Rows) float32 { return p.Row(&toMap[2]) / p.Row(&toMap[3]) }

// lookUpOcclusion blends the four texels around each fragment, by how near they lie to its plane, so that nothing bleeds over an edge.
//
//trigon:kernel
func lookUpOcclusion(out *geom.Lanes, m *occlusionLookup, pixels *[2]geom.Lanes, positions, normals *[3]geom.Lanes, n int) {
	for i := range lane.Range(n) {
		x, y := m.place(pixels, i)
		left, top := lane.Floor(x), lane.Floor(y)
		corner := lane.Round(top)*m.stride + lane.Round(left)
		var texels [4]float32
		texels[0], texels[1] = lane.Load2(m.texels, corner)
		texels[2], texels[3] = lane.Load2(m.texels, corner+m.stride)

		p, normal := lane.At(positions, i), lane.At(normals, i)
		depth := depthOf(p, &m.toMap)
		scale := 1 / m.scale.at(depth)
		plane := normal.Turn(&m.planes).Sub(lane.Vec3{X: m.planes[0][3], Y: m.planes[1][3], Z: m.planes[2][3]}.Scale(normal.Dot(p)))
		steep := -scale / plane.Z
		slopeX, slopeY := lane.Clamp(plane.X*steep, -6, 6), lane.Clamp(plane.Y*steep, -6, 6)
		x, y = x-left, y-top
		weights := [4]float32{(1 - x) * (1 - y), x * (1 - y), (1 - x) * y, x * y}
		rises := [4]float32{0, slopeX, slopeY, slopeX + slopeY}
		// What matches no texel, such as glass, is in the open.
		const doubt = 1e-4
		sum, total := float32(doubt*255), float32(doubt)
		for k := range 4 {
			off := (texels[k]-depth)*scale + (x*slopeX + y*slopeY) - rises[k]
			weight := lane.Select(texels[k] > 0, weights[k]/(.3+off*off), 0)
			sum, total = sum+weight*skyOf(texels[k]), total+weight
		}
		out[i] = lane.Saturate(sum / (total * 255))
	}
}

// shadeCloud gives points that have no normals a shape. It lights the slope of the depths
// around each from the upper left, and darkens a point that lies behind others.
//
//trigon:kernel
func shadeCloud(out *geom.Lanes, m *occlusionLookup, pixels *[2]geom.Lanes, positions *[3]geom.Lanes, taps [][2]float32, step float32, n int) {
	for i := range lane.Range(n) {
		x, y := m.place(pixels, i)
		depth := depthOf(lane.At(positions, i), &m.toMap)
		scale := 1 / (m.scale.at(depth) * step)
		var slopeX, slopeY, behind float32
		spread := float32(1) // a few neighbours say little
		for k := range len(taps) {
			dx, dy := taps[k][0], taps[k][1]
			other := m.texels[lane.Round(y+dy*step)*m.stride+lane.Round(x+dx*step)]
			rise, squared := (other-depth)*scale, dx*dx+dy*dy
			if other > 0 && rise*rise < 9*squared {
				slopeX, slopeY, spread = slopeX+rise*dx, slopeY+rise*dy, spread+.5*squared
			} else if other > depth {
				behind++
			}
		}
		normal := lane.Vec3{X: -slopeX, Y: slopeY, Z: spread}.Unit()
		lit := max(normal.Dot(lane.Vec3{X: -.45, Y: .55, Z: .7}), 0)
		out[i] = (.3 + .9*lit) * (1 - .45*behind/float32(len(taps)))
	}
}
