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
			covered, pixel, id := mask&sampleBits != 0, origin+x+y<<16, stamps[used].ID[i]
			if lane.SlowMasks() && lane.All(covered) {
				to := n - lane.Start(i) + i
				f.pixels[to], f.ids[to] = pixel, id
				n += lane.Width()
				continue
			}
			lane.Pack(f.pixels[:], n, covered, pixel)
			lane.Pack(f.ids[:], n, covered, id)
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

// listOwners lists the triangle of each run of fragments, and returns their number.
//
//trigon:kernel
func listOwners(f *Fragments) int {
	var previous int32
	listed := 0
	for i := range lane.Range(f.N) {
		id, number := f.ids[i], lane.Number(i)
		if lane.All(id == previous) {
			f.weights.owners[i] = int32(listed - 1)
			continue
		}
		starts := id != lane.Select(number == 0, previous, lane.Shuffle(id, max(number-1, 0)))
		f.weights.owners[i] = int32(listed-1) + lane.Tally(starts, number)
		lane.Pack(f.owners.ID[:], listed, starts, id)
		listed, previous = listed+lane.Count(starts), lane.Shuffle(id, int32(lane.Width()-1))
	}
	return listed
}

// owner picks a vector of fragments' triangles. The busiest kernels have a second
// loop for a batch of one triangle, where all that depends on it alone is hoisted.
func (f *Fragments) owner(i int) lane.Pick { return lane.PickAt(&f.weights.owners, i) }

// weigh finds where each fragment lies in its triangle.
//
//trigon:kernel
func weigh(f *Fragments, centroid bool) {
	if f.listed == 1 {
		for i := range lane.Range(f.N) {
			f.weighAt(i, lane.PickFirst(), centroid)
		}
	} else {
		for i := range lane.Range(f.N) {
			f.weighAt(i, f.owner(i), centroid)
		}
	}
}

func (f *Fragments) weighAt(i int, owner lane.Pick, centroid bool) {
	x, y := f.center(i)
	var second, third, scale float32
	if centroid {
		second, third, scale = f.owners.planes.Within(owner, x, y)
	} else {
		second, third, scale = f.owners.planes.At(owner, x, y)
	}
	f.weights.second[i], f.weights.third[i], f.weights.scale[i] = second, third, scale
}

// face sets each fragment's facing to one of two values, by its winding in the picture.
//
//trigon:kernel
func face(f *Fragments, clockwise, counter float32) {
	for i := range lane.Range(f.N) {
		f.facing[i] = lane.Select(f.owner(i).From(&f.owners.planes.Turn) > 0, clockwise, counter)
	}
}

// screenShares finds the shares of the second and third corners that are linear in the picture.
//
//trigon:kernel
func screenShares(f *Fragments) {
	for i := range lane.Range(f.N) {
		corners, owner, second, third := &f.owners.At, f.owner(i), f.weights.second[i], f.weights.third[i]
		scale := 1 / mix(corners, 3, owner, second, third)
		f.shares[0][i], f.shares[1][i] = second*owner.From(&corners[1][3])*scale, third*owner.From(&corners[2][3])*scale
	}
}

// excess returns by how much one of a triangle's numbers is greater at its second and third corners than at its first.
func excess(v *cornerValues, number int, owner lane.Pick) (second, third float32) {
	first := owner.From(&v[0][number])
	return owner.From(&v[1][number]) - first, owner.From(&v[2][number]) - first
}

// mix blends one of a triangle's numbers. A number that is equal at all corners comes out exactly.
func mix(v *cornerValues, number int, owner lane.Pick, second, third float32) float32 {
	a, b := excess(v, number, owner)
	return owner.From(&v[0][number]) + (a*second + b*third)
}

func (f *Fragments) mix3(v *cornerValues, i int) lane.Vec3 {
	owner, second, third := f.owner(i), f.weights.second[i], f.weights.third[i]
	return lane.Vec3{X: mix(v, 0, owner, second, third), Y: mix(v, 1, owner, second, third), Z: mix(v, 2, owner, second, third)}
}

