package golden_test

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trigon/trigon/golden"
)

var grey = color.NRGBA{100, 100, 100, 255}

func filled(width, height int, c color.NRGBA) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		img.SetNRGBA(i%width, i/width, c)
	}
	return img
}

// dotted is a grey 10x10 picture whose first pixels are of another colour.
func dotted(count int, c color.NRGBA) *image.NRGBA {
	img := filled(10, 10, grey)
	for i := range count {
		img.SetNRGBA(i%10, i/10, c)
	}
	return img
}

// noise has few levels, so that neighbours are often equal, and alphas from 0 to 255.
func noise(random *rand.Rand, width, height int) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range img.Pix {
		img.Pix[i] = uint8(min(255, 51*random.IntN(8)))
	}
	return img
}

func mustCompare(t testing.TB, want, got image.Image, options ...golden.Option) *golden.Result {
	t.Helper()
	result, err := golden.Compare(want, got, options...)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestCompareEqualsTheObviousLoop(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 200 {
		width, height := 1+random.IntN(70), 1+random.IntN(9)
		if round == 0 {
			width, height = 501, 400 // Several bands.
		}
		want, got := noise(random, width, height), filled(width, height, grey)
		copy(got.Pix, want.Pix)
		for range random.IntN(width * height) {
			got.Pix[random.IntN(len(got.Pix))] = uint8(random.IntN(256))
		}
		allowedStep := random.IntN(2) * random.IntN(100)
		region := image.Rect(random.IntN(70), random.IntN(9), random.IntN(70), random.IntN(9))
		result := mustCompare(t, want, got, golden.MaxChannelStep(allowedStep), golden.IgnoreRegions(region, region))

		count, compared, largest, bounds := 0, 0, 0.0, image.Rectangle{}
		difference := result.Difference()
		for i := range width * height {
			x, y := i%width, i/width
			a, b := want.Pix[4*i:][:4], got.Pix[4*i:][:4]
			step := 0.0
			for channel := range 4 {
				if channel == 3 || a[3] != 0 && b[3] != 0 {
					step = max(step, math.Abs(float64(a[channel])-float64(b[channel])))
				}
			}
			counts := !image.Pt(x, y).In(region)
			differs := counts && step > float64(allowedStep)
			if counts {
				compared++
			}
			if differs {
				count, largest, bounds = count+1, max(largest, step), bounds.Union(image.Rect(x, y, x+1, y+1))
			}
			if red := difference.At(x, y) == (color.NRGBA{255, 0, 0, 255}); result.Differs(x, y) != differs || red != differs {
				t.Fatalf("round %d: at %d,%d Differs is %v and red is %v, want %v", round, x, y, result.Differs(x, y), red, differs)
			}
		}
		if result.DifferingPixels != count || result.ComparedPixels != compared || result.LargestStep != largest ||
			result.Bounds != bounds || result.Match != (count == 0) {
			t.Fatalf("round %d: got %+v, want %d of %d, step %v, in %v", round, result, count, compared, largest, bounds)
		}
	}
}

func TestDifferenceFadesTheExpectedPicture(t *testing.T) {
	want := noise(rand.New(rand.NewPCG(3, 4)), 203, 2)
	for x := range 203 {
		want.Pix[4*x+3] = 255
	}
	got := filled(203, 3, grey) // The extra row makes it differ.
	copy(got.Pix, want.Pix)
	difference := mustCompare(t, want, got).Difference()
	for i := range 2 * 203 {
		c := want.NRGBAAt(i%203, i/203)
		darkness := (255 - (float64(c.R)+2*float64(c.G)+float64(c.B))/4) * float64(c.A) / 255
		if faded := difference.At(i%203, i/203).(color.Gray).Y; math.Abs(float64(255-faded)-darkness/4) > 4 {
			t.Fatalf("pixel %d, %v, faded to %d", i, c, faded)
		}
	}
}

// opaqueType hides the type of an image, as a user's own type would.
type opaqueType struct{ image.Image }

func TestTypeAndOriginMakeNoDifference(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	translucent, greys := noise(random, 23, 17), filled(23, 17, grey)
	var palette color.Palette
	for i := range 23 * 17 {
		greys.Set(i%23, i/23, color.Gray{uint8(i)})
		if i < 256 {
			palette = append(palette, color.Gray{uint8(i)})
		}
	}
	at := greys.Rect.Add(image.Pt(-7, 40))
	for source, targets := range map[*image.NRGBA][]draw.Image{
		translucent: {image.NewRGBA(at), image.NewRGBA64(at), image.NewNRGBA(at), image.NewNRGBA(at.Inset(-3)).SubImage(at).(draw.Image)},
		greys: {
			image.NewRGBA(at), image.NewRGBA64(at), image.NewNRGBA64(at), image.NewGray(at), image.NewGray16(at),
			image.NewCMYK(at), image.NewPaletted(at, palette),
		},
	} {
		for _, target := range targets {
			for i := range 23 * 17 {
				target.Set(at.Min.X+i%23, at.Min.Y+i/23, source.At(i%23, i/23))
			}
			for _, img := range []image.Image{target, opaqueType{target}} {
				path := filepath.Join(t.TempDir(), "saved.png")
				if err := golden.WriteFile(path, img, nil); err != nil {
					t.Fatal(err)
				}
				saved, _, err := golden.ReadFile(path)
				if err != nil {
					t.Fatal(err)
				}
				for _, pair := range [][2]image.Image{{source, img}, {img, source}, {saved, img}} {
					if result := mustCompare(t, pair[0], pair[1]); !result.Match {
						t.Errorf("%T: %T against %T: %v", target, pair[0], pair[1], result)
					}
				}
			}
			target.Set(at.Min.X+2, at.Min.Y+1, color.Gray{7})
			if result := mustCompare(t, source, target); result.Bounds != image.Rect(2, 1, 3, 2) {
				t.Errorf("%T with one pixel changed: %v", target, result)
			}
		}
	}
}

func TestTheLastOfSixteenBitsCounts(t *testing.T) {
	want, got := image.NewNRGBA64(image.Rect(0, 0, 2, 2)), image.NewNRGBA64(image.Rect(5, 5, 7, 7))
	want.SetNRGBA64(1, 1, color.NRGBA64{0x8080, 0, 0, 0xffff})
	got.SetNRGBA64(6, 6, color.NRGBA64{0x8081, 0, 0, 0xffff})
	if result := mustCompare(t, want, got); result.DifferingPixels != 1 || result.LargestStep != 1.0/257 {
		t.Error(result)
	}
}

func TestATinyShareHasNoExponent(t *testing.T) {
	want, got := image.NewGray(image.Rect(0, 0, 1200, 1000)), image.NewGray(image.Rect(0, 0, 1200, 1000))
	got.Pix[0] = 1
	mustContain(t, mustCompare(t, want, got).String(), "(0.0000833%)")
}

func TestTolerances(t *testing.T) {
	type options = []golden.Option
	red := color.NRGBA{255, 0, 0, 255}
	for name, c := range map[string]struct {
		got     image.Image
		options options
		match   bool
	}{
		"one step":           {dotted(1, color.NRGBA{101, 100, 100, 255}), nil, false},
		"one step of alpha":  {dotted(1, color.NRGBA{100, 100, 100, 254}), nil, false},
		"at the step":        {dotted(9, color.NRGBA{103, 97, 100, 255}), options{golden.MaxChannelStep(3)}, true},
		"over the step":      {dotted(1, color.NRGBA{100, 96, 100, 255}), options{golden.MaxChannelStep(3)}, false},
		"at the count":       {dotted(4, red), options{golden.MaxDifferingPixels(4)}, true},
		"over the count":     {dotted(5, red), options{golden.MaxDifferingPixels(4)}, false},
		"at the share":       {dotted(29, red), options{golden.MaxDifferingPercent(29)}, true},
		"over the share":     {dotted(30, red), options{golden.MaxDifferingPercent(29)}, false},
		"share but no count": {dotted(5, red), options{golden.MaxDifferingPercent(50), golden.MaxDifferingPixels(4)}, false},
		"count but no share": {dotted(5, red), options{golden.MaxDifferingPercent(4), golden.MaxDifferingPixels(50)}, false},
		// For greys, a threshold of 0.1 is sqrt(352.15 / 0.5053) = 26.4 steps.
		"under the threshold": {dotted(1, color.NRGBA{126, 126, 126, 255}), options{golden.PerceptualThreshold(0.1)}, true},
		"over the threshold":  {dotted(1, color.NRGBA{127, 127, 127, 255}), options{golden.PerceptualThreshold(0.1)}, false},
		"in the region":       {dotted(3, red), options{golden.IgnoreRegions(image.Rect(-5, -5, 3, 1))}, true},
		"past the region":     {dotted(4, red), options{golden.IgnoreRegions(image.Rect(-5, -5, 3, 1))}, false},
		"as data":             {dotted(4, red), options{golden.Within(golden.Tolerance{MaxDifferingPixels: 4})}, true},
		"another size":        {filled(10, 11, grey), options{golden.MaxDifferingPercent(100)}, false},
	} {
		if result := mustCompare(t, dotted(0, grey), c.got, c.options...); result.Match != c.match {
			t.Errorf("%s: Match is %v: %v", name, result.Match, result)
		}
	}
}

func TestAntialiasingIsIgnoredButASpeckIsNot(t *testing.T) {
	edge := func(smoothed uint8) *image.NRGBA {
		img := filled(9, 9, color.NRGBA{0, 0, 0, 255})
		draw.Draw(img, image.Rect(5, 0, 9, 9), image.White, image.Point{}, draw.Src)
		draw.Draw(img, image.Rect(4, 0, 5, 9), image.NewUniform(color.Gray{smoothed}), image.Point{}, draw.Src)
		return img
	}
	got := edge(180)
	got.Set(1, 4, color.White)
	for _, option := range []golden.Option{golden.IgnoreAntialiasing(), golden.PerceptualThreshold(0.1)} {
		if result := mustCompare(t, edge(60), got, option); result.Bounds != image.Rect(1, 4, 2, 5) || result.ToleratedPixels != 9 {
			t.Error(result)
		}
	}
}

func TestCompareRefusesBadInput(t *testing.T) {
	good := dotted(0, grey)
	for _, img := range []image.Image{nil, (*image.RGBA)(nil), image.NewRGBA(image.Rect(0, 0, 0, 5)), image.White} {
		if _, err := golden.Compare(good, img); err == nil || !strings.HasPrefix(err.Error(), "the image is") {
			t.Errorf("%T: %v", img, err)
		}
	}
	for i, option := range []golden.Option{
		golden.MaxChannelStep(256), golden.MaxChannelStep(-1), golden.MaxDifferingPixels(-1),
		golden.MaxDifferingPercent(101), golden.PerceptualThreshold(10), golden.PerceptualThreshold(math.NaN()),
	} {
		if _, err := golden.Compare(good, good, option); err == nil {
			t.Errorf("option %d was accepted", i)
		}
	}
}

func FuzzRegion(f *testing.F) {
	for _, seed := range []string{"1,2,3,4", " 0, 0, 9, 9 ", "1,2,3", "1,2,0,4", "-1,2,3,4", "1073741823,1,1073741823,1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var region, again golden.Region
		if region.UnmarshalText([]byte(text)) != nil {
			return
		}
		r := image.Rectangle(region)
		if err := again.UnmarshalText(fmt.Appendf(nil, "%d,%d,%d,%d", r.Min.X, r.Min.Y, r.Dx(), r.Dy())); err != nil || again != region || r.Empty() {
			t.Errorf("%q gave %v, then %v, %v", text, region, again, err)
		}
	})
}

func BenchmarkCompare(b *testing.B) {
	want, got := filled(1920, 1080, grey), filled(1920, 1080, grey)
	draw.Draw(got, image.Rect(700, 300, 1200, 800), image.White, image.Point{}, draw.Src)
	for b.Loop() {
		mustCompare(b, want, got).Difference()
	}
}

// The counts are what pixelmatch 7.1.0 gives for the same pictures.
func TestThresholdCountsAsPixelmatchDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	blocks := func() *image.NRGBA { // Flat areas with specks between them, so that some pass for antialiasing.
		img, colors := noise(random, 61, 47), noise(random, 13, 10)
		for i := range 61 * 47 {
			if x, y := i%61, i/61; x%5 != 0 {
				img.SetNRGBA(x, y, colors.NRGBAAt(x/5, y/5))
			}
		}
		return img
	}
	want, got := blocks(), blocks()
	for threshold, count := range map[float64]int{0: 2315, 0.1: 2217, 0.3: 1474, 0.6: 267} {
		if result := mustCompare(t, want, got, golden.PerceptualThreshold(threshold)); result.DifferingPixels != count {
			t.Errorf("threshold %v: %d pixels, want %d", threshold, result.DifferingPixels, count)
		}
	}
}
