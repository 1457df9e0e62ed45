//go:build kernel

package material

import (
	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/lane"
)

// smoothest is the least roughness. Below it, a highlight is lost in rounding.
const smoothest = .045

// bend applies a normal map, and gives the normals of the side that is seen.
//
//trigon:kernel
func bend(out, normals *[3]geom.Lanes, tangents, texels *[4]geom.Lanes, facing *geom.Lanes, strength float32, n int) {
	for i := range lane.Range(n) {
		normal, tangent, t := lane.At(normals, i), lane.RGB(tangents, i), lane.RGB(texels, i).Scale(2).Sub(lane.Splat(1))
		bitangent := normal.Cross(tangent).Scale(tangents[3][i])
		tangent.Scale(t.X*strength).Add(bitangent.Scale(t.Y*strength)).Add(normal.Scale(t.Z)).Unit().Scale(facing[i]).Put(out, i)
	}
}

// orient turns normals to the side that is seen.
//
//trigon:kernel
func orient(s *surface, normals *[3]geom.Lanes, facing *geom.Lanes, n int) {
	for i := range lane.Range(n) {
		lane.At(normals, i).Scale(facing[i]).Put(&s.normal, i)
	}
}

// findView finds the directions to the eye.
//
//trigon:kernel
func findView(s *surface, positions *[3]geom.Lanes, eye *[4]float32, n int) {
	for i := range lane.Range(n) {
		lane.Vec3{X: eye[0], Y: eye[1], Z: eye[2]}.Sub(lane.At(positions, i).Scale(eye[3])).Unit().Put(&s.view, i)
	}
}

// faceEye turns the normals that point away from the eye.
//
//trigon:kernel
func faceEye(s *surface, n int) {
	for i := range lane.Range(n) {
		normal := lane.At(&s.normal, i)
		lane.Select(normal.Dot(lane.At(&s.view, i)) < 0, normal.Scale(-1), normal).Put(&s.normal, i)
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
		s.metallic[i], s.roughness[i] = lane.Saturate(m), lane.Clamp(r, smoothest, 1)
	}
}

// pick sets n numbers to a factor, times the texels if mapped.
//
//trigon:kernel
func pick(out, texels *geom.Lanes, factor float32, mapped bool, n int) {
	for i := range lane.Range(n) {
		x := factor
		if mapped {
			x *= texels[i]
		}
		out[i] = x
	}
}

// tint sets n colours to one, times the texels if mapped.
//
//trigon:kernel
func tint(out *[3]geom.Lanes, texels *[4]geom.Lanes, color *[3]float32, mapped bool, n int) {
	for i := range lane.Range(n) {
		tinted(texels, color, mapped, i).Put(out, i)
	}
}

func tinted(texels *[4]geom.Lanes, color *[3]float32, mapped bool, i int) lane.Vec3 {
	c := lane.Vec(*color)
	if mapped {
		c = c.Mul(lane.RGB(texels, i))
	}
	return c
}

// darken limits the share of the environment that arrives by an occlusion map. That and
// an Occluder see the same crevices, so their product would count them twice.
//
//trigon:kernel
func darken(s *surface, strength float32, n int) {
	for i := range lane.Range(n) {
		s.occlusion[i] = min(s.occlusion[i], lane.Mix(1, s.texels[0][i], strength))
	}
}

// occlude darkens colours that no light shades.
//
//trigon:kernel
func occlude(colors *[4]geom.Lanes, occlusion *geom.Lanes, n int) {
	for i := range lane.Range(n) {
		lane.RGB(colors, i).Scale(occlusion[i]).PutRGB(colors, i)
	}
}

// emit adds the material's own light, times the texels if mapped.
//
//trigon:kernel
func emit(s *surface, color *[3]float32, mapped bool, n int) {
	for i := range lane.Range(n) {
		lane.At(&s.light, i).Add(tinted(&s.texels, color, mapped, i)).Put(&s.light, i)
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
