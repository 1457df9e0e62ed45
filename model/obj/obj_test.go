package obj_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/model"
	"github.com/trigon/trigon/model/internal/formattest"
	"github.com/trigon/trigon/model/internal/scenetest"
	"github.com/trigon/trigon/pipeline"
)

const (
	points = "v 0 0 0\nv 1.5 0 0\nv 1.5 1 0\nv 0 1 0\n"
	square = points + "f 1 2 3\nf 1 3 4\n"
)

func load(t *testing.T, data string) scenetest.Triangles {
	t.Helper()
	return scenetest.Load(t, "a.obj", []byte(data))
}

func TestAwkwardFilesMatchTheCleanOne(t *testing.T) {
	want := load(t, square)
	want.Expect(t, 2, geom.Vec3{}, geom.Vec3{1.5, 1, 0})
	for name, data := range map[string]string{
		"quad":               points + "f 1 2 3 4",
		"negative":           points + "vt 0 0\nf -4/-1 -3/-1 -2/-1 -1/-1\nv 9 9 9\n",
		"faces first":        "f 1 2 3 4\n" + points,
		"continued":          "# C:\\models\\\n" + points + "f 1 \\\n2\\ \r\n  3 \\\r4\n",
		"absent lists":       points + "f 1/1/1 2/2/2 3/0/3\nf 1// 3/ 4\n",
		"mixed corners":      points + "vt 0\nvn 0 0 2\nf 1/1/1 2/1/1 3/1/1\nf 1/1 3//1 4\n",
		"comments and more":  "o caf\xe9\ng a b\nvp 1\n" + strings.ReplaceAll(square, "\n", " # note\n") + "f 1 2\nusemtl none\n",
		"weights":            strings.ReplaceAll(points, "\n", " 1.0\n") + "f 1 2 3 4\n",
		"wound from normals": points + "vn 0 0 1\nf 1//1 2//1 3//1\nf 1//1 4//1 3//1\n",
	} {
		t.Run(name, func(t *testing.T) { formattest.Same(t, load(t, data), want) })
	}
	formattest.AnySpelling(t, "a.obj", square)
}

// nodes lists the name and the number of primitives of each node.
func nodes(t *testing.T, data string) (all []string) {
	t.Helper()
	s, err := scenetest.Read(model.Loader{}, "a.obj", []byte(data))
	if err != nil {
		t.Fatal(err)
	}
	for node := range s.Nodes() {
		primitives := 0
		for _, part := range node.Parts {
			primitives += part.Mesh.Len()
		}
		all = append(all, fmt.Sprint(node.Name, ":", primitives))
	}
	return all
}

func TestObjectsAndGroupsAreNodes(t *testing.T) {
	const face = "f 1 2 3\n"
	for statements, want := range map[string][]string{
		"o lid\n" + face: {"lid:1"},
		"g empty\ng a b\n" + face + "g c\n" + face + "l 1 2\ng a b\n" + face:              {"a b:2", "c:2"},
		face + "o car\ng wheel\n" + face + "g default\n" + face + "o van\ng van\n" + face: {":1", "car/wheel:1", "car:1", "van:1"},
	} {
		if got := nodes(t, points+statements); !slices.Equal(got, want) {
			t.Errorf("%q gave %q, want %q", statements, got, want)
		}
	}
	many := []string{points}
	for i := range 1200 {
		many = append(many, fmt.Sprintf("g n%d\n%s", i, face))
	}
	if got := nodes(t, strings.Join(many, "")); len(got) != 1001 || got[999] != "n999:1" || got[1000] != ":200" {
		t.Errorf("got %d nodes, the last %q", len(got), got[len(got)-1])
	}
}

func TestConcaveFacesFromEveryCorner(t *testing.T) {
	const ell = "v 0 0 0\nv 3 0 0\nv 3 1 0\nv 1 1 0\nv 1 3 0\nv 0 3 0\nv 0 2 0\n"
	for corners, area := range map[string]float64{"1234567": 5, "7654321": -5, "1246": 3} {
		for first := range corners {
			face := strings.Join(strings.Split(corners[first:]+corners[:first], ""), " ")
			all := load(t, ell+"f "+face)
			if signed, unsigned := formattest.Area(all); signed != area || unsigned != math.Abs(area) || len(all) != len(corners)-2 {
				t.Errorf("f %s: %d triangles with an area of %v in %v, want %v", face, len(all), signed, unsigned, area)
			}
		}
	}
}

func TestShading(t *testing.T) {
	// Two faces that meet along the y axis; the second rises by height.
	fold := func(height, first, second string) string {
		return "v 0 0 0\nv 0 1 0\nv -1 0 0\nv 1 0 " + height + "\nvt 0 0\nvt 1 1\n" + first + "\nf 1/1 2/1 3/1\n" + second + "\nf 2/2 1/2 4/2\n"
	}
	for data, smooth := range map[string]bool{
		fold(".1", "", ""): true, fold("2", "", ""): false, fold(".1", "s off", ""): false,
		fold("2", "s 1", ""): true, fold(".1", "s 1", "s 2"): false, fold(".1", "s 1", "s 0"): false,
		fold("2", "s 1", "s 2\ns 1"): true,
	} {
		first := load(t, data)[0]
		normals := first.Mesh.Vertices().Normals
		if got := normals != nil && normals[first.Vertices[0]] != [3]float32{0, 0, 1}; got != smooth {
			t.Errorf("%q: smooth is %v, with normals %v", data, got, normals)
		}
	}
}

