package pipeline

import (
	"image"

	"github.com/trigon/trigon/cull"
	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/simd"
	"github.com/trigon/trigon/raster"
	"github.com/trigon/trigon/texture"
)

// Fragments is a batch of pixels of one draw, as one array for each component. A
// method computes its attribute for the whole batch on first use; do not change the result.
type Fragments struct {
	// Color is the result: linear red, green, blue and alpha, which are then limited to 0..1.
	Color [4]geom.Lanes

	pixels, ids [geom.BatchSize]int32 // x | y<<16 in the frame, and the triangle
	weights     weights
	owners      owners
	facing      geom.Lanes
	uvs         [2]texture.Coords
	colors      [4]geom.Lanes
	positions   [3]geom.Lanes
	normals     [3]geom.Lanes
	tangents    [4]geom.Lanes
	centers     [2]geom.Lanes
	discarded   geom.Lanes
	shares      [3]geom.Lanes

	// N is the number of fragments, at least 1.
	N int

	frame      *Frame
	draw       *draw
	origin     image.Point
	ready      attributes
	testing    bool
	placement  placement
	placed     bool       // placement is the draw's
	listed     int        // the number of owners
	firstOwner int32      // of the batch before
	fetched    attributes // what the owners' values are
	extras     []*extra
	lookups    lookups
}

// weights is where each fragment lies in its triangle.
type weights struct {
	second, third, scale geom.Lanes            // as from Barycentrics.At
	owners               [geom.BatchSize]int32 // where its triangle is listed
}

// owners is the fragments' triangles. A run of fragments of one
// triangle shares an entry, so that large triangles cost little.
type owners struct {
	triangles
	positions, values cornerValues
	planes            raster.Barycentrics
}

// A placement takes a mesh's vertices to the world.
type placement struct {
	points, normals geom.Rows
	handedness      float32 // -1 where it mirrors
	winding         float32 // -1 where fronts are clockwise in the world
}

type extra struct {
	values [4]geom.Lanes
	ready  bool
}

type attributes uint16

const (
	hasUV attributes = 1 << iota
	hasUV1
	hasWeights
	hasColors
	hasPositions
	hasNormals
	hasTangents
	hasCenters
	hasFacing
)

// load makes a batch from as many stamps as fit, and returns their number.
func (f *Fragments) load(frame *Frame, d *draw, stamps []raster.Stamp, testing bool) int {
	counts := gather(f, stamps, int32(f.origin.X|f.origin.Y<<16))
	f.N, f.ready, f.testing = counts&0xffff, 0, testing
	if f.draw != d {
		f.frame, f.draw, f.placed, f.firstOwner = frame, d, false, 0
	}
	// Kernels run on whole vectors. Repeating the last fragment keeps the spare lanes tame.
	for i := f.N; i < simd.Pad(f.N); i++ {
		f.pixels[i], f.ids[i] = f.pixels[f.N-1], f.ids[f.N-1]
	}
	for _, e := range f.extras {
		e.ready = false
	}
	if d.discards {
		clear(f.discarded[:f.N])
	}
	return counts >> 16
}

// needs reports whether an attribute has yet to be computed, and expects that it will be.
func (f *Fragments) needs(a attributes) bool {
	missing := f.ready&a == 0
	f.ready |= a
	return missing
}

func (f *Fragments) weigh() *weights {
	if !f.needs(hasWeights) {
		return &f.weights
	}
	o := &f.owners
	listed := listOwners(f)
	if listed > 1 || f.listed > 1 || o.ID[0] != f.firstOwner {
		f.listed, f.firstOwner, f.fetched = listed, o.ID[0], 0
		o.transform(&o.positions, &f.draw.source, listed)
		o.planes.Set(&o.Corners, listed)
		if f.draw.shape.homogeneous { // those were a vertex shader's clip positions, and shaders want the mesh's
			fetchFour(&o.positions, &o.triangles, numbers(f.draw.mesh.vertices.Positions), 3, listed)
		}
	}
	weigh(f, f.draw.centroid)
	return &f.weights
}

