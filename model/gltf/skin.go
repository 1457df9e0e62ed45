package gltf

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"sync/atomic"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/parallel"
	"github.com/trigon/trigon/pipeline"
)

type skin struct {
	Joints              []ref `json:"joints"`
	InverseBindMatrices ref   `json:"inverseBindMatrices"`

	// The joints take vertices into a frame that is near them, which keeps their precision, and mirrors as they do.
	frame    geom.Mat4
	matrices []affine
}

// An affine is a transform as its three axes and its translation.
type affine [4][3]float32

func (p *primitive) jointed() bool {
	return p.Attributes["JOINTS_0"] != none && p.Attributes["WEIGHTS_0"] != none
}

// skin returns a skin with its joints in their pose.
func (l *loader) skin(r ref) (*skin, error) {
	s, err := lookUp("skin", l.doc.Skins, r)
	if err != nil || s.matrices != nil {
		return s, err
	}
	return s, l.within("skin "+r.String(), l.poseJoints(s))
}

func (l *loader) poseJoints(s *skin) (err error) {
	if len(s.Joints) == 0 {
		return errors.New("it has no joints")
	}
	var binds []float32
	if s.InverseBindMatrices != none {
		if binds, err = l.floatsAt("inverse bind matrices", s.InverseBindMatrices, exactly(16)); err != nil {
			return err
		}
		if len(binds) < 16*len(s.Joints) {
			return fmt.Errorf("it has %d inverse bind matrices for %d joints", len(binds)/16, len(s.Joints))
		}
	}
	var toFrame geom.Mat4
	s.matrices = make([]affine, len(s.Joints))
	for i, joint := range s.Joints {
		world, err := l.world(joint, 1)
		if err != nil {
			return err
		}
		bind := geom.Identity()
		if binds != nil {
			widen(bind[:], binds[16*i:])
		}
		if i == 0 {
			s.frame = geom.Translate(world.Column(3))
			if world.Mul(bind).Determinant() < 0 {
				s.frame[0] = -1
			}
			toFrame = s.frame.Inverse()
		}
		m := toFrame.Mul(*world).Mul(bind)
		for c := range s.matrices[i] {
			s.matrices[i][c] = m.Column(c).Narrow()
		}
	}
	return nil
}

// world returns a node's transform to the scene's coordinates. The node need not be in the scene.
func (l *loader) world(r ref, depth int) (*geom.Mat4, error) {
	n, err := lookUp("node", l.doc.Nodes, r)
	if err != nil {
		return nil, err
	}
	if n.world != nil {
		return n.world, nil
	}
	if depth > len(l.doc.Nodes) {
		return nil, cycleError(r)
	}
	if err := l.CheckDepth(depth); err != nil {
		return nil, err
	}
	world := n.transform()
	if n.parent != none {
		parent, err := l.world(n.parent, depth+1)
		if err != nil {
			return nil, err
		}
		world = parent.Mul(world)
	}
	n.world = &world
	return n.world, nil
}

// An influence is one set of four joints and their weights, for each vertex.
type influence struct{ joints, weights [][4]float32 }

func (l *loader) influences(g *geometry) (sets []influence, _ error) {
	for {
		var values [2][][4]float32
		for i, prefix := range [...]string{"JOINTS_", "WEIGHTS_"} {
			name := prefix + strconv.Itoa(len(sets))
			if g.attributes[name] == nil {
				return sets, nil
			}
			flat, err := l.attribute(g, g.attributes[name], shape{least: 1, width: 4})
			if err != nil {
				return nil, l.within(name, err)
			}
			values[i] = reinterpret[[4]float32](flat)
		}
		sets = append(sets, influence{values[0], values[1]})
	}
}

