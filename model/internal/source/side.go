package source

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"
)

// maxPathParts bounds the search for a side file.
const maxPathParts = 32

// Side opens a file that f names, relative to f. The name may have backslashes,
// another letter case, Latin-1 letters or the author's own absolute path;
// undo any percent-encoding first. Each file is opened once, however it is
// spelled, and needs no closing. The error is ready to show: return it if the
// file is essential, and pass it to Tolerate if not.
func (f *File) Side(name string) (*File, error) {
	if f.folder == nil {
		return nil, f.Broken("%q is missing: the model came without a folder; pack it in a .zip with its side files", name)
	}
	slashed := strings.ReplaceAll(name, `\`, "/")
	var refusal error
	for _, candidate := range f.candidates(slashed) {
		found, ok := f.folder.find(candidate)
		if !ok {
			continue
		}
		side, err := f.folder.Open(f.Job, found)
		system, ok := errors.AsType[*fs.PathError](err)
		if !ok {
			return side, err
		}
		if refusal == nil {
			refusal = system.Err
		}
	}

	literal := path.Join(f.dir, slashed)
	if f.folder.archive == nil && fs.ValidPath(literal) {
		f.Visited(f.folder.path(literal), nil)
	}
	const outside = "outside the model's folder, which is not read unless --root widens it"
	switch {
	case refusal != nil && strings.Contains(refusal.Error(), "escapes"): // os.Root's error has no exported name
		return nil, f.Broken("%q is a link to a place %s", name, outside)
	case refusal != nil:
		return nil, f.Broken("%q cannot be read: %s", name, refusal.Error())
	case strings.Contains(slashed, "://") && !strings.HasPrefix(slashed, "file:"):
		return nil, f.Broken("%q is missing: nothing is fetched from the network", name)
	case f.folder.base != "" && (path.IsAbs(slashed) || strings.HasPrefix(literal, "../")):
		return nil, f.Broken("%q is missing: it lies %s", name, outside)
	}
	return nil, f.Broken("%q is missing", name)
}

// candidates lists the paths in the folder that a name may stand for, the likeliest first.
func (f *File) candidates(name string) (paths []string) {
	add := func(parts ...string) {
		if p := path.Join(parts...); fs.ValidPath(p) && p != "." && strings.Count(p, "/") < 2*maxPathParts {
			paths = append(paths, p)
		}
	}
	if !utf8.ValidString(name) {
		name, _ = charmap.Windows1252.NewDecoder().String(name) // every byte has a meaning
	}
	if local := filepath.FromSlash(strings.TrimPrefix(name, "file://")); filepath.IsAbs(local) && f.folder.base != "" {
		if base, err := filepath.Abs(f.folder.base); err == nil {
			if inside, err := filepath.Rel(base, local); err == nil {
				add(filepath.ToSlash(inside))
			}
		}
	}
	add(f.dir, name)
	parts := strings.Split(path.Clean(name), "/")
	for i := max(1, len(parts)-maxPathParts); i < len(parts); i++ {
		add(f.dir, path.Join(parts[i:]...))
	}
	// Downloads often move the images into a folder of their own, or the MTL file away from them.
	for _, dir := range []string{"textures", "texture", "tex", "images", "maps", "materials", "..", "../textures"} {
		add(f.dir, dir, parts[len(parts)-1])
	}
	return paths
}

// find returns the true spelling of a path, whatever its letter case and Unicode form.
func (d *Folder) find(name string) (found string, ok bool) {
	if _, err := fs.Lstat(d.fsys, name); !errors.Is(err, fs.ErrNotExist) {
		return name, true
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	found = "."
	for part := range strings.SplitSeq(name, "/") {
		listing := d.listing(found)
		spelled, ok := listing[part]
		if !ok {
			if spelled, ok = listing[fold(part)]; !ok {
				return "", false
			}
		}
		found = path.Join(found, spelled)
	}
	return found, true
}

func (d *Folder) listing(dir string) map[string]string {
	listing := d.listings[dir]
	if listing != nil {
		return listing
	}
	listing = map[string]string{}
	if info, err := fs.Stat(d.fsys, dir); err == nil && info.IsDir() {
		entries, _ := fs.ReadDir(d.fsys, dir) // what cannot be listed is missing
		for _, entry := range slices.Backward(entries) {
			listing[fold(entry.Name())] = entry.Name()
		}
		for _, entry := range entries {
			listing[entry.Name()] = entry.Name()
		}
	}
	d.listings[dir] = listing
	return listing
}

func fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }
