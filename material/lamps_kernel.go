//go:build kernel

package material

import (
	"math"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/lane"
)

// A finish is how much a surface returns: by scattering, by mirroring head on, and by mirroring at a grazing angle.
type finish struct {
	diffuse, f0 lane.Vec3
	f90         float32
}

func (s *surface) finish(colors *[4]geom.Lanes, i int) finish {
	var f finish
	if s.custom {
		f = s.stored(i)
	} else {
		base, metallic := lane.RGB(colors, i), s.metallic[i]
		f = finish{base.Scale((1 - metallic) * .96), lane.Splat(.04).Mix(base, metallic), 1}
	}
	return f
}

func (s *surface) stored(i int) finish {
	return finish{lane.At(&s.diffuse, i), lane.At(&s.f0, i), s.f90[i]}
}

func (s *surface) store(f finish, i int) {
	f.diffuse.Put(&s.diffuse, i)
	f.f0.Put(&s.f0, i)
	s.f90[i] = f.f90
}

// schlick returns how far Fresnel reflectance has risen from its least to its most.
func schlick(cosine float32) float32 {
	x := 1 - cosine
	return x * x * (x * x) * x
}

func peak(c lane.Vec3) float32 { return max(c.X, c.Y, c.Z) }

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
	s.illuminate(colors, positions, lamps, &s.shadow, false, n)
}

// illuminateFully also knows of the first lamp's shadow, soft lamps, anisotropy and weak reflections.
//
//trigon:kernel
func illuminateFully(s *surface, colors *[4]geom.Lanes, positions *[3]geom.Lanes, lamps []lamp, shadow *geom.Lanes, n int) {
	s.illuminate(colors, positions, lamps, shadow, true, n)
}

func (s *surface) illuminate(colors *[4]geom.Lanes, positions *[3]geom.Lanes, lamps []lamp, shadow *geom.Lanes, full bool, n int) {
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
			fresnel := schlick(.5 * lane.Sqrt(squared))
			through, scattered := 1-fresnel, 1-fresnel
			spread, weight := alpha2, float32(1)
			if full {
				blur := s.roughness[i]
				if s.brushed {
					blur = s.blur[i]
				}
				spread, weight = lamps[k].highlight(blur, alpha2)
				if k == 0 {
					share *= shadow[i]
				}
				if s.custom {
					scattered = 1 - fresnel*s.f90[i]
				}
			}
			sum := max(signedNL+signedNV, 0)
			scaled := max(squared-sum*sum, 0) + spread*sum*sum // GGX's denominator, times squared
			smith := max(nl*viewTerm+nv*lane.Sqrt(alpha2+(1-alpha2)*nl*nl), 1e-6)
			specular := squared * squared / max(scaled*scaled*smith, 1e-36)
			if full {
				if s.brushed {
					specular = s.brushedLobe(toward, lane.Sqrt(spread), i) / spread
				}
				specular *= weight
			}
			color := lane.Vec(lamps[k].color).Scale(nl * share)
			diffuse = diffuse.Add(color.Scale(scattered))
			direct, grazing = direct.Add(color.Scale(specular*through)), grazing.Add(color.Scale(specular*fresnel))
		}
		f := s.finish(colors, i)
		reflected := direct.Mul(f.f0).Add(grazing.Scale(f.f90)).Scale(alpha2 * (.5 / math.Pi))
		diffuse.Mul(f.diffuse).Scale(1/math.Pi).Add(reflected).Put(&s.light, i)
	}
}

// highlight returns the square of the alpha that a lamp's highlight has, and a factor that keeps its energy right.
func (l *lamp) highlight(roughness, alpha2 float32) (float32, float32) {
	spread, weight := alpha2, float32(1)
	if l.soft {
		const box = .012 // the square of the alpha that blurs a point to about a soft box
		spread += box * (1 - alpha2)
		weight = lane.Saturate((roughness-Gloss)*(1/(Satin-Gloss))) * spread / alpha2
	}
	return spread, weight
}

// brushedLobe returns 2π times the distribution and the visibility of anisotropic GGX.
func (s *surface) brushedLobe(toward lane.Vec3, across float32, i int) float32 {
	normal, tangent, along := lane.At(&s.normal, i), lane.At(&s.tangent, i), lane.Mix(across, 1, s.stretch[i]*s.stretch[i])
	bitangent, view := normal.Cross(tangent), lane.At(&s.view, i)
	l := lane.Vec3{X: tangent.Dot(toward), Y: bitangent.Dot(toward), Z: max(normal.Dot(toward), 0)}
	v := lane.Vec3{X: tangent.Dot(view), Y: bitangent.Dot(view), Z: lane.Abs(normal.Dot(view))}
	alphas := lane.Vec3{X: along, Y: across, Z: 1}
	h := l.Add(v).Unit().Mul(lane.Vec3{X: 1 / along, Y: 1 / across, Z: 1})
	stretchedL, stretchedV := l.Mul(alphas), v.Mul(alphas)
	smith := max(l.Z*lane.Sqrt(stretchedV.Dot(stretchedV))+v.Z*lane.Sqrt(stretchedL.Dot(stretchedL)), 1e-6)
	return 1 / max(along*across*h.Dot(h)*h.Dot(h)*smith, 1e-12)
}
