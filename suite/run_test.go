package suite

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/trigon/trigon/batch"
	"github.com/trigon/trigon/golden"
)

// edit rewrites a golden.
func (f folder) edit(name string, change func(img *image.NRGBA, text map[string]string)) {
	f.Helper()
	old, text, err := golden.ReadFile(f.path("golden/" + name + ".png"))
	f.must(err)
	img := image.NewNRGBA(old.Bounds())
	for y := range img.Rect.Dy() {
		for x := range img.Rect.Dx() {
			img.Set(x, y, old.At(x, y))
		}
	}
	change(img, text)
	f.must(golden.WriteFile(f.path("golden/"+name+".png"), img, text))
}

func paintCentre(img *image.NRGBA, _ map[string]string) {
	draw.Draw(img, image.Rect(24, 24, 25, 25), image.NewUniform(color.NRGBA{1, 2, 3, 255}), image.Point{}, draw.Src)
}

func TestFromNothingToARegressionTest(t *testing.T) {
	f := newFolder(t, "a.obj", cube().obj(), "sub/b.obj", cube().scaled(1, 2, 1).obj())
	missing := f.run(Mode{}, "a.obj missing, sub/b.obj missing")
	if missing.Passed() || f.has("golden") || !f.has("golden-failures/sub/b.obj.actual.png") {
		t.Error("a missing golden must fail, and leave only the actual picture")
	}
	f.run(update, "a.obj updated, sub/b.obj updated")
	if outcome := f.run(Mode{}, "a.obj passed, sub/b.obj passed"); !outcome.Passed() || outcome.Report != "" || f.has("golden-failures") {
		t.Error("a clean run must pass, and leave nothing")
	}

	f.edit("a.obj", paintCentre)
	outcome := f.run(Mode{}, "a.obj failed, sub/b.obj passed")
	mentions(t, outcome.Results[0].text(), "1 of 2304 pixels differ", "show the model (1)", "a.obj.diff.png", "!version")
	mentions(t, f.read("golden-failures/report.html"), `"name":"a.obj","status":"failed"`, `"name":"sub/b.obj","status":"passed"`)
	f.run(Mode{}, "a.obj passed, sub/b.obj passed", Setting{"max-differing-pixels", "1"})
	f.run(Mode{}, "a.obj passed, sub/b.obj passed", Setting{"ignore-region", "20,20,5,5"})

	old := time.Unix(1e9, 0)
	f.must(os.Chtimes(f.path("golden/sub/b.obj.png"), old, old))
	f.run(update, "a.obj updated, sub/b.obj passed")
	if info, err := os.Stat(f.path("golden/sub/b.obj.png")); err != nil || !info.ModTime().Equal(old) {
		t.Error("the update touched a golden that passed")
	}
	f.run(Mode{}, "a.obj passed, sub/b.obj passed")
}

func TestAFailureAfterAnUpgradeSaysSo(t *testing.T) {
	f := newFolder(t, "a.obj", cube().obj())
	f.run(update, "a.obj updated")
	f.edit("a.obj", func(_ *image.NRGBA, text map[string]string) {
		r, err := parseRecord(text)
		f.must(err)
		text[recordKey] = strings.Replace(text[recordKey], r.Version, "v0.0.1", 1)
	})
	f.run(update, "a.obj passed")
	f.edit("a.obj", paintCentre)
	mentions(t, f.run(Mode{}, "a.obj failed").Results[0].text(), "made by Trigon v0.0.1")
	mentions(t, f.run(Mode{}, "a.obj failed", Setting{"size", "20"}).Results[0].text(), "expected 48x48, got 20x20", "drawn with --size=48x48")
}

func TestUnfitGoldens(t *testing.T) {
	const pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n"
	f := newFolder(t, "damaged.obj", cube().obj(), "lfs.obj", cube().obj(), "stripped.obj", cube().obj())
	f.run(update, "damaged.obj updated, lfs.obj updated, stripped.obj updated")
	f.write("golden/lfs.obj.png", pointer, "golden/damaged.obj.png", f.read("golden/damaged.obj.png")[:100])
	f.edit("stripped.obj", func(_ *image.NRGBA, text map[string]string) { clear(text) })

	results := f.run(Mode{}, "damaged.obj failed, lfs.obj broken, stripped.obj failed").Results
	mentions(t, results[1].Summary, "Git LFS pointer")
	mentions(t, results[2].text(), "stripped its text", "no pixels differ")
	f.run(Mode{}, "damaged.obj failed, lfs.obj broken, stripped.obj passed", Setting{"pixels-only", "true"})
	f.run(update, "damaged.obj updated, lfs.obj broken, stripped.obj updated")
	if f.read("golden/lfs.obj.png") != pointer {
		t.Error("the update replaced a pointer")
	}
}

func TestAnIncompleteModelGetsNoGolden(t *testing.T) {
	painted := "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl paint\nf 1/1 2/1 3/1\n"
	f := newFolder(t, "cut.glb", "glTF\x02", "no-mtl/a.obj", painted, "no-texture/a.obj", painted, "no-texture/a.mtl", "newmtl paint\nmap_Kd wood.png\n",
		"whole/a.obj", "mtllib ../shared.mtl\nusemtl paint\n"+cube().obj(), "shared.mtl", "newmtl paint\nKd 1 0 0\n")
	results := f.run(update, "cut.glb broken, no-mtl/a.obj broken, no-texture/a.obj broken, whole/a.obj updated").Results
	mentions(t, results[1].Summary, "a.mtl")
	mentions(t, results[2].Summary, "wood.png")
	mentions(t, f.read("golden-failures/report.html"), "wood.png")
	if f.has("golden/no-mtl") || f.has("golden/no-texture") {
		t.Error("a golden was written")
	}
}

