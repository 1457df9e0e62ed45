// Package unused lists or removes the goldens that no test of a package asks for.
//
// Add to the package's tests:
//
//	func TestMain(m *testing.M) { os.Exit(unused.Run(m)) }
//
// GOLDEN=unused go test then fails if there are any, and names them. GOLDEN=prune go test removes them.
package unused

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/trigon/trigon/golden/internal/claims"
)

// Run runs the tests and returns the exit status, as m.Run does. Unless GOLDEN is unused or prune,
// that is all it does.
//
// Only a whole run shows that a golden is unused. If a test failed, was skipped, was filtered out or
// was not built, Run lists and removes nothing, says why, and fails.
func Run(m *testing.M) int {
	mode, _ := claims.CurrentMode() // Assert reports an unknown one.
	if mode != claims.ListUnused && mode != claims.Prune {
		return m.Run()
	}
	claims.Watched.Store(true)
	defer preventCaching()
	if err := runAndSweep(m, mode); err != nil {
		fmt.Printf("golden: %v\n", err)
		return 1
	}
	return 0
}

// preventCaching removes the log of opened files without which go test keeps no result. The log ends
// with the tests, so a stale golden that arrived later would otherwise get a cached pass.
func preventCaching() {
	if log := flag.Lookup("test.testlogfile"); log != nil {
		os.Remove(log.Value.String())
	}
}

func runAndSweep(m *testing.M, mode claims.Mode) error {
	packageFolder, err := os.Getwd()
	if err != nil {
		return err
	}
	if err := runEveryTest(m, packageFolder); err != nil {
		return fmt.Errorf("cannot tell which goldens are unused after a partial run: %w", err)
	}
	paths, err := unclaimed(filepath.Join(packageFolder, claims.Folder))
	if err != nil {
		return err
	}
	for _, path := range paths {
		if mode == claims.ListUnused {
			fmt.Println("golden: unused:", path)
			continue
		}
		if err := os.Remove(path); err != nil {
			return err
		}
		fmt.Println("golden: removed", path)
	}
	if mode == claims.ListUnused && len(paths) > 0 {
		return fmt.Errorf("%d unused; GOLDEN=prune go test removes them", len(paths))
	}
	return nil
}

func unclaimed(folder string) (paths []string, err error) {
	err = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && filepath.Ext(path) == ".png" && !claims.Has(path) {
			paths = append(paths, path)
		}
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return paths, err
}
