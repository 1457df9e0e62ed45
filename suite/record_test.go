package suite

import (
	"image"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/thumbnail"
)

// anyPixels leaves the verdict to the record.
var anyPixels = Setting{"max-differing-percent", "100"}

func terrain(side int) (faces shape) {
	at := func(x, z int) geom.Vec3 { return geom.Vec3{float64(x), float64((x*x+3*z*x+z)%7) / 4, float64(z)} }
	for i := range side * side {
		x, z := i%side, i/side
		faces = append(faces, []geom.Vec3{at(x, z), at(x, z+1), at(x+1, z+1), at(x+1, z)})
	}
	return faces
}

func TestChangesThatAPictureHides(t *testing.T) {
	sheet, hills, small := cube()[:1], terrain(60), cube().scaled(.25, .25, .25)
	upright := shape{{{0, 0, 0}, {2, 0, 0}, {1, 1, 0}}}.after(geom.Rotate(geom.Vec3{1, 0, 0}, .5))
	reordered := slices.Clone(hills)
	slices.Reverse(reordered)
	dented := hills.moved(0, 0, 0)
	dented[100][0][1] = .7
	for name, c := range map[string]struct {
		was, now shape
		want     string
	}{
		"moved":            {cube(), cube().moved(10, 0, -.5), "moved by (10, 0, -0.5)"},
		"moved a little":   {cube(), cube().moved(0, .001, 0), "moved by (0, 0.001, 0)"},
		"moved far out":    {cube().moved(5e6, 0, 0), cube().moved(5e6+.25, 0, 0), "moved by (0.25, 0, 0)"},
		"rescaled":         {cube(), cube().scaled(25.4, 25.4, 25.4), "rescaled by 25.4, from a size of (1, 1, 1)"},
		"stretched":        {cube(), cube().scaled(1, 2, 1), "bounds changed"},
		"solid":            {cube(), cube().flipped(), "turned inside out: the model"},
		"solid, repaired":  {cube().flipped(), cube(), "turned inside out: the model"},
		"open box":         {cube()[1:], cube()[1:].flipped(), "turned inside out: the model"},
		"tube":             {cube()[2:], cube()[2:].flipped(), "turned inside out: the model"},
		"sheet":            {sheet, sheet.flipped(), "turned inside out: the model"},
		"bent quads":       {hills, hills.flipped(), "turned inside out: the model"},
		"flipped and big":  {cube(), cube().flipped().scaled(2, 2, 2), "turned inside out: the model"},
		"one face":         {cube(), append(sheet.flipped(), cube()[1:]...), "face the other way in the model"},
		"one of thousands": {hills, append(hills[:1].flipped(), hills[1:]...), "face the other way"},
		"one shell":        {append(cube(), small.moved(2, 0, 0)...), append(cube(), small.moved(2, 0, 0).flipped()...), "face the other way"},
		"turned":           {upright, upright.after(geom.Rotate(geom.Vec3{0, 1, 0}, math.Pi)).moved(2, 0, geom.Sin(.5)), "the model was turned"},

		"rounded":   {hills, hills.scaled(1+1e-6, 1, 1-1e-6), ""},
		"reordered": {hills, reordered, ""},
		"dented":    {hills, dented, ""},
		"two-faced": {append(sheet.flipped(), sheet...), append(slices.Clone(sheet), sheet.flipped()...), ""},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFolder(t, "a.obj", c.was.obj())
			f.run(update, "a.obj updated")
			f.write("a.obj", c.now.obj())
			if c.want == "" {
				f.run(Mode{}, "a.obj passed", anyPixels)
				return
			}
			mentions(t, f.run(Mode{}, "a.obj failed").Results[0].text(), c.want)
			mentions(t, f.run(Mode{}, "a.obj failed", anyPixels).Results[0].text(), c.want)
			f.run(Mode{}, "a.obj passed", anyPixels, Setting{"pixels-only", "true"})
			f.run(update, "a.obj updated")
			f.run(Mode{}, "a.obj passed")
		})
	}
}

func TestMaxMovePercent(t *testing.T) {
	f := newFolder(t, "a.obj", cube().scaled(2, 3, 6).obj()) // a diagonal of 7
	f.run(update, "a.obj updated")
	f.write("a.obj", cube().scaled(2, 3, 6).moved(0, 0, -3.5).obj())
	f.run(Mode{}, "a.obj failed", Setting{"max-move-percent", "49"})
	f.run(Mode{}, "a.obj passed", Setting{"max-move-percent", "51"})
}

