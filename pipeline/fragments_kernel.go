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

// listOwners lists the fragments' triangles, and returns the number of lanes used.
//
//trigon:kernel
func listOwners(f *Fragments) int {
	var known int32
	listed := 0
	for i := range lane.Range(f.N) {
		width := lane.Width()
		listed += min(lane.Count(f.ids[i] != known), 1) * width
		known = f.ids[i]
		offset := listed - width - lane.Start(i)
		f.owners.ID[offset+i], f.weights.offsets[i] = known, int32(offset)
	}
	return listed
}

// owner returns the lanes of owners for a vector of fragments.
func (f *Fragments) owner(i int) int { return int(f.weights.offsets[lane.Start(i)]) + i }

// weigh finds where each fragment lies in its triangle.
//
//trigon:kernel
func weigh(f *Fragments, centroid bool) {
	w := &f.weights
	for i := range lane.Range(f.N) {
		x, y := f.center(i)
		second, third, scale := f.owners.planes.At(f.owner(i), x, y)
		if centroid {
			a, b := max(second, 0), max(third, 0)
			shrink := 1 / (max(1-second-third, 0) + a + b)
			second, third = a*shrink, b*shrink
		}
		w.second[i], w.third[i], w.scale[i] = second, third, scale
	}
}

// face sets each fragment's facing to one of two values, by its winding in the picture.
//
//trigon:kernel
func face(f *Fragments, clockwise, counter float32) {
	for i := range lane.Range(f.N) {
		f.facing[i] = lane.Select(f.owners.planes.Turn[f.owner(i)] > 0, clockwise, counter)
	}
}

// screenShares finds the shares of the second and third corners that are linear in the picture.
//
//trigon:kernel
func screenShares(f *Fragments) {
	for i := range lane.Range(f.N) {
		corners, j, second, third := &f.owners.At, f.owner(i), f.weights.second[i], f.weights.third[i]
		scale := 1 / mix(corners, 3, j, second, third)
		f.shares[0][i], f.shares[1][i] = second*corners[1][3][j]*scale, third*corners[2][3][j]*scale
	}
}

// excess returns by how much one of triangle j's numbers is greater at its second and third corners than at its first.
func excess(v *cornerValues, number, j int) (second, third float32) {
	first := v[0][number][j]
	return v[1][number][j] - first, v[2][number][j] - first
}

// mix blends one of triangle j's numbers. A number that is equal at all corners comes out exactly.
func mix(v *cornerValues, number, j int, second, third float32) float32 {
	a, b := excess(v, number, j)
	return v[0][number][j] + (a*second + b*third)
}

func (f *Fragments) mix3(v *cornerValues, i int) lane.Vec3 {
	j, second, third := f.owner(i), f.weights.second[i], f.weights.third[i]
	return lane.Vec3{X: mix(v, 0, j, second, third), Y: mix(v, 1, j, second, third), Z: mix(v, 2, j, second, third)}
}

// interpolate blends the owners' values by the given shares.
//
//trigon:kernel
func interpolate(out *[4]geom.Lanes, f *Fragments, second, third *geom.Lanes) {
	for i := range lane.Range(f.N) {
		j, a, b := f.owner(i), second[i], third[i]
		for k := range 4 {
			out[k][i] = mix(&f.owners.values, k, j, a, b)
		}
	}
}

// interpolateUVs blends texture coordinates, and finds their derivatives.
//
//trigon:kernel
func interpolateUVs(out *texture.Coords, f *Fragments) {
	for i := range lane.Range(f.N) {
		out.U[i], out.UPerX[i], out.UPerY[i] = f.coordinate(0, i)
		out.V[i], out.VPerX[i], out.VPerY[i] = f.coordinate(1, i)
	}
}

func (f *Fragments) coordinate(number, i int) (value, perX, perY float32) {
	w, o, j := &f.weights, &f.owners, f.owner(i)
	a, b := excess(&o.values, number, j)
	here, scale := a*w.second[i]+b*w.third[i], w.scale[i]
	return o.values[0][number][j] + here, o.planes.Change(j, 0, a, b, here, scale), o.planes.Change(j, 1, a, b, here, scale)
}