func TestVertexColors(t *testing.T) {
	for _, data := range []string{
		strings.ReplaceAll(points, "\n", " 1 0.2 0\n"),
		strings.ReplaceAll(points, "\n", " 255 51 0\n"),
		points + "#MRGB " + strings.Repeat("ffff3300", 4) + "\n",
	} {
		if got := formattest.VertexColor(t, load(t, data+"f 2 3 4")[0]); got != [4]float32{1, geom.SRGBTable()[51], 0, 1} {
			t.Errorf("%q: got %v", data, got)
		}
	}
}

func TestLinesAndPoints(t *testing.T) {
	for data, want := range map[string][3]int{square + "l 1 2/1 -1\np 1 2 3\n": {2, 2, 3}, points: {0, 0, 4}} {
		s, err := scenetest.Read(model.Loader{}, "a.obj", []byte(data))
		if err != nil {
			t.Fatal(err)
		}
		counts := map[pipeline.Topology]int{}
		for _, part := range s.Roots[0].Parts {
			counts[part.Mesh.Topology()] += part.Mesh.Len()
		}
		if got := [3]int{counts[pipeline.Triangles], counts[pipeline.Lines], counts[pipeline.Points]}; got != want {
			t.Errorf("%q: got %v, want %v", data, got, want)
		}
	}
}

func TestPrecisionAtAnyPlaceAndScale(t *testing.T) {
	for _, c := range []struct{ origin, size float64 }{{4e9, .125}, {0, 0x1p-200}, {0, 0x1p200}} {
		data := fmt.Sprintf("v 0 0 0\nv %[1]v %[1]v 0\nv %[2]v %[1]v 0\nv %[2]v %[2]v 0\nv %[1]v %[2]v 0\nv nan 0 0\nf 2 3 4 5", c.origin, c.origin+c.size)
		if area, _ := formattest.Area(load(t, data)); area != c.size*c.size {
			t.Errorf("%v: the area is %v", c, area)
		}
	}
}

// Each style of numbering is carried from one piece of the file to the next.
func TestLargeFiles(t *testing.T) {
	const n = 70_000
	build := func(face func(i int) string) string {
		var data strings.Builder
		for i := 1; i <= n; i++ {
			fmt.Fprintf(&data, "v %d %d 0\nvn 0 0 1\n", (i-1)/2, i%2)
			if i >= 3 {
				data.WriteString(face(i))
			}
		}
		return data.String()
	}
	turn := func(i int) (int, int) { return i - 1 - i%2, i - 2 + i%2 }
	want := load(t, build(func(i int) string { a, b := turn(i); return fmt.Sprintf("f %d %d %d\n", a, b, i) }))
	want.Expect(t, n-2, geom.Vec3{}, geom.Vec3{n/2 - 1, 1, 0})
	formattest.Same(t, load(t, build(func(i int) string {
		a, b := turn(i)
		return fmt.Sprintf("f %d//%[1]d \\\n%d//%[2]d \\\n-1//%d\n", a-i-1, b-i-1, min(i, n/2))
	})), want)
	faceted := load(t, build(func(i int) string {
		a, b := turn(i)
		return fmt.Sprintf("f %d//%[3]d %[2]d//%[3]d %[3]d//%[3]d\n", a, b, i)
	}))
	formattest.Same(t, faceted, want)
	if v := faceted[0].Mesh.Vertices(); len(v.Positions) != n || v.Normals != nil {
		t.Errorf("a normal for each face gave %d vertices and %d normals", len(v.Positions), len(v.Normals))
	}
}

func TestShortLinesAtTheEndOfAPiece(t *testing.T) {
	for _, line := range []string{"vt 0\n", "f 1 2\n"} {
		formattest.Same(t, load(t, square+strings.Repeat(line, 100_000)), load(t, square))
	}
}

func TestFaults(t *testing.T) {
	for want, data := range map[string]string{
		"line 5: vertex number 5 is out of range: there are 4": points + "f 1 2 5\n",
		"line 5: vertex number 400000000 is out of range":      points + "f 1/2 2/1 400000000/3\n",
		"line 5: vertex number 0 is out of range":              points + "f 0 1 2\n",
		"line 6: a negative vertex number":                     points + "f 1 2 3\nl -5 1\n",
		`line 5: expected a corner such as 1, 1/2 or 1/2/3`:    points + "f 1 2.5 3\n",
		`line 2: expected a coordinate, found "x"`:             strings.Replace(square, "1.5", "x", 1),
		"but no faces":               points + "vt 0 0\n",
		"more than 1048576 vertices": points + "f" + strings.Repeat(" 1", 1<<20+1),
		"cut off after 41 bytes":     points + "f 1 2",
	} {
		scenetest.Refused(t, model.Limits{}, "a.obj", []byte(data), model.ErrBroken, want)
	}
	scenetest.Refused(t, model.Limits{}, "a.obj", []byte(points+"cstype bezier\nsurf 0 1 0 1 1 2 3 4\n"), model.ErrUnsupported, "free-form")
	scenetest.Refused(t, model.Limits{Triangles: 1}, "a.obj", []byte(square), model.ErrLimit, "limit of 1")
}

func TestTruncations(t *testing.T) {
	formattest.Truncations(t, "a.obj", square, func(rest string) bool {
		words := len(strings.Fields(rest[strings.LastIndex(rest, "\n")+1:]))
		return words == 0 || words == 4
	})
}

func Fuzz(f *testing.F) {
	f.Add([]byte(square))
	f.Add([]byte("mtllib a.mtl\nv 2 2 2 1 0 0\n" + points + "vt 0 1\nvn 0 0 1\nusemtl a\ns 1\nf 1/1 3/1 \\\n2/1 4/1 -1/-1\nusemtl b\ns off\nf 1//1 2//1 3//1\nl 1 2\np 3\n#MRGB 00ff00ff"))
	f.Fuzz(func(t *testing.T, data []byte) { scenetest.Survives(t, "a.obj", data) })
}
