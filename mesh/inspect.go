package mesh

import (
	"math"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/meshdata"
	"github.com/trigon/trigon/internal/parallel"
	"github.com/trigon/trigon/pipeline"
)

// An Inspection says whether triangles form a sound solid.
type Inspection struct {
	OpenEdges     int // with one triangle: the rim of a hole or a sheet
	MiswoundEdges int // between two triangles that face opposite ways
	BranchedEdges int // with more than two triangles

	// Volume is in the mesh's units, and is negative for a solid that is wound
	// inside out. It means little if any edge is open or miswound.
	Volume float64
}

// Inspect examines m's triangles. Vertices at the same position count as one,
// so seams are not open and a soup needs no welding. A triangle with two
// corners in one place is left out. Lines and points give the zero value.
func Inspect(m *pipeline.Mesh) (total Inspection) {
	if m.Topology() != pipeline.Triangles || m.Len() == 0 {
		return total
	}
	if all := m.Vertices().Positions; len(all) > 3*m.Len() { // Many small meshes may share one large array.
		m = rebuild(m, pipeline.Vertices{Positions: meshdata.Gather(all, 0, corners(m))}, nil)
	}
	s, positions := joined(m), m.Vertices().Positions
	parts := make([]Inspection, max(s.vertices, m.Len())/span+1)
	s.eachEdge(func(span int, sides []uint64) {
		switch {
		case len(sides) == 1:
			parts[span].OpenEdges++
		case len(sides) > 2:
			parts[span].BranchedEdges++
		case !s.agree(uint32(sides[0]), uint32(sides[1])):
			parts[span].MiswoundEdges++
		}
	})
	apex := s.somePoint(positions)
	parallel.Spans(m.Len(), span, func(start, end int) {
		sum := 0.
		for triangle := start; triangle < end; triangle++ {
			sum += s.cone(positions, triangle, &apex)
		}
		parts[start/span].Volume = sum
	})
	for _, part := range parts {
		total.OpenEdges += part.OpenEdges
		total.MiswoundEdges += part.MiswoundEdges
		total.BranchedEdges += part.BranchedEdges
		total.Volume += part.Volume
	}
	total.Volume /= 6
	return total
}

// somePoint returns the first finite corner.
// Volumes measured from it keep their precision far from the origin.
func (s surface) somePoint(positions [][3]float32) geom.Vec3 {
	for _, vertex := range s.corners {
		if p := geom.Widen(positions[vertex]); p.Finite() {
			return p
		}
	}
	return geom.Vec3{}
}

// cone returns six times the signed volume between a triangle and an apex, or 0 if that is not finite.
func (s surface) cone(positions [][3]float32, triangle int, apex *geom.Vec3) float64 {
	from := func(corner int) (x, y, z float64) {
		p := &positions[s.corners[3*triangle+corner]]
		return float64(p[0]) - apex[0], float64(p[1]) - apex[1], float64(p[2]) - apex[2]
	}
	ax, ay, az := from(0)
	bx, by, bz := from(1)
	cx, cy, cz := from(2)
	volume := float64(ax*(float64(by*cz)-float64(bz*cy))) + float64(ay*(float64(bz*cx)-float64(bx*cz))) + float64(az*(float64(bx*cy)-float64(by*cx)))
	if math.IsNaN(volume) || math.IsInf(volume, 0) {
		return 0
	}
	return volume
}
