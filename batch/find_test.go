package batch

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/trigon/trigon/model"
)

const tetrahedron = "OFF\n4 4 0\n0 0 0\n1 0 0\n0 1 0\n0 0 1\n3 0 2 1\n3 0 1 3\n3 0 3 2\n3 1 2 3\n"

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}

// inTree moves the test into a new folder with a model at each path.
func inTree(t *testing.T, paths ...string) {
	t.Chdir(t.TempDir())
	for _, path := range paths {
		write(t, path, tetrahedron)
	}
}

func find(t *testing.T, args ...string) []Input {
	t.Helper()
	inputs, _, err := Find(args...)
	if err != nil {
		t.Fatal(err)
	}
	return inputs
}

func names(inputs []Input) string {
	var list []string
	for _, input := range inputs {
		list = append(list, input.Name)
	}
	return strings.Join(list, " ")
}

func TestFind(t *testing.T) {
	inTree(t, "in/a/p.off", "in/b/p.off", "in/b/deep/Q.STL.gz", "in/b/notes.txt", "in/b/._p.off", "in/.git/p.off", "in/[v2].off", "other/p.off", "old [v1]/p.off")
	for args, want := range map[string]string{
		"in":                    "[v2].off a/p.off b/deep/Q.STL.gz b/p.off",
		"./in/b/":               "deep/Q.STL.gz p.off",
		"in/a in/b/p.off":       "a/p.off b/p.off",
		"in/a other":            "in/a/p.off other/p.off",
		"in/a in/a/p.off in/a/": "p.off",
		"in/*/p.off":            "a/p.off b/p.off",
		"in/**/*.gz":            "b/deep/Q.STL.gz",
		"in/b/*":                "deep/Q.STL.gz p.off",
		"in/[v2].off":           "[v2].off",
		"old?[[]v1]/*.off":      "old [v1]/p.off",
		"in/{a/p,b/p}.off":      "a/p.off b/p.off",
		"*/.git/*.off":          "in/.git/p.off",
		"in/b/notes.txt":        "notes.txt",
		"in/../other/p.off":     "p.off",
	} {
		if got := names(find(t, strings.Fields(args)...)); got != want {
			t.Errorf("%s gives %q, want %q", args, got, want)
		}
	}
}

func TestPatternInAFolderWithBrackets(t *testing.T) {
	inTree(t, "old [v1]/p.off", "old v/q.off")
	expect(t, "models", names(find(t, "old [v1]/*.off")), "p.off")
	expect(t, "models", names(find(t, "old [v2]/*.off")), "old v/q.off")
}

func TestPatternEntersAFolderWhoseNameIsNotUTF8(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("other systems refuse or mend such a name")
	}
	inTree(t, "in/caf\xe9/p.off")
	expect(t, "models", names(find(t, "in/**/*.off")), "caf\xe9/p.off")
}

func TestAFolderThatMayNotBeListedIsReported(t *testing.T) {
	inTree(t, "in/p.off")
	if err := os.Mkdir("in/locked", 0); err != nil {
		t.Fatal(err)
	}
	if _, err := os.ReadDir("in/locked"); err == nil {
		t.Skip("this user may list any folder")
	}
	for _, arg := range []string{"in", "in/**/*.off"} {
		if inputs := find(t, arg); names(inputs) != "locked p.off" || !errors.Is(inputs[0].err, os.ErrPermission) {
			t.Errorf("%s gives %#v", arg, inputs)
		}
	}
}

func TestFindListsUnreadFormatsApart(t *testing.T) {
	inTree(t, "in/p.off", "in/p.FBX", "in/cad/q.step", "in/cad/notes.txt", "in/.old.fbx", "in/x.max/r.off")
	for arg, want := range map[string][2]string{
		"in":       {"p.off x.max/r.off", "cad/q.step p.FBX"},
		"in/p.*":   {"p.off", "p.FBX"},
		"in/*.off": {"p.off", ""},
		"in/p.FBX": {"p.FBX", ""},
		"in/cad":   {".", "q.step"},
	} {
		models, unread, err := Find(arg)
		if got := [2]string{names(models), names(unread)}; got != want || err != nil {
			t.Errorf("%s gives %q and %v, want %q", arg, got, err, want)
		}
	}
}

func TestPackageModelKnowsEachUnreadFormat(t *testing.T) {
	for _, extension := range unreadExtensions {
		_, err := model.Loader{}.Read(t.Context(), strings.NewReader("data"), "p"+extension, model.Options{})
		if !strings.Contains(fmt.Sprint(err), "is not supported") {
			t.Errorf("%s gives %v", extension, err)
		}
	}
}

func TestFindReportsWhatGivesNoModel(t *testing.T) {
	inTree(t, "empty/notes.txt")
	for arg, want := range map[string]string{"empty": "no model is there", "*.stl": "no model is there", "a[.stl": "not a valid pattern"} {
		if inputs := find(t, arg); len(inputs) != 1 || !strings.Contains(fmt.Sprint(inputs[0].err), want) {
			t.Errorf("%s gives %#v, want %q", arg, inputs, want)
		}
	}
}

func TestFindFollowsOnlyTheLinksThatCannotLoop(t *testing.T) {
	inTree(t, "in/p.off")
	for link, target := range map[string]string{"in/loop": ".", "in/q.off": "p.off", "alias": "in"} {
		if err := os.Symlink(target, link); err != nil {
			t.Skip(err)
		}
	}
	for _, arg := range []string{"alias", "in/**/*.off"} {
		if inputs := find(t, arg); len(inputs) != 2 || inputs[0].Name != "p.off" || inputs[1].Name != "q.off" {
			t.Errorf("%s gives %v", arg, inputs)
		}
	}
}

func TestShardsSplitEvenlyAndExactly(t *testing.T) {
	counts := make([]int, 4)
	for i := range 1000 {
		owners := 0
		for index := range counts {
			if (Shard{index + 1, len(counts)}).Has(fmt.Sprintf("parts/%04d.stl", i)) {
				counts[index]++
				owners++
			}
		}
		if owners != 1 {
			t.Fatalf("model %d is in %d shards", i, owners)
		}
	}
	if slices.Min(counts) < 200 {
		t.Errorf("the shards hold %v", counts)
	}
	for _, text := range []string{"0/2", "3/2", "1", "a/b", "1/2/3"} {
		if new(Shard).UnmarshalText([]byte(text)) == nil {
			t.Errorf("%q is taken as a shard", text)
		}
	}
}
