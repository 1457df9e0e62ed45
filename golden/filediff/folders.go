package filediff

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Pairs matches up the images under two folders by their relative paths, and sorts them by name.
// It follows links, and leaves out hidden files and the folder skip, which need not exist.
func Pairs(folderA, folderB, skip string) ([]Pair, error) {
	var skipped []fs.FileInfo
	if info, err := os.Stat(skip); err == nil {
		skipped = append(skipped, info)
	}
	inA, inB := map[string]string{}, map[string]string{}
	if err := collect(inA, folderA, "", skipped); err != nil {
		return nil, err
	}
	if err := collect(inB, folderB, "", skipped); err != nil {
		return nil, err
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(inA)), maps.Keys(inB))
	if len(names) == 0 {
		return nil, fmt.Errorf("there are no images in %s or %s", folderA, folderB)
	}
	slices.Sort(names)
	var pairs []Pair
	for _, name := range slices.Compact(names) {
		pairs = append(pairs, Pair{Name: name, A: inA[name], B: inB[name]})
	}
	return pairs, nil
}

// collect maps names to paths. Each folder is skipped below itself, which ends a loop of links.
func collect(found map[string]string, folder, prefix string, skipped []fs.FileInfo) error {
	info, err := os.Stat(folder)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(skipped, func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
		return nil
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		file, name := filepath.Join(folder, entry.Name()), path.Join(prefix, entry.Name())
		target, err := os.Stat(file)
		brokenLink := err != nil // Kept, so that reading it names the trouble.
		switch {
		case strings.HasPrefix(entry.Name(), "."):
		case !brokenLink && target.IsDir():
			if err := collect(found, file, name, append(skipped, info)); err != nil {
				return err
			}
		case (brokenLink || target.Mode().IsRegular()) && slices.Contains(imageExtensions, strings.ToLower(path.Ext(name))):
			found[name] = file
		}
	}
	return nil
}
