package stl_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/model"
	"github.com/trigon/trigon/model/internal/formattest"
	"github.com/trigon/trigon/model/internal/scenetest"
)

// corners returns a row of facets, one at each whole x.
func corners(i int) [3][3]float32 {
	return [3][3]float32{{float32(i), 0, 0}, {float32(i) + .5, 0, 0}, {float32(i), 2.25, 0}}
}

func binarySTL(comment string, count uint32, attributes ...uint16) []byte {
	data := binary.LittleEndian.AppendUint32(append([]byte(comment), make([]byte, 80-len(comment))...), count)
	for i, attribute := range attributes {
		data, _ = binary.Append(append(data, make([]byte, 12)...), binary.LittleEndian, corners(i))
		data = binary.LittleEndian.AppendUint16(data, attribute)
	}
	return data
}

func textSTL(n int) string {
	var text strings.Builder
	text.WriteString("solid row\n")
	for i := range n {
		text.WriteString(" facet normal 0 0 1\n  outer loop\n")
		for _, p := range corners(i) {
			fmt.Fprintf(&text, "   vertex %e %g %+f\n", p[0], p[1], p[2])
		}
		text.WriteString("  endloop\n endfacet\n")
	}
	return text.String() + "endsolid row\n"
}

func TestAwkwardFilesMatchTheCleanOne(t *testing.T) {
	clean, text := binarySTL("", 2, 0, 0), textSTL(2)
	want := scenetest.Load(t, "a.stl", clean)
	want.Expect(t, 2, geom.Vec3{}, geom.Vec3{1.5, 2.25, 0})
	for name, data := range map[string]string{
		"solid header":    string(binarySTL("solid x facet normal", 2, 0, 0)),
		"count of zero":   string(binarySTL("solid", 0, 0, 0)),
		"count too low":   string(binarySTL("", 1, 0, 0)),
		"count not set":   string(binarySTL("", 1<<32-1, 0, 0)),
		"count swapped":   string(binarySTL("", 2<<24, 0, 0)),
		"padding":         string(clean) + strings.Repeat("\x00", 100),
		"trailing text":   string(clean) + "endsolid\n",
		"text":            text,
		"no endsolid":     strings.TrimSuffix(text, "endsolid row\n"),
		"no solid":        strings.TrimPrefix(text, "solid row\n"),
		"one line":        strings.ReplaceAll(text, "\n", " "),
		"a word a line":   strings.Join(strings.Fields(text), "\n"),
		"several solids":  strings.Replace(text, "endfacet\n", "endfacet\nendsolid\nsolid\nendsolid\nsolid b\n", 1),
		"keyword as name": strings.ReplaceAll(text, "row", "vertex 1 2 3 caf\xe9"),
		"NaN normals":     strings.ReplaceAll(text, "0 0 1", "-1.#IND00 nan nan"),
		"spaced keywords": strings.NewReplacer("endloop", "end loop", "endfacet", "end facet").Replace(text),
		"text with NULs":  text + "\x00\x00",
	} {
		t.Run(name, func(t *testing.T) {
			formattest.Same(t, scenetest.Load(t, "a.stl", []byte(data)), want)
			formattest.Same(t, scenetest.Load(t, "unnamed", []byte(data)), want)
		})
	}
	formattest.AnySpelling(t, "a.stl", text)
}

func TestLargeFilesKeepTheirOrder(t *testing.T) {
	const n = 9000
	want := scenetest.Load(t, "a.stl", binarySTL("", n, make([]uint16, n)...))
	want.Expect(t, n, geom.Vec3{}, geom.Vec3{n - .5, 2.25, 0})
	text := textSTL(n)
	formattest.Same(t, scenetest.Load(t, "a.stl", []byte(text)), want)
	formattest.Same(t, scenetest.Load(t, "a.stl", []byte(strings.ReplaceAll(text, "\n", " "))), want)
}

func TestConcaveFacet(t *testing.T) {
	all := scenetest.Load(t, "a.stl", []byte("solid\nfacet\nouter loop\nvertex 0 0 0\nvertex 2 1 0\nvertex 4 0 0\nvertex 2 3 0\nendloop\nendfacet"))
	if signed, unsigned := formattest.Area(all); signed != 4 || unsigned != 4 {
		t.Errorf("the area is %v of %v, want 4", signed, unsigned)
	}
}

func TestColors(t *testing.T) {
	const red, green, blue, orange = 0xff0000ff, 0x00ff00ff, 0x0000ffff, 0xff8000ff
	for _, c := range []struct {
		comment    string
		attributes []uint16
		want       []uint32
	}{
		{"VisCAM", []uint16{0x801f, 0xfc00, 0x001f, 0x801f, 0x83e0}, []uint32{blue, red, 0, blue, green}},
		{"COLOR=\xff\x80\x00\xff", []uint16{0x001f, 0x801f, 0x7c00}, []uint32{red, orange, blue}},
		{"CAD COLOR=\xff\x80\x00\xff", []uint16{0, 0}, []uint32{orange, orange}},
		{"COLOR=\x7f\x7f\x7f MATERIAL=", []uint16{0x801f, 0xfc00}, []uint32{red, blue}},
		{"COLOR=", []uint16{0x03e0}, []uint32{green}},
		{"uninitialised", []uint16{0xcccc, 0xcccc}, []uint32{0, 0}},
	} {
		all := scenetest.Load(t, "a.stl", binarySTL(c.comment, uint32(len(c.attributes)), c.attributes...))
		for i, want := range c.want {
			all.ExpectColor(t, geom.Vec3{float64(i) + .1, .1, 0}, want)
		}
	}
}

func TestFaults(t *testing.T) {
	text := textSTL(2)
	for want, data := range map[string]string{
		`line 5: expected a coordinate, found "five"`:   strings.Replace(text, "5.000000e-01", "five", 1),
		"line 6: a facet needs 3 vertices":              strings.Replace(text, "   vertex 5.000000e-01 0 +0.000000\n", "", 1),
		"its header counts 3 facets, but it holds 2":    string(binarySTL("", 3, 0, 0)),
		"counts 2000000000 facets":                      string(binarySTL("", 2e9, 0)),
		"not an STL file":                               string(bytes.Repeat([]byte{0x7e, 1, 0x7e}, 100)),
		"cut off after 8":                               text[:len(text)/2] + strings.Repeat("\x00", 8000),
		"nothing to draw: the model has no triangles":   "solid a\nendsolid a\n",
		"nothing to draw: the coordinates are infinite": strings.ReplaceAll(text, "2.25", "nan"),
	} {
		scenetest.Refused(t, model.Limits{}, "a.stl", []byte(data), model.ErrBroken, want)
	}
	for _, data := range [][]byte{[]byte(text), binarySTL("", 2, 0, 0)} {
		scenetest.Refused(t, model.Limits{Triangles: 1}, "a.stl", data, model.ErrLimit, "limit of 1 triangles")
	}
}

func TestTruncations(t *testing.T) {
	scenetest.RefusesTruncations(t, "a.stl", binarySTL("solid", 3, 0, 0, 0))
	formattest.Truncations(t, "a.stl", textSTL(2), func(rest string) bool {
		return strings.HasPrefix(strings.TrimSpace(rest[strings.LastIndex(strings.TrimSpace(rest), "\n")+1:]), "e")
	})
}

func Fuzz(f *testing.F) {
	f.Add([]byte(textSTL(2)))
	f.Add(binarySTL("COLOR=abcd", 3, 1, 0x8000, 2))
	f.Fuzz(func(t *testing.T, data []byte) { scenetest.Survives(t, "a.stl", data) })
}