func TestAFailureNamesTheNode(t *testing.T) {
	body, lamp := node{"body", cube().scaled(4, 2, 1)}, node{"lamp", cube().scaled(.5, .5, .5).moved(1, 1, 1)}
	mast := node{"mast", cube().moved(0, 2, 0)}
	for name, c := range map[string]struct {
		now  []node
		want []string
	}{
		"moved":    {[]node{body, {"lamp", lamp.moved(1, 0, 0)}, mast}, []string{`node "lamp" (`, `node "body" (`, `node "lamp" moved by (1, 0, 0)`, "!mast", "!framing", "!other way"}},
		"flipped":  {[]node{body, {"lamp", lamp.flipped()}, mast}, []string{`turned inside out: node "lamp"`, "no pixels differ", "!body"}},
		"the most": {[]node{{"body", body.flipped()}, lamp, mast}, []string{`turned inside out: node "body"` + "\n"}},
		"gone":     {[]node{body, lamp}, []string{`gone from the model: node "mast"`, "show the background (", "!lamp"}},
		"grown":    {[]node{body, lamp, {"mast", cube().scaled(1, 2, 1).moved(0, 2, 0)}}, []string{"golden's camera", `show node "mast" (`, `node "mast" has another shape`, "!body", "!lamp"}},
	} {
		for _, orthographic := range []string{"false", "true"} {
			t.Run(name+" "+orthographic, func(t *testing.T) {
				f, lens := newFolder(t, "a.gltf", gltf(body, lamp, mast)), []Setting{{"size", "96x64"}, {"orthographic", orthographic}}
				f.run(update, "a.gltf updated", lens...)
				f.write("a.gltf", gltf(c.now...))
				result := f.run(Mode{}, "a.gltf failed", lens...).Results[0]
				result.Saved = nil
				mentions(t, result.text(), c.want...)
			})
		}
	}
}

func TestAFailureTellsOfLostFaces(t *testing.T) {
	f := newFolder(t, "a.obj", cube().obj())
	f.run(update, "a.obj updated")
	f.write("a.obj", slices.Delete(cube(), 1, 2).obj())
	mentions(t, f.run(Mode{}, "a.obj failed").Results[0].text(), "surface area changed by -16.7%")
	f.write("a.obj", cube().obj())
	mentions(t, f.run(Mode{}, "a.obj failed", Setting{"color", "red"}).Results[0].text(), "!surface area")
}

func TestARecordStaysSmall(t *testing.T) {
	var nodes []node
	for i := range 2 * maxSurfaces {
		nodes = append(nodes, node{strconv.Itoa(i), cube().moved(float64(i%20), float64(i/20), 0)})
	}
	f := newFolder(t, "a.gltf", gltf(nodes...))
	f.run(update, "a.gltf updated")
	if size := len(f.read("golden/a.gltf.png")); size > 40_000 {
		t.Errorf("the golden has %d bytes", size)
	}
	nodes[len(nodes)-1].shape = nodes[len(nodes)-1].flipped()
	f.write("a.gltf", gltf(nodes...))
	mentions(t, f.run(Mode{}, "a.gltf failed").Results[0].Summary, "other way in the other parts")
}

// recordV1 is in users' repositories. Every release must read it, and measure this model to the same numbers and names.
const recordV1 = `{"format":1,"version":"v1.0.0","options":"--size=48x48",` +
	`"camera":{"eye":[1,2,3],"forward":[0,0,-1],"up":[0,1,0],"fov":30,"half_height":2,"shift":[0.25,0.5]},` +
	`"min":[0,0,0],"max":[2,3,6],"surfaces":[` +
	`{"name":"node \"box\"","area":1.469388,"centre":[0,0,0],"normal":[0,0,0],"volume":0.1049563},` +
	`{"name":"unnamed node 1","area":0.04081633,"centre":[-0.1071429,-0.1428571,-0.3928571],"normal":[-0.02040816,0,0.02040816],"volume":-0.001943635,"miswound":1}]}`

func TestRecordFormat1(t *testing.T) {
	got, err := parseRecord(map[string]string{"trigon:golden": recordV1})
	if err != nil {
		t.Fatal(err)
	}
	camera := thumbnail.Camera{Eye: geom.Vec3{1, 2, 3}, Forward: geom.Vec3{0, 0, -1}, Up: geom.Vec3{0, 1, 0}, FieldOfView: 30, HalfHeight: 2, Shift: [2]float64{.25, .5}}
	if text, _ := got.text(); text["trigon:golden"] != recordV1 || got.Camera != camera {
		t.Errorf("read as %+v", got)
	}

	f := newFolder(t, "a.gltf", gltf(node{"box", cube().scaled(2, 3, 6)}, node{"", append(cube()[:1].flipped(), cube()[4])}))
	f.run(update, "a.gltf updated")
	f.edit("a.gltf", func(_ *image.NRGBA, text map[string]string) {
		written, err := parseRecord(text)
		f.must(err)
		if written.Format != 1 || written.bounds() != got.bounds() || !reflect.DeepEqual(written.Surfaces, got.Surfaces) {
			t.Errorf("wrote %s", text[recordKey])
		}
		text[recordKey] = strings.Replace(recordV1, `{"format":1`, `{"added":[],"format":1`, 1)
	})
	f.run(Mode{}, "a.gltf passed")
}

func TestUnfitRecords(t *testing.T) {
	for text, want := range map[string]string{
		`{"format":2,"min":"new"}`:   "upgrade Trigon",
		`{"format":1,"min":[1,1,1]}`: "damaged",
		`{}`:                         "damaged",
		recordV1[:90]:                "damaged",
	} {
		if _, err := parseRecord(map[string]string{recordKey: text}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func FuzzRecord(f *testing.F) {
	f.Add(recordV1)
	now, _ := parseRecord(map[string]string{recordKey: recordV1})
	f.Fuzz(func(t *testing.T, text string) {
		if was, err := parseRecord(map[string]string{recordKey: text}); err == nil {
			was.circumstances(now)
			if was.hiddenChanges(now, Tolerance{}) == nil && was.Max.Sub(now.Max).Length() > 1 {
				t.Error("other bounds passed")
			}
		}
	})
}
