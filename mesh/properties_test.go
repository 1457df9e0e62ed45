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

// eachTangle runs check on seeded meshes with repeated vertices and open, branched and collapsed triangles.
func eachTangle(t *testing.T, check func(m *pipeline.Mesh)) {
	t.Helper()
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		bit := func() float32 { return float32(random.IntN(2)) }
		v := pipeline.Vertices{Extra: []pipeline.Attribute{{Size: 1}}}
		for range 3 + random.IntN(12) {
			v.Positions, v.UVs = append(v.Positions, [3]float32{bit(), bit(), bit()}), append(v.UVs, [2]float32{bit(), bit()})
			v.Normals, v.Extra[0].Values = append(v.Normals, [3]float32{0, 0, 1}), append(v.Extra[0].Values, bit())
		}
		indices := make([]uint32, 3*random.IntN(20))
		for i := range indices {
			indices[i] = random.Uint32N(uint32(len(v.Positions)))
		}
		if check(triangles(t, v, indices)); t.Failed() {
			t.Fatalf("with seed %d", seed)
		}
	}
}

func TestWeldKeepsEachCornerAndNoTwins(t *testing.T) {
	eachTangle(t, func(m *pipeline.Mesh) {
		want, distinct := soup(m).Vertices(), map[[6]float32]bool{}
		for i, p := range want.Positions {
			distinct[[6]float32{p[0], p[1], p[2], want.UVs[i][0], want.UVs[i][1], want.Extra[0].Values[i]}] = true
		}
		for _, welded := range []*pipeline.Mesh{Weld(m), Weld(soup(m))} {
			if got := len(welded.Vertices().Positions); got != len(distinct) || !reflect.DeepEqual(soup(welded).Vertices(), want) {
				t.Errorf("got %d vertices, want %d, or a corner has changed", got, len(distinct))
			}
		}
	})
}

// census counts triangles, whichever corner each starts at.
func census(m *pipeline.Mesh) map[[3]int]int {
	counts := map[[3]int]int{}
	for i := range m.Len() {
		for first := range 3 {
			counts[[3]int{m.Vertex(i, first), m.Vertex(i, (first+1)%3), m.Vertex(i, (first+2)%3)}]++
		}
	}
	return counts
}

func TestStripsGiveTheSameTriangles(t *testing.T) {
	check := func(m *pipeline.Mesh) {
		strips, err := pipeline.NewMesh(pipeline.TriangleStrip, m.Vertices(), Strips(m))
		if err != nil || !reflect.DeepEqual(census(strips), census(m)) {
			t.Errorf("the triangles differ: %v", err)
		}
	}
	eachTangle(t, check)
	grid := torus(t, 40)
	if check(grid); len(Strips(grid)) > grid.Len()*11/10 {
		t.Errorf("a grid of %d triangles takes %d indices", grid.Len(), len(Strips(grid)))
	}
}

func TestInspectEqualsCountingByMap(t *testing.T) {
	eachTangle(t, func(m *pipeline.Mesh) {
		sides := map[[2][3]float32]int{}
		for p := range slices.Chunk(soup(m).Vertices().Positions, 3) {
			for i := 0; i < 3 && p[0] != p[1] && p[1] != p[2] && p[2] != p[0]; i++ {
				sides[[2][3]float32{p[i], p[(i+1)%3]}]++
			}
		}
		got := Inspect(m)
		want := Inspection{Volume: got.Volume}
		for side, forth := range sides {
			switch back := sides[[2][3]float32{side[1], side[0]}]; {
			case back > 0 && slices.Compare(side[0][:], side[1][:]) > 0: // It is counted from its other end.
			case forth+back == 1:
				want.OpenEdges++
			case forth+back > 2:
				want.BranchedEdges++
			case forth == 2:
				want.MiswoundEdges++
			}
		}
		if got != want || Inspect(soup(m)) != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	})
}