// deform returns vertices as a skin's joints move them.
func (l *loader) deform(rest pipeline.Vertices, g *geometry, s *skin) (pipeline.Vertices, error) {
	sets, err := l.influences(g)
	if err == nil {
		err = l.charge(int64(len(sets)) * int64(12*len(rest.Positions)+12*len(rest.Normals)+16*len(rest.Tangents)))
	}
	if err != nil {
		return rest, err
	}
	v := rest
	v.Positions, v.Normals, v.Tangents = sameSize(rest.Positions), sameSize(rest.Normals), sameSize(rest.Tangents)
	var strayJoint atomic.Bool
	parallel.Spans(len(v.Positions), 1<<13, func(start, end int) {
		for i := start; i < end; i++ {
			var m affine
			if !s.blend(&m, sets, i) {
				strayJoint.Store(true)
				return
			}
			p := &rest.Positions[i]
			x, y, z := m.direction(p[0], p[1], p[2])
			v.Positions[i] = [3]float32{x + m[3][0], y + m[3][1], z + m[3][2]}
			if v.Normals != nil {
				m.normal(&v.Normals[i], &rest.Normals[i])
			}
			if v.Tangents != nil {
				t := &rest.Tangents[i]
				x, y, z = unit(m.direction(t[0], t[1], t[2]))
				v.Tangents[i] = [4]float32{x, y, z, t[3]}
			}
		}
	})
	if strayJoint.Load() {
		return rest, fmt.Errorf("a vertex refers to a joint beyond the skin's %d", len(s.matrices))
	}
	return v, nil
}

func sameSize[T any](values []T) []T {
	if values == nil {
		return nil
	}
	return make([]T, len(values), len(values)+1)
}

// blend sets m, which is zero, to the weighted mean of a vertex's joints. It reports whether they all exist.
func (s *skin) blend(m *affine, sets []influence, vertex int) bool {
	var total float32
	for i := range sets {
		w := &sets[i].weights[vertex]
		total += w[0] + w[1] + w[2] + w[3]
	}
	if total == 0 { // As in other viewers, such a vertex follows a joint and does not fall to the origin.
		*m = s.matrices[0]
		return true
	}
	scale := 1 / total
	for i := range sets {
		for k, weight := range &sets[i].weights[vertex] {
			if weight == 0 {
				continue
			}
			joint := sets[i].joints[vertex][k]
			if !(joint >= 0 && float64(joint) < float64(len(s.matrices))) {
				return false
			}
			weight *= scale
			from := &s.matrices[int(joint)]
			for c := range m {
				to, from := &m[c], &from[c]
				to[0], to[1], to[2] = to[0]+float32(weight*from[0]), to[1]+float32(weight*from[1]), to[2]+float32(weight*from[2])
			}
		}
	}
	return true
}

func (m *affine) direction(x, y, z float32) (_, _, _ float32) {
	return float32(m[0][0]*x) + float32(m[1][0]*y) + float32(m[2][0]*z),
		float32(m[0][1]*x) + float32(m[1][1]*y) + float32(m[2][1]*z),
		float32(m[0][2]*x) + float32(m[1][2]*y) + float32(m[2][2]*z)
}

// normal transforms a normal by the cofactors, which keep it upright under uneven scaling.
func (m *affine) normal(to, from *[3]float32) {
	var cofactors affine
	for c := range 3 {
		a, b, cross := &m[(c+1)%3], &m[(c+2)%3], &cofactors[c]
		cross[0] = float32(a[1]*b[2]) - float32(a[2]*b[1])
		cross[1] = float32(a[2]*b[0]) - float32(a[0]*b[2])
		cross[2] = float32(a[0]*b[1]) - float32(a[1]*b[0])
	}
	to[0], to[1], to[2] = unit(cofactors.direction(from[0], from[1], from[2]))
}

func unit(x, y, z float32) (_, _, _ float32) {
	a, b, c := float64(x), float64(y), float64(z)
	square := float64(a*a) + float64(b*b) + float64(c*c)
	if square == 0 {
		return 0, 0, 0
	}
	scale := 1 / math.Sqrt(square)
	return float32(a * scale), float32(b * scale), float32(c * scale)
}
