package model

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/trigon/trigon/model/internal/source"
)

// modelIn opens the chief model of a zip archive: that of the most preferred
// format, then the one nearest the top, then the largest.
func modelIn(f *source.File) (*source.File, error) {
	folder, err := f.Folder()
	if err != nil {
		return nil, err
	}
	type candidate struct {
		source.Member
		rank, depth int
	}
	preferred := append(Extensions(), ".zip")
	var candidates []candidate
	var foreign error
	for _, member := range folder.Members() {
		if strings.HasPrefix(path.Base(member.Name), "._") { // what macOS adds beside each file
			continue
		}
		if rank := slices.Index(preferred, source.Extension(member.Name)); rank >= 0 {
			candidates = append(candidates, candidate{member, rank, strings.Count(member.Name, "/")})
		} else if name := foreignExtension(member.Name); name != "" && foreign == nil {
			foreign = f.Unsupported("the zip archive holds %q, but %s is not supported; export the model as glTF, STL or OBJ", member.Name, name)
		}
	}
	if len(candidates) == 0 {
		return nil, cmp.Or(foreign, f.Unsupported("the zip archive holds no model file"))
	}
	chief := slices.MinFunc(candidates, func(a, b candidate) int {
		return cmp.Or(a.rank-b.rank, a.depth-b.depth, cmp.Compare(b.Size, a.Size))
	})
	if len(candidates) > 1 {
		f.Warn("%s: the zip archive holds %d models, of which only %q is drawn", f.Name, len(candidates), chief.Name)
	}
	return folder.Open(f.Job, chief.Name)
}
