package raster

import (
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/trigon/trigon/internal/simd/simdtest"
)

// covers is the fill rule in 64-bit integers, for corners and a sample in 1/256 of a pixel.
func covers(t [3][2]int64, x, y int64) bool {
	side := func(a, b [2]int64, x, y int64) int64 { return (b[0]-a[0])*(y-a[1]) - (b[1]-a[1])*(x-a[0]) }
	if side(t[0], t[1], t[2][0], t[2][1]) < 0 {
		t[1], t[2] = t[2], t[1]
	}
	for k, a := range t {
		b := t[(k+1)%3]
		top, left := a[1] == b[1] && b[0] > a[0], b[1] < a[1]
		if s := side(a, b, x, y); s < 0 || s == 0 && !top && !left {
			return false
		}
	}
	return true
}

// randomTriangle makes one near a tile, of any size up to the guard band, often with corners and edges on samples.
func randomTriangle(random *rand.Rand, origin image.Point) (t [3][2]int64) {
	reach, grid := int64(1)<<(6+random.IntN(18)*random.IntN(2)), int64(1)<<random.IntN(8)
	center := [2]int64{int64(origin.X)*256 + random.Int64N(256*TileSize), int64(origin.Y)*256 + random.Int64N(256*TileSize)}
	for k := range t {
		for axis := range 2 {
			t[k][axis] = center[axis] + random.Int64N(2*reach) - reach
			if k == 1 && random.IntN(4) > 0 { // the first edge passes through the tile
				t[1][axis] = 2*center[axis] - t[0][axis]
			}
			t[k][axis] = min(max(t[k][axis], -256*MaxSize+1), 256*MaxSize-1) / grid * grid
		}
	}
	return t
}

func TestCoverageAndBinsEqualTheFillRule(t *testing.T) {
	simdtest.Each(t, func(t *testing.T) {
		random, r, tile, c, binner := rand.New(rand.NewPCG(5, 6)), new(Rasterizer), new(Tile), new(Corners), new(Binner)
		var scanned [Blocks][BlockLanes]int32
		r.Shade = func(stamps []Stamp) {
			for _, stamp := range stamps {
				for i, mask := range stamp.Mask {
					scanned[mask>>8][i] += mask & 15
				}
			}
		}
		for trial := range 600 {
			place := []image.Point{{0, 0}, {3, 5}, {255, 255}, {255, 0}}[trial/2%4]
			origin, rule := place.Mul(TileSize), Rule{Multisample: trial%2 == 1, Compare: Compare{Closer: true}}
			rule.SetWindow(image.Rect(0, 0, MaxSize, MaxSize).Intersect(image.Rectangle{origin, origin}.Inset(-4 * TileSize)))
			triangle := randomTriangle(random, origin)
			for k, p := range triangle {
				c.At[k][0][0], c.At[k][1][0], c.At[k][2][0], c.At[k][3][0] = float32(p[0])/256, float32(p[1])/256, .5, 1
			}
			c.ID[0], scanned = 9, [Blocks][BlockLanes]int32{}
			tile.Clear(4)
			r.Begin(tile, origin)
			r.Draw(c, 1, &rule, Scan)
			r.Flush()
			r.Draw(c, 1, &rule, Fill)

			offsets, touched := [][2]int64{{128, 128}}, false
			if rule.Multisample {
				offsets = [][2]int64{{96, 32}, {224, 96}, {32, 160}, {160, 224}}
			}
			for pixel := range TileSize * TileSize {
				x, y := pixel%TileSize, pixel/TileSize
				block, i := y/4*16+x/4, y%4*4+x%4
				for sample, offset := range offsets {
					want := covers(triangle, int64(origin.X+x)*256+offset[0], int64(origin.Y+y)*256+offset[1])
					if filled := tile.Planes[sample][block].ID[i] == 9; filled != want || scanned[block][i]>>sample&1 == 1 != want {
						t.Fatalf("%v at %v: sample %d of %d, %d should be %t", triangle, origin, sample, x, y, want)
					}
					touched = touched || want
				}
			}
			if touched && place.X < 16 {
				binner.Reset(image.Pt(16, 16))
				if binner.Add(c, 1, &rule); !slices.Equal(binner.Bins[16*place.Y+place.X], []int32{9}) {
					t.Fatalf("%v is missing from the bin of tile %v", triangle, place)
				}
			}
		}
	})
}
