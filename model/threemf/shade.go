package threemf

import (
	"fmt"
	"slices"

	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/model/internal/source"
	"github.com/trigon/trigon/model/internal/surface"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/scene"
	"github.com/trigon/trigon/texture"
)

var white = rgba{1, 1, 1, 1}

// A finish is what the triangles of one scene part have in common. The zero value is no colour.
type finish struct {
	textured             *group
	colored, translucent bool
}

// A skin is an object's mesh with its properties resolved.
type skin struct {
	*geometry
	home      *part
	filaments *group
	inherited swatch
	fault     error    // the first property that leads nowhere
	copies    []copied // for each position
}

// copied is the vertex that a position last became.
type copied struct {
	finish int // counted from 1
	vertex uint32
}

// shade turns an object's mesh into one scene part for each finish.
func (l *loader) shade(home *part, o *object, inherited swatch) ([]scene.Part, error) {
	count := len(o.indices) / 3
	if count == 0 {
		return nil, nil
	}
	if o.shaded {
		if err := l.AddPrimitives(int64(max(count, len(o.positions)/3))); err != nil {
			return nil, err
		}
	}
	o.shaded = true
	s := &skin{geometry: &o.geometry, home: home, filaments: &l.project.filaments, inherited: inherited}
	finishes, members := s.sort()
	if s.fault != nil {
		if err := l.Tolerate(l.Broken("object %d is drawn without some colours: %w", o.id, s.fault)); err != nil {
			return nil, err
		}
	}
	parts := make([]scene.Part, len(finishes))
	for i, f := range finishes {
		if err := l.fill(&parts[i], s, f, i+1, members[i]); err != nil {
			return nil, err
		}
	}
	return parts, nil
}

// look returns a triangle's group, or nil, and the entry for each corner.
func (s *skin) look(triangle uint32) (*group, [3]uint32) {
	g, entries := s.inherited.group, [3]uint32{s.inherited.entry, s.inherited.entry, s.inherited.entry}
	if s.properties != nil {
		switch p := s.properties[s.runs[triangle]]; p.pid {
		case defaultPID:
		case filamentPID:
			return s.filaments, p.entries
		default:
			if g, entries = s.home.groups[p.pid], p.entries; g == nil && s.fault == nil {
				s.fault = fmt.Errorf("the property group %d does not exist", p.pid)
			}
		}
	}
	if g == nil {
		return nil, entries
	}
	err, last := s.home.link(g), max(entries[0], entries[1], entries[2])
	switch {
	case err == nil && int(last) < g.size():
		return g, entries
	case s.fault != nil:
	case err != nil:
		s.fault = err
	default:
		s.fault = fmt.Errorf("a property group has no entry %d", last)
	}
	return nil, entries
}

// sort lists the finishes in order of first use, and the triangles of each.
func (s *skin) sort() (finishes []finish, members [][]uint32) {
	numbers, n := map[finish]int{}, -1
	for triangle := range uint32(len(s.indices) / 3) {
		var f finish
		if g, entries := s.look(triangle); g != nil && g.colors == nil {
			f.textured = g
		} else if g != nil {
			f.colored, f.translucent = true, g.color(entries[0])[3] < 1
		}
		if n < 0 || finishes[n] != f {
			var known bool
			if n, known = numbers[f]; !known {
				n = len(finishes)
				numbers[f], finishes, members = n, append(finishes, f), append(members, nil)
			}
		}
		members[n] = append(grow(members[n], 1), triangle)
	}
	return finishes, members
}

// color returns an entry as it is on a surface, where the alpha of a colour group means nothing.
func (g *group) color(entry uint32) rgba {
	c := g.colors[entry]
	if g.element == colorGroup {
		c[3] = 1
	}
	return c
}

