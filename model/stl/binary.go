package stl

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/trigon/trigon/internal/meshdata"
	"github.com/trigon/trigon/model/internal/source"
	"github.com/trigon/trigon/model/internal/surface"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/scene"
)

const (
	commentSize = 80
	headerSize  = commentSize + 4
	facetSize   = 50
	batch       = 4096 // facets that are read at a time
)

// A facet is a normal, three corners and a 16-bit attribute.
type facet [facetSize]byte

func (r *facet) number(i int) float32 {
	return math.Float32frombits(binary.LittleEndian.Uint32(r[4*i:]))
}

func (r *facet) attribute() uint16 { return binary.LittleEndian.Uint16(r[facetSize-2:]) }

func (r *facet) corners(to *[3][3]float32) {
	to[0][0], to[0][1], to[0][2] = r.number(3), r.number(4), r.number(5)
	to[1][0], to[1][1], to[1][2] = r.number(6), r.number(7), r.number(8)
	to[2][0], to[2][1], to[2][2] = r.number(9), r.number(10), r.number(11)
}

// plausible tells a facet from padding and from other data, by its normal and the size of its numbers.
func (r *facet) plausible() bool {
	var corners [3][3]float32
	r.corners(&corners)
	for i := range 12 {
		if size := math.Abs(float64(r.number(i))); i < 3 && size > 1.01 || i >= 3 && !(size < 1e12) {
			return false
		}
	}
	return corners[0] != corners[1] && corners[1] != corners[2]
}

func statedCount(f *source.File) uint32 { return binary.LittleEndian.Uint32(f.Head()[commentSize:]) }

func hasStatedSize(f *source.File) bool {
	return len(f.Head()) >= headerSize && (statedCount(f) > 0 || f.Extension() == ".stl") && f.Size() == headerSize+facetSize*int64(statedCount(f))
}

// startsWithFacets reports whether most of the file's start reads as facets.
func startsWithFacets(f *source.File) bool {
	good, all := 0, 0
	for data := f.Head()[min(headerSize, len(f.Head())):]; len(data) >= facetSize; data = data[facetSize:] {
		if r := (*facet)(data); r.plausible() {
			good, all = good+1, all+1
		} else if *r != (facet{}) {
			all++
		}
	}
	return good > all*3/4
}

// countFacets trusts the file's length where an exporter never filled in the count, or got it wrong.
func countFacets(f *source.File) (int64, error) {
	if len(f.Head()) < headerSize {
		return 0, f.CutOff("a binary STL has a header of %d bytes", headerSize)
	}
	stated, held := int64(statedCount(f)), (f.Size()-headerSize)/facetSize
	whole := (f.Size()-headerSize)%facetSize == 0
	const blanks = 0x20202020
	switch {
	case stated == held:
		return held, nil
	case stated < held:
		var next facet
		if err := f.Fill(next[:], headerSize+facetSize*stated); err != nil {
			return 0, err
		}
		if stated > 0 && (!whole || !next.plausible()) {
			return stated, nil
		}
		if whole {
			return held, nil
		}
	case whole && held > 0 && (stated == blanks || stated == math.MaxUint32 || int64(bits.ReverseBytes32(uint32(stated))) == held):
		return held, nil
	}
	if held > 0 && !startsWithFacets(f) {
		return 0, f.Broken("this is not an STL file: it is not text, and its bytes do not read as facets")
	}
	if stated == 0 {
		return 0, f.CutOff("facet %d is incomplete", held+1)
	}
	return 0, f.CutOff("its header counts %d facets, but it holds %d", stated, held)
}

func decodeBinary(f *source.File) (*scene.Node, error) {
	count, err := countFacets(f)
	if err != nil {
		return nil, err
	}
	if err := f.AddPrimitives(count); err != nil {
		return nil, err
	}
	positions := meshdata.Roomy[[3]float32](int(3*count + min(count, flag)))[:3*count]
	attributes := make([]uint16, count)
	err = eachBatch(f, len(attributes), func(first int, data []byte) {
		for i := first; len(data) >= facetSize; i, data = i+1, data[facetSize:] {
			(*facet)(data).corners((*[3][3]float32)(positions[3*i:]))
			if attribute := (*facet)(data).attribute(); attribute != 0 { // most files leave these pages untouched
				attributes[i] = attribute
			}
		}
	})
	if err != nil {
		return nil, err
	}

	groups, places := groupByColor(f.Head()[:commentSize], attributes)
	if places != nil { // reading again takes no second copy of the corners
		positions = positions[:len(positions)+len(groups)]
		err = eachBatch(f, len(places), func(first int, data []byte) {
			for i := first; len(data) >= facetSize; i, data = i+1, data[facetSize:] {
				(*facet)(data).corners((*[3][3]float32)(positions[places[i]:]))
			}
		})
		if err != nil {
			return nil, err
		}
	}
	node := &scene.Node{Transform: surface.Reframe(positions)}
	for _, group := range groups {
		mesh, err := pipeline.NewUnindexedMesh(pipeline.Triangles, pipeline.Vertices{Positions: positions[:3*group.facets]})
		if err != nil {
			return nil, err
		}
		node.Parts = append(node.Parts, scene.Part{Mesh: mesh, Material: group.material})
		positions = positions[3*group.facets+1 : cap(positions)]
	}
	return node, nil
}

// eachBatch passes all facets to use, from several goroutines.
func eachBatch(f *source.File, count int, use func(first int, data []byte)) error {
	return source.Each(f.Job, (count+batch-1)/batch, func(i int, buffer *[]byte) error {
		if *buffer == nil {
			*buffer = make([]byte, min(count, batch)*facetSize)
		}
		data := (*buffer)[:min(batch, count-i*batch)*facetSize]
		err := f.Fill(data, headerSize+int64(i)*batch*facetSize)
		if err == nil {
			use(i*batch, data)
		}
		return err
	})
}
