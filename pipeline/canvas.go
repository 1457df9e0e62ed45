package pipeline

import (
	"image"
	"unsafe"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/simd"
	"github.com/trigon/trigon/raster"
)

// A canvas is one tile's samples.
type canvas struct {
	// colors is premultiplied, by sample. Until a pixel is split, its first sample stands for all.
	colors [4][raster.Blocks]colorBlock
	split  [raster.Blocks][raster.BlockLanes]int32
	raster.Tile
}

type colorBlock [4][raster.BlockLanes]float32

func (c *canvas) clear(f *Frame) {
	c.Clear(max(f.Samples, 1))
	if f.target != nil {
		clearColors(c, &f.Background, f.multisample())
	}
}

// A blender is a blend mode as factors. With the shader's colour s and alpha a, and what is there, d:
//
//	p = s * (source + sourceByAlpha*a)
//	colour = p*added + d * (1 - covered - coveredByAlpha*a + p*tinted)
//	alpha = (solid + a*alphaAdded) + d * (1 - covered - alphaCovered*a)
type blender struct {
	source, sourceByAlpha, added, covered, coveredByAlpha, tinted float32
	solid, alphaAdded, alphaCovered                               float32
}

var blenders = [...]blender{
	Opaque:        {source: 1, added: 1, covered: 1, solid: 1},
	Over:          {sourceByAlpha: 1, added: 1, coveredByAlpha: 1, alphaAdded: 1, alphaCovered: 1},
	Premultiplied: {source: 1, added: 1, coveredByAlpha: 1, alphaAdded: 1, alphaCovered: 1},
	Add:           {sourceByAlpha: 1, added: 1, alphaAdded: 1},
	Multiply:      {sourceByAlpha: 1, coveredByAlpha: 1, tinted: 1},
	Replace:       {sourceByAlpha: 1, added: 1, covered: 1, alphaAdded: 1},
}

func (c *canvas) paint(stamps []raster.Stamp, colors *[4]geom.Lanes, d *draw) {
	b, multisample := &blenders[d.blend], d.rule.Multisample
	switch {
	case d.keep == 0 && d.blend == Opaque:
		paintOpaque(c, stamps, colors, b, multisample)
	case d.keep == 0 && d.blend == Over:
		paintOver(c, stamps, colors, b, multisample)
	default:
		paintAny(c, stamps, colors, b, multisample, int(d.keep))
	}
}

// store copies a finished tile to the frame's pictures. A nil canvas is a tile where nothing was drawn.
func (w *worker) store(c *canvas, rect image.Rectangle) {
	f := w.frame
	if img := f.target; img != nil {
		if c != nil {
			resolve(&w.pixels, c, f.multisample(), !f.Raw)
		} else if !w.blank {
			clearColors(w.canvas, &f.Background, false)
			resolve(&w.pixels, w.canvas, false, !f.Raw)
		}
		w.blank = c == nil
		untile(img.Pix, img.Stride/4, rect, &w.pixels)
	}
	if len(f.depth) == 0 && len(f.ids) == 0 {
		return
	}
	if c == nil {
		clear(w.depths[:])
		clear(w.ids[:])
	} else {
		nearest(&w.depths, &w.ids, &c.Tile, max(f.Samples, 1))
	}
	if len(f.depth) > 0 {
		untile(f.depth, f.Width, rect, &w.depths)
	}
	if len(f.ids) > 0 {
		f.nameDraws(&w.ids)
		untile(f.ids, f.Width, rect, &w.ids)
	}
}

// nameDraws replaces triangles' ids with the State.ID of their draws.
func (f *Frame) nameDraws(ids *[raster.Blocks][raster.BlockLanes]uint32) {
	var first, last int32
	var name uint32
	for block := range ids {
		for i, id := range ids[block] {
			if id == 0 {
				continue
			}
			if int32(id) < first || int32(id) > last {
				d := f.drawOf(int32(id))
				first, last, name = d.firstID, d.lastID, d.state.ID
			}
			ids[block][i] = name
		}
	}
}

// untile copies a tile's blocks to their rectangle of a picture of 32-bit pixels that is stored by rows.
func untile[P uint8 | uint32 | float32, B int32 | uint32 | float32](picture []P, stride int, rect image.Rectangle, blocks *[raster.Blocks][raster.BlockLanes]B) {
	to := unsafe.Slice((*int32)(unsafe.Pointer(&picture[0])), len(picture)*int(unsafe.Sizeof(picture[0]))/4)[rect.Min.Y*stride+rect.Min.X:]
	from := (*[raster.Blocks * raster.BlockLanes]int32)(unsafe.Pointer(blocks))
	whole := rect.Dx() &^ (simd.Lanes - 1)
	untileVectors(to, from, stride, whole, rect.Dy())
	for x := whole; x < rect.Dx(); x++ {
		for y := range rect.Dy() {
			to[y*stride+x] = from[(y/4*16+x/4)*raster.BlockLanes+y%4*4+x%4]
		}
	}
}
