package suite

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/trigon/trigon/batch"
)

// fileV1 is in users' repositories: every release must give it these cases.
const fileV1 = `version = 1
size = 256
exclude = "drafts"
max-channel-step = 2

[[case]]
models = "cad/**/*.stl"
up = "y"
views = ["front", "top"]
ignore-region = "0,0,8,8"

[[case]]
name = "close-up"
models = ["car.glb", "cad"]
exclude = ["cad/[b]*"]
size = [640, 480]
eye = [1, 2.5, -3]
background = "#fff"
orthographic = true
environment = "sky.hdr"
max-channel-step = 0
max-differing-pixels = 3
max-differing-percent = 0.5
threshold = 0.1
ignore-antialiasing = true
ignore-region = [[1, 2, 3, 4], "5,6,7,8"]
max-move-percent = 1
pixels-only = true
`

const casesV1 = `cad/bolt[2].stl.front: --size=256x256 --view=front --up=y | 2 0 0 - false [0,0,8,8] - false |
cad/bolt[2].stl.top: --size=256x256 --view=top --up=y | 2 0 0 - false [0,0,8,8] - false |
cad/m/nut.stl.front: --size=256x256 --view=front --up=y | 2 0 0 - false [0,0,8,8] - false |
cad/m/nut.stl.top: --size=256x256 --view=top --up=y | 2 0 0 - false [0,0,8,8] - false |
cad/m/nut.stl.close-up: --size=640x480 --background='#ffffff' --orthographic --eye=1,2.5,-3 --up=y | 0 3 0.5 0.1 true [0,0,8,8 1,2,3,4 5,6,7,8] 1 true | dir/sky.hdr
car.glb: --size=256x256 | 2 0 0 - false [] - false |
car.glb.close-up: --size=640x480 --background='#ffffff' --orthographic --eye=1,2.5,-3 | 0 3 0.5 0.1 true [1,2,3,4 5,6,7,8] 1 true | dir/sky.hdr
`

func casesOf(text string, overrides ...Setting) ([]Case, error) {
	f, err := parseFile(filepath.Join("dir", FileName), []byte(text))
	if err != nil {
		return nil, err
	}
	return f.cases([]batch.Input{{Name: "cad/bolt[2].stl"}, {Name: "cad/m/nut.stl"}, {Name: "car.glb"}, {Name: "drafts/x.obj"}}, overrides)
}

func describe(cases []Case) (text string) {
	number := func(x *float64) string {
		if x == nil {
			return "-"
		}
		return fmt.Sprint(*x)
	}
	for _, c := range cases {
		t := c.tolerance
		text += strings.TrimSpace(fmt.Sprintln(c.Name+":", c.options, "|", t.MaxChannelStep, t.MaxDifferingPixels, t.MaxDifferingPercent, number(t.Threshold),
			t.IgnoreAntialiasing, t.IgnoreRegion, number(t.MaxMovePercent), t.PixelsOnly, "|", filepath.ToSlash(c.environment))) + "\n"
	}
	return text
}

func TestFileFormat1(t *testing.T) {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(fileV1)
	for name, text := range map[string]string{
		"plain":       fileV1,
		"no version":  strings.TrimPrefix(fileV1, "version = 1"),
		"Notepad":     "\ufeff" + strings.ReplaceAll(fileV1, "\n", "\r\n"),
		"PowerShell":  wide,
		"backslashes": strings.Replace(fileV1, `"cad/**/*.stl"`, `'.\cad\**\*.stl'`, 1),
	} {
		if cases, err := casesOf(text); err != nil || describe(cases) != casesV1 {
			t.Errorf("%s: %v\n%s", name, err, describe(cases))
		}
	}
}