// fetches reports whether the owners' values have to be fetched to be those of an attribute, and expects that they will be.
func (f *Fragments) fetches(a attributes) bool {
	f.weigh()
	missing := f.fetched != a
	f.fetched = a
	return missing
}

func (f *Fragments) place() *placement {
	if d, p := f.draw, &f.placement; !f.placed {
		normals := d.state.Transform.Normals()
		*p = placement{newProjection(&d.state.Transform, d.pivot).rows, normals.Rows(), 1, 1}
		if d.mirrored {
			p.handedness = -1
		}
		if d.state.Front == cull.Clockwise {
			p.winding = -1
		}
		f.placed = true
	}
	return &f.placement
}

// Mesh returns the mesh being drawn, which must not be kept. After a vertex shader it has that shader's results, and no bounds.
func (f *Fragments) Mesh() *Mesh { return f.draw.mesh }

// State returns the draw's state, which must not be changed.
func (f *Fragments) State() *State { return &f.draw.state }

// Instance returns the draw's number in DrawInstances, or 0.
func (f *Fragments) Instance() int { return f.draw.instance }

// Encoding returns how the frame reads textures that hold colours.
func (f *Fragments) Encoding() texture.Encoding {
	if f.frame.Raw {
		return texture.Raw
	}
	return texture.SRGB
}

// Eye returns the draw's Camera.Eye.
func (f *Fragments) Eye() *[4]float32 { return &f.frame.views[f.draw.view].eye }

// Primitive returns the number, in its mesh, of fragment i's triangle, line or point.
func (f *Fragments) Primitive(i int) int { return int(f.ids[i]-f.draw.firstID) >> f.draw.form.shift() }

// Pixel returns the x and y of the pixels' centres.
func (f *Fragments) Pixel() *[2]geom.Lanes {
	if f.needs(hasCenters) {
		centers(f)
	}
	return &f.centers
}

// Facing returns 1 where the front is seen, and -1 where the back is. Lines and points face the front.
func (f *Fragments) Facing() *geom.Lanes {
	if !f.needs(hasFacing) {
		return &f.facing
	}
	f.weigh()
	// Where one side is culled, the other is certain, however thin the triangle.
	switch d := f.draw; {
	case d.form != faces || d.state.Cull == cull.Back:
		face(f, 1, 1)
	case d.state.Cull == cull.Front:
		face(f, -1, -1)
	case d.front == cull.Clockwise:
		face(f, 1, -1)
	default:
		face(f, -1, 1)
	}
	return &f.facing
}

// Barycentrics returns the perspective-correct shares of a triangle's second and third corners. The first has the rest.
func (f *Fragments) Barycentrics() (second, third *geom.Lanes) {
	w := f.weigh()
	return &w.second, &w.third
}

// Position returns x, y and z in the world.
func (f *Fragments) Position() *[3]geom.Lanes {
	if f.needs(hasPositions) {
		f.weigh()
		interpolatePositions(f, f.place())
	}
	return &f.positions
}

// HasNormals reports whether Normal means anything: lines and points need normals in their mesh.
func (f *Fragments) HasNormals() bool {
	return f.draw.form == faces || len(f.draw.mesh.vertices.Normals) > 0
}

// Normal returns the unit normal of the front, in the world. A mesh without normals is flat.
func (f *Fragments) Normal() *[3]geom.Lanes {
	if f.needs(hasNormals) {
		if normals := f.draw.mesh.vertices.Normals; f.fetches(hasNormals) {
			if len(normals) > 0 {
				fetchFour(&f.owners.values, &f.owners.triangles, numbers(normals), 3, f.listed)
			}
			turnNormals(&f.owners, len(normals) > 0, f.place(), f.listed)
		}
		interpolateNormals(f)
	}
	return &f.normals
}