// interpolate blends the owners' values by the given shares.
//
//trigon:kernel
func interpolate(out *[4]geom.Lanes, f *Fragments, second, third *geom.Lanes) {
	if f.listed == 1 {
		for i := range lane.Range(f.N) {
			f.interpolateAt(out, i, lane.PickFirst(), second[i], third[i])
		}
	} else {
		for i := range lane.Range(f.N) {
			f.interpolateAt(out, i, f.owner(i), second[i], third[i])
		}
	}
}

func (f *Fragments) interpolateAt(out *[4]geom.Lanes, i int, owner lane.Pick, second, third float32) {
	for k := range 4 {
		out[k][i] = mix(&f.owners.values, k, owner, second, third)
	}
}

// interpolateUVs blends texture coordinates, and finds their derivatives.
//
//trigon:kernel
func interpolateUVs(out *texture.Coords, f *Fragments) {
	if f.listed == 1 {
		for i := range lane.Range(f.N) {
			f.uvAt(out, i, lane.PickFirst())
		}
	} else {
		for i := range lane.Range(f.N) {
			f.uvAt(out, i, f.owner(i))
		}
	}
}

func (f *Fragments) uvAt(out *texture.Coords, i int, owner lane.Pick) {
	w, o := &f.weights, &f.owners
	var value, perX, perY [2]float32
	for k := range 2 {
		a, b := excess(&o.values, k, owner)
		here, scale := a*w.second[i]+b*w.third[i], w.scale[i]
		value[k], perX[k], perY[k] = owner.From(&o.values[0][k])+here, o.planes.Change(owner, 0, a, b, here, scale), o.planes.Change(owner, 1, a, b, here, scale)
	}
	out.U[i], out.V[i], out.UPerX[i], out.VPerX[i], out.UPerY[i], out.VPerY[i] = value[0], value[1], perX[0], perX[1], perY[0], perY[1]
}

// interpolatePositions finds positions in the world.
//
//trigon:kernel
func interpolatePositions(f *Fragments, p *placement) {
	for i := range lane.Range(f.N) {
		f.mix3(&f.owners.positions, i).Transform(&p.points).Put(&f.positions, i)
	}
}

// rescaled returns two sides of a triangle at a size where their products cannot underflow.
func rescaled(a, b lane.Vec3) (lane.Vec3, lane.Vec3) {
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
			first := lane.RGB(&o.positions[0], j)
			a, b := rescaled(lane.RGB(&o.positions[1], j).Sub(first), lane.RGB(&o.positions[2], j).Sub(first))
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
		f.tangents[3][i] = f.owner(i).From(&f.owners.values[0][3])
	}
}

// deriveTangents finds the direction in which the owners' u grows. As in glTF, the bitangent points to where v falls.
//
//trigon:kernel
func deriveTangents(f *Fragments, p *placement) {
	for i := range lane.Range(f.N) {
		owner, positions := f.owner(i), &f.owners.positions
		u1, u2 := excess(&f.owners.values, 0, owner)
		v1, v2 := excess(&f.owners.values, 1, owner)
		var a, b lane.Vec3
		a.X, b.X = excess(positions, 0, owner)
		a.Y, b.Y = excess(positions, 1, owner)
		a.Z, b.Z = excess(positions, 2, owner)
		a, b = rescaled(a, b)
		sign := lane.Select(u1*v2 < u2*v1, float32(-1), 1)
		alongU := a.Scale(v2).Sub(b.Scale(v1)).Scale(sign).Turn(&p.points)
		alongV := b.Scale(u1).Sub(a.Scale(u2)).Scale(sign).Turn(&p.points)
		normal := lane.At(&f.normals, i)
		tangent := alongU.Sub(normal.Scale(normal.Dot(alongU))).Unit()
		tangent.PutRGB(&f.tangents, i)
		f.tangents[3][i] = lane.Select(normal.Cross(tangent).Dot(alongV) > 0, float32(-1), 1)
	}
}
