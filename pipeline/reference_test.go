package pipeline_test

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/trigon/trigon/cull"
	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/simd/simdtest"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/pipeline"
)

// A slowFrame draws one sample at a time, in call order, straight from the rules.
type slowFrame struct {
	size    image.Point
	offsets [][2]float64
	samples map[[3]int]*slowSample
}

type slowSample struct {
	color [4]float64 // premultiplied
	depth float64
	id    uint32
}

// A slowCorner is x and y in pixels, exact in 1/256, with w and a colour.
type slowCorner struct {
	x, y, w float64
	color   [4]float32
}

func (f *slowFrame) at(x, y, sample int) *slowSample {
	key := [3]int{x, y, sample}
	if f.samples[key] == nil {
		f.samples[key] = new(slowSample)
	}
	return f.samples[key]
}

// shares returns each corner's share of the area at a point, and whether the fill rule covers it.
func shares(c [3]slowCorner, x, y float64) (s [3]float64, covered bool) {
	area := (c[1].x-c[0].x)*(c[2].y-c[0].y) - (c[2].x-c[0].x)*(c[1].y-c[0].y)
	covered = area != 0
	for k := range 3 {
		a, b := c[(k+1)%3], c[(k+2)%3]
		s[k] = ((b.x-a.x)*(y-a.y) - (b.y-a.y)*(x-a.x)) / area
		inwardX, inwardY := (a.y-b.y)/area, (b.x-a.x)/area
		covered = covered && (s[k] > 0 || s[k] == 0 && (inwardX > 0 || inwardX == 0 && inwardY > 0))
	}
	return s, covered
}

func shadeSlowly(c [3]slowCorner, x, y float64) (color [4]float64) {
	s, _ := shares(c, x, y)
	for channel := range color {
		sum, total := 0., 0.
		for k := range c {
			sum, total = sum+s[k]/c[k].w*float64(c[k].color[channel]), total+s[k]/c[k].w
		}
		color[channel] = min(max(sum/total, 0), 1)
	}
	return color
}

func (f *slowFrame) draw(c [3]slowCorner, depth float64, state pipeline.State) {
	clockwise := (c[1].x-c[0].x)*(c[2].y-c[0].y) > (c[2].x-c[0].x)*(c[1].y-c[0].y)
	if state.Cull == cull.Back && clockwise || state.Cull == cull.Front && !clockwise {
		return
	}
	for y := max(int(min(c[0].y, c[1].y, c[2].y))-1, 0); y < min(int(max(c[0].y, c[1].y, c[2].y))+1, f.size.Y); y++ {
		for x := max(int(min(c[0].x, c[1].x, c[2].x))-1, 0); x < min(int(max(c[0].x, c[1].x, c[2].x))+1, f.size.X); x++ {
			for sample, offset := range f.offsets {
				if _, covered := shares(c, float64(x)+offset[0], float64(y)+offset[1]); covered {
					f.at(x, y, sample).put(shadeSlowly(c, float64(x)+.5, float64(y)+.5), depth, state)
				}
			}
		}
	}
}

func (s *slowSample) put(color [4]float64, depth float64, state pipeline.State) {
	passes := map[pipeline.DepthTest]bool{pipeline.Less: depth > s.depth, pipeline.LessEqual: depth >= s.depth, pipeline.Greater: depth < s.depth, pipeline.Always: true}
	if !passes[state.DepthTest] {
		return
	}
	alpha := color[3]
	if color[3] = 1; state.Blend == pipeline.Opaque {
		alpha = 1
	}
	for k := range color {
		s.color[k] += (color[k] - s.color[k]) * alpha
	}
	if state.DepthWrite == pipeline.WriteAlways || state.DepthWrite == pipeline.WriteIfOpaque && state.Blend == pipeline.Opaque {
		s.depth, s.id = depth, state.ID
	}
}

