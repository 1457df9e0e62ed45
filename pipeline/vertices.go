package pipeline

import (
	"fmt"
	"slices"
)

// Vertices holds one slice for each attribute. Positions is required; each of
// the others is nil or just as long.
type Vertices struct {
	Positions [][3]float32
	Normals   [][3]float32 // nil shades each triangle flat
	Tangents  [][4]float32 // w is the handedness, 1 or -1; nil derives them from each triangle's UVs
	Colors    [][4]float32 // linear RGB and straight alpha
	UVs       [][2]float32 // (0, 0) is a texture's top left corner
	UVs1      [][2]float32 // a second set
	Extra     []Attribute  // for your own shaders
}

// An Attribute is a value of your own for each vertex.
type Attribute struct {
	Values        []float32 // Size numbers for each vertex
	Size          int       // 1 to 4
	Interpolation Interpolation
}

// Interpolation says how an attribute varies across a triangle.
type Interpolation uint8

// The kinds of interpolation.
const (
	Perspective Interpolation = iota // linear on the surface
	Linear                           // linear in the picture
	Flat                             // the value of the primitive's first vertex
)

func (v *Vertices) check() error {
	n := len(v.Positions)
	for _, attribute := range [...]struct {
		name   string
		length int
	}{{"Normals", len(v.Normals)}, {"Tangents", len(v.Tangents)}, {"Colors", len(v.Colors)}, {"UVs", len(v.UVs)}, {"UVs1", len(v.UVs1)}} {
		if attribute.length != 0 && attribute.length != n {
			return fmt.Errorf("attribute %s has %d values for %d positions", attribute.name, attribute.length, n)
		}
	}
	for i, extra := range v.Extra {
		if extra.Size < 1 || extra.Size > 4 {
			return fmt.Errorf("attribute Extra[%d] has size %d, and not 1 to 4", i, extra.Size)
		}
		if len(extra.Values) != n*extra.Size {
			return fmt.Errorf("attribute Extra[%d] has %d numbers for %d positions of size %d", i, len(extra.Values), n, extra.Size)
		}
	}
	return nil
}

// padded returns v with room for a load of four numbers at the last vertex.
func (v Vertices) padded() Vertices {
	v.Positions = roomy(v.Positions, overreach)
	if len(v.Normals) > 0 {
		v.Normals = roomy(v.Normals, overreach)
	}
	v.Extra = slices.Clone(v.Extra)
	for i, extra := range v.Extra {
		v.Extra[i].Values = roomy(extra.Values, 4-extra.Size)
	}
	return v
}

// slice returns the vertices from one number up to another.
func (v Vertices) slice(from, to int) Vertices {
	v.Positions, v.Normals, v.Tangents = part(v.Positions, from, to), part(v.Normals, from, to), part(v.Tangents, from, to)
	v.Colors, v.UVs, v.UVs1 = part(v.Colors, from, to), part(v.UVs, from, to), part(v.UVs1, from, to)
	v.Extra = slices.Clone(v.Extra)
	for i, extra := range v.Extra {
		v.Extra[i].Values = part(extra.Values, from*extra.Size, to*extra.Size)
	}
	return v
}

func part[T any](list []T, from, to int) []T {
	if len(list) == 0 {
		return nil
	}
	return list[from:to]
}
