package batch

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trigon/trigon/thumbnail"
)

func TestWindowsPatternsSplit(t *testing.T) {
	for arg, want := range map[string][2]string{
		`C:\*.stl`:          {`C:\`, "*.stl"},
		`C:*.stl`:           {`C:.`, "*.stl"},
		`C:/in\**\*.stl`:    {`C:\in`, "**/*.stl"},
		`\*.stl`:            {`\`, "*.stl"},
		`\\?\C:\in\*.stl`:   {`\\?\C:\in`, "*.stl"},
		`\\nas\share\*.stl`: {`\\nas\share\`, "*.stl"},
	} {
		if base, pattern := splitPattern(arg); [2]string{base, pattern} != want {
			t.Errorf("%s gives %q and %q, want %q", arg, base, pattern, want)
		}
	}
}

func TestWindowsPaths(t *testing.T) {
	inTree(t, "A.OFF", "b.off", "._b.off")
	here, err := filepath.Abs(".")
	if err != nil {
		t.Fatal(err)
	}
	drive := filepath.VolumeName(here)
	for _, arg := range []string{`*.off`, `*.Off`, here + `\*.off`, `\\?\` + here + `\*.off`, drive + `*.off`, drive} {
		expect(t, arg, names(find(t, arg)), "A.OFF b.off")
	}
}

func TestTwoDrivesAreRefused(t *testing.T) {
	if _, _, err := Find(`C:\a.stl`, `D:\b.stl`); !errors.Is(err, thumbnail.ErrOption) || !strings.Contains(err.Error(), "different drives") {
		t.Errorf("got %v", err)
	}
	expect(t, "one drive", names(find(t, `C:\a.stl`, `c:\b.stl`)), "a.stl b.stl")
}
