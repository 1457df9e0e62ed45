package threemf

import (
	"image"
	"math"
	"slices"
	"sync"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/parallel"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/texture"
)

// onlyTexture returns the textured layer of a multiproperty, if it has just one, on colours that never vary.
func (g *group) onlyTexture() (top int, ok bool) {
	if g.top == 0 {
		g.top = 1 + slices.IndexFunc(g.layers, layer.textured)
		for i, below := range g.layers {
			varies := func(stack []uint32) bool { return entryIn(stack, i) != entryIn(g.stacks[0], i) }
			if below.textured() && (i != g.top-1 || below.picture.bounded != [2]bool{}) || !below.textured() && slices.ContainsFunc(g.stacks, varies) {
				g.top = -1
			}
		}
	}
	return g.top - 1, g.top > 0
}

// flattenedTexture returns the material of such a multiproperty, with the colours blended into the texture.
func (l *loader) flattenedTexture(g *group, top int) *material.PBR {
	if g.material != nil {
		return g.material
	}
	flatten := func(texel rgba) rgba {
		return composite(g.layers, func(i int) rgba {
			if i == top {
				return texel
			}
			return g.layers[i].colors[g.entryOf(i, 0)]
		})
	}
	m := newMaterial(flatten(g.layers[top].nothing()), false)
	l.WantTexture(m, l.image(g.layers[top].picture), func(t *texture.Texture) {
		m.Color, m.ColorMap = white, material.Map{Texture: t, Sampler: g.layers[top].picture.sampler}
		size := t.Size()
		if top > 0 && top == len(g.layers)-1 && !g.layers[top].multiply && t.Opaque() {
			return
		}
		if err := l.AddUnpacked(4 * int64(size.X) * int64(size.Y)); err != nil {
			l.Warn("%v; a texture is drawn without its other layers", err)
			return
		}
		from, to := t.Image(), image.NewNRGBA(image.Rectangle{Max: size})
		parallel.For(size.Y, func(y int) {
			for x := range size.X {
				setTexel(to, x, y, flatten(texelAt(from, x, y)))
			}
		})
		m.ColorMap.Texture = texture.New(to)
	})
	g.material = m
	return m
}

// nothing returns the colour with which a layer changes nothing.
func (l layer) nothing() rgba {
	if l.multiply {
		return white
	}
	return rgba{1, 1, 1, 0}
}

// sample reads a textured layer, whose image is nil if it is missing.
func (l layer) sample(img *image.NRGBA, uv [2]float32) rgba {
	if img == nil {
		return l.nothing()
	}
	var near [2][2]int
	var share [2]float32
	size, sampler := img.Rect.Size(), l.picture.sampler
	for axis, n := range [2]int{size.X, size.Y} {
		const farthest = 1 << 14
		if outside := uv[axis] < 0 || uv[axis] > 1; outside && l.picture.bounded[axis] || !(math.Abs(float64(uv[axis])) < farthest) {
			return l.nothing()
		}
		at := float64(float64(uv[axis])*float64(n)) - .5
		if sampler.Magnify == texture.Nearest {
			at = math.Floor(at + .5)
		}
		low, mode := math.Floor(at), [2]texture.Wrap{sampler.WrapU, sampler.WrapV}[axis]
		near[axis], share[axis] = [2]int{wrap(int(low), n, mode), wrap(int(low)+1, n, mode)}, float32(at-low)
	}
	var c rgba
	for j, down := range [2]float32{1 - share[1], share[1]} {
		for i, across := range [2]float32{1 - share[0], share[0]} {
			c = addScaled(c, texelAt(img, near[0][i], near[1][j]), across*down)
		}
	}
	return c
}

func wrap(i, n int, mode texture.Wrap) int {
	switch {
	case mode == texture.Clamp || uint(i) < uint(n):
		return min(max(i, 0), n-1)
	case mode == texture.Repeat:
		return (i%n + n) % n
	}
	i = (i%(2*n) + 2*n) % (2 * n)
	return min(i, 2*n-1-i)
}

func texelAt(img *image.NRGBA, x, y int) rgba {
	p, linear := img.Pix[y*img.Stride+4*x:][:4], geom.SRGBTable()
	return rgba{linear[p[0]], linear[p[1]], linear[p[2]], float32(p[3]) / 255}
}

// encodeSteps is fine enough for every 8-bit colour to come back unchanged.
const encodeSteps = 4095

var encodeTable = sync.OnceValue(func() (table *[encodeSteps + 1]byte) {
	table = new([encodeSteps + 1]byte)
	for i := range table {
		table[i] = byte(float64(255*geom.EncodeSRGB(float64(i)/encodeSteps)) + .5)
	}
	return table
})

func setTexel(img *image.NRGBA, x, y int, c rgba) {
	p, table := img.Pix[y*img.Stride+4*x:][:4], encodeTable()
	for i, value := range c[:3] {
		if value > 0 {
			p[i] = table[int(float32(min(value, 1)*encodeSteps)+.5)]
		}
	}
	p[3] = 255
}
