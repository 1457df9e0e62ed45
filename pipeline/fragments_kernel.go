//go:build kernel

package pipeline

import (
	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/lane"
	"github.com/trigon/trigon/raster"
	"github.com/trigon/trigon/texture"
)

// gather packs the covered pixels of stamps into a batch, until it is full.
// It returns the number of fragments, plus that of the stamps used times 65536.
//
//trigon:kernel
func gather(f *Fragments, stamps []raster.Stamp, origin int32) int {
	n, used := 0, 0
	for ; used < len(stamps) && n <= geom.BatchSize-raster.BlockLanes; used++ {
		for i := range lane.Range(raster.BlockLanes) {
			mask := stamps[used].Mask[i]
			x, y := raster.Pixel(mask>>8, int32(i))
			covered := mask&sampleBits != 0
			lane.Pack(f.pixels[:], n, covered, origin+x+y<<16)
			lane.Pack(f.ids[:], n, covered, stamps[used].ID[i])
			n += lane.Count(covered)
		}
	}
	return n | used<<16
}

func (f *Fragments) center(i int) (x, y float32) {
	return float32(f.pixels[i]&0xffff) + .5, float32(f.pixels[i]>>16) + .5
}

// centers finds the pixels' centres.
//
//trigon:kernel
func centers(f *Fragments) {
	for i := range lane.Range(f.N) {
		f.centers[0][i], f.centers[1][i] = f.center(i)
	}
}

// Each kernel below fetches vertices only when a vector's triangles are not those of the one
// before, which makes large triangles cheap. They all decide alike, so they share what weigh stores.

// weigh finds where each fragment lies in its triangle. Its facing is one of two values, by winding.
//
//trigon:kernel
func weigh(f *Fragments, s *source, clockwise, counter float32, centroid bool) {
	w := &f.weights
	var known int32
	var planes raster.Barycentrics
	var facing float32
	for i := range lane.Range(f.N) {
		if lane.Any(f.ids[i] != known) {
			known = f.ids[i]
			t := s.triangle(known)
			for k := range 3 {
				w.vertices[k][i], w.w[k][i] = t.vertices[k], t.corners[k].W
				t.positions[k].Put(&w.positions[k], i)
			}
			var isClockwise bool
			planes, isClockwise = raster.NewBarycentrics(t.corners)
			facing = lane.Select(isClockwise, clockwise, counter)
		}
		x, y := f.center(i)
		second, third := planes.At(x, y)
		if centroid {
			a, b := max(second.Value, 0), max(third.Value, 0)
			scale := 1 / (max(1-second.Value-third.Value, 0) + a + b)
			second.Value, third.Value = a*scale, b*scale
		}
		w.second[0][i], w.second[1][i], w.second[2][i] = second.Value, second.PerX, second.PerY
		w.third[0][i], w.third[1][i], w.third[2][i] = third.Value, third.PerX, third.PerY
		w.facing[i] = facing
	}
}

// refetchPositions puts the mesh's positions in the place of those that a vertex shader gave in clip space.
//
//trigon:kernel
func refetchPositions(f *Fragments, positions []float32) {
	var known int32
	for i := range lane.Range(f.N) {
		if lane.Any(f.ids[i] != known) {
			known = f.ids[i]
			v, _ := f.weights.fetch(i, positions, 3)
			for k := range 3 {
				v[k].Put(&f.weights.positions[k], i)
			}
		}
	}
}

// screenShares finds the shares of the second and third corners that are linear in the picture.
//
//trigon:kernel
func screenShares(f *Fragments) {
	w := &f.weights
	var known int32
	var depth lane.Vec3
	for i := range lane.Range(f.N) {
		if lane.Any(f.ids[i] != known) {
			known, depth = f.ids[i], lane.At(&w.w, i)
		}
		second, third := w.second[0][i], w.third[0][i]
		scale := 1 / ((1-second-third)*depth.X + second*depth.Y + third*depth.Z)
		f.shares[0][i], f.shares[1][i] = second*depth.Y*scale, third*depth.Z*scale
	}
}

// A slope is a value at a triangle's first corner, and its differences at the others.
type slope struct{ first, second, third float32 }

func newSlope(a, b, c float32) slope { return slope{a, b - a, c - a} }

func (s slope) change(second, third float32) float32 { return s.second*second + s.third*third }

func (s slope) at(second, third float32) float32 { return s.first + s.change(second, third) }

type slope3 struct{ x, y, z slope }

func newSlope3(v [3]lane.Vec3) slope3 {
	return slope3{newSlope(v[0].X, v[1].X, v[2].X), newSlope(v[0].Y, v[1].Y, v[2].Y), newSlope(v[0].Z, v[1].Z, v[2].Z)}
}

func (s slope3) at(w *weights, i int) lane.Vec3 {
	second, third := w.second[0][i], w.third[0][i]
	return lane.Vec3{X: s.x.at(second, third), Y: s.y.at(second, third), Z: s.z.at(second, third)}
}

// fetch returns the four numbers at each corner, of an attribute with so many for each vertex.
func (w *weights) fetch(i int, values []float32, size int32) ([3]lane.Vec3, [3]float32) {
	var v [3]lane.Vec3
	var fourth [3]float32
	for k := range 3 {
		v[k].X, v[k].Y, v[k].Z, fourth[k] = lane.Load4(values, w.vertices[k][i]*size)
	}
	return v, fourth
}

func (w *weights) fetchUVs(i int, uvs []float32) (slope, slope) {
	var u, v [3]float32
	for k := range 3 {
		u[k], v[k] = lane.Load2(uvs, w.vertices[k][i]*2)
	}
	return newSlope(u[0], u[1], u[2]), newSlope(v[0], v[1], v[2])
}

