package studio

import (
	"context"
	"image"
	"math"
	"slices"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/parallel"
	"github.com/trigon/trigon/internal/simd"
	"github.com/trigon/trigon/pipeline"
)

// An occlusionMap holds, for a small picture from the camera, how much of the sky each texel sees.
//
// Every texel searches for its horizon at the same offsets, so there is no noise,
// only faint steps to smooth, and a vector of texels reads consecutive depths: no gathers.
type occlusionMap struct {
	pass   pipeline.Frame
	search horizonSearch
	texels []float32
	lookup occlusionLookup
}

const (
	// occlusionReach is how far a horizon is sought, as a share of the picture's side.
	occlusionReach = .13
	// tapsPerRay is the number of depths that each direction reads.
	tapsPerRay = 4
)

// cloudTaps are the neighbours that shade a point, in steps of its size and no farther than cloudReach.
var cloudTaps = [][2]float32{
	{1.2, .5}, {-1.2, -.5}, {-.5, 1.2}, {.5, -1.2}, {1, 1.7}, {-1, -1.7}, {-1.7, 1}, {1.7, -1},
	{2.4, -.3}, {-2.4, .3}, {.3, 2.4}, {-.3, -2.4}, {2.3, 1.7}, {-2.3, -1.7}, {-1.7, 2.3}, {1.7, -2.3},
}

const cloudReach = 3

type horizonSearch struct {
	rays       [][tapsPerRay]tap
	scale      depthScale
	stride     int
	perSquared float32 // of the distance at which nothing occludes
}

// A tap is an offset from the texel whose horizon is sought.
type tap struct {
	offset        int
	x, y, squared float32
	fade          float32 // falls toward the last tap, which would otherwise draw an outline
	bias          float32 // a surface must rise by more, or facets and grooves finer than a texel would show
}

// A depthScale gives the change of depth that is as long as a texel is wide: a line in the depth.
type depthScale struct{ slope, offset float32 }

type occlusionLookup struct {
	texels         []float32 // see newTexel
	toMap, planes  geom.Rows
	scale          depthScale
	perPixel, last [2]float32 // the texels in a pixel of the frame, and the picture's last texel
	border         float32
	stride         int32
}

func (m *occlusionMap) draw(ctx context.Context, sh shoot) error {
	f := sh.frame
	longer := max(f.Width, f.Height)
	shrink := min(max(256/float64(longer), .5), 1, 768/float64(longer))
	width, height := max(int(float64(f.Width)*shrink), 1), max(int(float64(f.Height)*shrink), 1)
	reach := max(float64(occlusionReach*float64(min(width, height))), 2)

	// The map reaches past the picture, so that no tap needs a test.
	border := int(reach) + 2
	picture := image.Rect(0, 0, width, height).Add(image.Pt(border, border))
	m.pass.Width, m.pass.Height = simd.Pad(width)+2*border, height+2*border
	toMap := f.Camera.ToScreen(picture)
	m.pass.Camera = pipeline.Camera{Projection: pipeline.Camera{}.ToScreen(image.Rect(0, 0, m.pass.Width, m.pass.Height)).Inverse().Mul(toMap)}
	if err := sh.drawDepth(ctx, &m.pass, blockers{pointScale: float32(shrink)}); err != nil {
		return err
	}

	s, depths := &m.search, m.pass.Depth()
	s.scale, s.stride = newDepthScale(pipeline.Camera{Projection: f.Camera.Projection}.ToScreen(picture)), m.pass.Width
	s.aim(reach)
	clear(m.texels)
	m.texels = slices.Grow(m.texels[:0], len(depths))[:len(depths)]
	eachRow(height, f.Threads, func(y int) { findHorizons(m.texels, depths, s, (border+y)*s.stride+border, simd.Pad(width)) })
	clear(depths) // now a place for texels
	eachRow(height, f.Threads, func(y int) { smooth(depths, m.texels, s, 2, (border+y)*s.stride+border, simd.Pad(width)) })
	eachRow(height, f.Threads, func(y int) { smooth(m.texels, depths, s, 1, (border+y)*s.stride+border, simd.Pad(width)) })

	inverse := toMap.Inverse()
	var planes geom.Mat4 // planes transform by the inverse, transposed
	for i := range planes {
		planes[i] = inverse[i%4*4+i/4]
	}
	perPixel := [2]float32{float32(width) / float32(f.Width), float32(height) / float32(f.Height)}
	m.lookup = occlusionLookup{m.texels, toMap.Rows(), planes.Rows(), s.scale, perPixel, [2]float32{float32(width - 1), float32(height - 1)}, float32(border), int32(s.stride)}
	return nil
}

// eachRow shares rows among so many threads, or all if that is 0.
func eachRow(rows, threads int, do func(y int)) {
	const band = 8
	parallel.Limited(threads, (rows+band-1)/band, func(i int) {
		for y := i * band; y < min((i+1)*band, rows); y++ {
			do(y)
		}
	})
}

// newDepthScale takes the matrix from a camera's coordinates to the map.
func newDepthScale(m geom.Mat4) depthScale {
	// With depth d = (m10*z + m14) / w, a step in z changes d by (m10 - d*m11) / w, and a texel is w/m0 wide.
	return depthScale{float32(-m[11] / math.Abs(m[0])), float32(m[10] / math.Abs(m[0]))}
}

// aim lays the taps out on a spiral. No two are equally far, so an edge darkens its surroundings without rings.
func (s *horizonSearch) aim(reach float64) {
	const goldenRatio = math.Phi - 1
	count := min(max(int(reach*.55), 12), 32)
	s.rays, s.perSquared = slices.Grow(s.rays[:0], count)[:count], float32(1/(2*reach*reach))
	for i := range s.rays {
		_, phase := math.Modf(float64(float64(i) * goldenRatio))
		for k := range tapsPerRay {
			along := (float64(k) + phase) / tapsPerRay
			distance := 1.2 + float64((reach-1.2)*along*along)
			angle := 2 * math.Pi * (float64(i) + float64(float64(k*3%tapsPerRay)/tapsPerRay)) / float64(count)
			x, y := math.Round(distance*geom.Cos(angle)), math.Round(distance*geom.Sin(angle))
			squared := float64(x*x) + float64(y*y)
			s.rays[i][k] = tap{int(y)*s.stride + int(x), float32(x), float32(y), float32(squared), float32(1 - squared/(2*reach*reach)), float32(.35 + float64(.06*math.Sqrt(squared)))}
		}
	}
}
