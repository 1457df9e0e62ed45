// Package raster finds the samples that triangles cover, and their depths.
//
// Corners are rounded to 1/256 of a pixel, and all coverage is then decided in
// integers. Pixel centres lie at +0.5 with y down, and a sample on an edge
// belongs to the triangle whose top or left edge it is. Depth is stored as
// closeness: 1 on the near plane and 0 on the far one, which suits floating point.
//
// A picture is cut into tiles. A [Binner] says which tiles each triangle may
// touch, and a [Rasterizer] draws triangles into one [Tile].
package raster

//go:generate go run ../internal/kernelgen

import (
	"image"

	"github.com/trigon/trigon/cull"
	"github.com/trigon/trigon/geom"
)

const (
	// MaxSize is the largest width or height of a picture. Triangles that reach
	// farther than this from the origin are clipped, so that edges fit 32 bits.
	MaxSize = 16384
	// TileSize is the width and height of a tile, in pixels.
	TileSize = 64
	// Blocks is the number of 4x4 blocks of pixels in a tile. They are stored by rows, as are a block's pixels.
	Blocks = 256
	// BlockLanes is the number of pixels in a block.
	BlockLanes = 16
	// Batch is the most triangles that are set up together.
	Batch = geom.BatchSize
)

// Corners is a batch of triangles.
type Corners struct {
	// At has x, y, z and w of each corner. x/w and y/w are in pixels, and z/w is closeness.
	At [3][4]geom.Lanes
	ID [Batch]int32 // above 0
}

// A Rule says how triangles are rasterized.
type Rule struct {
	left, top, right, bottom int32 // the window's first and last pixels

	Multisample bool // 4 samples a pixel, and not 1
	Drop        cull.Windings
	Compare     Compare
	// Bias is added to closeness, and so is SlopeBias times its largest change from one pixel to the next.
	Bias, SlopeBias float32
}

// SetWindow limits drawing to a rectangle, which must lie between 0 and MaxSize.
func (r *Rule) SetWindow(window image.Rectangle) {
	r.left, r.top, r.right, r.bottom = int32(window.Min.X), int32(window.Min.Y), int32(window.Max.X-1), int32(window.Max.Y-1)
}

// Compare is a depth test: the set of outcomes that pass. Closer with Farther includes Equal.
type Compare struct{ Closer, Equal, Farther bool }

// A Tile holds the closeness and the triangle of each sample. Without multisampling only the first plane is used.
type Tile struct{ Planes [4][Blocks]Block }

// A Block is one sample of each of 4x4 pixels.
type Block struct {
	Closeness [BlockLanes]float32
	ID        [BlockLanes]int32 // 0 where nothing is drawn
}

// Clear empties the planes in use.
func (t *Tile) Clear(samples int) { clear(t.Planes[:samples]) }

// An Area is a rectangle of a tile's blocks, as a set of columns and a set of rows. The zero value is empty.
type Area struct{ columns, rows uint16 }

// Union returns an area that holds both.
func (a Area) Union(b Area) Area { return Area{a.columns | b.columns, a.rows | b.rows} }

// A Stamp is the samples of one block that are to be shaded, with one triangle for each pixel.
type Stamp struct {
	// Mask has a bit for each covered sample, and the block's number from bit 8 up.
	Mask [BlockLanes]int32
	ID   [BlockLanes]int32
}

// MaxStamps is the most stamps that are handed over at once.
const MaxStamps = 512
