//go:build kernel

package material

import (
	"math"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/lane"
)

// bend applies a normal map.
//
//trigon:kernel
func bend(out, normals *[3]geom.Lanes, tangents, texels *[4]geom.Lanes, strength float32, n int) {
	for i := range lane.Range(n) {
		normal, tangent, t := lane.At(normals, i), lane.RGB(tangents, i), lane.RGB(texels, i).Scale(2).Sub(lane.Splat(1))
		bitangent := normal.Cross(tangent).Scale(tangents[3][i])
		tangent.Scale(t.X*strength).Add(bitangent.Scale(t.Y*strength)).Add(normal.Scale(t.Z)).Unit().Put(out, i)
	}
}

// orient turns normals to the side that is seen, and finds the directions to the eye.
//
//trigon:kernel
func orient(s *surface, normals *[3]geom.Lanes, facing *geom.Lanes, positions *[3]geom.Lanes, eye *[4]float32, n int) {
	for i := range lane.Range(n) {
		lane.At(normals, i).Scale(facing[i]).Put(&s.normal, i)
		lane.Vec3{X: eye[0], Y: eye[1], Z: eye[2]}.Sub(lane.At(positions, i).Scale(eye[3])).Unit().Put(&s.view, i)
	}
}

// setFinish sets metalness and roughness, times the texels if mapped.
//
//trigon:kernel
func setFinish(s *surface, metallic, roughness float32, mapped bool, n int) {
	for i := range lane.Range(n) {
		m, r := metallic, roughness
		if mapped {
			m, r = m*s.texels[2][i], r*s.texels[1][i]
		}
		// Below this roughness, a highlight is lost in rounding.
		s.metallic[i], s.roughness[i] = lane.Saturate(m), lane.Clamp(r, .045, 1)
	}
}

// setOcclusion sets the share of ambient light that arrives, from the texels if mapped.
//
//trigon:kernel
func setOcclusion(s *surface, strength float32, mapped bool, n int) {
	for i := range lane.Range(n) {
		s.occlusion[i] = 1
		if mapped {
			s.occlusion[i] = lane.Mix(1, s.texels[0][i], strength)
		}
	}
}

// arriving returns the direction to a lamp, and the share of its colour that reaches a point.
func (l *lamp) arriving(positions *[3]geom.Lanes, i int) (lane.Vec3, float32) {
	toward, share := lane.Vec(l.toward), float32(1)
	if l.kind != Directional {
		offset := lane.Vec(l.position).Sub(lane.At(positions, i))
		squared := max(offset.Dot(offset), 1e-30)
		inverse := 1 / squared
		direction, fade := offset.Scale(lane.Sqrt(inverse)), squared*l.perSquaredRange
		cone := lane.Saturate(direction.Dot(toward)*l.coneScale + l.coneOffset)
		toward, share = direction, lane.Saturate(1-fade*fade)*inverse*cone*cone
	}
	return toward, share
}

// illuminate sets the light that lamps give, by the BRDF of the glTF specification's appendix B.
//
//trigon:kernel
func illuminate(s *surface, colors *[4]geom.Lanes, positions *[3]geom.Lanes, lamps []lamp, n int) {
	for i := range lane.Range(n) {
		normal, view, alpha := lane.At(&s.normal, i), lane.At(&s.view, i), s.roughness[i]*s.roughness[i]
		alpha2, signedNV := alpha*alpha, normal.Dot(view)
		nv := lane.Abs(signedNV)
		viewTerm := lane.Sqrt(alpha2 + (1-alpha2)*nv*nv)
		// The sums leave out the factors that are the same for every lamp.
		var diffuse, direct, grazing lane.Vec3
		for k := range len(lamps) {
			toward, share := lamps[k].arriving(positions, i)
			signedNL := normal.Dot(toward)
			nl := max(signedNL, 0)
			// The half vector is toward+view over its length, which is twice the cosine vh.
			squared := max(2+2*toward.Dot(view), 1e-12)
			x := 1 - .5*lane.Sqrt(squared)
			fresnel := x * x * (x * x) * x
			sum := max(signedNL+signedNV, 0)
			scaled := max(squared-sum*sum, 0) + alpha2*sum*sum // GGX's denominator, times squared
			smith := max(nl*viewTerm+nv*lane.Sqrt(alpha2+(1-alpha2)*nl*nl), 1e-6)
			specular := squared * squared / max(scaled*scaled*smith, 1e-36)
			color, through := lane.Vec(lamps[k].color).Scale(nl*share), 1-fresnel
			diffuse = diffuse.Add(color.Scale(through))
			direct, grazing = direct.Add(color.Scale(specular*through)), grazing.Add(color.Scale(specular*fresnel))
		}
		base, metallic := lane.RGB(colors, i), s.metallic[i]
		reflected := direct.Mul(lane.Splat(.04).Mix(base, metallic)).Add(grazing).Scale(alpha2 * (.5 / math.Pi))
		diffuse.Mul(base).Scale((1-metallic)*(.96/math.Pi)).Add(reflected).Put(&s.light, i)
	}
}

// addAmbient adds even light, of which a surface returns about its base colour.
//
//trigon:kernel
func addAmbient(s *surface, colors *[4]geom.Lanes, ambient *[3]float32, n int) {
	for i := range lane.Range(n) {
		lane.At(&s.light, i).Add(lane.RGB(colors, i).Mul(lane.Vec(*ambient)).Scale(s.occlusion[i])).Put(&s.light, i)
	}
}

// emit adds the material's own light, times the texels if mapped.
//
//trigon:kernel
func emit(s *surface, color *[3]float32, mapped bool, n int) {
	for i := range lane.Range(n) {
		c := lane.Vec(*color)
		if mapped {
			c = c.Mul(lane.RGB(&s.texels, i))
		}
		lane.At(&s.light, i).Add(c).Put(&s.light, i)
	}
}

// expose turns light into colour.
//
//trigon:kernel
func expose(out *[4]geom.Lanes, light *[3]geom.Lanes, exposure float32, toneMap ToneMap, n int) {
	for i := range lane.Range(n) {
		c := lane.At(light, i).Scale(exposure)
		if toneMap == Neutral {
			c = neutral(c)
		}
		c.PutRGB(out, i)
	}
}

// neutral is Khronos PBR Neutral: it takes off the 4% that every dielectric reflects, keeps
// colours as they are up to a knee, and above it compresses them and fades them to white.
func neutral(c lane.Vec3) lane.Vec3 {
	const knee, rest, fading = .76, 1 - .76, .15
	least := min(c.X, c.Y, c.Z)
	c = c.Sub(lane.Splat(lane.Select(least < .08, least-6.25*least*least, .04)))
	peak := max(c.X, c.Y, c.Z)
	if lane.Any(peak > knee) {
		fitted := 1 - rest*rest/(peak+rest-knee)
		c = lane.Select(peak > knee, lane.Splat(fitted).Mix(c.Scale(fitted/peak), 1/(fading*(peak-fitted)+1)), c)
	}
	return c
}
