package mesh

import (
	"math"
	"runtime"
	"sync/atomic"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/meshdata"
	"github.com/trigon/trigon/internal/parallel"
	"github.com/trigon/trigon/pipeline"
)

// SmoothNormals returns m with normals that are smooth where triangles meet at
// up to the crease angle, in radians, and sharp elsewhere. Vertices on creases
// are split. Where the surface is cut by repeated vertices, as along a UV seam
// or in a triangle soup, it is smoothed as if it were whole. Larger triangles
// weigh more. Lines and points are returned as they are.
func SmoothNormals(m *pipeline.Mesh, crease float64) *pipeline.Mesh {
	if m.Topology() != pipeline.Triangles || m.Len() == 0 {
		return m
	}
	vertices := m.Vertices()
	count := len(vertices.Positions)
	s := smoother{positions: vertices.Positions, corners: corners(m), normals: meshdata.Roomy[[3]float32](count), marks: make([]uint32, count)}

	// Every thread reads all the indices, so that each sum is made in one order. More than a few gain nothing.
	threads := min(runtime.GOMAXPROCS(0), 4)
	parallel.Spans(count, max(span, (count+threads-1)/threads), s.sumFaces)
	s.joinSeams()
	parallel.Spans(count, span, s.normalize)

	// Faces within half the angle of their mean are within the angle of each other.
	near := geom.Cos(float64(crease / 2))
	if crease < math.Pi {
		parallel.Spans(m.Len(), span, func(start, end int) { s.markCreases(s.corners[3*start:3*end], near) })
	}
	indices := m.Indices()
	vertices.Normals = s.normals
	if s.creased.Load() {
		if batches := s.smoothCreases(geom.Cos(crease)); len(batches) > 0 {
			vertices, indices = splitVertices(vertices, s.corners, batches)
		}
	}
	return rebuild(m, vertices, indices)
}

type smoother struct {
	positions [][3]float32
	corners   []uint32
	normals   [][3]float32
	// marks is first nonzero for the vertices of open edges, and later for those that may be on a crease.
	marks   []uint32
	seams   []seam
	creased atomic.Bool
}

// A seam is a vertex that repeats the position of an earlier one.
type seam struct{ vertex, first uint32 }

// sumFaces adds up the normals of the triangles around the vertices from start to end.
//
// It also marks open edges. Around a vertex inside a surface, each neighbour comes up twice, so
// their hashes cancel. Only the other vertices, which are few, have to be matched by position.
func (s *smoother) sumFaces(start, end int) {
	positions, normals, marks := s.positions, s.normals[start:end], s.marks[start:end]
	clear(normals) // Writing first takes one page fault where reading first takes two.
	clear(marks)
	offset, count := uint32(start), uint32(end-start)
	for corners := s.corners; len(corners) >= 3; corners = corners[3:] {
		a, b, c := corners[0]-offset, corners[1]-offset, corners[2]-offset
		if min(a, b, c) >= count {
			continue
		}
		x, y, z := meshdata.FaceNormal(&positions[corners[0]], &positions[corners[1]], &positions[corners[2]])
		if (x+y+z)*0 != 0 {
			x, y, z = 0, 0, 0
		}
		hashA, hashB, hashC := scramble(corners[0]), scramble(corners[1]), scramble(corners[2])
		add := func(vertex, neighbours uint32) {
			if vertex < count {
				n := &normals[vertex]
				n[0], n[1], n[2] = n[0]+x, n[1]+y, n[2]+z
				marks[vertex] ^= neighbours
			}
		}
		add(a, hashB^hashC)
		add(b, hashC^hashA)
		add(c, hashA^hashB)
	}
}

func scramble(vertex uint32) uint32 { return uint32(uint64(vertex) * 0x9e3779b97f4a7c15 >> 32) }

// joinSeams gives the open vertices at each position the sum of all their normals, and clears the marks.
func (s *smoother) joinSeams() {
	open := 0
	for _, mark := range s.marks {
		if mark != 0 {
			open++
		}
	}
	if open == 0 {
		return
	}
	seen := newMatcher(open)
	s.seams = make([]seam, 0, open)
	for vertex, mark := range s.marks {
		if mark == 0 {
			continue
		}
		s.marks[vertex] = 0
		if first := seen.firstAt(s.positions, uint32(vertex)); first != uint32(vertex) {
			s.seams = append(s.seams, seam{uint32(vertex), first})
			sum, n := &s.normals[first], &s.normals[vertex]
			sum[0], sum[1], sum[2] = sum[0]+n[0], sum[1]+n[1], sum[2]+n[2]
		}
	}
	for _, seam := range s.seams {
		s.normals[seam.vertex] = s.normals[seam.first]
	}
}

func (s *smoother) normalize(start, end int) {
	for i := start; i < end; i++ {
		n := &s.normals[i]
		x, y, z := float64(n[0]), float64(n[1]), float64(n[2])
		if squared := square(x, y, z); squared > 0 {
			scale := 1 / math.Sqrt(squared)
			n[0], n[1], n[2] = float32(x*scale), float32(y*scale), float32(z*scale)
		}
	}
}

// markCreases marks the vertices whose normal has a cosine below near with that of one of their triangles.
func (s *smoother) markCreases(corners []uint32, near float64) {
	positions, normals := s.positions, s.normals
	for ; len(corners) >= 3; corners = corners[3:] {
		x, y, z := meshdata.FaceNormal(&positions[corners[0]], &positions[corners[1]], &positions[corners[2]])
		least := float32(near * math.Sqrt(square(float64(x), float64(y), float64(z))))
		far := func(vertex uint32) bool {
			n := &normals[vertex]
			return float32(n[0]*x)+float32(n[1]*y)+float32(n[2]*z) < least
		}
		if far(corners[0]) || far(corners[1]) || far(corners[2]) {
			for _, vertex := range corners[:3] {
				if far(vertex) {
					setOnce(&s.marks[vertex])
				}
			}
			if !s.creased.Load() {
				s.creased.Store(true)
			}
		}
	}
}

func setOnce(mark *uint32) {
	if atomic.LoadUint32(mark) == 0 {
		atomic.StoreUint32(mark, 1)
	}
}