// Tangent returns the unit tangent in the world, and its handedness. For a mesh without tangents they follow a set of UVs.
func (f *Fragments) Tangent(set int) *[4]geom.Lanes {
	if v := &f.draw.mesh.vertices; len(v.Tangents) == 0 && len(f.uvSet(set)) > 0 {
		f.Normal()
		f.fetchUVs(set)
		deriveTangents(f, f.place())
	} else if len(v.Tangents) == 0 {
		f.fill(f.tangents[:], 0)
	} else if f.needs(hasTangents) {
		if f.fetches(hasTangents) {
			fetchFour(&f.owners.values, &f.owners.triangles, numbers(v.Tangents), 4, f.listed)
			turnTangents(&f.owners, f.place(), f.listed)
		}
		interpolateTangents(f)
	}
	return &f.tangents
}

// HasColors reports whether the mesh has vertex colours.
func (f *Fragments) HasColors() bool { return len(f.draw.mesh.vertices.Colors) > 0 }

// VertexColor returns the vertices' red, green, blue and alpha, or white for a mesh without colours.
func (f *Fragments) VertexColor() *[4]geom.Lanes {
	if !f.needs(hasColors) {
		return &f.colors
	}
	if w := f.weigh(); f.HasColors() {
		if f.fetches(hasColors) {
			fetchFour(&f.owners.values, &f.owners.triangles, numbers(f.draw.mesh.vertices.Colors), 4, f.listed)
		}
		interpolate(&f.colors, f, &w.second, &w.third)
	} else {
		f.fill(f.colors[:], 1)
	}
	return &f.colors
}

func (f *Fragments) uvSet(set int) [][2]float32 {
	if v := &f.draw.mesh.vertices; set > 0 && len(v.UVs1) > 0 {
		return v.UVs1
	}
	return f.draw.mesh.vertices.UVs
}

// UV returns set 0 or 1 of the texture coordinates, ready for Texture.Sample. The first
// stands in for a missing second, and a mesh without any gives 0.
func (f *Fragments) UV(set int) *texture.Coords {
	out := &f.uvs[set]
	if len(f.uvSet(set)) == 0 {
		*out = texture.Coords{}
	} else if f.needs(hasUV << set) {
		f.fetchUVs(set)
		interpolateUVs(out, f)
	}
	return out
}

func (f *Fragments) fetchUVs(set int) {
	if f.fetches(hasUV << set) {
		fetchTwo(&f.owners.values, &f.owners.triangles, numbers(f.uvSet(set)), f.listed)
	}
}

// Attribute returns the mesh's Extra[index], in as many components as its size.
func (f *Fragments) Attribute(index int) *[4]geom.Lanes {
	a := &f.draw.mesh.vertices.Extra[index]
	for len(f.extras) <= index {
		f.extras = append(f.extras, new(extra))
	}
	e := f.extras[index]
	if e.ready {
		return &e.values
	}
	w := f.weigh()
	second, third := &w.second, &w.third
	switch a.Interpolation {
	case Linear:
		second, third = &f.shares[0], &f.shares[1]
		screenShares(f)
	case Flat:
		second, third = &f.shares[2], &f.shares[2] // always 0
	case Perspective:
	}
	f.fetched = 0
	fetchFour(&f.owners.values, &f.owners.triangles, a.Values[:len(a.Values)+4-a.Size], int32(a.Size), f.listed)
	interpolate(&e.values, f, second, third)
	e.ready = true
	return &e.values
}

func (f *Fragments) fill(components []geom.Lanes, value float32) {
	for k := range components {
		for i := range simd.Pad(f.N) {
			components[k][i] = value
		}
	}
}

// Discarded returns lanes that start at 0. A Discarder sets one above 0 to leave that fragment undrawn.
func (f *Fragments) Discarded() *geom.Lanes {
	if !f.draw.discards {
		panic("a shader that discards needs a Discards method that returns true")
	}
	return &f.discarded
}

// CoverageOnly reports whether this call only asks which fragments are discarded, so that Color may be left unset.
func (f *Fragments) CoverageOnly() bool { return f.testing }
