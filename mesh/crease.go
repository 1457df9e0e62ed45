package mesh

import (
	"math"
	"slices"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/meshdata"
	"github.com/trigon/trigon/internal/parallel"
	"github.com/trigon/trigon/pipeline"
)

// crowd is the most faces around a vertex that are compared pair by pair.
const crowd = 32

// splits lists new vertices, each a copy of an old one but for its normal, and the corners that move to them.
type splits struct {
	sources []uint32
	normals [][3]float32
	moves   []move
}

type move struct{ corner, split uint32 }

// smoothCreases gives each corner at a marked position the mean normal of the faces there whose
// cosine with its own is at least near. It returns the vertices that this calls for.
func (s *smoother) smoothCreases(near float64) []splits {
	starts, corners := s.cornersByPosition()
	const size = span / 8
	positions := len(starts) - 1
	batches := make([]splits, (positions+size-1)/size)
	parallel.Spans(positions, size, func(start, end int) {
		// The slack keeps rounding from parting faces that meet at exactly the crease angle.
		f := fan{smoother: s, near: float32(near - 1e-6)}
		for i := start; i < end; i++ {
			f.smooth(corners[starts[i]:starts[i+1]])
		}
		batches[start/size] = f.splits
	})
	return slices.DeleteFunc(batches, func(b splits) bool { return len(b.moves) == 0 })
}

// cornersByPosition sorts the corners at marked positions. Those at the ith are corners[starts[i]:starts[i+1]].
func (s *smoother) cornersByPosition() (starts, corners []uint32) {
	groups := s.marks
	for _, seam := range s.seams {
		groups[seam.first] |= groups[seam.vertex]
		groups[seam.vertex] = 0
	}
	count := uint32(0)
	for vertex, mark := range groups {
		if mark != 0 {
			count++
			groups[vertex] = count
		}
	}
	for _, seam := range s.seams {
		groups[seam.vertex] = groups[seam.first]
	}

	found := make([][]uint32, (len(s.corners)+3*span-1)/(3*span))
	parallel.Spans(len(s.corners), 3*span, func(start, end int) {
		var marked []uint32
		for i, vertex := range s.corners[start:end] {
			if groups[vertex] != 0 {
				marked = append(marked, uint32(start+i))
			}
		}
		found[start/(3*span)] = marked
	})
	// A counting sort. Groups count from one, so that filling each leaves starts[group] at the next one's start.
	starts = make([]uint32, count+2)
	for _, marked := range found {
		for _, corner := range marked {
			starts[groups[s.corners[corner]]+1]++
		}
	}
	for i := range count + 1 {
		starts[i+1] += starts[i]
	}
	corners = make([]uint32, starts[count+1])
	for _, marked := range found {
		for _, corner := range marked {
			next := &starts[groups[s.corners[corner]]]
			corners[*next] = corner
			*next++
		}
	}
	return starts[:count+1], corners
}

// A fan smooths the corners around one position after another.
type fan struct {
	*smoother
	splits splits
	near   float32
	faces  []face
	pools  []face
}

// A face is the unit normal of a triangle, and its share in the normals at one of its corners.
type face struct{ x, y, z, weight float32 }

func (f *fan) smooth(corners []uint32) {
	f.faces = f.faces[:0]
	for _, corner := range corners {
		f.faces = append(f.faces, f.faceAt(corner))
	}
	others := f.faces
	if len(others) > crowd {
		others = f.pool()
	}
	firstSplit := len(f.splits.sources)
	for i, corner := range corners {
		own := f.faces[i]
		if own.weight == 0 {
			continue
		}
		var x, y, z float32
		for _, other := range others {
			if float32(own.x*other.x)+float32(own.y*other.y)+float32(own.z*other.z) >= f.near {
				x, y, z = x+float32(other.x*other.weight), y+float32(other.y*other.weight), z+float32(other.z*other.weight)
			}
		}
		if mean := direction(x, y, z); mean.weight > 0 {
			own = mean
		}
		f.assign(corner, [3]float32{own.x, own.y, own.z}, firstSplit)
	}
}

