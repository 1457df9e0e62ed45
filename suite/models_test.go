package suite

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/trigon/trigon/geom"
)

// A shape is polygons, each a list of corners.
type shape [][]geom.Vec3

func cube() (faces shape) {
	for _, corners := range [][]int{{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}} {
		var face []geom.Vec3
		for _, i := range corners {
			face = append(face, geom.Vec3{float64(i & 1), float64(i >> 1 & 1), float64(i >> 2)})
		}
		faces = append(faces, face)
	}
	return faces
}

func (s shape) after(m geom.Mat4) (moved shape) {
	for _, face := range s {
		face = slices.Clone(face)
		for i := range face {
			face[i] = m.Point(face[i])
		}
		moved = append(moved, face)
	}
	return moved
}

func (s shape) moved(x, y, z float64) shape  { return s.after(geom.Translate(geom.Vec3{x, y, z})) }
func (s shape) scaled(x, y, z float64) shape { return s.after(geom.Scale(geom.Vec3{x, y, z})) }

// flipped reverses each polygon, which also cuts a quad along its other diagonal.
func (s shape) flipped() shape {
	s = s.moved(0, 0, 0)
	for _, face := range s {
		slices.Reverse(face)
	}
	return s
}

func (s shape) obj() string {
	var text strings.Builder
	for _, face := range s {
		for _, p := range face {
			fmt.Fprintln(&text, "v", p[0], p[1], p[2])
		}
		text.WriteString("f")
		for i := range face {
			fmt.Fprint(&text, " ", i-len(face))
		}
		text.WriteString("\n")
	}
	return text.String()
}

type node struct {
	name string
	shape
}

// gltf makes each node two-sided and unlit, in its own colour.
func gltf(nodes ...node) string {
	var data []byte
	var lists [5][]string
	for i, n := range nodes {
		start := len(data)
		for _, face := range n.shape {
			for at := 2; at < len(face); at++ {
				data, _ = binary.Append(data, binary.LittleEndian, [][3]float32{face[0].Narrow(), face[at-1].Narrow(), face[at].Narrow()})
			}
		}
		for at, item := range []string{
			fmt.Sprint(i),
			fmt.Sprintf(`{"name":%q,"mesh":%d}`, n.name, i),
			fmt.Sprintf(`{"primitives":[{"attributes":{"POSITION":%d},"material":%[1]d}]}`, i),
			fmt.Sprintf(`{"bufferView":0,"byteOffset":%d,"count":%d,"type":"VEC3","componentType":5126}`, start, (len(data)-start)/12),
			fmt.Sprintf(`{"doubleSided":true,"extensions":{"KHR_materials_unlit":{}},"pbrMetallicRoughness":{"baseColorFactor":[%v,0.2,0.2,1]}}`, 1/float64(i+1)),
		} {
			lists[at] = append(lists[at], item)
		}
	}
	list := func(at int) string { return strings.Join(lists[at], ",") }
	return fmt.Sprintf(`{"asset":{"version":"2.0"},"scenes":[{"nodes":[%s]}],"nodes":[%s],"meshes":[%s],"accessors":[%s],"materials":[%s],
		"bufferViews":[{"buffer":0,"byteLength":%d}],"buffers":[{"byteLength":%[6]d,"uri":"data:application/octet-stream;base64,%s"}]}`,
		list(0), list(1), list(2), list(3), list(4), len(data), base64.StdEncoding.EncodeToString(data))
}

// A folder is a suite under test.
type folder struct {
	*testing.T
	dir string
}

// newFolder takes names and contents in turn.
func newFolder(t *testing.T, files ...string) folder {
	f := folder{t, t.TempDir()}
	f.write(files...)
	return f
}

func (f folder) path(name string) string { return filepath.Join(f.dir, name) }

func (f folder) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f folder) write(files ...string) {
	f.Helper()
	for file := range slices.Chunk(files, 2) {
		f.must(os.MkdirAll(filepath.Dir(f.path(file[0])), 0o777))
		f.must(os.WriteFile(f.path(file[0]), []byte(file[1]), 0o666))
	}
}

func (f folder) read(name string) string {
	f.Helper()
	data, err := os.ReadFile(f.path(name))
	f.must(err)
	return string(data)
}

func (f folder) has(name string) bool { return !isMissing(f.path(name)) }

// run draws small pictures, and checks each result's "name status".
func (f folder) run(m Mode, want string, overrides ...Setting) *Outcome {
	f.Helper()
	s, err := Open(f.dir, append([]Setting{{"size", "48"}}, overrides...)...)
	f.must(err)
	outcome, err := s.Run(f.Context(), m)
	f.must(err)
	var got []string
	for _, r := range outcome.Results {
		got = append(got, r.Name+" "+string(r.Status))
	}
	if strings.Join(got, ", ") != want {
		f.Fatalf("got %s, want %s\n%+v", strings.Join(got, ", "), want, outcome.Results)
	}
	return outcome
}

func (r Result) text() string { return strings.Join(append([]string{r.Summary}, r.Details()...), "\n") }

func mentions(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if unwanted, negated := strings.CutPrefix(part, "!"); strings.Contains(text, unwanted) == negated {
			t.Errorf("want %q of:\n%s", part, text)
		}
	}
}

var update = Mode{Update: true}
