//go:build kernel

package material

import (
	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/lane"
	"github.com/trigon/trigon/texture"
)

// refract lets the share in amount of the scattered light through instead, and follows it
// for its thickness. It leaves the ray in bent, and its blur in haze.
//
//trigon:kernel
func refract(s *surface, medium *glass, n int) {
	for i := range lane.Range(n) {
		normal, view, thickness := lane.At(&s.normal, i), lane.At(&s.view, i), s.thickness[i]
		share, diffuse := lane.Saturate(s.amount[i]), lane.At(&s.diffuse, i)
		depth := lane.Vec(medium.absorption).Scale(-thickness)
		kept := lane.Vec3{X: lane.Exp2(max(depth.X, -30)), Y: lane.Exp2(max(depth.Y, -30)), Z: lane.Exp2(max(depth.Z, -30))}
		diffuse.Mul(kept).Scale(share*(1-s.grazing(i)*s.f90[i])).Put(&s.through, i)
		diffuse.Scale(1-share).Put(&s.diffuse, i)

		nv := s.cosine(i)
		inward := lane.Sqrt(max(1-medium.perIOR*medium.perIOR*(1-nv*nv), 0))
		bent := normal.Scale(medium.perIOR*nv - inward).Sub(view.Scale(medium.perIOR)).Unit()
		lane.Select(thickness > 0, bent, view.Scale(-1)).Put(&s.bent, i)
		s.haze[i] = (s.roughness[i] - smoothest) * (1 / (1 - smoothest)) * medium.haze
	}
}

// aim finds where in the backdrop the refracted rays come out, and how much of it each sees.
//
//trigon:kernel
func aim(at *texture.Coords, s *surface, positions *[3]geom.Lanes, toPicture *geom.Rows, n int) {
	for i := range lane.Range(n) {
		exit := lane.At(positions, i).Add(lane.At(&s.bent, i).Scale(s.thickness[i]))
		scale, blur := 1/max(exit.Row(&toPicture[3]), 1e-9), s.haze[i]*s.haze[i]*.15
		at.U[i], at.V[i] = exit.Row(&toPicture[0])*scale, exit.Row(&toPicture[1])*scale
		at.UPerX[i], at.VPerX[i], at.UPerY[i], at.VPerY[i] = blur, 0, 0, blur
	}
}

// keepGlints adds what Neutral takes from every colour, which would leave clear glass without reflections.
//
//trigon:kernel
func keepGlints(s *surface, exposure float32, n int) {
	for i := range lane.Range(n) {
		c := lane.At(&s.light, i)
		least := max(min(c.X, c.Y, c.Z)*exposure, 0)
		taken := lane.Select(least < .04, .4*lane.Sqrt(least)-least, .04)
		c.Add(lane.Splat(taken*peak(lane.At(&s.through, i))/exposure)).Put(&s.light, i)
	}
}

// seeThrough adds what comes through the surface to its finished colour. The backdrop is in
// the texels, and the environment along the refracted ray in radiance.
//
//trigon:kernel
func seeThrough(colors *[4]geom.Lanes, s *surface, background *[4]float32, exposure float32, blended bool, n int) {
	for i := range lane.Range(n) {
		through, open := lane.At(&s.through, i), 1-s.texels[3][i]
		// Rays that are bent or scattered far miss the background, and meet the room.
		astray := lane.Saturate(3.5*(1+lane.At(&s.bent, i).Dot(lane.At(&s.view, i))) + .5*s.haze[i]*s.haze[i])
		behind := lane.RGB(&s.texels, i).Add(lane.At(&s.radiance, i).Scale(exposure).Saturate().Scale(open * astray))
		open *= 1 - astray
		behind = behind.Add(lane.Vec3{X: background[0], Y: background[1], Z: background[2]}.Scale(open * background[3]))
		open *= 1 - background[3]

		// One alpha cannot tint a page. The colour makes up for that, exactly where the page is as bright as this.
		const page = .8
		clearest := max(min(through.X, through.Y, through.Z), 0)
		c := lane.RGB(colors, i).Add(through.Mul(behind)).Add(through.Sub(lane.Splat(clearest)).Scale(open * page)).Saturate()
		alpha := lane.Clamp(max(1-clearest*open, peak(c)), 1e-6, 1)
		c.Scale(1/alpha).PutRGB(colors, i)
		if blended {
			alpha *= colors[3][i]
		}
		colors[3][i] = alpha
	}
}
