package golden_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/trigon/trigon/golden"
)

var white = color.NRGBA{255, 255, 255, 255}

// recorder stands in for a test that is meant to fail.
type recorder struct {
	name, failure string
	cleanups      []func()
}

func (r *recorder) Helper()                           {}
func (r *recorder) Logf(string, ...any)               {}
func (r *recorder) Name() string                      { return r.name }
func (r *recorder) Cleanup(f func())                  { r.cleanups = append(r.cleanups, f) }
func (r *recorder) Errorf(format string, args ...any) { r.failure += fmt.Sprintf(format, args...) }

// assertIn runs a test of one assertion, and returns its failure.
func assertIn(test, name string, img image.Image, options ...golden.Option) string {
	r := &recorder{name: test}
	golden.Assert(r, name, img, options...)
	for _, cleanup := range r.cleanups {
		cleanup()
	}
	return r.failure
}

func inEmptyPackage(t *testing.T, mode string) {
	t.Chdir(t.TempDir())
	t.Setenv("GOLDEN", mode)
}

func putGolden(t *testing.T, name string, data []byte) (path string) {
	t.Helper()
	path = filepath.Join("testdata", "golden", name+".png")
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// encoded uses another writer than ours, so that a rewrite shows in the bytes.
func encoded(t *testing.T, img image.Image) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := png.Encode(&file, img); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func mustContain(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func TestAFailureSaysWhatChangedAndWhereToLook(t *testing.T) {
	inEmptyPackage(t, "")
	putGolden(t, "group/case", encoded(t, dotted(0, grey)))
	failure := assertIn("TestA", "group/case", dotted(12, white))
	mustContain(t, failure, "12 of 100 pixels differ (12%), largest step 155 of 255, in the 10x2 box at 0,0", "GOLDEN=update")
	for _, name := range []string{"group/case.actual.png", "group/case.diff.png", "report.html"} {
		path := filepath.Join("testdata", "golden-failures", name)
		mustContain(t, failure, path)
		if _, err := os.Stat(path); err != nil {
			t.Error(err)
		}
	}
	actual, _, err := golden.ReadFile("testdata/golden-failures/group/case.actual.png")
	if err != nil || !mustCompare(t, actual, dotted(12, white)).Match {
		t.Errorf("the actual picture was not saved: %v", err)
	}
}

func TestAnUnfitGoldenIsNamed(t *testing.T) {
	inEmptyPackage(t, "")
	whole := encoded(t, dotted(0, grey))
	for cause, data := range map[string][]byte{
		"expected 4x5, got 10x10": encoded(t, filled(4, 5, grey)),
		"Git LFS pointer":         []byte("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"),
		"cut short":               whole[:len(whole)/2],
		"not a PNG":               {},
	} {
		putGolden(t, "case", data)
		mustContain(t, assertIn("TestA", "case", dotted(0, grey)), cause)
	}
}

func TestUpdateWritesOnlyWhatIsMissingOrFails(t *testing.T) {
	inEmptyPackage(t, "update")
	for name, c := range map[string]struct {
		old       []byte
		rewritten bool
	}{
		"equal":     {encoded(t, dotted(2, white)), false},
		"tolerated": {encoded(t, dotted(1, white)), false},
		"failing":   {encoded(t, dotted(0, white)), true},
		"damaged":   {[]byte("junk"), true},
		"pointer":   {[]byte("version https://git-lfs.github.com/spec/v1\n"), false},
	} {
		path := putGolden(t, name, c.old)
		failure := assertIn("TestA", name, dotted(2, white), golden.MaxDifferingPixels(1))
		now, err := os.ReadFile(path)
		if err != nil || !bytes.Equal(now, c.old) != c.rewritten || (failure != "") != (name == "pointer") {
			t.Errorf("%s: rewritten should be %v; failure %q, %v", name, c.rewritten, failure, err)
		}
	}
}

func TestOneNameForTwoPicturesIsAnError(t *testing.T) {
	inEmptyPackage(t, "update")
	failures := make([]string, 16)
	var tests sync.WaitGroup
	for i := range failures {
		tests.Go(func() {
			name := fmt.Sprint("Test", i)
			failures[i] = assertIn(name, "shared", dotted(1, white)) + assertIn(name, name, dotted(i, white)) +
				assertIn(name, "contested", dotted(i, white), golden.MaxDifferingPixels(50))
		})
	}
	tests.Wait()
	passed := 0
	for _, failure := range failures {
		if failure == "" {
			passed++
		} else {
			mustContain(t, failure, `golden "contested"`, "already used this name")
		}
	}
	if passed != 1 {
		t.Errorf("%d tests got the contested name, want 1", passed)
	}
	mustContain(t, assertIn("TestB", "Shared", dotted(1, white)), "the same file on Windows and macOS")

	loop := &recorder{name: "TestLoop"}
	golden.Assert(loop, "frame", dotted(1, white))
	golden.Assert(loop, "frame", dotted(2, white))
	mustContain(t, loop.failure, "already used this name")
}

func TestNoNameEscapesTheFolder(t *testing.T) {
	inEmptyPackage(t, "update")
	for _, name := range []string{"", ".", "..", "../up", "a/../../up", filepath.Join(t.TempDir(), "absolute"), `..\up`, "C:x", "a//b", "a/", "a\x00", "a\nb"} {
		mustContain(t, assertIn("TestA", name, dotted(0, grey)), "the name must")
	}
	if entries, err := os.ReadDir("."); err != nil || len(entries) > 0 {
		t.Errorf("written: %v, %v", entries, err)
	}
}

func TestAMisspeltModeFails(t *testing.T) {
	inEmptyPackage(t, "updtae")
	putGolden(t, "case", encoded(t, dotted(0, grey)))
	mustContain(t, assertIn("TestA", "case", dotted(0, grey)), "GOLDEN=updtae is unknown")
}

func TestTextChunksSurviveAFile(t *testing.T) {
	path, text := filepath.Join(t.TempDir(), "new", "a.png"), map[string]string{"Software": "v1", "Camera": "Würfel\n模型"}
	if err := golden.WriteFile(path, dotted(0, grey), text); err != nil {
		t.Fatal(err)
	}
	if _, got, err := golden.ReadFile(path); err != nil || !maps.Equal(got, text) {
		t.Errorf("got %q, %v", got, err)
	}
}
