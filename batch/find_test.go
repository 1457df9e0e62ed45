package batch

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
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
	inputs, err := Find(args...)
	if err != nil {
		t.Fatal(err)
	}
	return inputs
}

func TestFind(t *testing.T) {
	inTree(t, "in/a/p.off", "in/b/p.off", "in/b/deep/Q.STL.gz", "in/b/notes.txt", "in/b/._p.off", "in/.git/p.off", "in/[v2].off", "other/p.off")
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
		"in/b/notes.txt":        "notes.txt",
		"in/../other/p.off":     "p.off",
	} {
		var names []string
		for _, input := range find(t, strings.Fields(args)...) {
			names = append(names, input.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s gives %q, want %q", args, got, want)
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
