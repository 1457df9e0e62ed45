//go:build kernel

package material

import (
	"math"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/lane"
)

// setDielectric sets the finish from a reflectance, and from KHR_materials_specular's factor and colour in amount and color.
//
//trigon:kernel
func setDielectric(s *surface, colors *[4]geom.Lanes, reflectance float32, n int) {
	for i := range lane.Range(n) {
		base, metallic, weight := lane.RGB(colors, i), s.metallic[i], lane.Saturate(s.amount[i])
		f0 := lane.At(&s.color, i).Scale(reflectance).Saturate().Scale(weight)
		s.store(finish{base.Scale((1 - metallic) * (1 - peak(f0))), f0.Mix(base, metallic), lane.Mix(weight, 1, metallic)}, i)
	}
}

// setGlossy sets the finish from a glossiness and a specular colour, in amount and color.
//
//trigon:kernel
func setGlossy(s *surface, colors *[4]geom.Lanes, n int) {
	for i := range lane.Range(n) {
		f0 := lane.At(&s.color, i).Saturate()
		s.store(finish{lane.RGB(colors, i).Scale(1 - peak(f0)), f0, 1}, i)
		s.roughness[i] = lane.Clamp(1-s.amount[i], smoothest, 1)
	}
}

// brush sets the direction and strength of anisotropy. turn is the cosine and sine of its rotation.
//
//trigon:kernel
func brush(s *surface, normals *[3]geom.Lanes, tangents *[4]geom.Lanes, turn *[2]float32, strength float32, mapped bool, n int) {
	for i := range lane.Range(n) {
		x, y, stretch := float32(1), float32(0), strength
		if mapped {
			x, y, stretch = 2*s.texels[0][i]-1, 2*s.texels[1][i]-1, strength*s.texels[2][i]
		}
		tangent, normal := lane.RGB(tangents, i), lane.At(&s.normal, i)
		bitangent := lane.At(normals, i).Cross(tangent).Scale(tangents[3][i])
		tangent = tangent.Scale(turn[0]*x - turn[1]*y).Add(bitangent.Scale(turn[1]*x + turn[0]*y))
		tangent = tangent.Sub(normal.Scale(normal.Dot(tangent))).Unit()
		if usable := tangent.Dot(tangent) > .5; !lane.All(usable) { // without a direction, the surface is the same in all
			anyWay := lane.Select(lane.Abs(normal.X) < .7, lane.Vec3{Y: normal.Z, Z: -normal.Y}, lane.Vec3{X: normal.Z, Z: -normal.X})
			tangent, stretch = lane.Select(usable, tangent, anyWay.Unit()), lane.Select(usable, stretch, 0)
		}
		tangent.Put(&s.tangent, i)
		s.stretch[i], s.blur[i] = lane.Saturate(stretch), max(s.roughness[i], .45*lane.Saturate(stretch))
	}
}

// addSheen lays fibres over the light, with their colour in color and their roughness in amount.
// They have the "Charlie" distribution and Ashikhmin's visibility.
//
//trigon:kernel
func addSheen(s *surface, positions *[3]geom.Lanes, lamps []lamp, ambient bool, n int) {
	for i := range lane.Range(n) {
		normal, view, nv := lane.At(&s.normal, i), lane.At(&s.view, i), s.cosine(i)
		roughness := lane.Clamp(s.amount[i], .15, 1)
		inverse := 1 / roughness
		power := inverse * inverse
		// A least-squares fit to the lobe's integral, to within 0.06.
		albedo := min(lane.Exp2(-.3194-.8353*roughness+.2576*inverse+nv*(.1092-1.9439*inverse-.1626*nv)), 1)
		var sum lane.Vec3
		if ambient {
			sum = lane.At(&s.irradiance, i).Scale(albedo * s.occlusion[i])
		}
		for k := range len(lamps) {
			toward, share := lamps[k].arriving(positions, i)
			if k == 0 {
				share *= s.shadow[i]
			}
			nl, nh := max(normal.Dot(toward), 0), normal.Dot(toward.Add(view).Unit())
			lobe := (2 + power) * lane.Exp2(max(.5*power*lane.Log2(max(1-nh*nh, 1e-9)), -40))
			sum = sum.Add(lane.Vec(lamps[k].color).Scale(share * lobe * nl / (8 * math.Pi * max(nl+nv-nl*nv, 1e-6))))
		}
		color := lane.At(&s.color, i).Saturate()
		s.cover(sum.Mul(color), peak(color)*albedo, i)
	}
}

// cover adds a layer's light, and takes the share that it hides from all that is below.
func (s *surface) cover(light lane.Vec3, hidden float32, i int) {
	lane.At(&s.light, i).Scale(1-hidden).Add(light).Put(&s.light, i)
	if s.clear {
		lane.At(&s.through, i).Scale(1-hidden).Put(&s.through, i)
	}
}

// setCoat makes a surface a white mirror, with the roughness in amount.
//
//trigon:kernel
func setCoat(coat *surface, n int) {
	for i := range lane.Range(n) {
		coat.store(finish{f0: lane.Splat(1), f90: 1}, i)
		coat.roughness[i] = lane.Clamp(coat.amount[i], smoothest, 1)
	}
}

// addCoat mixes the coat's light in, by its Fresnel reflectance times its amount.
//
//trigon:kernel
func addCoat(s, coat *surface, n int) {
	for i := range lane.Range(n) {
		share := lane.Saturate(coat.amount[i]) * lane.Mix(.04, 1, schlick(coat.cosine(i)))
		s.cover(lane.At(&coat.light, i).Scale(share), share, i)
	}
}
