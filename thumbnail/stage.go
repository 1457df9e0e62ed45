package thumbnail

import (
	"cmp"
	"iter"
	"math"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/model"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/scene"
)

// A stage is a scene stood upright, +Y up, and scaled into the unit sphere, so
// that a model of any size or place is framed, lit and rounded alike.
type stage struct {
	scene      *scene.Scene
	root       geom.Mat4 // from the file's coordinates to the stage's
	bounds     geom.Box  // in the file's coordinates
	placements []placement
}

// A placement is an object with its transform to the file's coordinates.
type placement struct {
	Object
	world geom.Mat4
}

func (p placement) part() scene.Part { return p.Node.Parts[p.Part] }

func newStage(s *scene.Scene, up string) (*stage, error) {
	st := &stage{scene: s, root: geom.Identity()}
	for node, world := range s.Nodes() {
		for i := range node.Parts {
			st.placements = append(st.placements, placement{Object{node, i}, world})
		}
	}
	if st.bounds = st.extent(geom.Identity()); st.bounds.Empty() {
		return nil, errorOf(model.ErrBroken, "there is nothing to draw")
	}
	scale := 2 / st.bounds.Size().Length()
	if math.IsInf(scale, 0) { // a single point
		scale = 1
	}
	st.root = upright(cmp.Or(axes[up], s.Up, axes["y"])).
		Mul(geom.Scale(geom.Vec3{scale, scale, scale})).
		Mul(geom.Translate(st.bounds.Center().Scale(-1)))
	return st, nil
}

// upright returns the shortest rotation that takes up to +Y. For +Z that turns -Y, the front in CAD, to +Z.
func upright(up geom.Vec3) geom.Mat4 {
	up = up.Unit()
	right := geom.Vec3{1, 0, 0}
	if math.Abs(up[0]) > .9 {
		right = geom.Vec3{0, -up[0], 0}
	}
	back := right.Cross(up).Unit()
	return geom.LookAt(geom.Vec3{}, back.Scale(-1), up)
}

// box returns the model's bounds on the stage.
func (st *stage) box() geom.Box { return st.bounds.Transform(st.root) }

// extent returns the bounds of the drawn vertices after m, which takes the stage's coordinates and may be a projection.
func (st *stage) extent(m geom.Mat4) geom.Box {
	m = m.Mul(st.root)
	box := geom.EmptyBox()
	for _, p := range st.placements {
		box = box.Union(extent(p.part().Mesh, m.Mul(p.world)))
	}
	return box
}

// extent is Mesh.Extent, without a pass over the vertices where m keeps the axes apart.
func extent(mesh *pipeline.Mesh, m geom.Mat4) geom.Box {
	aligned := m[3] == 0 && m[7] == 0 && m[11] == 0
	for row := range 3 {
		x, y, z := m[row] != 0, m[4+row] != 0, m[8+row] != 0
		aligned = aligned && !(x && y || y && z || z && x)
	}
	if aligned {
		return mesh.Bounds().Transform(m)
	}
	return meshExtent(mesh, m)
}

func meshExtent(m *pipeline.Mesh, t geom.Mat4) geom.Box {
	box := geom.EmptyBox()
	for i := range m.Len() {
		for corner := range m.Topology().Corners() {
			box = box.Include(t.Point(geom.Widen(m.Vertices().Positions[m.Vertex(i, corner)])))
		}
	}
	return box
}

// count returns the number of primitives of a topology, with every instance.
func (st *stage) count(topology pipeline.Topology) (n int) {
	for _, p := range st.placements {
		if mesh := p.part().Mesh; mesh.Topology() == topology {
			n += mesh.Len()
		}
	}
	return n
}

// A facet is a primitive on the stage. A line or a point repeats its last corner.
type facet struct {
	corners  [3]geom.Vec3 // counter-clockwise from the front, under a mirroring transform too
	oneSided bool         // by its material
	weight   float64      // how many primitives it stands for
}

// area returns the facet's normal, at twice the length of the area that it stands for.
func (f facet) area() geom.Vec3 {
	return f.corners[1].Sub(f.corners[0]).Cross(f.corners[2].Sub(f.corners[0])).Scale(f.weight)
}

// facets yields about so many of the finite primitives, evenly spread, and at least one of each object.
func (st *stage) facets(about int) iter.Seq[facet] {
	total := st.count(pipeline.Triangles) + st.count(pipeline.Lines) + st.count(pipeline.Points)
	step := total/about | 1 // odd, to take both halves of quads
	return func(yield func(facet) bool) {
		for _, p := range st.placements {
			part, world := p.part(), st.root.Mul(p.world)
			mesh, last := part.Mesh, part.Mesh.Topology().Corners()-1
			order := [3]int{0, min(1, last), last}
			if world.Determinant() < 0 {
				order[0], order[2] = order[2], order[0]
			}
			f := facet{oneSided: part.Material != nil && !part.Material.DoubleSided, weight: float64(min(step, mesh.Len()))}
			positions := mesh.Vertices().Positions
			for i := 0; i < mesh.Len(); i += step {
				for at, corner := range order {
					f.corners[at] = world.Point(geom.Widen(positions[mesh.Vertex(i, corner)]))
				}
				if f.corners[0].Add(f.corners[1]).Add(f.corners[2]).Finite() && !yield(f) {
					return
				}
			}
		}
	}
}