func TestChoosingCases(t *testing.T) {
	for text, want := range map[string]string{
		``:                           "cad/bolt[2].stl cad/m/nut.stl car.glb drafts/x.obj",
		`exclude = ["absent", "c*"]`: "drafts/x.obj",
		`models = "."`:               "cad/bolt[2].stl cad/m/nut.stl car.glb drafts/x.obj",
		`models = "*.glb"`:           "car.glb",
		`models = "cad/bolt[2].stl"`: "cad/bolt[2].stl",
		`models = ["cad/", "c*/m"]`:  "cad/bolt[2].stl cad/m/nut.stl",
		`exclude = "**/*.{stl,obj}"`: "car.glb",
		"models = []\n[[case]]\nname = 'x'\nmodels = 'drafts'":                 "drafts/x.obj.x",
		"models = []\nexclude = ['cad', 'drafts']\n[[case]]\nname = 'x'":       "car.glb.x",
		"models = 'car.glb'\nviews = 'top,iso'\n[[case]]\nazimuth = 10":        "car.glb",
		"models = 'car.glb'\nview = 'top'\nmode = 'id'\n[[case]]\nviews='all'": "car.glb.iso car.glb.front car.glb.back car.glb.left car.glb.right car.glb.top car.glb.bottom",
	} {
		cases, err := casesOf(text)
		var names []string
		for _, c := range cases {
			names = append(names, c.Name)
		}
		if got := strings.Join(names, " "); err != nil || got != want {
			t.Errorf("%s\ngot %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestOverridesComeLast(t *testing.T) {
	cases, err := casesOf(fileV1, Setting{"max-channel-step", "0"}, Setting{"orthographic", "false"}, Setting{"size", "9"})
	if err != nil {
		t.Fatal(err)
	}
	mentions(t, describe(cases), "car.glb: --size=9x9 | 0 ", "!orthographic", "!640")
}

func TestMistakesInTheFile(t *testing.T) {
	for text, want := range map[string]string{
		"size = 64\nview = top":        "suite.toml:2:8: not valid TOML",
		"size = 1\nsize = 2":           "not valid TOML",
		"version = 2\nnew = 1":         "version = 2, and this release reads version = 1",
		`veiw = "top"`:                 `unknown key "veiw": did you mean "view"?`,
		`Size = 1`:                     `did you mean "size"?`,
		`max_channel_step = 1`:         `did you mean "max-channel-step"?`,
		`[[cases]]`:                    `did you mean "case"?`,
		"[tolerance]\nthreshold = 0.1": `unknown key "tolerance"`,
		"[case]\nname = 'a'":           "double brackets",
		"case = [1]":                   "starts with [[case]]",
		"[[case]]\n[[case]]\nname = 'b'\nmodel = 'a.stl'":      `case 2 ("b"): unknown key "model": did you mean "models"?`,
		"[[case]]\nversion = 1":                                "misplaced",
		`root = "/"`:                                           "the flag --root",
		`view = "tpo"`:                                         `view must be iso, front`,
		`views = ["top", "top"]`:                               `views must be`,
		`size = {width = 1}`:                                   "size must be",
		`color = 0xff8800`:                                     "in quotes",
		`turntable = 8`:                                        "one still PNG",
		`max-channel-step = 1.5`:                               "a whole number",
		`max-channel-step = 256`:                               "from 0 to 255",
		`threshold = "low"`:                                    "threshold must be a number",
		`threshold = nan`:                                      "from 0 to 1",
		`max-move-percent = -1`:                                "0 or more",
		`pixels-only = "yes"`:                                  "true or false",
		`ignore-region = [1, 2, 3]`:                            "x,y,width,height",
		"view = 'top'\nviews = 'all'":                          "views excludes view",
		"camera = 0\n[[case]]\nfov = 20":                       "case 1: camera is used as the file gives it",
		`models = "*.stl"`:                                     `no model matches "*.stl"`,
		`models = "../car.glb"`:                                "no model matches",
		`models = "ca"`:                                        "no model matches",
		`exclude = "Drafts"`:                                   "letter case",
		`exclude = "**"`:                                       "no case is left",
		"[[case]]\nname = '../up'":                             "must not be empty or have",
		"[[case]]\nname = 'a'\n[[case]]\nname = 'A'":           `two cases are named "cad/bolt[2].stl.A"`,
		"views = 'top'\n[[case]]\nname = 'top'\neye = '1,1,1'": "two cases",
	} {
		if _, err := casesOf(text); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), FileName) {
			t.Errorf("%s\ngot %v, want %q", text, err, want)
		}
	}
}

func TestOpenRefusesAFolderWithNothingToTest(t *testing.T) {
	f := newFolder(t, "empty/notes.txt", "", "a.obj", cube().obj())
	for name, want := range map[string]string{"empty": "no model is there", "a.obj": "neither a folder", "none": "none"} {
		if _, err := Open(f.path(name)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}

func TestTheManualsExample(t *testing.T) {
	page, err := os.ReadFile("../docs/golden.md")
	_, example, _ := strings.Cut(string(page), "```toml")
	example, _, _ = strings.Cut(example, "```")
	cases, casesErr := casesOf(example)
	if err != nil || casesErr != nil {
		t.Fatal(err, casesErr)
	}
	mentions(t, describe(cases), "cad/m/nut.stl.top:", "car.glb.close-up:", "!drafts")
}

func FuzzFile(f *testing.F) {
	f.Add(fileV1)
	f.Fuzz(func(t *testing.T, text string) {
		cases, _ := casesOf(text)
		for _, c := range cases {
			if err := cmp.Or(c.options.Validate(), c.tolerance.validate()); err != nil || path.Dir(c.Name) != path.Dir(c.Model.Name) {
				t.Errorf("%q: %v", c.Name, err)
			}
		}
	})
}
