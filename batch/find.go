package batch

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/trigon/trigon/model"
)

// Find lists the models that files, folders and patterns name, each once and
// sorted by name. In a pattern, ** stands for any number of folders. Folders and
// patterns give the files with a model's extension, and pass over hidden ones.
// Those in a format that is not read, such as FBX, are listed apart.
//
// Names start at the deepest folder that holds every argument, so they never
// collide. An argument that gives no model is listed too, and fails when it is drawn.
func Find(args ...string) (models, unread []Input, err error) {
	var inputs []Input
	var common string
	for i, arg := range args {
		base, found := expand(arg)
		if base, err = filepath.Abs(base); err != nil {
			return nil, nil, err
		}
		if i == 0 {
			common = base
		}
		if !strings.EqualFold(filepath.VolumeName(common), filepath.VolumeName(base)) {
			return nil, nil, usageError(fmt.Sprintf("%s and %s are on different drives, which one tree cannot mirror: draw each drive's models apart", args[0], arg))
		}
		for !within(common, base) && filepath.Dir(common) != common {
			common = filepath.Dir(common)
		}
		inputs = append(inputs, found...)
	}
	for _, input := range inputs {
		path, err := filepath.Abs(input.Path)
		if err == nil {
			path, err = filepath.Rel(common, path)
		}
		if err != nil {
			return nil, nil, err
		}
		if input.Name = filepath.ToSlash(path); input.unread {
			unread = append(unread, input)
		} else {
			models = append(models, input)
		}
	}
	return sortedOnce(models), sortedOnce(unread), nil
}

func sortedOnce(inputs []Input) []Input {
	slices.SortStableFunc(inputs, func(a, b Input) int { return strings.Compare(a.Name, b.Name) })
	return slices.CompactFunc(inputs, func(a, b Input) bool { return a.Name == b.Name })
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
	if !slices.ContainsFunc(found, func(input Input) bool { return !input.unread }) {
		found = append(found, Input{Path: arg, err: fmt.Errorf("%s: no model is there (looked for %s)", arg, strings.Join(model.Extensions(), " "))})
	}
	return base, found
}

// walk lists the models at or under root. It follows links to files, and to a folder only if that is root.
func walk(root string) (found []Input) {
	if info, err := os.Stat(root); err == nil && info.IsDir() {
		root = filepath.Clean(root) + string(filepath.Separator) // Without Clean, C: would become the drive's top.
	}
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			found = append(found, Input{Path: path, err: err})
		case path != root && isHidden(entry):
			if entry.IsDir() {
				return filepath.SkipDir
			}
		case model.HasExtension(path) || isZip(path):
			// Opening a pipe would block. A broken link is kept, to be reported.
			if info, err := os.Stat(path); err != nil || info.Mode().IsRegular() {
				found = append(found, Input{Path: path, guessed: isZip(path)})
			}
		case isUnread(path) && !entry.IsDir():
			found = append(found, Input{Path: path, unread: true})
		}
		return nil
	})
	return found
}

func isHidden(entry fs.DirEntry) bool { return strings.HasPrefix(entry.Name(), ".") }

func isZip(path string) bool { return strings.EqualFold(filepath.Ext(path), ".zip") }
