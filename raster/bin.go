package raster

import (
	"image"
	"math"

	"github.com/trigon/trigon/geom"
)

// needsClip marks a triangle that crosses the near or far plane, or leaves the guard band.
const needsClip = 1 << 8

// footprints lists the triangles of a batch that may cover a sample.
type footprints struct {
	triangle [Batch + BlockLanes]int32 // its place in the batch
	tiles    [Batch + BlockLanes]int32 // a byte each: first column, first row, last column, last row
}

// A Binner sorts triangles into the tiles that they may touch.
type Binner struct {
	footprints footprints

	// Bins holds the ids of each tile's triangles, in the order of adding. Tiles are numbered by rows.
	Bins    [][]int32
	Entries int // in all bins
	Counts  Counts
	columns int
}

// Counts says what became of triangles.
type Counts struct {
	Outside int // of the view, or not finite
	Culled  int // by winding
	Empty   int // too small or thin to cover a sample
	Drawn   int
	Clipped int // of those drawn
}

// Reset empties the bins, for a picture of so many tiles each way.
func (b *Binner) Reset(tiles image.Point) {
	if len(b.Bins) != tiles.X*tiles.Y {
		b.Bins = make([][]int32, tiles.X*tiles.Y)
	}
	for i := range b.Bins {
		b.Bins[i] = b.Bins[i][:0]
	}
	b.columns, b.Entries, b.Counts = tiles.X, 0, Counts{}
}

// Add bins the first n triangles of c.
func (b *Binner) Add(c *Corners, n int, rule *Rule) {
	counts := sift(&b.footprints, c, n, rule)
	listed, outside, culled := counts&0xffff, counts>>16&0xffff, counts>>32
	b.Counts.Drawn += listed
	b.Counts.Outside += outside
	b.Counts.Culled += culled
	b.Counts.Empty += n - listed - outside - culled
	b.Entries += listed
	for k, i := range b.footprints.triangle[:listed] {
		tiles := uint32(b.footprints.tiles[k])
		if tiles>>16 == tiles&0xffff && i < Batch {
			bin := &b.Bins[int(tiles>>24)*b.columns+int(tiles&0xff)]
			*bin = append(*bin, c.ID[uint(i)%Batch])
			continue
		}
		b.Entries--
		box := image.Rectangle{image.Pt(int(tiles&0xff), int(tiles>>8&0xff)), image.Pt(int(tiles>>16&0xff)+1, int(tiles>>24)+1)}
		switch {
		case i&needsClip != 0:
			b.addClipped(c, int(i&^needsClip), rule)
		case box.Dx() > 1 && box.Dy() > 1 && box.Dx()*box.Dy() > 4:
			edges, _ := c.edges(int(i))
			b.addRows(c.ID[i], box, &edges)
		default:
			for y := box.Min.Y; y < box.Max.Y; y++ {
				b.addRow(c.ID[i], y, box.Min.X, box.Max.X)
			}
		}
	}
}

func (b *Binner) addRow(id int32, y, from, to int) {
	for x := from; x < to; x++ {
		bin := &b.Bins[y*b.columns+x]
		*bin = append(*bin, id)
		b.Entries++
	}
}

func (b *Binner) addClipped(c *Corners, i int, rule *Rule) {
	edges, clockwise := c.edges(i)
	if clockwise && rule.Drop.Clockwise || !clockwise && rule.Drop.CounterClockwise {
		b.Counts.Drawn--
		b.Counts.Culled++
		return
	}
	b.Counts.Clipped++
	var box image.Rectangle
	var polygon polygon
	for _, v := range polygon.clip(c, i) {
		x, y := int(v[0]/v[3]), int(v[1]/v[3])
		box = box.Union(image.Rect(x-2, y-2, x+2, y+2))
	}
	if box = box.Intersect(image.Rect(int(rule.left), int(rule.top), int(rule.right)+1, int(rule.bottom)+1)); !box.Empty() {
		b.addRows(c.ID[i], image.Rectangle{box.Min.Div(TileSize), box.Max.Add(image.Pt(TileSize-1, TileSize-1)).Div(TileSize)}, &edges)
	}
}

// addRows bins a large triangle into just those tiles of box that lie inside all of its edges.
func (b *Binner) addRows(id int32, box image.Rectangle, edges *[3]geom.Vec3) {
	const margin = 1 // pixel, for snapping
	for y := box.Min.Y; y < box.Max.Y; y++ {
		from, to := float64(box.Min.X*TileSize), float64(box.Max.X*TileSize-1)
		for _, e := range edges {
			best := e[2] + max(float64(e[1]*float64(y*TileSize-margin)), float64(e[1]*float64((y+1)*TileSize+margin)))
			switch {
			case e[0] > 0:
				from = max(from, -best/e[0]-margin)
			case e[0] < 0:
				to = min(to, -best/e[0]+margin)
			case best < 0:
				to = math.Inf(-1)
			}
		}
		if from <= to {
			b.addRow(id, y, int(from)/TileSize, int(to)/TileSize+1)
		}
	}
}

// edges returns the lines a*x + b*y + c = 0 around triangle i, positive inside, and its winding.
// They come from the corners before division, so they hold for a triangle that reaches behind the eye.
func (c *Corners) edges(i int) (edges [3]geom.Vec3, clockwise bool) {
	var p [3]geom.Vec3
	for k := range p {
		p[k] = geom.Widen([3]float32{c.At[k][0][i], c.At[k][1][i], c.At[k][3][i]})
	}
	edges = [3]geom.Vec3{p[1].Cross(p[2]), p[2].Cross(p[0]), p[0].Cross(p[1])}
	if clockwise = edges[0].Dot(p[0]) > 0; !clockwise {
		for k := range edges {
			edges[k] = edges[k].Scale(-1)
		}
	}
	return edges, clockwise
}
