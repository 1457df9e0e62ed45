package threemf

import (
	"cmp"
	"net/url"
	"path"
	"strings"

	"github.com/klauspost/compress/zip"

	"github.com/trigon/trigon/model/internal/source"
)

const relationshipsPart = "_rels/.rels"

// An archive is the zip file of a 3MF package.
type archive struct {
	*source.File
	entries map[string]*zip.File // by partKey
	base    string               // the folder that the package lies in, if it was unpacked and zipped again
	models  []*zip.File          // those that look like model parts
}

func openArchive(f *source.File) (*archive, error) {
	listing, err := f.Zip()
	if err != nil {
		return nil, err
	}
	a := &archive{File: f, entries: map[string]*zip.File{}}
	for _, entry := range listing.File {
		key := partKey(entry.Name)
		if path.Ext(key) == "" && entry.UncompressedSize64 == 0 { // a folder
			continue
		}
		a.entries[key] = entry
		if base, found := strings.CutSuffix(key, "/"+relationshipsPart); found && a.base == "" {
			a.base = base
		}
		if path.Ext(key) == ".model" && path.Base(path.Dir(key)) == "3d" {
			a.models = append(a.models, entry)
		}
	}
	if a.entries["/"+relationshipsPart] != nil {
		a.base = ""
	}
	return a, nil
}

// partKey gives every spelling of a part's name one form.
func partKey(name string) string {
	if unescaped, err := url.PathUnescape(name); err == nil {
		name = unescaped
	}
	return strings.ToLower(path.Join("/", strings.ReplaceAll(name, `\`, "/")))
}

// find returns the part of that name, or nil. Names should start at the root, but some are relative to the 3D folder.
func (a *archive) find(name string) *zip.File {
	if name == "" {
		return nil
	}
	return cmp.Or(a.entries[a.base+partKey(name)], a.entries[a.base+partKey("3d/"+name)])
}

// root returns the model part that holds the build, or nil if this is no 3MF package.
func (a *archive) root() (*zip.File, error) {
	var target string
	var err error
	if relationships := a.find(relationshipsPart); relationships != nil {
		err = scan(a.File, relationships, func(t *tag) error {
			if t.name == "Relationship" && target == "" && strings.HasSuffix(t.text("Type"), "/3dmodel") {
				target = t.text("Target")
			}
			return nil
		})
	}
	switch entry := cmp.Or(a.find(target), a.find("3dmodel.model")); {
	case entry != nil:
		return entry, nil
	case len(a.models) > 0:
		return a.models[0], nil
	case target != "":
		return nil, a.Broken("the package lacks its model part %q", target)
	}
	return nil, err
}
