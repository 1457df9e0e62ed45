package mesh

import (
	"slices"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/meshdata"
	"github.com/trigon/trigon/pipeline"
)

// Flip returns m inside out: its triangles are wound the other way, and its
// normals are reversed. Lines and points are returned as they are.
func Flip(m *pipeline.Mesh) *pipeline.Mesh {
	if m.Topology() != pipeline.Triangles {
		return m
	}
	v := m.Vertices()
	v.Normals, v.Tangents = meshdata.Gather(v.Normals, len(v.Normals), nil), meshdata.Gather(v.Tangents, len(v.Tangents), nil)
	for i, n := range v.Normals {
		v.Normals[i] = [3]float32{-n[0], -n[1], -n[2]}
	}
	for i := range v.Tangents {
		v.Tangents[i][3] *= -1 // The bitangent follows the texture, so it stays.
	}
	return rebuild(m, v, rewind(m, func(int) bool { return true }))
}

// rewind returns m's indices with some triangles wound the other way. Each keeps its first vertex.
func rewind(m *pipeline.Mesh, turns func(triangle int) bool) []uint32 {
	indices := meshdata.Gather(corners(m), 3*m.Len(), nil)
	for triangle := range m.Len() {
		if c := indices[3*triangle:]; turns(triangle) {
			c[1], c[2] = c[2], c[1]
		}
	}
	return indices
}

// UnifyWinding returns m with each connected piece wound one way: a closed piece
// counter-clockwise from outside, even if it is a cavity in another, and an open
// one as most of its triangles are. Triangles are connected as [Inspect] sees
// them, but not across branched edges. Normals are left as they are.
func UnifyWinding(m *pipeline.Mesh) *pipeline.Mesh {
	if m.Topology() != pipeline.Triangles {
		return m
	}
	s := joined(m)
	u := unifier{surface: s, across: s.neighbours(), reached: make([]bool, m.Len()), turned: make([]bool, m.Len())}
	for triangle := range m.Len() {
		if !u.reached[triangle] {
			if closed := u.spread(triangle); u.backwards(m.Vertices().Positions, closed) {
				for _, member := range u.piece {
					u.turned[member] = !u.turned[member]
				}
			}
		}
	}
	if !slices.Contains(u.turned, true) {
		return m
	}
	return rebuild(m, m.Vertices(), rewind(m, func(triangle int) bool { return u.turned[triangle] }))
}

type unifier struct {
	surface
	across          []uint32
	reached, turned []bool
	piece           []uint32 // the triangles of the current one
}

// spread collects the piece around a triangle, and winds it all as that one is.
func (u *unifier) spread(seed int) (closed bool) {
	u.piece, u.reached[seed], closed = append(u.piece[:0], uint32(seed)), true, true
	for i := 0; i < len(u.piece); i++ {
		triangle := u.piece[i]
		for side := 3 * triangle; side < 3*triangle+3; side++ {
			if other := u.across[side]; other == noSide {
				closed = false
			} else if !u.reached[other/3] {
				u.reached[other/3], u.turned[other/3] = true, u.turned[triangle] == u.agree(side, other)
				u.piece = append(u.piece, other/3)
			}
		}
	}
	return closed
}

// backwards reports whether the piece, as spread has wound it, faces the wrong way.
func (u *unifier) backwards(positions [][3]float32, closed bool) bool {
	apex := geom.Widen(positions[u.corners[3*u.piece[0]]])
	balance := 0.
	for _, triangle := range u.piece {
		vote := 1.
		if closed {
			vote = u.cone(positions, int(triangle), &apex)
		}
		if u.turned[triangle] {
			vote = -vote
		}
		balance += vote
	}
	return balance < 0
}
