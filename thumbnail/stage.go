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
	bounds     geom.Box  // in the file's coordinates; empty until measured
	objects    int
	primitives [pipeline.Points + 1]int // by topology, with every instance
}

func newStage(s *scene.Scene, o Options) (*stage, error) {
	st := &stage{scene: s, bounds: geom.EmptyBox()}
	st.count(s.Roots)
	if o.Camera != "" && o.Lights == "file" && o.Turntable == 0 && st.objects > 0 {
		// Nothing is fitted, and scaling would round the file's coordinates.
		_, camera, err := findCamera(s, o.Camera)
		st.root = geom.Translate(camera.Column(3).Scale(-1))
		return st, err
	}
	if st.measure().Empty() {
		return nil, errorOf(model.ErrBroken, "there is nothing to draw")
	}
	st.fit(o)
	return st, nil
}

// fit stands the bounds upright in the unit sphere.
func (st *stage) fit(o Options) {
	scale := 2 / st.bounds.Size().Length()
	if math.IsInf(scale, 0) { // a single point
		scale = 1
	}
	st.root = upright(cmp.Or(axes[o.Up], st.scene.Up, axes["y"])).
		Mul(geom.Scale(geom.Vec3{scale, scale, scale})).
		Mul(geom.Translate(st.bounds.Center().Scale(-1)))
}

func (st *stage) count(nodes []*scene.Node) {
	for _, node := range nodes {
		for _, part := range node.Parts {
			st.objects++
			st.primitives[part.Mesh.Topology()] += part.Mesh.Len()
		}
		st.count(node.Children)
	}
}

// measure returns the bounds in the file's coordinates.
func (st *stage) measure() geom.Box {
	if st.bounds.Empty() {
		st.bounds = sceneExtent(st.scene, geom.Identity())
	}
	return st.bounds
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
func (st *stage) extent(m geom.Mat4) geom.Box { return sceneExtent(st.scene, m.Mul(st.root)) }

func sceneExtent(s *scene.Scene, m geom.Mat4) geom.Box {
	box := geom.EmptyBox()
	for instance := range s.Instances(m) {
		box = box.Union(extent(instance.Mesh, instance.Transform))
	}
	return box
}

// extent is Mesh.Extent, in double precision however far from the origin m puts the mesh.
func extent(mesh *pipeline.Mesh, m geom.Mat4) geom.Box {
	if m[3] != 0 || m[7] != 0 || m[11] != 0 || mesh.Bounds().Empty() {
		return mesh.Extent(m)
	}
	mixesAxes := false
	for row := range 3 {
		x, y, z := m[row] != 0, m[4+row] != 0, m[8+row] != 0
		mixesAxes = mixesAxes || x && y || y && z || z && x
	}
	if !mixesAxes { // the cached bounds are then exact
		return mesh.Bounds().Transform(m)
	}
	centre := m.Point(mesh.Bounds().Center())
	return mesh.Extent(geom.Translate(centre.Scale(-1)).Mul(m)).Transform(geom.Translate(centre))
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

// facets yields about so many of the finite primitives, evenly spread, and where objects are few at least one of each.
func (st *stage) facets(about int) iter.Seq[facet] {
	total := st.primitives[pipeline.Triangles] + st.primitives[pipeline.Lines] + st.primitives[pipeline.Points]
	step := total/about | 1 // odd, to take both halves of quads
	return func(yield func(facet) bool) {
		next := 0
		for part := range st.scene.Instances(st.root) {
			mesh, last := part.Mesh, part.Mesh.Topology().Corners()-1
			order := [3]int{0, min(1, last), last}
			if part.Transform.Determinant() < 0 {
				order[0], order[2] = order[2], order[0]
			}
			f := facet{oneSided: part.Material != nil && !part.Material.DoubleSided, weight: float64(step)}
			if st.objects <= about {
				next, f.weight = 0, float64(min(step, mesh.Len()))
			}
			for positions := mesh.Vertices().Positions; next < mesh.Len(); next += step {
				for at, corner := range order {
					f.corners[at] = part.Transform.Point(geom.Widen(positions[mesh.Vertex(next, corner)]))
				}
				if f.corners[0].Add(f.corners[1]).Add(f.corners[2]).Finite() && !yield(f) {
					return
				}
			}
			next -= mesh.Len()
		}
	}
}
