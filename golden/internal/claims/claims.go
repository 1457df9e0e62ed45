// Package claims records which goldens the tests of this process have used.
package claims

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
)

// Folder holds a package's goldens, relative to the package.
const Folder = "testdata/golden"

// Mode is the value of the environment variable GOLDEN.
type Mode string

// The modes.
const (
	Check      Mode = ""
	Update     Mode = "update"
	ListUnused Mode = "unused"
	Prune      Mode = "prune"
)

// CurrentMode refuses an unknown value, so that a misspelt one does not go unnoticed.
func CurrentMode() (Mode, error) {
	switch mode := Mode(os.Getenv("GOLDEN")); mode {
	case Check, Update, ListUnused, Prune:
		return mode, nil
	default:
		return Check, fmt.Errorf("GOLDEN=%s is unknown: it can be update, unused or prune", mode)
	}
}

// Watched is set once something will look for unused goldens after the tests.
var Watched atomic.Bool

// A Claim is the first use of a golden. Its lock guards the file too.
type Claim struct {
	sync.Mutex
	Name, Test  string
	Finished    bool   // The test is over.
	Exact       bool   // Its picture equals the file.
	Fingerprint uint64 // Of its picture.
}

var byPath sync.Map

// key ignores case, as the file systems of Windows and macOS do.
func key(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return strings.ToLower(path)
}

// For returns the claim on a file, which is blank the first time.
func For(path string) *Claim {
	claim, _ := byPath.LoadOrStore(key(path), new(Claim))
	return claim.(*Claim)
}

// Has reports whether a test has asked for the file.
func Has(path string) bool {
	_, found := byPath.Load(key(path))
	return found
}