// interpolatePositions finds positions in the world.
//
//trigon:kernel
func interpolatePositions(f *Fragments, p *placement) {
	for i := range lane.Range(f.N) {
		f.mix3(&f.owners.positions, i).Transform(&p.points).Put(&f.positions, i)
	}
}

// sides returns two sides of triangle j in the mesh's coordinates, scaled so that their products cannot underflow.
func (o *owners) sides(j int) (lane.Vec3, lane.Vec3) {
	first := lane.RGB(&o.positions[0], j)
	a, b := lane.RGB(&o.positions[1], j).Sub(first), lane.RGB(&o.positions[2], j).Sub(first)
	scale := 1 / max(lane.Abs(a.X), lane.Abs(a.Y), lane.Abs(a.Z), 1e-37)
	return a.Scale(scale), b.Scale(scale)
}

// turnNormals takes the owners' normals to the world. Where a mesh gives none, or ones that cancel, the triangle's own stands in.
//
//trigon:kernel
func turnNormals(o *owners, given bool, p *placement, n int) {
	for j := range lane.Range(n) {
		var v [3]lane.Vec3
		if given {
			for k := range 3 {
				v[k] = lane.RGB(&o.values[k], j).Turn(&p.normals).Unit()
			}
		}
		sum := v[0].Add(v[1]).Add(v[2])
		if usable := sum.Dot(sum) > 1e-6; !lane.All(usable) {
			a, b := o.sides(j)
			flat := a.Cross(b).Scale(p.winding).Turn(&p.normals).Unit()
			v = lane.Select(usable, v, [3]lane.Vec3{flat, flat, flat})
		}
		for k := range 3 {
			v[k].PutRGB(&o.values[k], j)
		}
	}
}

// interpolateNormals blends the owners' normals.
//
//trigon:kernel
func interpolateNormals(f *Fragments) {
	for i := range lane.Range(f.N) {
		f.mix3(&f.owners.values, i).Unit().Put(&f.normals, i)
	}
}

// turnTangents takes the owners' tangents to the world.
//
//trigon:kernel
func turnTangents(o *owners, p *placement, n int) {
	for j := range lane.Range(n) {
		for k := range 3 {
			lane.RGB(&o.values[k], j).Turn(&p.points).Unit().PutRGB(&o.values[k], j)
		}
		o.values[0][3][j] = lane.Select(o.values[0][3][j] < 0, -p.handedness, p.handedness)
	}
}

// interpolateTangents blends the owners' tangents.
//
//trigon:kernel
func interpolateTangents(f *Fragments) {
	for i := range lane.Range(f.N) {
		f.mix3(&f.owners.values, i).Unit().PutRGB(&f.tangents, i)
		f.tangents[3][i] = f.owners.values[0][3][f.owner(i)]
	}
}

// deriveTangents finds the direction in which the owners' u grows. As in glTF, the bitangent points to where v falls.
//
//trigon:kernel
func deriveTangents(f *Fragments, p *placement) {
	for i := range lane.Range(f.N) {
		j := f.owner(i)
		u1, u2 := excess(&f.owners.values, 0, j)
		v1, v2 := excess(&f.owners.values, 1, j)
		a, b := f.owners.sides(j)
		sign := lane.Select(u1*v2 < u2*v1, float32(-1), 1)
		alongU := a.Scale(v2).Sub(b.Scale(v1)).Scale(sign).Turn(&p.points)
		alongV := b.Scale(u1).Sub(a.Scale(u2)).Scale(sign).Turn(&p.points)
		normal := lane.At(&f.normals, i)
		tangent := alongU.Sub(normal.Scale(normal.Dot(alongU))).Unit()
		tangent.PutRGB(&f.tangents, i)
		f.tangents[3][i] = lane.Select(normal.Cross(tangent).Dot(alongV) > 0, float32(-1), 1)
	}
}
