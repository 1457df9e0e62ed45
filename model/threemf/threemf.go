// Package threemf reads 3MF: the core specification, the materials and
// production extensions, and the filament colours of slicers' projects.
package threemf

import (
	"cmp"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/klauspost/compress/zip"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/model/internal/source"
	"github.com/trigon/trigon/scene"
)

// Sniff tells a 3MF package from other zip archives.
func Sniff(f *source.File) source.Match {
	if !f.IsZip() {
		return source.No
	}
	a, err := openArchive(f)
	if err != nil {
		return source.Maybe
	}
	switch root, err := a.root(); {
	case root != nil:
		return source.Yes
	case err != nil:
		return source.Maybe
	}
	return source.No
}

// A loader is the state of one load.
type loader struct {
	*archive
	project *project
	parts   map[*zip.File]*part
	built   map[use]*scene.Node
	atlases []*atlas

	resources, references, placed atomic.Int64

	imageLock sync.Mutex
	images    map[*zip.File]*source.File
}

// A use is an object with the colour that it takes from above.
type use struct {
	object    *object
	inherited swatch
}

// Decode reads a model.
func Decode(f *source.File) (*scene.Scene, error) {
	a, err := openArchive(f)
	if err != nil {
		return nil, err
	}
	entry, err := a.root()
	if entry == nil {
		return nil, cmp.Or(err, f.Broken("the package has no model part"))
	}
	l := &loader{archive: a, parts: map[*zip.File]*part{}, images: map[*zip.File]*source.File{}, built: map[use]*scene.Node{}}
	if l.project, err = readProject(a); err != nil {
		return nil, err
	}
	if err := l.readParts(entry); err != nil {
		return nil, err
	}
	root := l.parts[entry]
	if len(root.objects) == 0 && len(root.items) == 0 && a.find("Metadata/slice_info.config") != nil {
		return nil, f.Broken("there is nothing to draw: this is a sliced plate, which holds G-code but no model")
	}
	s := &scene.Scene{Up: geom.Vec3{0, 0, 1}}
	for _, item := range root.build() {
		node, err := l.place(root, item, l.project.filament(l.project.objects[item.object].filament, swatch{}), 1)
		if err != nil {
			return nil, f.Wrap(err)
		}
		s.Roots = append(s.Roots, node)
	}
	return s, l.layOutAtlases()
}

// readParts reads the root part, then those that it refers to, in parallel.
func (l *loader) readParts(root *zip.File) error {
	l.parts[root] = newPart(root)
	for wave := []*part{l.parts[root]}; len(wave) > 0; {
		read := func(i int, _ *struct{}) error { return l.read(wave[i], wave[i].entry == root) }
		if err := source.Each(l.Job, len(wave), read); err != nil {
			return err
		}
		var next []*part
		for _, p := range wave {
			if p.lattice {
				l.Warn("%s: beam lattices are not drawn", l.Name)
			}
			for _, name := range p.others {
				entry := l.find(name)
				if entry == nil {
					return l.Broken("the package lacks the model part %q", name)
				}
				if l.parts[entry] == nil {
					l.parts[entry] = newPart(entry)
					next = append(next, l.parts[entry])
				}
			}
		}
		wave = next
	}
	return nil
}

// count adds one to a number that the limit on nodes applies to.
func (l *loader) count(n *atomic.Int64) error {
	if n.Add(1) > l.Limits.Nodes {
		return l.TooManyNodes()
	}
	return nil
}

// place returns the node of a build item or component that is written in the given part.
func (l *loader) place(from *part, c component, inherited swatch, depth int) (*scene.Node, error) {
	if err := l.count(&l.placed); err != nil {
		return nil, err
	}
	if err := l.CheckDepth(depth); err != nil {
		return nil, err
	}
	home := from
	if c.path != "" {
		home = l.parts[l.find(c.path)]
	}
	o := home.objects[c.object]
	if o == nil {
		return nil, fmt.Errorf("object %d does not exist in %s", c.object, source.Printable(home.entry.Name))
	}
	shared, err := l.object(home, o, inherited, depth)
	if err != nil {
		return nil, err
	}
	node, scale := *shared, home.unit/from.unit
	node.Transform = c.transform.Mul(geom.Scale(geom.Vec3{scale, scale, scale})).Mul(shared.Transform)
	return &node, nil
}

func (l *loader) object(home *part, o *object, inherited swatch, depth int) (node *scene.Node, err error) {
	if o.open {
		return nil, fmt.Errorf("the components form a cycle: object %d contains itself", o.id)
	}
	key := use{o, inherited}
	if node = l.built[key]; node != nil {
		return node, nil
	}
	if g := home.groups[o.pid]; g != nil {
		inherited = swatch{g, o.pindex}
	}
	node = &scene.Node{Name: o.name, Transform: o.frame}
	if node.Parts, err = l.shade(home, o, inherited); err != nil {
		return nil, err
	}
	o.open = true
	for i, c := range o.components {
		setting := o.settings.component(i, c.object)
		if setting.hidden {
			continue
		}
		child, err := l.place(home, c, l.project.filament(setting.filament, inherited), depth+1)
		if err != nil {
			return nil, err
		}
		node.Children = append(node.Children, child)
	}
	if len(node.Parts) > 0 && len(node.Children) > 0 { // The frame is the mesh's alone.
		own := &scene.Node{Transform: node.Transform, Parts: node.Parts}
		node = &scene.Node{Name: o.name, Transform: geom.Identity(), Children: append(node.Children, own)}
	}
	o.open, l.built[key] = false, node
	return node, nil
}
