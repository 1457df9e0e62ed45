package thumbnail

import (
	"image"
	"math"

	"golang.org/x/image/font/basicfont"
)

// A grid is the layout of a contact sheet.
type grid struct {
	cell          Size
	columns, rows int
	textScale     int // pixels for each of the font's
}

func layOut(cell Size, count int) grid {
	rows := max(int(math.Sqrt(float64(count))), 1)
	columns := (count + rows - 1) / rows
	return grid{cell, columns, rows, max((cell.Width+128)/384, 1)}
}

func (g grid) labelHeight() int { return g.textScale * (basicfont.Face7x13.Height + 6) }

func (g grid) size() Size {
	return Size{g.columns * g.cell.Width, g.rows * (g.cell.Height + g.labelHeight())}
}

// origin returns the top left corner of a cell.
func (g grid) origin(i int) image.Point {
	return image.Pt(i%g.columns*g.cell.Width, i/g.columns*(g.cell.Height+g.labelHeight()))
}
