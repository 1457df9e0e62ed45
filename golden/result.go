package golden

import (
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"strconv"

	"github.com/trigon/trigon/golden/report"
)

// Result is the outcome of a comparison. Its coordinates start at 0,0 in the top left corner.
// Its methods read the two images, which must not change until then.
type Result struct {
	// Match is set if the sizes are equal and no more pixels differ than are allowed to.
	Match bool

	WantSize, GotSize image.Point

	// DifferingPixels counts the changes that no tolerance excuses, and pixels that only one picture has.
	DifferingPixels int
	// ToleratedPixels counts those excused by the channel step, the threshold or as antialiasing.
	ToleratedPixels int
	// ComparedPixels is all the pixels outside the ignored regions.
	ComparedPixels int

	// LargestStep is the most that a channel of a differing pixel is off, in steps out of 255.
	// It has a fraction only for 16-bit pictures.
	LargestStep float64
	// Bounds encloses the differing pixels that both pictures have.
	Bounds image.Rectangle

	comparison *comparison
}

func newResult(c *comparison, total tally) *Result {
	area := func(size image.Point) int { return size.X * size.Y }
	unshared := area(c.want.size) + area(c.got.size) - 2*area(c.overlap)
	r := &Result{
		WantSize: c.want.size, GotSize: c.got.size,
		DifferingPixels: total.count[differing] + unshared,
		ToleratedPixels: total.count[tolerated],
		ComparedPixels:  area(c.overlap) + unshared - total.count[ignored],
		LargestStep:     float64(total.largestStep) / 257,
		Bounds:          total.bounds,
		comparison:      c,
	}
	r.Match = unshared == 0 && r.DifferingPixels <= c.tolerance.allowance(r.ComparedPixels)
	return r
}

// DifferingPercent is the share of the compared pixels that differ, from 0 to 100.
func (r *Result) DifferingPercent() float64 {
	return 100 * float64(r.DifferingPixels) / float64(max(r.ComparedPixels, 1))
}

// Differs reports whether the pixel at x,y is one of the DifferingPixels.
func (r *Result) Differs(x, y int) bool {
	at := image.Pt(x, y)
	inWant, inGot := at.In(image.Rectangle{Max: r.WantSize}), at.In(image.Rectangle{Max: r.GotSize})
	if !inWant || !inGot {
		return inWant != inGot
	}
	row := r.comparison.verdicts[y]
	return row != nil && row[x] == differing
}

// String sums the result up in a line.
func (r *Result) String() string {
	if r.WantSize != r.GotSize {
		return fmt.Sprintf("the size differs: expected %dx%d, got %dx%d", r.WantSize.X, r.WantSize.Y, r.GotSize.X, r.GotSize.Y)
	}
	line := "no pixels differ"
	if r.DifferingPixels > 0 {
		percent, _ := strconv.ParseFloat(fmt.Sprintf("%.3g", r.DifferingPercent()), 64) // Three digits, to print without an exponent.
		line = fmt.Sprintf("%d of %d pixels differ (%s%%), largest step %.3g of 255, in the %dx%d box at %d,%d",
			r.DifferingPixels, r.ComparedPixels, strconv.FormatFloat(percent, 'f', -1, 64), r.LargestStep,
			r.Bounds.Dx(), r.Bounds.Dy(), r.Bounds.Min.X, r.Bounds.Min.Y)
		if allowed := r.comparison.tolerance.allowance(r.ComparedPixels); allowed > 0 {
			line += fmt.Sprintf("; %d may", allowed)
		}
	}
	if r.ToleratedPixels > 0 {
		line += fmt.Sprintf("; %d changed within tolerance", r.ToleratedPixels)
	}
	return line
}

// Difference draws the result at the size of got: differing pixels in red, tolerated ones in yellow
// and ignored regions in blue, over a faded copy of want. If no pixel has changed, there is no such copy.
func (r *Result) Difference() image.Image {
	const greys = 16 // Few, so that the file is small and quick to write.
	palette := make(color.Palette, greys, greys+differing)
	for i := range palette {
		palette[i] = color.Gray{Y: uint8(255 - 4*i)}
	}
	palette = append(palette, color.NRGBA{190, 215, 255, 255}, color.NRGBA{255, 200, 0, 255}, color.NRGBA{255, 0, 0, 255})
	index := func(v verdict) uint8 { return greys - 1 + uint8(v) }

	c := r.comparison
	img := image.NewPaletted(image.Rectangle{Max: r.GotSize}, palette)
	inBands(r.GotSize, func(top, bottom int) {
		for y := top; y < bottom; y++ {
			row, shared := img.Pix[y*img.Stride:][:r.GotSize.X], 0
			if y < c.overlap.Y {
				shared = c.overlap.X
				if r.DifferingPixels+r.ToleratedPixels > 0 {
					fade(row[:shared], c.want.row(y))
				}
				for x, v := range c.verdicts[y] {
					if v != same {
						row[x] = index(v)
					}
				}
			}
			for x := shared; x < len(row); x++ {
				row[x] = index(differing)
			}
		}
	})
	return img
}

// fade gives how dark each pixel is over white, from 0 to 15.
func fade(darkness, pixels []byte) {
	const alphas, lanes = 0xff000000_ff000000, 0x00ff00ff_00ff00ff
	le := binary.LittleEndian
	// Two inverted pixels give (r + 2g + b) / 64 in bytes 0 and 4, and then in bytes 0 and 1.
	pair := func(p uint64) uint32 {
		sums := (p&lanes + p>>16&lanes + p>>7&(lanes<<1)) >> 6 & 0x0f_0000000f
		return uint32(sums | sums>>24)
	}
	for len(darkness) > 0 {
		for ; len(darkness) > 4 && len(pixels) > 16; darkness, pixels = darkness[4:], pixels[16:] {
			a, b := ^le.Uint64(pixels), ^le.Uint64(pixels[8:])
			if (a|b)&alphas != 0 {
				break
			}
			le.PutUint32(darkness, pair(a)|pair(b)<<16)
		}
		for range min(4, len(darkness)) {
			p := (*[4]byte)(pixels)
			darkness[0] = uint8((4*255 - uint32(p[0]) - 2*uint32(p[1]) - uint32(p[2])) * (uint32(p[3]) + 1) >> 14)
			darkness, pixels = darkness[1:], pixels[4:]
		}
	}
}

// Entry is the result as an entry of a report. One that matches has no pictures.
func (r *Result) Entry(name string) report.Entry {
	entry := report.Entry{Name: name, Status: report.Passed, Summary: r.String()}
	if !r.Match {
		entry.Status, entry.Changed = report.Failed, r.Bounds
		entry.Want, entry.Got, entry.Difference = r.comparison.want.image(), r.comparison.got.image(), r.Difference()
	}
	return entry
}
