package surface

import (
	"github.com/trigon/trigon/internal/meshdata"
	"github.com/trigon/trigon/pipeline"
)

// A Combiner numbers the vertices of a file that gives attributes to corners
// and not to positions. Corners that are alike share a vertex.
type Combiner[A comparable] struct {
	Keys   []Key[A] // of each vertex
	latest []uint32 // for each position, 1 more than its latest vertex
}

// A Key is what makes a vertex.
type Key[A comparable] struct {
	Position  uint32
	Attribute A
	earlier   uint32 // as in latest
}

// Reserve makes room for the given numbers of positions and vertices.
func (c *Combiner[A]) Reserve(positions, vertices int) {
	c.latest, _ = Extend(c.latest, max(0, positions-len(c.latest)), 0)
	c.Keys = reserve(c.Keys, vertices, 0)
}

// Vertex returns the number of a corner's vertex. The position must be one that the file can hold.
func (c *Combiner[A]) Vertex(position uint32, attribute A) uint32 {
	if int(position) >= len(c.latest) {
		c.latest, _ = Extend(c.latest, int(position)+1-len(c.latest), 0)
	}
	// A short search keeps the apex of a large fan from taking quadratic time. A miss costs only a spare vertex.
	const searched = 8
	for next, tries := c.latest[position], 0; next != 0 && tries < searched; next, tries = c.Keys[next-1].earlier, tries+1 {
		if c.Keys[next-1].Attribute == attribute {
			return next - 1
		}
	}
	if len(c.Keys) == cap(c.Keys) {
		c.Keys = reserve(c.Keys, 1, float64(len(c.Keys)))
	}
	c.Keys = append(c.Keys, Key[A]{position, attribute, c.latest[position]})
	c.latest[position] = uint32(len(c.Keys))
	return uint32(len(c.Keys) - 1)
}

// Spread returns, for each of the combiner's vertices, that of v at its position.
func (c *Combiner[A]) Spread(v pipeline.Vertices) pipeline.Vertices {
	picks := make([]uint32, len(c.Keys))
	for i := range picks {
		picks[i] = c.Keys[i].Position
	}
	return pick(v, picks)
}

// Values returns the value of each vertex's attribute.
func Values[A comparable, T any](c *Combiner[A], value func(A) T) []T {
	values := meshdata.Roomy[T](len(c.Keys))
	for i := range values {
		values[i] = value(c.Keys[i].Attribute)
	}
	return values
}

func pick(v pipeline.Vertices, picks []uint32) pipeline.Vertices {
	return pipeline.Vertices{
		Positions: meshdata.Gather(v.Positions, 0, picks), Normals: meshdata.Gather(v.Normals, 0, picks),
		Colors: meshdata.Gather(v.Colors, 0, picks), UVs: meshdata.Gather(v.UVs, 0, picks),
	}
}
