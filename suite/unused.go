package suite

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/trigon/trigon/golden"
)

// sweep lists the goldens that no case has. It prunes them only if every case was sound, since a
// model that was renamed, or a folder that could not be read, leaves goldens that are still wanted.
func (s *Suite) sweep(prune, sound bool) (results []Result, err error) {
	names, err := s.unused()
	for _, name := range names {
		result := Result{Name: name, Status: Unused, Summary: s.golden(name) + " belongs to no case"}
		switch {
		case prune && !sound:
			result.Notes = []string{"nothing is pruned while a case fails"}
		case prune:
			if err := s.remove(s.golden(name)); err != nil {
				result.Notes = []string{err.Error()}
			} else {
				result.Status, result.Summary = Pruned, "removed "+s.golden(name)
			}
		}
		results = append(results, result)
	}
	return results, err
}

// unused counts only files with a record, so that no picture of the user's own is taken for a golden.
func (s *Suite) unused() (names []string, err error) {
	wanted := make(map[string][]string, len(s.Cases))
	for _, c := range s.Cases {
		wanted[strings.ToLower(c.Name)] = append(wanted[strings.ToLower(c.Name)], c.Name)
	}
	root := filepath.Join(s.Dir, goldenFolder)
	if isMissing(root) {
		return nil, nil
	}
	err = fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		name, isPNG := strings.CutSuffix(path, ".png")
		if err != nil || !isPNG || !entry.Type().IsRegular() {
			return err
		}
		isThis := func(other string) bool { return other == name || sameFile(s.golden(other), s.golden(name)) }
		if slices.ContainsFunc(wanted[strings.ToLower(name)], isThis) {
			return nil
		}
		if _, text, _ := golden.ReadFile(s.golden(name)); text[recordKey] != "" {
			names = append(names, name)
		}
		return nil
	})
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		failure.Path = filepath.Join(root, failure.Path)
	}
	return names, err
}

// sameFile is for file systems on which letter case does not count.
func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// remove removes a golden, and the folders that this leaves empty.
func (s *Suite) remove(path string) error {
	if err := os.Remove(path); err != nil {
		return err
	}
	root := filepath.Join(s.Dir, goldenFolder)
	for dir := filepath.Dir(path); dir != root && os.Remove(dir) == nil; {
		dir = filepath.Dir(dir)
	}
	return nil
}
