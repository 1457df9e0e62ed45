package texture

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/simd/simdtest"
)

// A slowLevel is a mip level in linear light, sampled the obvious way.
type slowLevel struct {
	width, height int
	texels        [][4]float64
}

func wrapIndex(i, size int, w Wrap) int {
	switch w {
	case Clamp:
		return min(max(i, 0), size-1)
	case Mirror:
		i = wrapIndex(i, 2*size, Repeat)
		return min(i, 2*size-1-i)
	default:
		return (i%size + size) % size
	}
}

func (l slowLevel) sample(u, v float64, filter Filter, s Sampler) (c [4]float64) {
	x, y := u*float64(l.width)-.5, v*float64(l.height)-.5
	if filter == Nearest {
		x, y = math.Floor(x+.5), math.Floor(y+.5)
	}
	for corner := range 4 {
		column, row := math.Floor(x)+float64(corner%2), math.Floor(y)+float64(corner/2)
		texel := l.texels[wrapIndex(int(row), l.height, s.WrapV)*l.width+wrapIndex(int(column), l.width, s.WrapU)]
		for k := range c {
			c[k] += texel[k] * (1 - math.Abs(x-column)) * (1 - math.Abs(y-row))
		}
	}
	return c
}

func slowChain(img *image.NRGBA, encoding Encoding) []slowLevel {
	level := slowLevel{img.Rect.Dx(), img.Rect.Dy(), make([][4]float64, len(img.Pix)/4)}
	for i, b := range img.Pix {
		if level.texels[i/4][i%4] = float64(b) / 255; encoding == SRGB && i%4 < 3 {
			level.texels[i/4][i%4] = geom.DecodeSRGB(float64(b) / 255)
		}
	}
	levels := []slowLevel{level}
	for level.width > 1 || level.height > 1 {
		next := slowLevel{width: max(level.width/2, 1), height: max(level.height/2, 1)}
		for i := range next.width * next.height {
			u, v := (float64(i%next.width)+.5)/float64(next.width), (float64(i/next.width)+.5)/float64(next.height)
			next.texels = append(next.texels, level.sample(u, v, Linear, Sampler{WrapU: Clamp, WrapV: Clamp}))
		}
		levels, level = append(levels, next), next
	}
	return levels
}

func slowSample(levels []slowLevel, u, v, detail float64, s Sampler) (c [4]float64) {
	if detail <= 0 {
		return levels[0].sample(u, v, s.Magnify, s)
	}
	detail = min(map[Mip]float64{MipLinear: detail, MipNearest: math.Round(detail)}[s.Mip], float64(len(levels)-1))
	for i, level := range levels {
		for k, value := range level.sample(u, v, s.Minify, s) {
			c[k] += value * max(1-math.Abs(detail-float64(i)), 0)
		}
	}
	return c
}

func TestSampleEqualsTheObviousWay(t *testing.T) {
	portable := map[int][4]geom.Lanes{}
	simdtest.Each(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(3, 4))
		for trial := range 120 {
			size := []image.Point{{1, 1}, {1, 9}, {7, 1}, {2, 2}, {16, 16}, {37, 12}, {5, 64}, {600, 3}}[trial%8]
			img := image.NewNRGBA(image.Rectangle{Max: size})
			for i := range img.Pix {
				if img.Pix[i] = uint8(random.Uint32()); i%4 == 3 && trial%3 == 0 {
					img.Pix[i] = 255
				}
			}
			s := Sampler{Filter(random.IntN(2)), Filter(random.IntN(2)), Mip(random.IntN(3)), Wrap(random.IntN(3)), Wrap(random.IntN(3))}
			encoding := Encoding(random.IntN(2))
			var at Coords
			var details [geom.BatchSize]float64
			for i := range details {
				// The fractions stay clear of the ties of nearest filters.
				details[i] = float64(random.IntN(9)-2) + []float64{.2, .7}[random.IntN(2)]
				at.U[i], at.V[i] = (float32(random.IntN(4096))+.37)/1024-2, (float32(random.IntN(4096))+.37)/1024-2
				at.UPerX[i], at.VPerY[i] = float32(geom.Pow(2, details[i]-float64(i%2))/float64(size.X)), float32(geom.Pow(2, details[i]-float64(1-i%2))/float64(size.Y))
			}
			var got [4]geom.Lanes
			New(img).Sample(&got, &at, geom.BatchSize, s, encoding)
			if first, ok := portable[trial]; ok && first != got {
				t.Fatalf("trial %d differs from the portable back end", trial)
			}
			portable[trial] = got
			levels := slowChain(img, encoding)
			for i, detail := range details {
				for k, want := range slowSample(levels, float64(at.U[i]), float64(at.V[i]), detail, s) {
					if !(math.Abs(float64(got[k][i])-want) < .012) { // each level is rounded to 8 bits
						t.Fatalf("%v, %+v, encoding %d: channel %d at %g, %g, level %g is %g, want %g", size, s, encoding, k, at.U[i], at.V[i], detail, got[k][i], want)
					}
				}
			}
		}
	})
}

