//go:build kernel

package material

import (
	"math"

	"github.com/trigon/trigon/internal/lane"
)

// addFilm changes the finish by a thin film, whose strength is in amount and whose
// thickness runs from thinnest to thickest, in nanometres, with the texels' green if mapped.
// It is Belcour and Barla's model as KHR_materials_iridescence describes it, taken at the angle of view.
//
//trigon:kernel
func addFilm(s *surface, ior, thinnest, thickest float32, mapped bool, n int) {
	for i := range lane.Range(n) {
		thickness := thickest
		if mapped {
			thickness = lane.Mix(thinnest, thickest, s.texels[1][i])
		}
		f, outside := s.stored(i), s.cosine(i)
		inside := lane.Sqrt(1 - (1-outside*outside)/(ior*ior))
		path, rise := 2*ior*thickness*inside, schlick(outside)
		film := film{ior, lane.Mix(reflectance(ior, 1), 1, rise), schlick(inside)}
		first, second := fringe(path), fringe(2*path)
		mirrored := lane.Vec3{X: film.over(f.f0.X, first.X, second.X), Y: film.over(f.f0.Y, first.Y, second.Y), Z: film.over(f.f0.Z, first.Z, second.Z)}

		// The f0 from which Schlick's curve reaches that colour at this angle.
		f0 := mirrored.Sub(lane.Splat(rise)).Scale(1 / max(1-rise, 1e-4)).Saturate()
		strength := lane.Select(thickness > 0, lane.Saturate(s.amount[i]), 0)
		f0 = f.f0.Mix(f0, strength)
		s.store(finish{f.diffuse.Scale((1 - peak(f0)) / max(1-peak(f.f0), 1e-4)), f0, lane.Mix(f.f90, 1, strength)}, i)
	}
}

// reflectance returns the share of light that the boundary between two media mirrors head on.
func reflectance(a, b float32) float32 {
	r := (a - b) / (a + b)
	return r * r
}

// A film has a reflectance at its top, and a rise of Fresnel's curve at its bottom.
type film struct{ ior, top, rise float32 }

// over returns one channel's reflectance on a base, from the fringes of one and of two trips through the film.
func (f film) over(f0, first, second float32) float32 {
	root := lane.Sqrt(lane.Clamp(f0, 0, .9999))
	base := (1 + root) / (1 - root)
	bottom := lane.Mix(reflectance(base, f.ior), 1, f.rise)
	trip, entering := lane.Clamp(f.top*bottom, 1e-5, .9999), 1-f.top
	returned := entering * entering * bottom / (1 - trip)
	// Mirroring from a denser base shifts the wave by half a period.
	first = lane.Select(base < f.ior, first, -first)
	return f.top + returned + 2*(returned-entering)*(lane.Sqrt(trip)*first+trip*second)
}

// fringe returns the colour of two waves' interference, for a difference of their paths in nanometres:
// the Fourier transform of Gaussians that stand for the eye's sensitivities, in Rec. 709.
func fringe(path float32) lane.Vec3 {
	x := band(path, .84659, 1.6810e-3, 4.3278e-9) + band(path, .15387, 2.2399e-3, 4.5282e-9)
	y := band(path, 1.00022, 1.7953e-3, 9.3046e-9)
	z := band(path, 1.00112, 2.2084e-3, 6.6121e-9)
	return lane.Vec3{
		X: 3.2404542*x - 1.5371385*y - .4985314*z,
		Y: -.9692660*x + 1.8760108*y + .0415560*z,
		Z: .0556434*x - .2040259*y + 1.0572252*z,
	}
}

func band(path, area, frequency, variance float32) float32 {
	turns := path * frequency
	// A triangle wave, rounded to a cosine within 2e-4.
	t := 4*lane.Abs(turns-lane.Floor(turns)-.5) - 1
	cosine := t * (1.570627 + t*t*(-.643229+t*t*.072710))
	return area * cosine * lane.Exp2(max(path*path*variance*(-4*math.Pi*math.Pi*math.Log2E), -40))
}
