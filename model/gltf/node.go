package gltf

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/scene"
)

type node struct {
	named
	Children    []ref       `json:"children"`
	Mesh        ref         `json:"mesh"`
	Skin        ref         `json:"skin"`
	Camera      ref         `json:"camera"`
	Matrix      *geom.Mat4  `json:"matrix"`
	Translation geom.Vec3   `json:"translation"`
	Rotation    [4]float64  `json:"rotation"`
	Scale       *geom.Vec3  `json:"scale"`
	Weights     []float32   `json:"weights"`
	Extensions  *nodeExtras `json:"extensions"`

	parent ref
	open   bool // while its children are being built
	built  *scene.Node
	world  *geom.Mat4
}

type nodeExtras struct {
	Light struct {
		Light ref `json:"light"`
	} `json:"KHR_lights_punctual"`
	Instancing struct {
		Attributes map[string]ref `json:"attributes"`
	} `json:"EXT_mesh_gpu_instancing"`
	Visibility struct {
		Visible optional[bool] `json:"visible"`
	} `json:"KHR_node_visibility"`
}

func (n *node) transform() geom.Mat4 {
	// Some exporters write an identity matrix beside the real translation, rotation and scale.
	if n.Matrix != nil && *n.Matrix != geom.Identity() {
		m := *n.Matrix
		m[3], m[7], m[11], m[15] = 0, 0, 0, 1
		return m
	}
	return compose(n.Translation, n.Rotation, *cmp.Or(n.Scale, &geom.Vec3{1, 1, 1}))
}

func compose(translation geom.Vec3, rotation [4]float64, scale geom.Vec3) geom.Mat4 {
	r := geom.Quaternion(rotation)
	return geom.FromAxes(r.Column(0).Scale(scale[0]), r.Column(1).Scale(scale[1]), r.Column(2).Scale(scale[2]), translation)
}

// roots links nodes to their parents, and returns the roots of the chosen scene.
// A file that is only a library of nodes or meshes has them all drawn.
func (l *loader) roots() (roots []ref, _ error) {
	doc := l.doc
	if len(doc.Nodes) == 0 && len(doc.Scenes) == 0 {
		for i := range doc.Meshes {
			doc.Nodes = append(doc.Nodes, node{Mesh: refTo(i)})
		}
	}
	for i := range doc.Nodes {
		for _, r := range doc.Nodes[i].Children {
			child, err := lookUp("node", doc.Nodes, r)
			if err != nil {
				return nil, fmt.Errorf("the children of node %d: %w", i, err)
			}
			child.parent = refTo(i)
		}
	}
	chosen, err := choose("scene", l.Options.Scene, names(doc.Scenes))
	if err != nil {
		return nil, err
	}
	if len(doc.Scenes) == 0 {
		for i := range doc.Nodes {
			if doc.Nodes[i].parent == none {
				roots = append(roots, refTo(i))
			}
		}
		return roots, nil
	}
	firstWithNodes := slices.IndexFunc(doc.Scenes, func(s sceneRoots) bool { return len(s.Nodes) > 0 })
	s, err := lookUp("scene", doc.Scenes, cmp.Or(chosen, doc.Scene, refTo(max(firstWithNodes, 0))))
	if err != nil {
		return nil, err
	}
	return s.Nodes, nil
}

func (l *loader) nodes(refs []ref, depth int) ([]*scene.Node, error) {
	if len(refs) == 0 {
		return nil, nil
	}
	if err := l.CheckDepth(depth); err != nil {
		return nil, err
	}
	built := make([]*scene.Node, 0, len(refs))
	for _, r := range refs {
		n, err := lookUp("node", l.doc.Nodes, r)
		switch {
		case err != nil:
			return nil, err
		case n.open:
			return nil, cycleError(r)
		case n.Extensions != nil && !n.Extensions.Visibility.Visible.or(true):
			continue
		case n.built == nil:
			n.open, n.built = true, &scene.Node{Name: n.Name, Transform: n.transform()}
			if n.built.Children, err = l.nodes(n.Children, depth+1); err != nil {
				return nil, err
			}
			if err := l.furnish(n); err != nil {
				return nil, l.within("node "+r.String(), err)
			}
			n.open = false
		}
		built = append(built, n.built)
	}
	return built, nil
}

