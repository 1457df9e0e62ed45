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
