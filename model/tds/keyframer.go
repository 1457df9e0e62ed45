package tds

import (
	"math/bits"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/scene"
)

const (
	chunkAmbientNode = 0xb001 // the first kind of node
	chunkObjectNode  = 0xb002
	chunkSpotNode    = 0xb007 // the last
	chunkNodeHeader  = 0xb010
	chunkPivot       = 0xb013
	chunkPositions   = 0xb020
	chunkRotations   = 0xb021
	chunkScales      = 0xb022
	chunkNodeID      = 0xb030

	noParent = 0xffff
)

// A node places an object, a camera or a light.
type node struct {
	name       string
	id, parent uint16
	pivot      geom.Vec3
	transform  geom.Mat4 // to its parent, and once resolved to the world
	known      bool      // whether transform can be relied on

	open, resolved bool
}

func (d *document) readKeyframer(keyframer *chunk) {
	for c := range keyframer.children() {
		if c.id >= chunkAmbientNode && c.id <= chunkSpotNode {
			d.nodes = append(d.nodes, readNode(c, uint16(len(d.nodes))))
		}
	}
}

func readNode(tag *chunk, number uint16) *node {
	n := &node{id: number, parent: noParent}
	position, rotation, scale := geom.Vec3{}, geom.Identity(), geom.Vec3{1, 1, 1}
	for c := range tag.children() {
		switch {
		case c.id == chunkNodeID:
			n.id = c.uint16()
		case tag.id != chunkObjectNode: // Where a camera or light faces is not worked out.
		case c.id == chunkNodeHeader:
			n.name = c.string()
			c.uint32() // flags
			n.parent = c.uint16()
		case c.id == chunkPivot:
			n.pivot = c.vector()
		case c.id == chunkPositions && firstKey(c):
			position, n.known = c.vector(), true
		case c.id == chunkScales && firstKey(c):
			scale = c.vector()
		case c.id == chunkRotations && firstKey(c):
			if angle, axis := c.float(), c.vector(); axis != (geom.Vec3{}) {
				rotation = geom.Rotate(axis, -float64(angle))
			}
		}
	}
	n.transform = geom.Translate(position).Mul(rotation).Mul(geom.Scale(scale))
	return n
}

// firstKey moves to the value of a track's first key, if it has one.
func firstKey(track *chunk) bool {
	track.take(10) // flags
	if track.uint32() == 0 {
		return false
	}
	track.uint32() // the frame
	const splineTerms = 0x1f
	track.take(4 * bits.OnesCount16(track.uint16()&splineTerms))
	return true
}

// place returns a scene node for each keyframer node with a mesh. A mesh that none places stays where it is stored.
func (d *document) place() (roots []*scene.Node, _ error) {
	byName, byID := map[string][]*object{}, map[uint16]*node{}
	for _, o := range d.objects {
		byName[o.name] = append(byName[o.name], o)
	}
	for _, n := range d.nodes {
		byID[n.id] = n
	}
	delete(byID, noParent)
	for _, n := range d.nodes {
		if err := d.resolve(n, byID, 1); err != nil {
			return nil, err
		}
		// Names are cut to ten letters, which can make them ambiguous.
		if named := byName[n.name]; len(named) == 1 && n.known {
			o := named[0]
			transform := n.transform.Mul(geom.Translate(n.pivot.Scale(-1))).Mul(o.toOwnAxes())
			if transform.Determinant() != 0 && transform.Point(geom.Vec3{1, 1, 1}).Finite() {
				roots, o.placed = append(roots, &scene.Node{Name: o.name, Transform: transform.Mul(o.frame), Parts: o.parts}), true
			}
		}
	}
	for _, o := range d.objects {
		if !o.placed {
			roots = append(roots, &scene.Node{Name: o.name, Transform: o.frame, Parts: o.parts})
		}
	}
	return roots, nil
}

// toOwnAxes undoes the placement that is stored. The keyframer takes a mirrored mesh as flipped along X.
func (o *object) toOwnAxes() geom.Mat4 {
	axes := o.axes.OrIdentity()
	if axes.Determinant() < 0 {
		return geom.Scale(geom.Vec3{-1, 1, 1}).Mul(axes.Inverse())
	}
	return axes.Inverse()
}

func (d *document) resolve(n *node, byID map[uint16]*node, depth int) error {
	parent := byID[n.parent]
	switch {
	case n.resolved || parent == nil:
		return nil
	case n.open:
		return d.Broken("the nodes form a cycle: %q contains itself", n.name)
	}
	if err := d.CheckDepth(depth); err != nil {
		return err
	}
	n.open = true
	if err := d.resolve(parent, byID, depth+1); err != nil {
		return err
	}
	n.transform, n.known, n.resolved = parent.transform.Mul(n.transform), n.known && parent.known, true
	return nil
}
