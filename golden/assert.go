package golden

import (
	"errors"
	"fmt"
	"hash/maphash"
	"image"
	"io/fs"
	"path/filepath"
	"strings"
	"sync"
	"unicode"

	"github.com/trigon/trigon/golden/internal/claims"
	"github.com/trigon/trigon/golden/report"
	"github.com/trigon/trigon/internal/failures"
)

// TB is the part of testing.TB that [Assert] uses.
type TB interface {
	Helper()
	Name() string
	Cleanup(func())
	Errorf(format string, args ...any)
	Logf(format string, args ...any)
}

// Assert fails the test unless img matches testdata/golden/NAME.png, as [Compare] judges it. The test
// goes on. Slashes in name make folders, so t.Name() will do.
//
// With GOLDEN=update in the environment, it writes the golden instead if that is missing or does not
// match. It is safe in parallel tests, and fails if one name is used for two different pictures.
func Assert(t TB, name string, img image.Image, options ...Option) {
	t.Helper()
	name = strings.TrimSuffix(name, ".png")
	written, err := assert(t, name, img, options)
	if err != nil {
		t.Errorf("golden %q: %v", name, err)
	} else if written != "" {
		t.Logf("golden %q: wrote %s", name, written)
	}
}

func assert(t TB, name string, img image.Image, options []Option) (written string, err error) {
	mode, modeErr := claims.CurrentMode()
	tolerance, toleranceErr := toleranceOf(options)
	got, pictureErr := newPicture(img)
	if err := errors.Join(checkName(name), modeErr, toleranceErr, pictureErr); err != nil {
		return "", err
	}
	if (mode == claims.ListUnused || mode == claims.Prune) && !claims.Watched.Load() {
		return "", fmt.Errorf("GOLDEN=%s needs this in the package, with golden/unused imported:\n"+
			"func TestMain(m *testing.M) { os.Exit(unused.Run(m)) }", mode)
	}
	folder := failureFolder()
	path := filepath.Join(claims.Folder, name+".png")
	claim := claims.For(path)
	claim.Lock()
	defer claim.Unlock()

	result, readErr := compareWithFile(path, got, tolerance)
	exact := result != nil && result.Match && result.DifferingPixels+result.ToleratedPixels == 0
	if err := stake(claim, t, name, got, exact); err != nil {
		return "", err
	}
	switch {
	case result != nil && result.Match:
		return "", nil
	case mode == claims.Update && !errors.Is(readErr, ErrLFSPointer): // The real golden may well be right.
		claim.Exact = true
		return path, WriteFile(path, got.image(), nil)
	}

	entry := report.Entry{Name: name, Status: report.Failed, Got: got.image()}
	advice := "\nTo accept the actual picture: GOLDEN=update go test ./..."
	switch {
	case result != nil:
		entry = result.Entry(name)
	case errors.Is(readErr, fs.ErrNotExist):
		entry.Status, entry.Summary = report.Missing, path+" is missing"
	case errors.Is(readErr, ErrLFSPointer):
		entry.Summary, advice = readErr.Error(), ""
	default:
		entry.Summary = readErr.Error()
	}
	entry.Notes = []string{"Test: " + t.Name()}
	saved := append(folder.Save(entry), failures.Line("report", folder.Report, folder.Add(entry)))
	return "", errors.New(entry.Summary + "\n" + strings.Join(saved, "\n") + advice)
}

var failureFolders sync.Map

// failureFolder clears the folder of the last run's files when it is first asked for.
func failureFolder() *failures.Folder {
	path := filepath.FromSlash(claims.Folder + "-failures")
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute // For a terminal to link, wherever go test was started.
	}
	open, _ := failureFolders.LoadOrStore(path, sync.OnceValue(func() *failures.Folder {
		return failures.Open(path, "", "Golden images of "+filepath.Base(filepath.Dir(filepath.Dir(path))))
	}))
	return open.(func() *failures.Folder)()
}

func compareWithFile(path string, got *picture, tolerance Tolerance) (*Result, error) {
	img, _, err := ReadFile(path)
	if err != nil {
		return nil, err
	}
	want, err := newPicture(img)
	if err != nil {
		return nil, err
	}
	return compare(want, got, tolerance), nil
}

// checkName is as strict everywhere as Windows is, so that a repository checks out anywhere.
func checkName(name string) error {
	if name == "." || !fs.ValidPath(name) || !filepath.IsLocal(name) {
		return fmt.Errorf("the name must be a path inside %s, with no empty, . or .. parts", claims.Folder)
	}
	if strings.ContainsAny(name, `\<>:"|?*`) || strings.ContainsFunc(name, unicode.IsControl) {
		return errors.New(`the name must not have control characters or any of \ < > : " | ? *`)
	}
	return nil
}

var fingerprintSeed struct {
	sync.Once
	maphash.Seed
}

// stake takes the claim for t, unless that conflicts with an earlier use of the golden.
func stake(claim *claims.Claim, t TB, name string, got *picture, exact bool) error {
	fingerprintSeed.Do(func() { fingerprintSeed.Seed = maphash.MakeSeed() })
	fingerprint := got.fingerprint(fingerprintSeed.Seed)
	repeatedByCount := claim.Finished && claim.Test == t.Name()
	switch {
	case claim.Name == "" || repeatedByCount:
		claim.Name, claim.Test, claim.Finished = name, t.Name(), false
		claim.Exact, claim.Fingerprint = exact, fingerprint
		t.Cleanup(func() {
			claim.Lock()
			defer claim.Unlock()
			claim.Finished = true
		})
	case claim.Name != name:
		return fmt.Errorf("%s uses the name %q, which is the same file on Windows and macOS", claim.Test, claim.Name)
	case claim.Fingerprint != fingerprint && (!claim.Exact || !exact):
		return fmt.Errorf("%s has already used this name for a different picture; give each its own", claim.Test)
	}
	return nil
}
