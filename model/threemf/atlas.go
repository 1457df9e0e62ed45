package threemf

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/parallel"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/scene"
	"github.com/trigon/trigon/texture"
)

const (
	atlasTexels = 2 << 20 // for all of a model's atlases, not counting margins
	widestCell  = 1024
)

// An atlas is a texture with a cell for each triangle, into which layers
// that each have their own coordinates are blended.
type atlas struct {
	part      *scene.Part
	skin      *skin
	group     *group
	triangles []uint32

	cells  []cell
	size   image.Point
	images []*image.NRGBA // of each layer
}

// A cell holds a triangle whose longest side lies along its top, within a margin of one texel.
type cell struct {
	triangle     uint32
	first        int     // the corner at the top left
	apex         float32 // how far along that side the opposite corner lies, from 0 to 1
	base, height float64 // in the mesh's units
	inner        image.Rectangle
}

func (l *loader) layOutAtlases() error {
	for _, a := range l.atlases {
		a.pack(a.measure(), atlasTexels/float64(len(l.atlases)))
		if err := l.AddUnpacked(4 * int64(a.size.X) * int64(a.size.Y)); err != nil {
			return err
		}
		if max(a.size.X, a.size.Y) > l.Limits.TextureSide {
			return l.OverLimit("the layered textures need more than the limit of %d pixels a side", l.Limits.TextureSide)
		}
		mesh, err := pipeline.NewUnindexedMesh(pipeline.Triangles, a.vertices())
		if err != nil {
			return err
		}
		*a.part = scene.Part{Mesh: mesh, Material: newMaterial(white, false)}
		a.images = make([]*image.NRGBA, len(a.group.layers))
		for i, layer := range a.group.layers {
			if layer.textured() {
				l.WantTexture(a.part.Material, l.image(layer.picture), func(t *texture.Texture) { a.images[i] = t.Image() })
			}
		}
		l.AfterTextures(a.bake)
	}
	return nil
}

func (a *atlas) position(triangle uint32, corner int) [3]float32 {
	return a.skin.positions[a.skin.indices[3*int(triangle)+corner%3]]
}

// measure makes the cells, and returns their area.
func (a *atlas) measure() (area float64) {
	a.cells = make([]cell, len(a.triangles))
	for i, triangle := range a.triangles {
		c := cell{triangle: triangle}
		for first := range 3 {
			start := geom.Widen(a.position(triangle, first))
			along, across := geom.Widen(a.position(triangle, first+1)).Sub(start), geom.Widen(a.position(triangle, first+2)).Sub(start)
			if length := along.Length(); length > c.base && along.Finite() && across.Finite() {
				c.first, c.base = first, length
				c.apex, c.height = float32(along.Dot(across)/along.Dot(along)), along.Cross(across).Length()/length
			}
		}
		// A sliver takes whole rows of texels however thin it is.
		a.cells[i], area = c, area+float64(c.base*max(c.height, c.base/256))
	}
	return area
}

// pack gives the cells about so many texels, and sets them in rows from the tallest down.
func (a *atlas) pack(area, texels float64) {
	density, total, width := math.Sqrt(texels/cmp.Or(area, 1)), 0, 0
	side := func(length float64) int { return int(min(max(math.Ceil(length*density), 1), widestCell)) }
	for i := range a.cells {
		c := &a.cells[i]
		c.inner.Max = image.Pt(side(c.base), side(c.height))
		total, width = total+(c.inner.Dx()+2)*(c.inner.Dy()+2), max(width, c.inner.Dx()+2)
	}
	width = max(width, int(math.Sqrt(float64(total))))
	tallest := make([]*cell, len(a.cells))
	for i := range tallest {
		tallest[i] = &a.cells[i]
	}
	slices.SortFunc(tallest, func(c, d *cell) int { return cmp.Or(d.inner.Dy()-c.inner.Dy(), cmp.Compare(c.triangle, d.triangle)) })
	var at image.Point
	for _, c := range tallest {
		if at.X+c.inner.Dx()+2 > width {
			at = image.Pt(0, a.size.Y)
		}
		c.inner = c.inner.Add(at).Add(image.Pt(1, 1))
		at.X = c.inner.Max.X + 1
		a.size = image.Pt(max(a.size.X, at.X), max(a.size.Y, c.inner.Max.Y+1))
	}
}

func (a *atlas) vertices() pipeline.Vertices {
	n := 3 * len(a.cells)
	v := pipeline.Vertices{Positions: make([][3]float32, n, n+1), UVs: make([][2]float32, n, n+1)}
	for i, c := range a.cells {
		for k, within := range [3][2]float32{{0, 0}, {1, 0}, {c.apex, 1}} {
			x := float32(c.inner.Min.X) + float32(within[0]*float32(c.inner.Dx()))
			y := float32(c.inner.Min.Y) + float32(within[1]*float32(c.inner.Dy()))
			corner := (c.first + k) % 3
			v.Positions[3*i+corner] = a.position(c.triangle, corner)
			v.UVs[3*i+corner] = [2]float32{x / float32(a.size.X), y / float32(a.size.Y)}
		}
	}
	return v
}

func (a *atlas) bake() {
	img := image.NewNRGBA(image.Rectangle{Max: a.size})
	parallel.For(len(a.cells), func(i int) { a.bakeCell(img, &a.cells[i]) })
	// Smaller mip levels would blend unrelated cells.
	a.part.Material.ColorMap = material.Map{Texture: texture.New(img), Sampler: texture.Sampler{Mip: texture.MipNone}}
}

func (a *atlas) bakeCell(img *image.NRGBA, c *cell) {
	layers := a.group.layers
	_, entries := a.skin.look(c.triangle)
	var corners [mostLayers][3]rgba // colours, or UVs in the first two channels
	for i, layer := range layers {
		for k := range 3 {
			if entry := a.group.entryOf(i, entries[(c.first+k)%3]); layer.textured() {
				copy(corners[i][k][:], layer.uvs[entry][:])
			} else {
				corners[i][k] = layer.colors[entry]
			}
		}
	}
	for y := c.inner.Min.Y - 1; y <= c.inner.Max.Y; y++ {
		down := min(max((float32(y-c.inner.Min.Y)+.5)/float32(c.inner.Dy()), 0), 1)
		// The triangle narrows downwards, and no filter reaches this row from two rows up.
		narrowed := float32(max(y-2-c.inner.Min.Y, 0)) / float32(c.inner.Dy()) * float32(c.inner.Dx())
		left, right := c.inner.Min.X+int(narrowed*c.apex), c.inner.Max.X-int(narrowed*(1-c.apex))
		for x := left - 1; x <= right; x++ {
			// Texels outside the triangle take the colour of its edge.
			along := min(max((float32(x-c.inner.Min.X)+.5)/float32(c.inner.Dx())-float32(c.apex*down), 0), 1-down)
			setTexel(img, x, y, composite(layers, func(i int) rgba {
				value := addScaled(addScaled(addScaled(rgba{}, corners[i][0], 1-along-down), corners[i][1], along), corners[i][2], down)
				if layers[i].textured() {
					return layers[i].sample(a.images[i], [2]float32(value[:]))
				}
				return value
			}))
		}
	}
}
