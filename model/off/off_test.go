package off_test

import (
	"strings"
	"testing"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/model"
	"github.com/trigon/trigon/model/internal/formattest"
	"github.com/trigon/trigon/model/internal/scenetest"
)

const (
	faces  = "3 0 1 2\n3 0 2 3\n"
	points = "0 0 0\n1.5 0 0\n1.5 1 0\n0 1 0\n"
	square = "OFF\n4 2 5\n" + points + faces
)

// each adds numbers to every line.
func each(lines, more string) string { return strings.ReplaceAll(lines, "\n", more+"\n") }

func TestAwkwardFilesMatchTheCleanOne(t *testing.T) {
	want := scenetest.Load(t, "a.off", []byte(square))
	want.Expect(t, 2, geom.Vec3{}, geom.Vec3{1.5, 1, 0})
	for name, data := range map[string]string{
		"counts after the keyword": "OFF4 2 0\n" + points + faces,
		"no keyword":               "4 2 0\n" + points + faces,
		"no edge count":            "OFF\n4 2\n" + points + faces,
		"comments":                 "# made\nOFF # by\n# hand\n4 2 0\n" + each(points, " # point") + "#\n" + faces + "the end",
		"quad":                     "OFF\n4 1 0\n" + points + "4 0 1 2 3\n",
		"every attribute":          "STCNOFF\n4 2 0\n" + each(points, " 0 0 1 1 1 1 1 .5 .5") + faces,
		"homogeneous":              "4OFF\n4 2 0\n0 0 0 2\n3 0 0 2\n3 2 0 2\n0 2 0 2\n" + faces,
		"stated dimension":         "nOFF\n3\n4 2 0\n" + points + faces,
	} {
		t.Run(name, func(t *testing.T) { formattest.Same(t, scenetest.Load(t, "a.off", []byte(data)), want) })
	}
	formattest.AnySpelling(t, "a.off", square)
}

func TestColors(t *testing.T) {
	red, blue := [4]float32{1, 0, 0, 1}, [4]float32{0, 0, 1, 1}
	for data, want := range map[string][2][4]float32{
		"COFF\n4 2 0\n" + each(points, " 255 0 0 255") + faces:         {red, red},
		"CNOFF\n4 2 0\n" + each(points, " 0 0 1 0 0 1.0 1.0") + faces:  {blue, blue},
		"OFF\n4 2 0\n" + points + "3 0 1 2 1 0 0\n3 0 2 3 0 0 1 1\n":   {red, blue},
		"OFF\n4 2 0\n" + points + "3 0 1 2 0 0 255\n3 0 2 3 255 0 0\n": {blue, red},
	} {
		for i, triangle := range scenetest.Load(t, "a.off", []byte(data)) {
			if got := formattest.VertexColor(t, triangle); got != want[i] {
				t.Errorf("%q: face %d is %v, want %v", data, i, got, want[i])
			}
		}
	}
}

func TestFaults(t *testing.T) {
	for want, data := range map[string]string{
		"line 8: vertex number 4 is out of range": strings.Replace(square, "0 2 3", "1 3 4", 1),
		"line 4: a vertex needs 3 numbers":        strings.Replace(square, "1.5 0 0", "1.5 0", 1),
		"line 7: a face of 4 corners lists only":  strings.Replace(square, "3 0 1 2", "4 0 1 2", 1),
		"counts 2000000000 vertices":              strings.Replace(square, "4 2", "2000000000 2", 1),
	} {
		scenetest.Refused(t, model.Limits{}, "a.off", []byte(data), model.ErrBroken, want)
	}
	scenetest.Refused(t, model.Limits{}, "a.off", []byte("OFF BINARY\n\x00\x00"), model.ErrUnsupported, "binary OFF")
}

func TestTruncations(t *testing.T) {
	scenetest.RefusesTruncations(t, "a.off", []byte(strings.TrimSpace(square)))
}

func Fuzz(f *testing.F) {
	f.Add([]byte(square))
	f.Add([]byte("STCN4OFF\n4 3 0\n" + each(points, " 1 0 0 1 1 1 1 1 .5 .5") + "5 0 2 1 3 1 255 0 0\n2 0 1\n3 0 1 2"))
	f.Fuzz(func(t *testing.T, data []byte) { scenetest.Survives(t, "a.off", data) })
}
