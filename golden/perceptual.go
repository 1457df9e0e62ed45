package golden

import (
	"image"
	"math"
)

// This file gives the counts of pixelmatch 7, so its constants and its order of operations are
// fixed. The float64 conversions stop the compiler from fusing a product with a sum.

// isPerceptible applies the YIQ distance of Kotsarenko and Ramos (2010).
func (c *comparison) isPerceptible(x, y int, threshold float64) bool {
	const largestDistance = 35215
	r, g, b := c.colorDelta(c.want.narrowAt(x, y), c.got.narrowAt(x, y), x, y)
	luma := brightness(r, g, b)
	inPhase := float64(r*0.59597799) - float64(g*0.27417610) - float64(b*0.32180189)
	quadrature := float64(r*0.21147017) - float64(g*0.52261711) + float64(b*0.31114694)
	distance := float64(0.5053*luma*luma) + float64(0.299*inPhase*inPhase) + float64(0.1957*quadrature*quadrature)
	return distance > largestDistance*threshold*threshold
}

func brightness(r, g, b float64) float64 {
	return float64(r*0.29889531) + float64(g*0.58662247) + float64(b*0.11448223)
}

// colorDelta is p minus q, once both are laid over a backdrop that varies from pixel to pixel, so
// that a change of alpha shows whatever the colour.
func (c *comparison) colorDelta(p, q [4]uint8, x, y int) (r, g, b float64) {
	if p[3]&q[3] == 0xff {
		return float64(int(p[0]) - int(q[0])), float64(int(p[1]) - int(q[1])), float64(int(p[2]) - int(q[2]))
	}
	offset := float64(4 * (y*c.overlap.X + x))
	over := func(channel int, light bool) float64 {
		backdrop := 48
		if light {
			backdrop = 207
		}
		return float64(int(p[channel])*int(p[3])-int(q[channel])*int(q[3])-backdrop*(int(p[3])-int(q[3]))) / 255
	}
	return over(0, false), over(1, int(offset/math.Phi)%2 == 1), over(2, int(offset/(math.Phi+1))%2 == 1)
}

// neighbourhood is the 3x3 box around a pixel, and how many equal neighbours it starts with: the
// edge of the picture counts as one.
func (c *comparison) neighbourhood(x, y int) (box image.Rectangle, equal int) {
	box = image.Rectangle{image.Pt(max(x-1, 0), max(y-1, 0)), image.Pt(min(x+2, c.overlap.X), min(y+2, c.overlap.Y))}
	if box.Dx() < 3 || box.Dy() < 3 {
		equal = 1
	}
	return box, equal
}

// isAntialiased is Vyšniauskas's detector (2009): the pixel lies on a slope of brightness, one end
// of which is a flat area in both pictures.
func (c *comparison) isAntialiased(p *picture, x, y int) bool {
	box, equal := c.neighbourhood(x, y)
	centre := p.narrowAt(x, y)
	var lowest, highest float64
	var lowestAt, highestAt image.Point
	for nx := box.Min.X; nx < box.Max.X; nx++ { // By columns: the first of a tie wins.
		for ny := box.Min.Y; ny < box.Max.Y; ny++ {
			if nx == x && ny == y {
				continue
			}
			switch delta := brightness(c.colorDelta(centre, p.narrowAt(nx, ny), x, y)); {
			case delta == 0:
				if equal++; equal > 2 {
					return false
				}
			case delta < lowest:
				lowest, lowestAt = delta, image.Pt(nx, ny)
			case delta > highest:
				highest, highestAt = delta, image.Pt(nx, ny)
			}
		}
	}
	flatInBoth := func(at image.Point) bool { return c.isFlat(c.want, at) && c.isFlat(c.got, at) }
	return lowest != 0 && highest != 0 && (flatInBoth(lowestAt) || flatInBoth(highestAt))
}

// isFlat reports whether a pixel has three equal neighbours.
func (c *comparison) isFlat(p *picture, at image.Point) bool {
	box, equal := c.neighbourhood(at.X, at.Y)
	centre := p.narrowAt(at.X, at.Y)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			if p.narrowAt(x, y) == centre {
				equal++
			}
		}
	}
	return equal > 3 // The pixel has counted itself.
}
