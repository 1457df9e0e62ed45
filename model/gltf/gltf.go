// Package gltf reads glTF 2.0, as .gltf or .glb. Skins, morph targets and
// animation are posed while loading, so the scene is static.
//
// Only what the chosen scene draws is read, and vertex data goes from the file
// straight into the mesh's slices.
package gltf

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/model/internal/source"
	"github.com/trigon/trigon/scene"
)

// A loader is the state of one load. What it has built is kept in the document's own objects.
type loader struct {
	*source.File
	doc     *document
	binary  *source.File // the buffer of a GLB
	variant ref

	credit    int64   // bytes of buffers that no accessor has been charged against yet
	longest   integer // the largest count that data has backed
	instances int64
	skinned   []*scene.Node // skinned meshes, which are placed by their joints and so become roots
}

// Decode reads a model.
func Decode(f *source.File) (*scene.Scene, error) {
	l := &loader{File: f}
	if err := l.parse(); err != nil {
		return nil, err
	}
	s, err := l.scene()
	return s, f.Wrap(err)
}

func (l *loader) scene() (_ *scene.Scene, err error) {
	s := &scene.Scene{Up: geom.Vec3{0, 1, 0}, Animations: names(l.doc.Animations), Variants: names(l.doc.Extensions.Variants.Variants)}
	if s.Extensions, err = l.extensions(); err != nil {
		return nil, err
	}
	if l.variant, err = choose("variant", l.Options.Variant, s.Variants); err != nil {
		return nil, err
	}
	if err := l.animate(s.Animations); err != nil {
		return nil, err
	}
	roots, err := l.roots()
	if err != nil {
		return nil, err
	}
	if err := l.decompress(roots); err != nil {
		return nil, err
	}
	if s.Roots, err = l.nodes(roots, 1); err != nil {
		return nil, err
	}
	s.Roots = append(s.Roots, l.skinned...)
	return s, nil
}

// supported reports whether the loader acts on an extension.
func supported(extension string) bool {
	switch extension {
	case "EXT_mesh_gpu_instancing", "EXT_texture_webp", "KHR_lights_punctual", "KHR_mesh_quantization",
		"KHR_node_visibility", "KHR_texture_basisu", "KHR_texture_transform",
		"EXT_meshopt_compression", "KHR_meshopt_compression", "KHR_draco_mesh_compression",
		"KHR_materials_anisotropy", "KHR_materials_clearcoat", "KHR_materials_emissive_strength",
		"KHR_materials_ior", "KHR_materials_iridescence", "KHR_materials_pbrSpecularGlossiness",
		"KHR_materials_sheen", "KHR_materials_specular", "KHR_materials_transmission",
		"KHR_materials_unlit", "KHR_materials_variants", "KHR_materials_volume":
		return true
	}
	return false
}

func (l *loader) extensions() (used []scene.Extension, _ error) {
	for _, name := range l.doc.ExtensionsRequired {
		switch {
		case supported(name):
		case strings.HasPrefix(name, "KHR_materials_"):
			l.Warn("%s: the extension %q is not supported, so the base material is drawn", l.Name, name)
		default:
			return nil, l.Unsupported("the file requires the extension %q, which is not supported", name)
		}
	}
	all := slices.Concat(l.doc.ExtensionsUsed, l.doc.ExtensionsRequired)
	slices.Sort(all)
	for _, name := range slices.Compact(all) {
		used = append(used, scene.Extension{Name: name, Ignored: !supported(name)})
	}
	return used, nil
}

func names[T interface{ name() string }](list []T) (all []string) {
	for _, item := range list {
		all = append(all, item.name())
	}
	return all
}

// choose finds an option's value among names, or else takes it as a number. An empty value chooses none.
func choose(kind, value string, names []string) (ref, error) {
	if value == "" {
		return none, nil
	}
	if i := slices.Index(names, value); i >= 0 {
		return refTo(i), nil
	}
	if i, err := strconv.Atoi(value); err == nil && i >= 0 && i < len(names) {
		return refTo(i), nil
	}
	const mostListed = 20
	var offered []string
	for i, name := range names[:min(len(names), mostListed)] {
		offered = append(offered, strings.TrimSuffix(fmt.Sprintf("%d %q", i, name), ` ""`))
	}
	if len(names) == 0 {
		offered = append(offered, "none")
	} else if len(names) > mostListed {
		offered = append(offered, fmt.Sprintf("and %d more", len(names)-mostListed))
	}
	return none, fmt.Errorf("there is no %s %q; the file has %s", kind, value, strings.Join(offered, ", "))
}

// lookUp returns the element of one of the document's lists.
func lookUp[T any](kind string, list []T, r ref) (*T, error) {
	switch {
	case r == none:
		return nil, fmt.Errorf("no %s is given", kind)
	case r.index() >= len(list):
		return nil, fmt.Errorf("%s %d does not exist: the file has %d", kind, r.index(), len(list))
	}
	return &list[r.index()], nil
}

// within says in which object of the file an error lies, unless it names its own file.
func (l *loader) within(place string, err error) error {
	if err == nil || l.Wrap(err) == err { //nolint:errorlint // Wrap returns such errors as they are
		return err
	}
	return fmt.Errorf("%s: %w", place, err)
}
