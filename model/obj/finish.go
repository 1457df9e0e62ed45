package obj

import (
	"fmt"

	"github.com/trigon/trigon/model/internal/surface"
	"github.com/trigon/trigon/model/internal/text"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/scene"
)

func (m *merger) finish() (*scene.Scene, error) {
	if n := m.lists.Positions.Len(); int(m.furthest.number) > n {
		fault := fmt.Sprintf("vertex number %d is out of range: there are %d vertices", m.furthest.number, n)
		return nil, text.Locate(m.file, m.furthestPiece, &text.SyntaxError{At: m.furthest.at, Message: fault})
	}
	if len(m.lists.Colors) == 0 && len(m.polypaint) == 4*m.lists.Positions.Len() {
		for p := m.polypaint; len(p) > 0; p = p[4:] {
			m.lists.Colors = append(m.lists.Colors, surface.Color(float64(p[1])/255, float64(p[2])/255, float64(p[3])/255))
		}
	}
	lists, transform := m.lists.Finish(1)
	parts, err := m.parts(lists)
	if err != nil {
		return nil, err
	}
	err = m.library.load(parts)
	return surface.Scene(parts, transform), err
}

func (m *merger) parts(lists pipeline.Vertices) ([]surface.Part, error) {
	const freeForm = "free-form curves and surfaces are not supported; export them as polygons"
	bare := pipeline.Vertices{Positions: lists.Positions, Colors: lists.Colors}
	switch {
	case m.faces.Len()+len(m.lines.indices)+len(m.points.indices) > 0:
	case m.anyFreeForm:
		return nil, m.file.Unsupported(freeForm)
	case lists.UVs != nil:
		return nil, m.file.CutOff("it has texture coordinates, but no faces")
	default:
		if len(lists.Normals) == len(lists.Positions) {
			bare.Normals = lists.Normals
		}
		return surface.Cloud(bare)
	}
	if m.anyFreeForm {
		m.file.Warn("%s: %s", m.file.Name, freeForm)
	}
	parts, err := m.triangles(bare, lists)
	if err != nil {
		return nil, err
	}
	lines, err := surface.Split(m.file, pipeline.Lines, bare, m.lines.indices, m.lines.runs)
	if err != nil {
		return nil, err
	}
	points, err := surface.Split(m.file, pipeline.Points, bare, m.points.indices, m.points.runs)
	return append(append(parts, lines...), points...), err
}

func (m *merger) triangles(bare, lists pipeline.Vertices) ([]surface.Part, error) {
	indices := m.faces.Indices
	if len(indices) == 0 {
		return nil, nil
	}
	given := m.anyNormal && lists.Normals != nil
	grouped := len(m.groups) > 0
	flat := !given && m.groups != nil && !grouped || m.faceted && !m.anyCurved
	if flat && m.combiner != nil && lists.UVs == nil {
		for i, index := range indices {
			indices[i] = m.combiner.Keys[index].Position
		}
		m.combiner, m.pattern = nil, pattern{}
	}
	needsNormals := !flat && (given || grouped && !m.anyNormal)
	v, group := m.vertices(bare, lists, needsNormals)
	if err := m.faces.Recut(m.file, v.Positions); err != nil {
		return nil, err
	}
	if needsNormals {
		surface.FitNormals(v, indices, group)
	} else if m.runs.Unflatten(); !flat {
		return surface.SplitSmooth(m.file, v, indices, m.runs)
	}
	return surface.Split(m.file, pipeline.Triangles, v, indices, m.runs)
}

// vertices returns what the faces' indices refer to. Normals that the file
// lacks are zero, and group says which of those are to be the same.
func (m *merger) vertices(bare, lists pipeline.Vertices, withNormals bool) (v pipeline.Vertices, group func(uint32) uint32) {
	if m.combiner == nil {
		if m.pattern.uvs != 0 && lists.UVs != nil {
			bare.UVs = resize(lists.UVs, len(bare.Positions))
		}
		if m.pattern.normals == 0 {
			lists.Normals = nil
		}
		if withNormals {
			bare.Normals = resize(lists.Normals, len(bare.Positions))
		}
		return bare, surface.Alone
	}
	v = m.combiner.Spread(bare)
	if lists.UVs != nil {
		v.UVs = surface.Values(m.combiner, func(a attribute) [2]float32 { return lookUp(lists.UVs, a.uv) })
	}
	if withNormals {
		v.Normals = surface.Values(m.combiner, func(a attribute) [3]float32 { return lookUp(lists.Normals, a.normal) })
	}
	var shared surface.Combiner[int32]
	numbers := make([]uint32, len(m.combiner.Keys)) // each plus 1, once it is asked for
	return v, func(vertex uint32) uint32 {
		if numbers[vertex] == 0 {
			key := &m.combiner.Keys[vertex]
			numbers[vertex] = 1 + shared.Vertex(key.Position, key.Attribute.normal)
		}
		return numbers[vertex] - 1
	}
}

// lookUp gives zero for a number out of range: exporters write corners such as 1/1/1 whatever lists they have.
func lookUp[T any](list []T, number int32) (value T) {
	if number >= 1 && int(number) <= len(list) {
		return list[number-1]
	}
	return value
}

func resize[T any](list []T, n int) []T {
	list, _ = surface.Extend(list, max(0, n-len(list)), 0)
	return list[:n]
}
