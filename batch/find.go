package batch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/trigon/trigon/model"
)

// IsPattern reports whether Find takes an argument as a pattern: it has wildcards, and no file has that name.
func IsPattern(arg string) bool {
	if !strings.ContainsAny(arg, "*?[{") {
		return false
	}
	_, err := os.Lstat(arg)
	return err != nil
}

// Find lists the models that files, folders and patterns name, each once and
// sorted by name. In a pattern, ** stands for any number of folders. Folders and
// patterns give the files with a model's extension, and pass over hidden ones.
//
// Names start at the deepest folder that holds every argument, so they never
// collide. An argument that gives no model is listed too, and fails when it is drawn.
func Find(args ...string) ([]Input, error) {
	var inputs []Input
	var common string
	for i, arg := range args {
		base, found := expand(arg)
		base, err := filepath.Abs(base)
		if err != nil {
			return nil, err
		}
		if i == 0 {
			common = base
		}
		for !within(common, base) && filepath.Dir(common) != common {
			common = filepath.Dir(common)
		}
		inputs = append(inputs, found...)
	}
	for i, input := range inputs {
		path, err := filepath.Abs(input.Path)
		if err == nil {
			path, err = filepath.Rel(common, path)
		}
		if err != nil {
			return nil, err
		}
		inputs[i].Name = filepath.ToSlash(path)
	}
	slices.SortStableFunc(inputs, func(a, b Input) int { return strings.Compare(a.Name, b.Name) })
	return slices.CompactFunc(inputs, func(a, b Input) bool { return a.Name == b.Name }), nil
}

func within(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

// expand returns an argument's models, and the folder that their names start from.
func expand(arg string) (base string, found []Input) {
	switch info, err := os.Stat(arg); {
	case IsPattern(arg):
		base, found = glob(arg)
	case err == nil && info.IsDir():
		base, found = arg, walk(arg)
	default:
		return filepath.Dir(arg), []Input{{Path: arg}}
	}
	if found == nil {
		found = []Input{{Path: arg, err: fmt.Errorf("%s: no model is there (looked for %s)", arg, strings.Join(model.Extensions(), " "))}}
	}
	return base, found
}

func glob(arg string) (base string, found []Input) {
	base, pattern := doublestar.SplitPattern(filepath.ToSlash(filepath.Clean(arg)))
	matches, err := doublestar.Glob(os.DirFS(base), pattern, doublestar.WithNoHidden(), doublestar.WithNoFollow())
	if errors.Is(err, doublestar.ErrBadPattern) {
		return base, []Input{{Path: arg, err: fmt.Errorf("%s: there is no such file, and it is not a valid pattern", arg)}}
	}
	for _, match := range matches {
		found = append(found, walk(filepath.Join(base, match))...)
	}
	return base, found
}

// walk lists the models at or under root. It follows links to files, and to a folder only if that is root.
func walk(root string) (found []Input) {
	if info, err := os.Stat(root); err == nil && info.IsDir() {
		root += string(filepath.Separator)
	}
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			found = append(found, Input{Path: path, err: err})
		case path != root && strings.HasPrefix(entry.Name(), "."):
			if entry.IsDir() {
				return filepath.SkipDir
			}
		case model.HasExtension(path) || isZip(path):
			// Opening a pipe would block. A broken link is kept, to be reported.
			if info, err := os.Stat(path); err != nil || info.Mode().IsRegular() {
				found = append(found, Input{Path: path, guessed: isZip(path)})
			}
		}
		return nil
	})
	return found
}

func isZip(path string) bool { return strings.EqualFold(filepath.Ext(path), ".zip") }
