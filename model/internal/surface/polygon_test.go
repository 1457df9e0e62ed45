package surface

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/model/internal/source"
)

// expectFilled checks that the triangles of a polygon at z = 0 all face up and add up to its area.
func expectFilled(t *testing.T, points []geom.Vec3) {
	t.Helper()
	order, err := Triangulate(source.FromBytes("", nil), points)
	if err != nil {
		t.Fatal(err)
	}
	corners := AppendFan(nil, points)
	for i, corner := range order {
		corners[i] = points[corner]
	}
	var want, got float64
	for i, p := range points {
		want += p.Cross(points[(i+1)%len(points)])[2]
	}
	for c := range slices.Chunk(corners, 3) {
		got += math.Abs(c[1].Sub(c[0]).Cross(c[2].Sub(c[0]))[2])
	}
	if got != math.Abs(want) {
		t.Fatalf("%v: twice the area is %v, want %v", points, got, math.Abs(want))
	}
}

// skyline returns an outline on a small grid, so that many points are repeated or in line.
func skyline(random *rand.Rand, width int) (points []geom.Vec3) {
	for x := range width + 1 {
		points = append(points, geom.Vec3{float64(x), -float64(4 + random.IntN(3)), 0})
	}
	for x := width; x >= 0; x-- {
		for range 1 + random.IntN(2) {
			points = append(points, geom.Vec3{float64(x), float64(4 + random.IntN(2)*random.IntN(4)), 0})
		}
	}
	return points
}

func TestConcavePolygonsAreFilledExactly(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 3000 {
		points := skyline(random, 4+random.IntN(8))
		if random.IntN(2) == 0 { // a hole, and a bridge to it from the left side
			points = append(points, geom.Vec3{0, 0, 0}, geom.Vec3{1, 0, 0}, geom.Vec3{2, 2, 0}, geom.Vec3{3, 0, 0}, geom.Vec3{2, -2, 0}, geom.Vec3{1, 0, 0}, geom.Vec3{0, 0, 0})
		}
		if random.IntN(2) == 0 {
			slices.Reverse(points)
		}
		first := random.IntN(len(points))
		expectFilled(t, slices.Concat(points[first:], points[:first]))
	}
	expectFilled(t, skyline(random, 5000))
}

func TestAnOutlineThatCrossesItselfIsCutToo(t *testing.T) {
	points := make([]geom.Vec3, 5000)
	for i := range points {
		angle := geom.Radians(360 * float64(i) / float64(len(points)))
		points[i] = geom.Vec3{geom.Sin(angle), geom.Sin(2*angle) * (2 + geom.Sin(angle)), 0}
	}
	if order, err := Triangulate(source.FromBytes("", nil), points); err != nil || len(order) != 3*(len(points)-2) {
		t.Errorf("got %d corners, %v", len(order), err)
	}
}

func TestLongEarsStayWithinTheBudget(t *testing.T) {
	comb := []geom.Vec3{{-5, maxConcave, 0}, {-5, 0, 0}}
	for y := range maxConcave - 2 {
		comb = append(comb, geom.Vec3{float64(y % 2 * 1000), float64(y), 0})
	}
	expectFilled(t, comb)
}

// The spikes are cut first, and every later ear is searched through all their points.
func TestATangleIsRefused(t *testing.T) {
	a, b, c := geom.Vec3{}, geom.Vec3{1000, 0, 0}, geom.Vec3{0, 1000, 0}
	points := []geom.Vec3{a, {-1, 0, 0}, {0, 1, 0}}
	for i := range 10_000 {
		points = append(points, a, geom.Vec3{float64(1 + i%100), float64(1 + i/100), 0})
	}
	for range 9_000 {
		points = append(points, a, b, c)
	}
	if _, err := Triangulate(source.FromBytes("", nil), points); !errors.Is(err, source.ErrLimit) {
		t.Errorf("got %v", err)
	}
}
