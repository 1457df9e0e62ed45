// Package formattest holds the checks that the text formats share.
package formattest

import (
	"errors"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/trigon/trigon/model"
	"github.com/trigon/trigon/model/internal/scenetest"
)

// Same checks that two files have the same triangles.
func Same(t testing.TB, got, want scenetest.Triangles) {
	t.Helper()
	if len(got) != len(want) || len(want) == 0 {
		t.Fatalf("got %d triangles, want %d", len(got), len(want))
	}
	for i := range got {
		if got[i].Corners != want[i].Corners {
			t.Fatalf("triangle %d is %v, want %v", i, got[i].Corners, want[i].Corners)
		}
	}
}

// AnySpelling checks that a text file gives the same triangles however it was saved.
func AnySpelling(t *testing.T, name, clean string) {
	wide := func(order unicode.Endianness) string {
		encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(clean)
		if err != nil {
			t.Fatal(err)
		}
		return encoded
	}
	want := scenetest.Load(t, name, []byte(clean))
	for spelling, data := range map[string]string{
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(clean, "\n", "\r"),
		"CR CR LF":        strings.ReplaceAll(clean, "\n", "\r\r\n"),
		"blank lines":     "\n" + strings.ReplaceAll(clean, "\n", " \n\n  "),
		"tabs":            strings.ReplaceAll(clean, " ", "\t \t"),
		"upper case":      strings.ToUpper(clean),
		"no last end":     strings.TrimSpace(clean),
		"DOS end of file": clean + "\x1a",
		"decimal commas":  strings.ReplaceAll(clean, ".", ","),
		"UTF-8 mark":      "\ufeff" + clean,
		"UTF-16LE":        wide(unicode.LittleEndian),
		"UTF-16BE":        wide(unicode.BigEndian),
	} {
		t.Run(spelling, func(t *testing.T) {
			Same(t, scenetest.Load(t, name, []byte(data)), want)
			Same(t, scenetest.Load(t, "unnamed", []byte(data)), want)
		})
	}
}

// Truncations checks each shortened form of a text file. It must be refused, unless
// whole says that it is a file in its own right; it then has no more triangles than the original.
func Truncations(t *testing.T, name, data string, whole func(rest string) bool) {
	all := scenetest.Load(t, name, []byte(data))
	for n := range len(data) {
		s, err := scenetest.Read(model.Loader{}, name, []byte(data[:n]))
		switch {
		case errors.Is(err, model.ErrBroken):
		case err != nil:
			t.Errorf("%q: got %v", data[:n], err)
		case !whole(data[:n]) || len(scenetest.Flatten(s)) > len(all):
			t.Errorf("%q was accepted", data[:n])
		}
	}
}

// Area returns the sum of the triangles' areas as seen from +Z; those that face away count against it.
func Area(all scenetest.Triangles) (signed, unsigned float64) {
	for _, triangle := range all {
		z := triangle.Normal()[2]
		signed, unsigned = signed+z, unsigned+max(z, -z)
	}
	return signed / 2, unsigned / 2
}

// VertexColor returns the linear colour at a triangle's first corner.
func VertexColor(t testing.TB, triangle scenetest.Triangle) [4]float32 {
	t.Helper()
	colors := triangle.Mesh.Vertices().Colors
	if colors == nil {
		t.Fatal("there are no vertex colours")
	}
	return colors[triangle.Vertices[0]]
}