func TestWildCoordinatesGiveATexel(t *testing.T) {
	simdtest.Each(t, func(t *testing.T) {
		img := image.NewGray(image.Rect(3, 3, 9, 8))
		for i := range img.Pix {
			img.Pix[i] = 51
		}
		wild := []float32{float32(math.NaN()), float32(math.Inf(1)), float32(math.Inf(-1)), 3e38, -1e-45}
		var at Coords
		for i := range at.U {
			at.U[i], at.V[i], at.UPerX[i] = wild[i%5], wild[i/5%5], wild[i/25%5]
		}
		for _, wrap := range []Wrap{Repeat, Clamp, Mirror} {
			var got [4]geom.Lanes
			New(img).Sample(&got, &at, geom.BatchSize, Sampler{WrapU: wrap, WrapV: wrap}, Raw)
			for i, red := range got[0] {
				if !(math.Abs(float64(red)-.2) < 1e-5) {
					t.Fatalf("wrap %d at %g, %g gave %g", wrap, at.U[i], at.V[i], red)
				}
			}
		}
	})
}

func TestNewKeepsColorsOfAnyImage(t *testing.T) {
	deep := image.NewNRGBA64(image.Rect(2, 2, 4, 3))
	deep.SetNRGBA64(3, 2, color.NRGBA64{0x1234, 0x5678, 0x9abc, 0})
	part := image.NewNRGBA(image.Rect(0, 0, 8, 8))
	part.SetNRGBA(3, 2, color.NRGBA{0x12, 0x56, 0x9a, 0})
	for _, img := range []image.Image{deep, part.SubImage(deep.Rect)} {
		texture := New(img)
		if got := texture.Image().NRGBAAt(1, 0); got != (color.NRGBA{0x12, 0x56, 0x9a, 0}) || texture.Opaque() || texture.Size() != image.Pt(2, 1) {
			t.Errorf("a %T gave %v at size %v", img, got, texture.Size())
		}
	}
}

func TestEveryByteDecodesAsSRGB(t *testing.T) {
	ramp, at := image.NewNRGBA(image.Rect(0, 0, 256, 1)), new(Coords)
	for i := range 256 {
		ramp.SetNRGBA(i, 0, color.NRGBA{uint8(i), uint8(i), uint8(i), 255})
		at.U[i] = (float32(i) + .5) / 256
	}
	var out [4]geom.Lanes
	New(ramp).Sample(&out, at, 256, Sampler{}, SRGB)
	for i := range 256 {
		for _, channel := range out[:3] {
			encoded := 12.92 * float64(channel[i])
			if channel[i] > .0031308 {
				encoded = 1.055*math.Pow(float64(channel[i]), 1/2.4) - .055
			}
			if !(math.Abs(255*encoded-float64(i)) < .07) {
				t.Errorf("byte %d decodes to the light of %.3f", i, 255*encoded)
			}
		}
	}
}