func TestVolume(t *testing.T) {
	far := cube(t)
	v := gather(far.Vertices(), 8, nil)
	for i, p := range v.Positions {
		v.Positions[i] = [3]float32{p[0] + 9e6, p[1] - 7e6, p[2] + 3e6}
	}
	if got := Inspect(rebuild(far, v, far.Indices())); got != (Inspection{Volume: 8}) {
		t.Errorf("a distant cube gives %+v", got)
	}
	v.Positions[0][0] = float32(math.NaN())
	if got := Inspect(rebuild(far, v, far.Indices())); math.IsNaN(got.Volume) {
		t.Error("one bad vertex spoils the volume")
	}
	ring := torus(t, 200)
	got := Inspect(ring)
	if want := 4 * math.Pi * math.Pi; got != (Inspection{Volume: got.Volume}) || math.Abs(got.Volume/want-1) > 1e-3 {
		t.Errorf("a torus gives %+v, want a volume of %v", got, want)
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	if alone := Inspect(ring); alone != got {
		t.Errorf("one thread gives %+v, and several %+v", alone, got)
	}
}

func TestUnifyWindingUndoesRandomTurns(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct {
		m      *pipeline.Mesh
		turned float64 // A closed piece is put right however much of it is wrong.
	}{
		{cube(t), 1}, {torus(t, 12), .8}, {soup(torus(t, 12)), .5},
		{lathe(t, 50, [][2]float64{{1, 0}, {1, 1}}), .2}, {lathe(t, 50, [][2]float64{{1, 1}, {1, 0}}), .2},
	} {
		for range 20 {
			spoiled := rebuild(c.m, c.m.Vertices(), rewind(c.m, func(int) bool { return random.Float64() < c.turned }))
			if got := UnifyWinding(spoiled); !slices.Equal(corners(got), corners(c.m)) {
				t.Fatalf("got %v, want %v", corners(got), corners(c.m))
			}
		}
	}
	eachTangle(t, func(m *pipeline.Mesh) {
		if before, after := Inspect(m), Inspect(UnifyWinding(m)); after.OpenEdges != before.OpenEdges || after.BranchedEdges != before.BranchedEdges {
			t.Errorf("%+v became %+v", before, after)
		}
	})
}

func withTangents(t testing.TB, m *pipeline.Mesh) *pipeline.Mesh {
	t.Helper()
	m, err := Tangents(m)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// frame returns the directions of right and up in the texture, at a vertex.
func frame(m *pipeline.Mesh, vertex int) (right, up geom.Vec3) {
	tangent := m.Vertices().Tangents[vertex]
	right = geom.Widen([3]float32(tangent[:3]))
	return right, geom.Widen(m.Vertices().Normals[vertex]).Cross(right).Scale(float64(tangent[3]))
}

func TestTangentsFollowTheTexture(t *testing.T) {
	tube := SmoothNormals(lathe(t, 64, [][2]float64{{1, 0}, {1, 1}}), 1)
	for _, m := range []*pipeline.Mesh{withTangents(t, tube), Flip(withTangents(t, tube)), withTangents(t, Flip(tube))} {
		for i, p := range m.Vertices().Positions {
			around := geom.Vec3{0, 0, 1}.Cross(geom.Widen(p))
			if right, up := frame(m, i); right.Dot(around) < .999 || up[2] < .999 {
				t.Fatalf("at %v, right is %v and up is %v", p, right, up)
			}
		}
	}
	if _, err := Tangents(cube(t)); err == nil {
		t.Error("no error for a mesh without UVs")
	}
}

func TestMirroredTextureSplitsVertices(t *testing.T) {
	m := withTangents(t, SmoothNormals(triangles(t, pipeline.Vertices{
		Positions: [][3]float32{{0, 0, 0}, {0, 1, 0}, {1, 0, 0}, {-1, 0, 0}},
		UVs:       [][2]float32{{0, 1}, {0, 0}, {1, 1}, {1, 1}},
	}, []uint32{0, 2, 1, 0, 1, 3}), 1))
	for corner := range 6 {
		if right, up := frame(m, m.Vertex(corner/3, corner%3)); right != (geom.Vec3{float64(1 - corner/3*2)}) || up != (geom.Vec3{0, 1, 0}) {
			t.Errorf("at corner %d, right is %v and up is %v", corner, right, up)
		}
	}
}

func TestTangentFramesAreAlwaysSquare(t *testing.T) {
	eachTangle(t, func(m *pipeline.Mesh) {
		m = withTangents(t, m)
		for i := range m.Vertices().Tangents {
			if right, up := frame(m, i); !(math.Abs(right.Length()-1)+math.Abs(up.Length()-1) < 1e-6) {
				t.Errorf("at vertex %d, right is %v and up is %v", i, right, up)
			}
		}
	})
}

func TestFlipTwiceChangesNothing(t *testing.T) {
	m := withTangents(t, SmoothNormals(cylinder(t, 8), .5))
	before := soup(m).Vertices()
	checkNormals(t, Flip(SmoothNormals(cube(t), 0)), 1e-6, flat)
	if flipped := Flip(m); !reflect.DeepEqual(soup(m).Vertices(), before) || !reflect.DeepEqual(soup(Flip(flipped)).Vertices(), before) {
		t.Error("the mesh has changed")
	}
}

func BenchmarkMillionTriangles(b *testing.B) {
	indexed := SmoothNormals(torus(b, 707), 1)
	loose := soup(rebuild(indexed, pipeline.Vertices{Positions: indexed.Vertices().Positions}, indexed.Indices()))
	for name, run := range map[string]func(){
		"Weld": func() { Weld(loose) }, "Inspect": func() { Inspect(indexed) }, "InspectSoup": func() { Inspect(loose) },
		"UnifyWinding": func() { UnifyWinding(indexed) }, "Flip": func() { Flip(indexed) },
		"Strips": func() { Strips(indexed) }, "Tangents": func() { withTangents(b, indexed) },
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				run()
			}
		})
	}
}
