package thumbnail

import (
	"cmp"
	"math"
	"slices"

	"github.com/trigon/trigon/geom"
)

// An aim is the direction from the model to the camera, in degrees.
type aim struct{ azimuth, elevation float64 }

var threeQuarter = aim{35, 22}

var viewAims = map[View]aim{
	Iso: {45, 35.264389682754654}, Front: {0, 0}, Back: {180, 0}, Left: {-90, 0}, Right: {90, 0}, Top: {0, 90}, Bottom: {0, -90},
}

// A model is a sheet, a plate or a slab if its thickness is under these shares of its width.
const (
	sheetThickness = .005
	plateThickness = .12
	slabThickness  = .36
)

// surveyed is how many primitives are looked at to judge a model's shape.
const surveyed = 200

func aimAlong(direction geom.Vec3) aim {
	level := geom.Vec3{direction[0], 0, direction[2]}.Length()
	if level < 1e-4*math.Abs(direction[1]) { // from straight above, the front is at the bottom
		return aim{0, math.Copysign(90, direction[1])}
	}
	return aim{degrees(geom.Atan2(direction[0], direction[2])), degrees(geom.Atan2(direction[1], level))}
}

func degrees(radians float64) float64 { return float64(radians * (180 / math.Pi)) }

// rotation returns the matrix from the stage's axes to the camera's.
func (a aim) rotation() geom.Mat4 {
	return geom.Rotate(geom.Vec3{1, 0, 0}, geom.Radians(a.elevation)).Mul(geom.Rotate(geom.Vec3{0, 1, 0}, geom.Radians(-a.azimuth)))
}

// aim returns the direction that the options ask for, or else one that suits the model.
func (st *stage) aim(o Options) aim {
	a, named := viewAims[o.View]
	switch {
	case named:
	case o.Azimuth != nil || o.Elevation != nil:
		a = threeQuarter
	default:
		return st.bestAim(o.FrontFace == "cw", o.Turntable > 0)
	}
	if o.Azimuth != nil {
		a.azimuth = *o.Azimuth
	}
	if o.Elevation != nil {
		a.elevation = *o.Elevation
	}
	return a
}

// bestAim looks straight at a sheet, a little askew at a plate so that its relief shows, and
// three-quarter at the rest, leaning towards the broad side of a slab.
func (st *stage) bestAim(clockwise, turning bool) aim {
	facets := slices.AppendSeq(make([]facet, 0, 2*surveyed), st.facets(surveyed))
	normal, thickness := st.thinnest(facets)
	switch {
	case thickness < plateThickness:
	case thickness < slabThickness && normal[0] == 1:
		return aim{90 - threeQuarter.azimuth, threeQuarter.elevation}
	case thickness < slabThickness && normal[1] == 1:
		return aim{28, 38}
	default:
		return threeQuarter
	}
	if threeQuarter.rotation().Direction(normal)[2] < 0 {
		normal = normal.Scale(-1)
	}
	// An open surface has a front. Where both sides are drawn the winding is too
	// often an accident to turn a landscape over for.
	var facing, total float64
	for _, f := range facets {
		area := f.area().Dot(normal)
		total += math.Abs(area)
		if f.oneSided || thickness < sheetThickness {
			facing += area
		}
	}
	if clockwise {
		facing = -facing
	}
	if facing < -total/2 {
		normal = normal.Scale(-1)
	}
	face := aimAlong(normal)
	face = aim{math.Round(face.azimuth), math.Round(face.elevation)} // so that a file's rounding cannot move the camera
	switch {
	case thickness < sheetThickness && !turning:
		return face
	case math.Abs(face.elevation) > 60:
		return aim{face.azimuth + 20, math.Copysign(52, face.elevation)}
	}
	return aim{face.azimuth + 22, face.elevation + 12}
}

// thinnest returns the direction in which the model is thin, and its thickness as a share of its width.
func (st *stage) thinnest(facets []facet) (normal geom.Vec3, thickness float64) {
	size := st.box().Size()
	axis := slices.Index(size[:], slices.Min(size[:]))
	normal[axis] = 1
	if thickness = size[axis] / min(size[(axis+1)%3], size[(axis+2)%3]); !(thickness >= sheetThickness) {
		return normal, thickness
	}
	length, tilted := principalAxes(facets)
	toPlane := geom.LookAt(geom.Vec3{}, tilted, length)
	ratio := func(box geom.Box) float64 { size := box.Size(); return size[2] / min(size[0], size[1]) }
	sampled := geom.EmptyBox()
	for _, f := range facets {
		sampled = sampled.Include(toPlane.Point(f.corners[0])).Include(toPlane.Point(f.corners[1])).Include(toPlane.Point(f.corners[2]))
	}
	// The axis stays unless the tilt is much thinner, in the sample and then in full. A straight line has no face.
	bar := min(plateThickness, max(thickness/2, sheetThickness))
	if ratio(sampled) < bar && sampled.Size()[0] > 1e-3 {
		if exact := ratio(st.extent(toPlane)); exact < bar {
			return tilted, exact
		}
	}
	return normal, thickness
}

// principalAxes returns the directions in which the facets' corners spread the most and the least.
func principalAxes(facets []facet) (most, least geom.Vec3) {
	var mean geom.Vec3
	for _, f := range facets {
		mean = mean.Add(f.corners[0]).Add(f.corners[1]).Add(f.corners[2])
	}
	mean = mean.Scale(1 / float64(3*len(facets)))
	var spread [3]geom.Vec3
	for _, f := range facets {
		for _, corner := range f.corners {
			d := corner.Sub(mean)
			spread = [3]geom.Vec3{spread[0].Add(d.Scale(d[0])), spread[1].Add(d.Scale(d[1])), spread[2].Add(d.Scale(d[2]))}
		}
	}
	// The adjugate has the same axes with their order reversed, and unlike the inverse it exists for a plane.
	return dominantAxis(spread), dominantAxis([3]geom.Vec3{spread[1].Cross(spread[2]), spread[2].Cross(spread[0]), spread[0].Cross(spread[1])})
}

// dominantAxis finds a symmetric matrix's leading eigenvector by power iteration.
func dominantAxis(m [3]geom.Vec3) geom.Vec3 {
	axis := slices.MaxFunc(m[:], func(a, b geom.Vec3) int { return cmp.Compare(a.Length(), b.Length()) }).Unit()
	for range 12 {
		axis = geom.Vec3{m[0].Dot(axis), m[1].Dot(axis), m[2].Dot(axis)}.Unit()
	}
	return axis
}