func cycleError(r ref) error {
	return fmt.Errorf("the nodes form a cycle: node %v contains itself", r)
}

// place counts n more nodes or parts against the limit.
func (l *loader) place(n int64) error {
	if l.instances += n; l.instances > l.Limits.Nodes {
		return l.TooManyNodes()
	}
	return nil
}

// furnish gives a node its camera, light and mesh.
func (l *loader) furnish(n *node) (err error) {
	if n.Camera != none {
		if n.built.Camera, err = l.camera(n.Camera); err != nil {
			return err
		}
	}
	if n.Extensions != nil && n.Extensions.Light.Light != none {
		if n.built.Light, err = l.light(n.Extensions.Light.Light); err != nil {
			return err
		}
	}
	if n.Mesh == none {
		return nil
	}
	if err := l.attachMesh(n); err != nil || n.Extensions == nil {
		return err
	}
	return l.within("instancing", l.instantiate(n.built, n.Extensions.Instancing.Attributes))
}

func (l *loader) attachMesh(n *node) error {
	m, err := lookUp("mesh", l.doc.Meshes, n.Mesh)
	if err != nil {
		return err
	}
	n.built.Name = cmp.Or(n.Name, m.Name)
	posed, key := pose{weights: m.Weights}, ""
	if len(n.Weights) > 0 {
		posed.weights, key = n.Weights, string(reinterpret[byte](n.Weights))
	}
	if n.Skin == none {
		n.built.Parts, err = l.parts(n.Mesh, posed, func(*primitive) bool { return true }, "all:"+key)
		return err
	}
	if n.built.Parts, err = l.parts(n.Mesh, posed, func(p *primitive) bool { return !p.jointed() }, "rigid:"+key); err != nil {
		return err
	}
	if posed.skin, err = l.skin(n.Skin); err != nil {
		return err
	}
	parts, err := l.parts(n.Mesh, posed, (*primitive).jointed, n.Skin.String()+":"+key)
	l.skinned = append(l.skinned, &scene.Node{Name: n.built.Name, Transform: posed.skin.frame, Parts: parts})
	return err
}

// instantiate moves a node's parts to one new child for each instance.
func (l *loader) instantiate(parent *scene.Node, attributes map[string]ref) error {
	if len(attributes) == 0 {
		return nil
	}
	some, err := lookUp("accessor", l.doc.Accessors, attributes[slices.Min(slices.Collect(maps.Keys(attributes)))])
	if err != nil {
		return err
	}
	if err := l.place(int64(some.Count)); err != nil {
		return err
	}
	count := int(some.Count)
	var values [3][]float32
	for i, name := range [...]string{"TRANSLATION", "ROTATION", "SCALE"} {
		if attributes[name] == none {
			continue
		}
		width := 3 + i%2
		if values[i], err = l.floatsAt(name, attributes[name], exactly(width)); err != nil {
			return err
		}
		if len(values[i]) < count*width {
			return fmt.Errorf("%s has %d values for %d instances", name, len(values[i])/width, count)
		}
	}
	if values[0] == nil && values[1] == nil && values[2] == nil {
		count = min(count, 1) // They all lie in one place.
	}
	instances := make([]scene.Node, count)
	for i := range instances {
		translation, rotation, scale := geom.Vec3{}, [4]float64{}, geom.Vec3{1, 1, 1}
		for j, target := range [...][]float64{translation[:], rotation[:], scale[:]} {
			if values[j] != nil {
				widen(target, values[j][i*len(target):])
			}
		}
		instances[i] = scene.Node{Transform: compose(translation, rotation, scale), Parts: parent.Parts}
		parent.Children = append(parent.Children, &instances[i])
	}
	parent.Parts = nil
	return nil
}

// widen fills to from the start of from.
func widen(to []float64, from []float32) {
	for i := range to {
		to[i] = float64(from[i])
	}
}