// fill makes the part of one finish.
func (l *loader) fill(part *scene.Part, s *skin, f finish, number int, triangles []uint32) (err error) {
	v, indices := pipeline.Vertices{Positions: s.positions}, s.indices
	switch color, uniform := s.uniformColor(f, triangles); {
	case uniform:
		if f.colored {
			part.Material = newMaterial(color, f.translucent)
		}
		if 3*len(triangles) < len(s.indices) {
			v.Positions, _, indices = gather(s, number, triangles, func(*group, uint32) struct{} { return struct{}{} })
		}
	case f.colored:
		part.Material = newMaterial(white, f.translucent)
		v.Positions, v.Colors, indices = gather(s, number, triangles, (*group).color)
	case f.textured.layers == nil:
		part.Material = l.plainTexture(f.textured)
		v.Positions, v.UVs, indices = gather(s, number, triangles, func(g *group, entry uint32) [2]float32 { return g.uvs[entry] })
	default:
		top, single := f.textured.onlyTexture()
		if !single {
			l.atlases = append(l.atlases, &atlas{part: part, skin: s, group: f.textured, triangles: triangles})
			return nil
		}
		part.Material = l.flattenedTexture(f.textured, top)
		v.Positions, v.UVs, indices = gather(s, number, triangles, func(g *group, entry uint32) [2]float32 {
			return g.layers[top].uvs[g.entryOf(top, entry)]
		})
	}
	part.Mesh, err = pipeline.NewMesh(pipeline.Triangles, v, indices)
	return err
}

// uniformColor reports whether the triangles need no values at their corners.
func (s *skin) uniformColor(f finish, triangles []uint32) (rgba, bool) {
	if !f.colored {
		return rgba{}, f.textured == nil
	}
	g, entries := s.look(triangles[0])
	first := g.color(entries[0])
	return first, s.properties == nil || !slices.ContainsFunc(triangles, func(triangle uint32) bool {
		g, entries := s.look(triangle)
		return g.color(entries[0]) != first || g.color(entries[1]) != first || g.color(entries[2]) != first
	})
}

// gather returns the mesh of one finish's triangles, with a value for each vertex.
// A corner shares the latest copy of its position if the values agree.
func gather[T comparable](s *skin, finish int, triangles []uint32, valueOf func(*group, uint32) T) (positions [][3]float32, values []T, indices []uint32) {
	if s.copies == nil {
		s.copies = make([]copied, len(s.positions))
	}
	expected := min(3*len(triangles), len(s.positions)+len(s.positions)/8) + 1
	positions, values, indices = make([][3]float32, 0, expected), make([]T, 0, expected), make([]uint32, 0, 3*len(triangles)+1)
	for _, triangle := range triangles {
		g, entries := s.look(triangle)
		for corner, index := range s.indices[3*triangle:][:3] {
			value, latest := valueOf(g, entries[corner]), &s.copies[index]
			if latest.finish != finish || values[latest.vertex] != value {
				*latest = copied{finish, uint32(len(positions))}
				positions, values = append(grow(positions, 1), s.positions[index]), append(grow(values, 1), value)
			}
			indices = append(indices, latest.vertex)
		}
	}
	return positions, values, indices
}

// newMaterial returns a plastic. It is two-sided because slicers repair flipped triangles, so their authors never see them.
func newMaterial(color rgba, translucent bool) *material.PBR {
	m := surface.Plain(color)
	if translucent {
		m.Alpha = material.Blend
	}
	return m
}

func (l *loader) plainTexture(g *group) *material.PBR {
	if g.material == nil {
		g.material = newMaterial(white, false)
		l.WantTexture(g.material, l.image(g.picture), func(t *texture.Texture) {
			g.material.ColorMap = material.Map{Texture: t, Sampler: g.picture.sampler}
		})
	}
	return g.material
}

func (l *loader) image(p *picture) source.Image {
	return func() (*source.File, error) {
		entry := l.find(p.path)
		if entry == nil {
			return nil, l.Broken("the package lacks the texture %q", p.path)
		}
		l.imageLock.Lock()
		defer l.imageLock.Unlock()
		if l.images[entry] == nil {
			file, err := l.Entry(entry)
			if err != nil {
				return nil, err
			}
			l.images[entry] = file
		}
		return l.images[entry], nil
	}
}