// pixel returns the average colour, premultiplied, and the id of the nearest sample.
func (f *slowFrame) pixel(x, y int) (color [4]float64, id uint32) {
	nearest := 0.
	for sample := range f.offsets {
		s := f.at(x, y, sample)
		for k := range color {
			color[k] += s.color[k] / float64(len(f.offsets))
		}
		if s.depth > nearest {
			nearest, id = s.depth, s.id
		}
	}
	return color, id
}

// drawRandomly queues the same random triangles on both frames. Their depths are flat and often tie.
func drawRandomly(random *rand.Rand, frame *pipeline.Frame, slow *slowFrame, id uint32) {
	state := pipeline.State{ID: id, Cull: cull.Face(random.IntN(3)), Blend: pipeline.Blend(random.IntN(4) / 3)}
	if random.IntN(3) == 0 {
		state.DepthTest = []pipeline.DepthTest{pipeline.Less, pipeline.LessEqual, pipeline.Greater, pipeline.Always}[random.IntN(4)]
		state.DepthWrite = pipeline.DepthWrite(random.IntN(3))
	}
	// The projection takes (x, y, z) to pixel (x/z, y/z) with w = z, and powers of two keep that exact.
	width, height, depth := float64(slow.size.X), float64(slow.size.Y), float64(1+random.IntN(6))/8
	frame.Camera.Projection = geom.Mat4{0: 2 / width, 5: -2 / height, 8: -1, 9: 1, 10: 1 - 2*depth, 11: 1}
	reach, grid := 1<<random.IntN(8), []int{1, 2, 16, 256}[random.IntN(4)]
	var v pipeline.Vertices
	for range 1 + random.IntN(4000/(reach*reach)+3) {
		var c [3]slowCorner
		x, y := random.IntN(slow.size.X), random.IntN(slow.size.Y)
		near := func(at int) float64 {
			return float64(at) + float64(random.IntN(2*reach*grid+1)-reach*grid)/float64(grid)
		}
		for k := range c {
			c[k] = slowCorner{near(x), near(y), 1, [4]float32{random.Float32(), random.Float32(), random.Float32(), random.Float32()}}
			if len(slow.offsets) == 1 { // extrapolating to a pixel's centre could cross the horizon
				c[k].w = float64(int(1) << random.IntN(3))
			}
			v.Positions = append(v.Positions, [3]float32{float32(c[k].x * c[k].w), float32(c[k].y * c[k].w), float32(c[k].w)})
			v.Colors = append(v.Colors, c[k].color)
		}
		slow.draw(c, depth, state)
	}
	frame.Draw(checked(pipeline.NewUnindexedMesh(pipeline.Triangles, v)), material.Unlit{}, state)
}

func TestTilesEqualTheSlowRasterizer(t *testing.T) {
	seed := uint64(0)
	simdtest.Each(t, func(t *testing.T) {
		for range 6 {
			seed++
			random := rand.New(rand.NewPCG(seed, 7))
			slow := &slowFrame{image.Pt(64+random.IntN(90), 40+random.IntN(60)), [][2]float64{{.5, .5}}, map[[3]int]*slowSample{}}
			if seed%2 == 0 {
				slow.offsets = [][2]float64{{.375, .125}, {.875, .375}, {.125, .625}, {.625, .875}}
			}
			frame := &pipeline.Frame{Width: slow.size.X, Height: slow.size.Y, Samples: len(slow.offsets), Raw: true, KeepIDs: true}
			for id := range uint32(20) {
				drawRandomly(random, frame, slow, id+1)
			}
			img := checked(frame.Render(t.Context()))
			for i, id := range frame.IDs() {
				want, wantID := slow.pixel(i%slow.size.X, i/slow.size.X)
				got := img.Pix[4*i:][:4]
				errors := []float64{math.Abs(float64(got[3]) - 255*want[3])}
				for k := range 3 {
					errors = append(errors, math.Abs(float64(got[k])*want[3]-255*want[k]))
				}
				if id != wantID || !(slices.Max(errors) < .6) {
					t.Fatalf("seed %d: pixel %d,%d is %v of draw %d, want premultiplied %.3f of draw %d", seed, i%slow.size.X, i/slow.size.X, got, id, want, wantID)
				}
			}
		}
	})
}
