//go:build kernel

package studio

import (
	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/lane"
)

// unblocked lets all light through.
//
//trigon:kernel
func unblocked(out *geom.Lanes, n int) {
	for i := range lane.Range(n) {
		out[i] = 1
	}
}

// bell is a filter's weight, from 1 at 0 to 0 at -1 and 1.
func bell(t float32) float32 {
	w := 1 - t*t
	return w * w
}

// lookUpShadow finds the share of the map's texels around each fragment that do not hide it.
//
//trigon:kernel
func lookUpShadow(out *geom.Lanes, m *shadowLookup, positions, normals *[3]geom.Lanes, n int) {
	half, side := float32(2*m.quads), float32(m.side)
	perHalf := 1 / half
	for i := range lane.Range(n) {
		normal := lane.At(normals, i).Turn(&m.turn)
		var lit float32
		if lane.Any(normal.Z > 0) {
			// Lifting the point and following its plane keep a surface from shading itself.
			p := lane.At(positions, i).Transform(&m.toMap).Add(normal.Scale(.5 * half))
			steep := -1 / max(normal.Z, .2)
			slopeX, slopeY := normal.X*steep, normal.Y*steep
			left, top := lane.Floor(p.X+.5-half), lane.Floor(p.Y+.5-half)
			corner := lane.Round(top)*m.side + lane.Round(left)
			var total float32
			for quad := range m.quads {
				var weights, limits [4]float32
				for k := range 4 {
					x := left + float32(4*quad+k) + .5 - p.X
					weights[k], limits[k] = bell(x*perHalf), (p.Z+.25*half+max(x*slopeX, 0))/side
				}
				for row := range 4 * m.quads {
					y := top + float32(row) + .5 - p.Y
					rise := max(y*slopeY, 0) / side
					var depths [4]float32
					depths[0], depths[1], depths[2], depths[3] = lane.Load4(m.depths, corner+int32(row)*m.side+int32(4*quad))
					var sum float32
					for k := range 4 {
						sum += lane.Select(depths[k] > limits[k]+rise, 0, weights[k])
					}
					lit += sum * bell(y*perHalf)
					total += (weights[0] + weights[1] + weights[2] + weights[3]) * bell(y*perHalf)
				}
			}
			// Where the light grazes, a coarse mesh would show its facets in the shadow's edge.
			lit = lit / max(total, 1e-6) * lane.Saturate(normal.Z*8)
		}
		out[i] = lit
	}
}

func (s *depthScale) at(depth float32) float32 { return depth*s.slope + s.offset }

// gentler returns the slope toward the neighbour that is likelier to be on the same surface.
func gentler(before, after float32) float32 {
	return lane.Select(lane.Abs(before) < lane.Abs(after), before, after)
}

// findHorizons fills n texels of an occlusion map's row, from start.
//
//trigon:kernel
func findHorizons(texels []int32, depths []float32, s *horizonSearch, start, n int) {
	for i := range lane.Range(n) {
		depth := depths[start+i]
		var texel int32
		if lane.Any(depth > 0) {
			scale := 1 / s.scale.at(depth)
			slopeX := gentler(depth-depths[start-1+i], depths[start+1+i]-depth) * scale
			slopeY := gentler(depth-depths[start-s.stride+i], depths[start+s.stride+i]-depth) * scale
			normalZ := 1 / lane.Sqrt(1+slopeX*slopeX+slopeY*slopeY)
			var hidden float32
			for ray := range len(s.rays) {
				var horizon float32
				for k := range tapsPerRay {
					t := &s.rays[ray][k]
					other := depths[start+t.offset+i]
					z := (other - depth) * scale
					// A horizon at an angle hides the square of its sine of a matt surface's light.
					height, squared := max((z-slopeX*t.x-slopeY*t.y)*normalZ-.08*t.length, 0), z*z+t.squared
					horizon = max(lane.Select(other > 0, height*height/squared*(1-squared*s.perSquared), 0), horizon)
				}
				hidden += horizon
			}
			open := 1 / (1 + hidden*(3.2/float32(len(s.rays))))
			texel = lane.Select(depth > 0, lane.Bits(depth)&^0xff|lane.Round(open*open*255), 0)
		}
		texels[start+i] = texel
	}
}

// lookUpOcclusion averages the 4x4 texels around each fragment, by how near they lie to its plane.
// That smooths the map and scales it up, and keeps it from bleeding over edges.
//
//trigon:kernel
func lookUpOcclusion(out *geom.Lanes, m *occlusionLookup, pixels *[2]geom.Lanes, positions, normals *[3]geom.Lanes, n int) {
	for i := range lane.Range(n) {
		p, normal := lane.At(positions, i), lane.At(normals, i)
		depth := p.Row(&m.toMap[2]) / p.Row(&m.toMap[3])
		scale, texel := 1/m.scale.at(depth), m.scale.at(depth)
		plane := normal.Turn(&m.planes).Sub(lane.Vec3{X: m.planes[0][3], Y: m.planes[1][3], Z: m.planes[2][3]}.Scale(normal.Dot(p)))
		steep := -scale / plane.Z
		slopeX, slopeY := lane.Clamp(plane.X*steep, -6, 6)*texel, lane.Clamp(plane.Y*steep, -6, 6)*texel
		x, y := pixels[0][i]*m.perPixel[0]+m.border, pixels[1][i]*m.perPixel[1]+m.border
		left, top := lane.Floor(x-1.5), lane.Floor(y-1.5)
		corner := lane.Round(top)*m.stride + lane.Round(left)
		var weights, expected [4]float32
		for k := range 4 {
			dx := left + float32(k) + .5 - x
			weights[k], expected[k] = bell(dx*.5), depth+dx*slopeX
		}
		// What matches no texel, such as glass, is in the open.
		const doubt = 1e-4
		sum, total := float32(doubt*255), float32(doubt)
		for row := range 4 {
			dy := top + float32(row) + .5 - y
			var texels [4]int32
			texels[0], texels[1], texels[2], texels[3] = lane.Load4(m.texels, corner+int32(row)*m.stride)
			var rowSum, rowTotal float32
			for k := range 4 {
				off := (lane.FromBits(texels[k]) - dy*slopeY - expected[k]) * scale
				weight := lane.Select(texels[k] != 0, weights[k]/(.3+off*off), 0)
				rowSum, rowTotal = rowSum+weight*float32(texels[k]&0xff), rowTotal+weight
			}
			sum, total = sum+rowSum*bell(dy*.5), total+rowTotal*bell(dy*.5)
		}
		out[i] = lane.Saturate(sum / (total * 255))
	}
}
