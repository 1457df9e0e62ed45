package golden

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"sync"

	"github.com/trigon/trigon/internal/parallel"
)

// A verdict is what became of one pixel.
type verdict uint8

const (
	same verdict = iota
	ignored
	tolerated // Changed, but within the channel step or the threshold, or antialiasing.
	differing
)

// Compare compares got with want, pixel by pixel and alpha included. The images' types and origins
// do not matter, nor does colour under zero alpha. Pictures of two sizes never match.
//
// An error means that nothing was compared: an image is nil or empty, or an option is out of range.
func Compare(want, got image.Image, options ...Option) (*Result, error) {
	tolerance, err := toleranceOf(options)
	if err != nil {
		return nil, err
	}
	a, err := newPicture(want)
	if err != nil {
		return nil, err
	}
	b, err := newPicture(got)
	if err != nil {
		return nil, err
	}
	return compare(a, b, tolerance), nil
}

func toleranceOf(options []Option) (Tolerance, error) {
	var tolerance Tolerance
	for _, option := range options {
		option(&tolerance)
	}
	return tolerance, tolerance.Validate()
}

// A comparison covers the top left part that both pictures have.
type comparison struct {
	want, got *picture
	overlap   image.Point
	tolerance Tolerance
	verdicts  [][]verdict // By row; nil for one in which all pixels are the same.
	// bothStraight is set if neither source can hold a premultiplied colour.
	bothStraight    bool
	everyStepCounts bool
}

type tally struct {
	count       [differing + 1]int
	largestStep int // Out of 65535.
	bounds      image.Rectangle
}

func compare(want, got *picture, tolerance Tolerance) *Result {
	c := &comparison{
		want: want, got: got, tolerance: tolerance,
		overlap:      image.Pt(min(want.size.X, got.size.X), min(want.size.Y, got.size.Y)),
		bothStraight: isStraight(want.source) && isStraight(got.source),
	}
	c.everyStepCounts = c.bothStraight && tolerance.MaxChannelStep == 0 && tolerance.Threshold == nil && !tolerance.IgnoreAntialiasing
	c.verdicts = make([][]verdict, c.overlap.Y)
	var total tally
	var totalLock sync.Mutex
	inBands(c.overlap, func(top, bottom int) {
		var band tally
		for y := top; y < bottom; y++ {
			c.compareRow(y, &band)
		}
		totalLock.Lock()
		defer totalLock.Unlock()
		for v, n := range band.count {
			total.count[v] += n
		}
		total.largestStep = max(total.largestStep, band.largestStep)
		total.bounds = total.bounds.Union(band.bounds)
	})
	return newResult(c, total)
}

func isStraight(img image.Image) bool {
	switch img.(type) {
	case *image.NRGBA, *image.NRGBA64:
		return true
	}
	return false
}

// inBands shares the rows of a picture among the processors.
func inBands(size image.Point, work func(top, bottom int)) {
	parallel.Spans(size.Y, max(1, 1<<16/size.X), work)
}

func (c *comparison) compareRow(y int, t *tally) {
	width := c.overlap.X
	verdicts := c.markIgnored(y, t)
	a, b := c.want.row(y)[:4*width], c.got.row(y)[:4*width]
	deep := c.want.deep != nil || c.got.deep != nil
	if !deep && bytes.Equal(a, b) {
		c.verdicts[y] = verdicts
		return
	}
	hasIgnored := verdicts != nil // Saves reading a fresh row, which would fault its page in twice.
	if !hasIgnored {
		verdicts = make([]verdict, width)
	}
	c.verdicts[y] = verdicts

	left, right := width, 0
	for x := 0; x < width; x++ {
		var step int
		switch {
		case deep:
			step = deepStep(c.want.deepAt(x, y), c.got.deepAt(x, y))
		case [4]byte(a[4*x:]) == [4]byte(b[4*x:]):
			x += equalPrefix(a[4*x+4:], b[4*x+4:]) / 4
		default:
			step = 257 * narrowStep((*[4]uint8)(a[4*x:]), (*[4]uint8)(b[4*x:]))
		}
		if step == 0 || hasIgnored && verdicts[x] == ignored {
			continue
		}
		v := differing
		if !c.everyStepCounts {
			v = c.judge(x, y, step)
		}
		verdicts[x] = v
		t.count[v]++
		if v == differing {
			t.largestStep, left, right = max(t.largestStep, step), min(left, x), x+1
		}
	}
	if left < right {
		t.bounds = t.bounds.Union(image.Rect(left, y, right, y+1))
	}
}

// equalPrefix is a number of leading bytes that are equal: all but up to 32 of them.
func equalPrefix(a, b []byte) int {
	le, total := binary.LittleEndian, len(a)
	for len(a) > 32 && len(b) > 32 &&
		(le.Uint64(a)^le.Uint64(b))|(le.Uint64(a[8:])^le.Uint64(b[8:]))|
			(le.Uint64(a[16:])^le.Uint64(b[16:]))|(le.Uint64(a[24:])^le.Uint64(b[24:])) == 0 {
		a, b = a[32:], b[32:]
	}
	return total - len(a)
}

// markIgnored returns the verdicts of row y with its ignored pixels set, or nil if it has none.
func (c *comparison) markIgnored(y int, t *tally) (verdicts []verdict) {
	for _, region := range c.tolerance.IgnoreRegion {
		span := image.Rectangle(region).Canon().Intersect(image.Rect(0, y, c.overlap.X, y+1))
		if verdicts == nil && !span.Empty() {
			verdicts = make([]verdict, c.overlap.X)
		}
		for x := span.Min.X; x < span.Max.X; x++ {
			if verdicts[x] != ignored {
				verdicts[x] = ignored
				t.count[ignored]++
			}
		}
	}
	return verdicts
}

// judge decides on a pixel whose channels are up to step apart, out of 65535.
func (c *comparison) judge(x, y, step int) verdict {
	t := &c.tolerance
	switch {
	case !c.bothStraight && c.differsOnlyByPremultiplying(x, y):
		return same
	case step <= 257*t.MaxChannelStep,
		t.Threshold != nil && !c.isPerceptible(x, y, *t.Threshold),
		(t.Threshold != nil || t.IgnoreAntialiasing) && (c.isAntialiased(c.want, x, y) || c.isAntialiased(c.got, x, y)):
		return tolerated
	}
	return differing
}

func (c *comparison) differsOnlyByPremultiplying(x, y int) bool {
	if alpha := c.want.deepAt(x, y).A; alpha == 0xffff || alpha != c.got.deepAt(x, y).A {
		return false
	}
	a, b := c.want.sourceAt(x, y), c.got.sourceAt(x, y)
	return isPremultipliedForm(a, b) || isPremultipliedForm(b, a)
}

// narrowStep is the largest difference in a channel. Colour under zero alpha does not count.
func narrowStep(a, b *[4]uint8) int {
	if a[3] == 0 || b[3] == 0 {
		return int(a[3] | b[3])
	}
	return max(apart(a[0], b[0]), apart(a[1], b[1]), apart(a[2], b[2]), apart(a[3], b[3]))
}

func deepStep(a, b color.NRGBA64) int {
	if a.A == 0 || b.A == 0 {
		return int(a.A | b.A)
	}
	return max(apart(a.R, b.R), apart(a.G, b.G), apart(a.B, b.B), apart(a.A, b.A))
}

func apart[T uint8 | uint16](a, b T) int { return max(int(a)-int(b), int(b)-int(a)) }