func zipped(name, content string) string {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	file, _ := archive.Create(name)
	fmt.Fprint(file, content)
	archive.Close()
	return data.String()
}

func TestAZipIsSkippedOnlyIfItNeverHeldAModel(t *testing.T) {
	f := newFolder(t, "model.zip", zipped("a.obj", cube().obj()), "notes.zip", zipped("a.txt", "words"))
	f.run(update, "model.zip updated, notes.zip skipped")
	f.write("model.zip", f.read("notes.zip"))
	f.run(Mode{}, "model.zip broken, notes.zip skipped")
}

func TestUnusedGoldens(t *testing.T) {
	f := newFolder(t, "a.obj", cube().obj(), "old/b.obj", cube().obj())
	f.run(update, "a.obj updated, old/b.obj updated")
	f.must(golden.WriteFile(f.path("golden/logo.png"), image.NewGray(image.Rect(0, 0, 1, 1)), nil))
	f.must(os.Rename(f.path("old"), f.path("new")))

	f.run(Mode{Only: []string{"a.obj"}}, "a.obj passed")
	f.run(Mode{Prune: true}, "a.obj passed, new/b.obj missing, old/b.obj unused")
	if f.run(update, "a.obj passed, new/b.obj updated, old/b.obj unused").Passed() {
		t.Error("a model vanished, and the run passed")
	}
	s, err := Open(f.dir)
	f.must(err)
	for _, partial := range []Mode{{Prune: true, Only: []string{"a.obj"}}, {Prune: true, Shard: batch.Shard{Index: 1, Count: 2}}} {
		if _, err := s.Run(t.Context(), partial); err == nil {
			t.Errorf("%+v was run", partial)
		}
	}
	f.run(Mode{Prune: true}, "a.obj passed, new/b.obj passed, old/b.obj pruned")
	if f.has("golden/old") || !f.has("golden/logo.png") {
		t.Error("pruning must take the golden with its folder, and nothing else")
	}
}

func manyModels(t *testing.T, count int) (folder, *Suite) {
	f := newFolder(t)
	for i := range count {
		f.write(fmt.Sprintf("%02d.obj", i), cube().obj())
	}
	s, err := Open(f.dir, Setting{"size", "8"}, Setting{"views", "top,iso"})
	f.must(err)
	return f, s
}

func TestShardsRunEachCaseOnce(t *testing.T) {
	f, s := manyModels(t, 12)
	var names []string
	steps := 0
	for i := 1; i <= 3; i++ {
		outcome, err := s.Run(t.Context(), Mode{Shard: batch.Shard{Index: i, Count: 3}, Progress: func() { steps++ }})
		f.must(err)
		for _, result := range outcome.Results {
			names = append(names, result.Name)
		}
	}
	slices.Sort(names)
	if len(names) != 24 || len(slices.Compact(names)) != 24 || steps != 24 {
		t.Errorf("%d steps of %q", steps, names)
	}
	if !f.has("golden-failures/shard-1-of-3/report.html") {
		t.Error("a later shard cleared the first one's report")
	}
}

func TestInterruptionAndTimeout(t *testing.T) {
	f, s := manyModels(t, 4)
	outcome, err := s.Run(t.Context(), Mode{Timeout: time.Nanosecond})
	f.must(err)
	if outcome.Count(Broken) != 8 {
		t.Errorf("%+v", outcome.Results)
	}
	mentions(t, outcome.Results[0].Summary, "timeout")

	ctx, cancel := context.WithCancel(t.Context())
	mode := Mode{Update: true, Progress: cancel}
	mode.Settings.Threads = 1
	outcome, err = s.Run(ctx, mode)
	if !errors.Is(err, context.Canceled) || outcome.Count(Updated) != 2 || outcome.Count(Skipped) != 6 {
		t.Errorf("%v: %+v", err, outcome.Results)
	}
}

func TestJUnitKeepsNamesAsText(t *testing.T) {
	const awkward = `<a b="c">&]]>é`
	outcome := Outcome{Results: []Result{
		{Name: awkward, Status: Failed, Summary: awkward, Notes: []string{"bell\a"}},
		{Status: Missing}, {Status: Unused}, {Status: Broken}, {Status: Skipped}, {Status: Passed}, {Status: Updated},
	}}
	var data bytes.Buffer
	var parsed struct {
		Suite junitSuite `xml:"testsuite"`
	}
	if err := errors.Join(outcome.WriteJUnit(&data, awkward), xml.Unmarshal(data.Bytes(), &parsed)); err != nil {
		t.Fatal(err)
	}
	if c := parsed.Suite.Cases[0]; c.Name != awkward || c.Failure.Message != awkward || c.Failure.Text != awkward+"\nbell\ufffd" {
		t.Errorf("%+v %+v", c, c.Failure)
	}
	mentions(t, data.String(), "<testsuites>", `tests="7" failures="3" errors="1" skipped="1"`, "<error ", "<skipped ")
}
