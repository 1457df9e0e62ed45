package batch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// IsPattern reports whether Find takes an argument as a pattern: it has wildcards, and no file has that name.
func IsPattern(arg string) bool {
	if !hasAny(arg, "*?[{") {
		return false
	}
	_, err := os.Lstat(arg)
	return err != nil
}

// hasAny looks past the volume, since the question mark of \\?\C: is no wildcard.
func hasAny(path, characters string) bool {
	return strings.ContainsAny(path[len(filepath.VolumeName(path)):], characters)
}

// splitPattern returns the folder to search, and the rest with slashes. Brackets
// in the name of a folder that exists are plain, as Windows cannot escape them.
func splitPattern(arg string) (base, pattern string) {
	base = filepath.Clean(arg)
	for hasAny(base, "*?") || IsPattern(base) {
		base, pattern = filepath.Dir(base), filepath.Join(filepath.Base(base), pattern)
	}
	return base, filepath.ToSlash(pattern)
}

// glob lists the files at or under a pattern's matches, and returns the folder that it searched.
func glob(arg string) (base string, found []Input) {
	base, pattern := splitPattern(arg)
	options := []doublestar.GlobOption{doublestar.WithNoHidden(), doublestar.WithNoFollow()}
	if runtime.GOOS == "windows" {
		options = append(options, doublestar.WithCaseInsensitive())
	}
	searched := &tree{root: base, dotted: strings.Contains("/"+pattern, "/.")}
	matches, err := doublestar.Glob(searched, pattern, options...)
	if errors.Is(err, doublestar.ErrBadPattern) {
		return base, []Input{{Path: arg, err: fmt.Errorf("%s: there is no such file, and it is not a valid pattern", arg)}}
	}
	for _, match := range matches {
		found = append(found, walk(searched.path(match))...)
	}
	return base, append(found, searched.denied...)
}

// A tree is a folder as patterns see it. Unlike os.DirFS, it takes names that are not UTF-8.
type tree struct {
	root   string
	dotted bool    // the pattern spells a leading dot, so such names are listed
	denied []Input // folders that may not be listed, which a glob passes over in silence
}

func (t *tree) path(name string) string { return filepath.Join(t.root, name) }

func (t *tree) Open(name string) (fs.File, error)     { return os.Open(t.path(name)) }
func (t *tree) Stat(name string) (fs.FileInfo, error) { return os.Stat(t.path(name)) }

func (t *tree) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := os.ReadDir(t.path(name))
	if errors.Is(err, fs.ErrPermission) {
		t.denied = append(t.denied, Input{Path: t.path(name), err: err})
	}
	if !t.dotted { // On Windows, WithNoHidden goes by an attribute, which ._part.stl from a Mac lacks.
		entries = slices.DeleteFunc(entries, isHidden)
	}
	return entries, err
}
