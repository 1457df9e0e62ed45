package threemf

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"

	"github.com/trigon/trigon/geom"
)

// A part is one model file of the package. Ids hold only within it.
type part struct {
	entry    *zip.File
	unit     float64 // in millimetres
	objects  map[uint32]*object
	groups   map[uint32]*group
	pictures map[uint32]*picture
	items    []component
	others   []string // the parts that it refers to
	lattice  bool
}

type object struct {
	id          uint32
	name        string
	pid, pindex uint32 // its default property
	components  []component
	settings    objectSettings
	geometry

	open   bool // while its components are being placed
	shaded bool
}

// A component places an object, in another or in the build.
type component struct {
	path      string // of the object's part; "" for the same one
	object    uint32
	transform geom.Mat4
}

func newPart(entry *zip.File) *part {
	return &part{entry: entry, objects: map[uint32]*object{}, groups: map[uint32]*group{}, pictures: map[uint32]*picture{}}
}

// build returns the items or, for a file that lists none, the objects that are no other's component.
func (p *part) build() []component {
	if len(p.items) > 0 {
		return p.items
	}
	loose := maps.Clone(p.objects)
	for _, o := range p.objects {
		for _, c := range o.components {
			if c.path == "" {
				delete(loose, c.object)
			}
		}
	}
	var items []component
	for _, id := range slices.Sorted(maps.Keys(loose)) {
		items = append(items, component{object: id, transform: geom.Identity()})
	}
	return items
}

// A partReader is the state within a part's XML.
type partReader struct {
	*part
	*loader
	root  bool
	mesh  *meshReader // of the open object
	group *group      // that is open
}

func (l *loader) read(p *part, root bool) error {
	r := partReader{part: p, loader: l, root: root}
	return scanWith(l.File, p.entry, r.visit, func(text []byte) (int, error) {
		if r.mesh == nil {
			return 0, nil
		}
		return r.mesh.plainElements(text)
	})
}

func (r *partReader) visit(t *tag) error {
	switch {
	case r.unit == 0:
		return r.model(t)
	case r.mesh != nil:
		return r.inObject(t)
	case t.closing:
		if r.group != nil && t.name == r.group.element {
			r.group = nil
		}
	case r.group != nil:
		r.group.add(t)
	case t.name == "object":
		o := &object{id: t.index("id"), name: t.text("name"), pid: t.optional("pid"), pindex: t.optional("pindex")}
		if o.pindex == absent {
			o.pindex = 0
		}
		if r.root {
			o.settings = r.project.objects[o.id]
		}
		r.mesh = &meshReader{object: o, file: r.File, filaments: len(r.project.filaments.colors), volumes: o.settings.volumes}
		r.objects[o.id] = o
		return r.count(&r.resources)
	case t.name == "item" && r.root:
		r.items = append(r.items, r.component(t))
		return r.count(&r.references)
	case t.name == "texture2d":
		r.pictures[t.index("id")] = readPicture(t)
		return r.count(&r.resources)
	default:
		if r.group = openGroup(t); r.group != nil {
			r.groups[t.index("id")] = r.group
			return r.count(&r.resources)
		}
	}
	return nil
}

func (r *partReader) inObject(t *tag) error {
	m := r.mesh
	switch {
	case t.closing:
		if t.name == "object" {
			r.mesh = nil
			return m.finish()
		}
	case t.name == "vertex":
		return m.vertex(t)
	case t.name == "triangle":
		return m.triangle(t)
	case t.name == "component":
		m.components = append(m.components, r.component(t))
		return r.count(&r.references)
	case t.name == "beamlattice":
		r.lattice = true
	}
	return nil
}

func (r *partReader) model(t *tag) error {
	if t.name != "model" {
		return errors.New("the XML is not a 3MF model")
	}
	units := map[string]float64{"micron": .001, "millimeter": 1, "centimeter": 10, "inch": 25.4, "foot": 304.8, "meter": 1000}
	r.unit = cmp.Or(units[strings.ToLower(t.text("unit"))], 1)
	required := map[string]bool{}
	for prefix := range strings.FieldsSeq(t.raw("requiredextensions")) {
		required["xmlns:"+prefix] = true
	}
	for _, a := range t.attributes {
		if required[a.name] && !supported(a.value) {
			return r.Unsupported("the file requires the extension %.200q, which is not supported", a.value)
		}
	}
	return nil
}

// supported reports whether a model that requires an extension looks right here. Slices come beside a mesh.
func supported(namespace string) bool {
	return slices.ContainsFunc([]string{"core", "material", "production", "slice", "trianglesets"}, func(name string) bool {
		return strings.Contains(namespace, "/3dmanufacturing/"+name)
	})
}

func (r *partReader) component(t *tag) component {
	c := component{path: t.text("path"), object: t.index("objectid"), transform: geom.Identity()}
	if c.path != "" {
		r.others = append(r.others, c.path)
	}
	switch m := t.numbers("transform"); len(m) {
	case 0:
	case 12:
		c.transform = geom.FromAxes(geom.Vec3(m), geom.Vec3(m[3:]), geom.Vec3(m[6:]), geom.Vec3(m[9:]))
	default:
		t.fail("transform", "a list of 12 numbers")
	}
	return c
}
