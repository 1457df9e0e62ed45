package golden_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestFromAnotherModule runs go test as a user would, offline, in a module that imports this one.
func TestFromAnotherModule(t *testing.T) {
	checkout, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	// A workspace reads the go.mod of every dependency, even those that no build has needed yet.
	if output, err := exec.Command("go", "mod", "download").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	caches, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	buildCache, moduleCache, _ := strings.Cut(strings.TrimSpace(string(caches)), "\n")
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, "CHECKOUT="+checkout, "GOCACHE="+buildCache, "GOMODCACHE="+moduleCache,
				"GOPROXY=off", "GOTOOLCHAIN=local", "CGO_ENABLED="+os.Getenv("CGO_ENABLED"))
			return nil
		},
	})
}
