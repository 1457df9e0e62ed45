package obj

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/model/internal/images"
	"github.com/trigon/trigon/model/internal/source"
	"github.com/trigon/trigon/model/internal/surface"
	"github.com/trigon/trigon/model/internal/text"
)

// maxLibraries bounds the search for side files.
const maxLibraries = 10_000

// A library hands out materials by name, and fills them in from the MTL files once the whole model is read.
type library struct {
	file      *source.File
	files     []string
	named     map[string]bool
	materials map[string]*material.PBR
	wanted    map[string]bool        // the names in use, in lower case
	found     map[string]*definition // by name, and by name in lower case unless another has that
	read      map[*source.File]bool
}

func newLibrary(f *source.File) *library {
	return &library{
		file: f, named: map[string]bool{}, materials: map[string]*material.PBR{},
		wanted: map[string]bool{}, found: map[string]*definition{}, read: map[*source.File]bool{},
	}
}

func (l *library) name(files string) {
	if files != "" && !l.named[files] && len(l.files) < maxLibraries {
		l.named[files], l.files = true, append(l.files, files)
	}
}

func (l *library) use(name string) (*material.PBR, error) {
	if l.materials[name] == nil {
		if int64(len(l.materials)) >= l.file.Limits.Nodes {
			return nil, l.file.OverLimit("the model has more materials than the limit of %d nodes and parts", l.file.Limits.Nodes)
		}
		l.materials[name], l.wanted[strings.ToLower(name)] = &material.PBR{Name: name}, true
	}
	return l.materials[name], nil
}

// load defines the parts' materials. A part whose material is missing gets none.
func (l *library) load(parts []surface.Part) error {
	if len(l.materials)+len(l.files) == 0 {
		return nil
	}
	complete, err := l.readAll()
	if err != nil {
		return err
	}
	textures := &textures{l.file, images.NewPacker(l.file)}
	built := map[*material.PBR]bool{}
	for i, part := range parts {
		if part.Material == nil || built[part.Material] {
			continue
		}
		name := part.Material.Name
		d := l.found[name]
		if d == nil {
			d = l.found[strings.ToLower(name)]
		}
		if d == nil {
			parts[i].Material = nil
			if complete && !slices.Contains([]string{"", "(null)", "none", "default"}, strings.ToLower(name)) {
				l.file.Warn("%s: the material %s is not defined", l.file.Name, text.Quote([]byte(name)))
			}
			continue
		}
		built[part.Material] = true
		*part.Material = d.finished()
		if part.Mesh.Vertices().UVs != nil {
			textures.want(part.Material, d)
		}
	}
	// Some exporters mean "not see-through" by d 0. No model is meant to be invisible as a whole.
	if !slices.ContainsFunc(parts, func(p surface.Part) bool { return p.Material == nil || p.Material.Color[3] > 0 }) {
		for _, part := range parts {
			part.Material.Color[3], part.Material.Alpha = 1, material.Opaque
		}
	}
	return nil
}

// readAll reports whether the model names MTL files, and all were found.
func (l *library) readAll() (complete bool, _ error) {
	var missing []error
	for _, files := range l.files {
		for _, name := range splitNames(files) {
			side, err := l.file.Side(name)
			if err == nil {
				err = l.readFile(side)
			}
			if err != nil {
				missing = append(missing, err)
			}
		}
	}
	// A model that was renamed together with its MTL file still has the old name inside.
	if own := path.Base(strings.ReplaceAll(l.file.Name, `\`, "/")); len(l.read) == 0 {
		if side, err := l.file.Side(strings.TrimSuffix(own, path.Ext(own)) + ".mtl"); err == nil {
			if err := l.readFile(side); err != nil {
				missing = append(missing, err)
			} else if len(l.found) > 0 {
				missing = slices.DeleteFunc(missing, func(err error) bool { return errors.Is(err, source.ErrBroken) })
			}
		}
	}
	for _, err := range missing {
		if err := l.file.Tolerate(err); err != nil {
			return false, err
		}
	}
	return len(l.files) > 0 && len(missing) == 0, nil
}

// splitNames tells "a.mtl b.mtl" from "my model.mtl".
func splitNames(files string) (names []string) {
	start := 0
	for end := len(".mtl"); end <= len(files) && len(names) < maxLibraries; end++ {
		ends := end == len(files) || files[end] <= ' ' || files[end] == '"'
		if ends && end-start >= len(".mtl") && strings.EqualFold(files[end-len(".mtl"):end], ".mtl") {
			names, start = append(names, strings.Trim(files[start:end], "\" \t")), end
		}
	}
	if names == nil {
		return []string{strings.Trim(files, `"`)}
	}
	return names
}

func (l *library) readFile(side *source.File) error {
	if l.read[side] {
		return nil
	}
	l.read[side] = true
	return parseMTL(side, func(d *definition) {
		name := d.material.Name
		if lower := strings.ToLower(name); l.wanted[lower] {
			if l.found[name] == nil || l.found[name].material.Name != name {
				l.found[name] = d
			}
			if l.found[lower] == nil {
				l.found[lower] = d
			}
		}
	})
}
