package golden

import (
	"fmt"
	"image"
	"math"
	"strconv"
	"strings"
)

// An Option loosens a comparison, which is exact without any.
type Option func(*Tolerance)

// MaxChannelStep lets red, green, blue and alpha each be off by so many steps out of 255.
func MaxChannelStep(steps int) Option { return func(t *Tolerance) { t.MaxChannelStep = steps } }

// MaxDifferingPixels lets so many pixels differ.
func MaxDifferingPixels(count int) Option {
	return func(t *Tolerance) { t.MaxDifferingPixels = count }
}

// MaxDifferingPercent lets a share of the compared pixels differ: 0.5 is one in 200.
// Given together with [MaxDifferingPixels], both must hold.
func MaxDifferingPercent(percent float64) Option {
	return func(t *Tolerance) { t.MaxDifferingPercent = percent }
}

// PerceptualThreshold counts pixels as pixelmatch 7 does: those whose YIQ distance is over the
// threshold, from 0 to 1, and which do not look like antialiasing. Its default is 0.1.
func PerceptualThreshold(threshold float64) Option {
	return func(t *Tolerance) { t.Threshold = &threshold }
}

// IgnoreAntialiasing does not count pixels that look like the smoothing of an edge in either picture.
func IgnoreAntialiasing() Option { return func(t *Tolerance) { t.IgnoreAntialiasing = true } }

// IgnoreRegions leaves rectangles out. 0,0 is the top left pixel, whatever the image's own origin.
func IgnoreRegions(regions ...image.Rectangle) Option {
	return func(t *Tolerance) {
		for _, region := range regions {
			t.IgnoreRegion = append(t.IgnoreRegion, Region(region))
		}
	}
}

// Within sets all the tolerances at once, in place of any options before it.
func Within(tolerance Tolerance) Option {
	return func(t *Tolerance) {
		*t = tolerance
		t.IgnoreRegion = append([]Region(nil), tolerance.IgnoreRegion...)
	}
}

// Tolerance is the options as data, for command lines and configuration files. The zero value is exact.
type Tolerance struct {
	MaxChannelStep      int      `toml:"max-channel-step" placeholder:"N" help:"Let each channel be off by N steps out of 255."`
	MaxDifferingPixels  int      `toml:"max-differing-pixels" placeholder:"N" help:"Let N pixels differ."`
	MaxDifferingPercent float64  `toml:"max-differing-percent" placeholder:"P" help:"Let P percent of the pixels differ."`
	Threshold           *float64 `toml:"threshold" placeholder:"T" help:"Count as pixelmatch does: YIQ distance over T (0 to 1, usually 0.1), antialiasing ignored."`
	IgnoreAntialiasing  bool     `toml:"ignore-antialiasing" help:"Do not count pixels that look like the smoothing of an edge."`
	IgnoreRegion        []Region `toml:"ignore-region" sep:"none" placeholder:"X,Y,W,H" help:"Leave a rectangle out. May be repeated."`
}

// Validate reports a value that is out of its range.
func (t Tolerance) Validate() error {
	switch {
	case t.MaxChannelStep < 0 || t.MaxChannelStep > 255:
		return fmt.Errorf("the channel step must be from 0 to 255, not %d", t.MaxChannelStep)
	case t.MaxDifferingPixels < 0:
		return fmt.Errorf("the count of differing pixels must be 0 or more, not %d", t.MaxDifferingPixels)
	case !(t.MaxDifferingPercent >= 0 && t.MaxDifferingPercent <= 100):
		return fmt.Errorf("the percentage of differing pixels must be from 0 to 100, not %v", t.MaxDifferingPercent)
	case t.Threshold != nil && !(*t.Threshold >= 0 && *t.Threshold <= 1):
		return fmt.Errorf("the perceptual threshold must be from 0 to 1, not %v", *t.Threshold)
	}
	return nil
}

// allowance is how many of the compared pixels may differ.
func (t Tolerance) allowance(compared int) int {
	// The nudge makes 0.29% of 10,000 come to 29, not 28.999.
	byShare := int(math.Floor(t.MaxDifferingPercent*float64(compared)/100 + 1e-6))
	switch {
	case t.MaxDifferingPercent == 0:
		return t.MaxDifferingPixels
	case t.MaxDifferingPixels == 0:
		return byShare
	}
	return min(t.MaxDifferingPixels, byShare)
}

// A Region is a rectangle that is written "x,y,width,height".
type Region image.Rectangle

func (r Region) String() string {
	return fmt.Sprintf("%d,%d,%d,%d", r.Min.X, r.Min.Y, r.Max.X-r.Min.X, r.Max.Y-r.Min.Y)
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (r *Region) UnmarshalText(text []byte) error {
	invalid := fmt.Errorf("a region is x,y,width,height in pixels, such as 10,20,100,50, not %q", text)
	var n []int
	for field := range strings.SplitSeq(string(text), ",") {
		value, err := strconv.ParseUint(strings.TrimSpace(field), 10, 30)
		if err != nil {
			return invalid
		}
		n = append(n, int(value))
	}
	if len(n) != 4 || n[2] == 0 || n[3] == 0 {
		return invalid
	}
	*r = Region(image.Rect(n[0], n[1], n[0]+n[2], n[1]+n[3]))
	return nil
}