// faceAt weighs a triangle by its area, and by its angle at the corner so that it matters little how a quad was cut.
func (f *fan) faceAt(corner uint32) face {
	triangle, at := f.corners[corner-corner%3:][:3], corner%3
	result := direction(meshdata.FaceNormal(&f.positions[triangle[0]], &f.positions[triangle[1]], &f.positions[triangle[2]]))
	if result.weight > 0 {
		p, q, r := &f.positions[triangle[at]], &f.positions[triangle[(at+1)%3]], &f.positions[triangle[(at+2)%3]]
		along := float32((q[0]-p[0])*(r[0]-p[0])) + float32((q[1]-p[1])*(r[1]-p[1])) + float32((q[2]-p[2])*(r[2]-p[2]))
		// This stands for the angle: it runs from 0 to 2, and two that make a right angle add up to 1.
		angle := result.weight / (result.weight + max(along, -along))
		if along < 0 {
			angle = 2 - angle
		}
		result.weight = float32(result.weight * angle)
	}
	return result
}

// direction returns a vector's direction, weighted by its length, or the zero face if it has none.
func direction(x, y, z float32) face {
	wideX, wideY, wideZ := float64(x), float64(y), float64(z)
	length := math.Sqrt(float64(wideX*wideX) + float64(wideY*wideY) + float64(wideZ*wideZ))
	if !(length > 0 && length < math.MaxFloat32) {
		return face{}
	}
	scale := 1 / length
	return face{float32(wideX * scale), float32(wideY * scale), float32(wideZ * scale), float32(length)}
}

// pool merges faces of about the same direction, so that the apex of a large fan takes linear time.
func (f *fan) pool() []face {
	const side = 7
	var cells [side * side * side]geom.Vec3
	cell := func(c float32) int { return int(float32(c*(side/2)) + side/2 + .5) }
	for _, face := range f.faces {
		sum := &cells[(cell(face.x)*side+cell(face.y))*side+cell(face.z)]
		*sum = sum.Add(geom.Widen([3]float32{face.x, face.y, face.z}).Scale(float64(face.weight)))
	}
	f.pools = f.pools[:0]
	for _, sum := range &cells {
		if sum != (geom.Vec3{}) {
			f.pools = append(f.pools, direction(float32(sum[0]), float32(sum[1]), float32(sum[2])))
		}
	}
	return f.pools
}

// assign gives a corner its normal. The first corner of a vertex keeps it, and clears its mark;
// the others share it or one of the splits since firstSplit where they can.
func (f *fan) assign(corner uint32, normal [3]float32, firstSplit int) {
	vertex, s := f.corners[corner], &f.splits
	if f.marks[vertex] != 0 {
		f.marks[vertex], f.normals[vertex] = 0, normal
	}
	if f.normals[vertex] == normal {
		return
	}
	split := max(firstSplit, len(s.sources)-crowd)
	for split < len(s.sources) && (s.sources[split] != vertex || s.normals[split] != normal) {
		split++
	}
	if split == len(s.sources) {
		s.sources, s.normals = append(s.sources, vertex), append(s.normals, normal)
	}
	s.moves = append(s.moves, move{corner, uint32(split)})
}

func splitVertices(vertices pipeline.Vertices, corners []uint32, batches []splits) (pipeline.Vertices, []uint32) {
	count := len(vertices.Positions)
	indices := meshdata.Roomy[uint32](len(corners))
	parallel.Spans(len(corners), 8*span, func(start, end int) { copy(indices[start:end], corners[start:end]) })
	var sources []uint32
	for _, batch := range batches {
		for _, move := range batch.moves {
			indices[move.corner] = uint32(count+len(sources)) + move.split
		}
		sources = append(sources, batch.sources...)
	}
	vertices = gather(vertices, count, sources)
	for _, batch := range batches {
		count += copy(vertices.Normals[count:], batch.normals)
	}
	return vertices, indices
}