// sides returns two sides of a triangle in the mesh's coordinates, scaled so that their products cannot underflow.
func (w *weights) sides(i int) (lane.Vec3, lane.Vec3) {
	first := lane.At(&w.positions[0], i)
	a, b := lane.At(&w.positions[1], i).Sub(first), lane.At(&w.positions[2], i).Sub(first)
	scale := 1 / max(lane.Abs(a.X), lane.Abs(a.Y), lane.Abs(a.Z), 1e-37)
	return a.Scale(scale), b.Scale(scale)
}

// interpolate blends an attribute by the given shares.
//
//trigon:kernel
func interpolate(out *[4]geom.Lanes, f *Fragments, values []float32, size int32, second, third *geom.Lanes) {
	var known int32
	var slopes [4]slope
	for i := range lane.Range(f.N) {
		if lane.Any(f.ids[i] != known) {
			v, fourth := f.weights.fetch(i, values, size)
			s := newSlope3(v)
			known, slopes = f.ids[i], [4]slope{s.x, s.y, s.z, newSlope(fourth[0], fourth[1], fourth[2])}
		}
		a, b := second[i], third[i]
		for k := range 4 {
			out[k][i] = slopes[k].at(a, b)
		}
	}
}

// interpolateUVs blends texture coordinates, and finds their derivatives.
//
//trigon:kernel
func interpolateUVs(out *texture.Coords, f *Fragments, uvs []float32) {
	w := &f.weights
	var known int32
	var u, v slope
	for i := range lane.Range(f.N) {
		if lane.Any(f.ids[i] != known) {
			known = f.ids[i]
			u, v = w.fetchUVs(i, uvs)
		}
		second, third := lane.At(&w.second, i), lane.At(&w.third, i)
		out.U[i], out.V[i] = u.at(second.X, third.X), v.at(second.X, third.X)
		out.UPerX[i], out.VPerX[i] = u.change(second.Y, third.Y), v.change(second.Y, third.Y)
		out.UPerY[i], out.VPerY[i] = u.change(second.Z, third.Z), v.change(second.Z, third.Z)
	}
}

// interpolatePositions finds positions in the world.
//
//trigon:kernel
func interpolatePositions(f *Fragments, p *placement) {
	w := &f.weights
	var known int32
	var s slope3
	for i := range lane.Range(f.N) {
		if lane.Any(f.ids[i] != known) {
			known, s = f.ids[i], newSlope3([3]lane.Vec3{lane.At(&w.positions[0], i), lane.At(&w.positions[1], i), lane.At(&w.positions[2], i)})
		}
		s.at(w, i).Transform(&p.points).Put(&f.positions, i)
	}
}

// interpolateNormals finds normals in the world. Where a mesh gives none, or ones that cancel, the triangle's own stands in.
//
//trigon:kernel
func interpolateNormals(f *Fragments, normals []float32, given bool, p *placement) {
	w := &f.weights
	var known int32
	var s slope3
	for i := range lane.Range(f.N) {
		if lane.Any(f.ids[i] != known) {
			known = f.ids[i]
			var v [3]lane.Vec3
			if given {
				v, _ = w.fetch(i, normals, 3)
				for k := range 3 {
					v[k] = v[k].Turn(&p.normals).Unit()
				}
			}
			sum := v[0].Add(v[1]).Add(v[2])
			if usable := sum.Dot(sum) > 1e-6; !lane.All(usable) {
				a, b := w.sides(i)
				flat := a.Cross(b).Scale(p.winding).Turn(&p.normals).Unit()
				v = lane.Select(usable, v, [3]lane.Vec3{flat, flat, flat})
			}
			s = newSlope3(v)
		}
		s.at(w, i).Unit().Put(&f.normals, i)
	}
}

// interpolateTangents finds the mesh's tangents in the world.
//
//trigon:kernel
func interpolateTangents(f *Fragments, tangents []float32, p *placement) {
	var known int32
	var s slope3
	var handedness float32
	for i := range lane.Range(f.N) {
		if lane.Any(f.ids[i] != known) {
			v, fourth := f.weights.fetch(i, tangents, 4)
			for k := range 3 {
				v[k] = v[k].Turn(&p.points).Unit()
			}
			known, s, handedness = f.ids[i], newSlope3(v), lane.Select(fourth[0] < 0, -p.handedness, p.handedness)
		}
		s.at(&f.weights, i).Unit().PutRGB(&f.tangents, i)
		f.tangents[3][i] = handedness
	}
}

// deriveTangents finds the direction in which u grows. As in glTF, the bitangent points to where v falls.
//
//trigon:kernel
func deriveTangents(f *Fragments, uvs []float32, p *placement) {
	var known int32
	var alongU, alongV lane.Vec3
	for i := range lane.Range(f.N) {
		if lane.Any(f.ids[i] != known) {
			u, v := f.weights.fetchUVs(i, uvs)
			a, b := f.weights.sides(i)
			sign := lane.Select(u.second*v.third < u.third*v.second, float32(-1), 1)
			known = f.ids[i]
			alongU = a.Scale(v.third).Sub(b.Scale(v.second)).Scale(sign).Turn(&p.points)
			alongV = b.Scale(u.second).Sub(a.Scale(u.third)).Scale(sign).Turn(&p.points)
		}
		normal := lane.At(&f.normals, i)
		tangent := alongU.Sub(normal.Scale(normal.Dot(alongU))).Unit()
		tangent.PutRGB(&f.tangents, i)
		f.tangents[3][i] = lane.Select(normal.Cross(tangent).Dot(alongV) > 0, float32(-1), 1)
	}
}
