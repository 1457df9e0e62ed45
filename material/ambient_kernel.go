//go:build kernel

package material

import (
	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/lane"
)

// mirror finds the directions from which most of the reflected light comes.
//
//trigon:kernel
func mirror(s *surface, n int) {
	for i := range lane.Range(n) {
		normal, view, alpha := lane.At(&s.normal, i), lane.At(&s.view, i), s.roughness[i]*s.roughness[i]
		if s.brushed { // grooves mirror as cylinders that lie across the tangent do
			groove := normal.Cross(lane.At(&s.tangent, i))
			kept := 1 - s.stretch[i]*(1-s.roughness[i])
			normal = view.Sub(groove.Scale(groove.Dot(view))).Unit().Mix(normal, kept*kept*(kept*kept)).Unit()
		}
		normal.Scale(2*normal.Dot(view)).Sub(view).Mix(normal, alpha).Unit().Put(&s.direction, i)
	}
}

// grazing returns how far the average reflectance has risen from its least to its most. Rough surfaces have few facets that are seen edge on.
func (s *surface) grazing(i int) float32 {
	smooth := 1 - s.roughness[i]
	return schlick(s.cosine(i)) * (.08 + .92*smooth*smooth)
}

func (s *surface) cosine(i int) float32 {
	return min(lane.Abs(lane.At(&s.normal, i).Dot(lane.At(&s.view, i))), 1)
}

// addAmbient adds the environment's light. What is not mirrored is left to scatter, so a white surface returns all of it.
//
//trigon:kernel
func addAmbient(s *surface, colors *[4]geom.Lanes, irradiance *[3]geom.Lanes, occlusion *geom.Lanes, n int) {
	for i := range lane.Range(n) {
		f, grazing, open := s.finish(colors, i), s.grazing(i), occlusion[i]
		mirrored := f.f0.Mix(lane.Splat(f.f90), grazing)
		// Light bounces in a crevice, which is why those of pale or vivid things are not grey.
		bounced := f.diffuse.Scale(open * (1 - open) * .6).Add(lane.Splat(open))
		scattered := f.diffuse.Scale(1 - grazing*f.f90).Mul(bounced).Mul(lane.At(irradiance, i))
		lane.At(&s.light, i).Add(scattered).Add(mirrored.Mul(lane.At(&s.radiance, i)).Scale(open)).Put(&s.light, i)
	}
}
