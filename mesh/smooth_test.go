package mesh

import (
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/pipeline"
)

func TestCreasesSplitACube(t *testing.T) {
	m := SmoothNormals(cube(t), geom.Radians(40))
	checkNormals(t, m, 0, flat)
	if got := len(m.Vertices().Positions); got != 24 {
		t.Errorf("%d vertices, want 24", got)
	}
}

func TestAWideAngleRoundsACube(t *testing.T) {
	checkNormals(t, SmoothNormals(cube(t), geom.Radians(91)), 1e-6, func(p, _ geom.Vec3) geom.Vec3 { return p.Unit() })
}

func TestSeamsAndSoupAreSmoothedWhole(t *testing.T) {
	for _, m := range []*pipeline.Mesh{torus(t, 48), soup(torus(t, 48))} {
		smooth := SmoothNormals(m, geom.Radians(40))
		checkNormals(t, smooth, .01, func(p, _ geom.Vec3) geom.Vec3 { return p.Sub(geom.Vec3{p[0], p[1], 0}.Unit().Scale(2)) })
		if got, want := len(smooth.Vertices().Positions), len(m.Vertices().Positions); got != want {
			t.Errorf("%d vertices, want %d", got, want)
		}
	}
}

func TestCylinderHasRoundSidesAndFlatCapsAtAnyScale(t *testing.T) {
	for _, scale := range []float64{1e-12, 1, 1e12} {
		m := lathe(t, 24, [][2]float64{{0, -scale}, {scale, -scale}, {scale, scale}, {0, scale}})
		checkNormals(t, SmoothNormals(m, geom.Radians(40)), 1e-5, func(p, face geom.Vec3) geom.Vec3 {
			if face[2] != 0 {
				return face
			}
			return geom.Vec3{p[0], p[1], 0}.Unit()
		})
	}
}

func TestApexOfALargeFanFollowsItsFaces(t *testing.T) {
	cone := lathe(t, 50_000, [][2]float64{{1, 0}, {0, 3}})
	checkNormals(t, SmoothNormals(cone, geom.Radians(40)), .3, flat)
}

func TestBadVertexSpoilsNoOtherNormal(t *testing.T) {
	nan := float32(math.NaN())
	m := triangles(t, pipeline.Vertices{Positions: [][3]float32{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {nan, 0, 0}}}, []uint32{0, 1, 2, 2, 1, 3})
	checkNormals(t, SmoothNormals(m, 1), 0, flat)
}

func rough(t testing.TB, sides int) *pipeline.Mesh {
	m := torus(t, sides)
	v := pipeline.Vertices{Positions: slices.Clone(m.Vertices().Positions)}
	random := rand.New(rand.NewPCG(1, 2))
	for i := range v.Positions {
		if random.IntN(50) == 0 {
			v.Positions[i][2] += 10 / float32(sides)
		}
	}
	return triangles(t, v, m.Indices())
}

func TestSameNormalsOnAnyThreadCount(t *testing.T) {
	m := rough(t, 260)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want := SmoothNormals(m, .7)
	for _, threads := range []int{2, 3, 8} {
		runtime.GOMAXPROCS(threads)
		if got := SmoothNormals(m, .7); !reflect.DeepEqual(got.Vertices(), want.Vertices()) || !slices.Equal(got.Indices(), want.Indices()) {
			t.Errorf("%d threads give another mesh than one", threads)
		}
	}
}

func BenchmarkSmoothNormals(b *testing.B) {
	for name, shape := range map[string]func(testing.TB, int) *pipeline.Mesh{
		"smooth": torus,
		"rough":  rough,
		"soup":   func(t testing.TB, sides int) *pipeline.Mesh { return soup(torus(t, sides)) },
	} {
		b.Run(name, func(b *testing.B) {
			m := shape(b, 708) // a million triangles
			b.ReportAllocs()
			for b.Loop() {
				SmoothNormals(m, geom.Radians(40))
			}
		})
	}
}
