package gltf

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/model/internal/source"
	"github.com/trigon/trigon/texture"
)

// A mapping is a material's use of a texture.
type mapping struct {
	Index      ref     `json:"index"`
	TexCoord   integer `json:"texCoord"`
	Scale      factor  `json:"scale"`    // of a normal map
	Strength   factor  `json:"strength"` // of an occlusion map
	Extensions struct {
		Transform struct {
			Offset   [2]float64           `json:"offset"`
			Rotation float64              `json:"rotation"`
			Scale    optional[[2]float64] `json:"scale"`
			TexCoord optional[integer]    `json:"texCoord"`
		} `json:"KHR_texture_transform"`
	} `json:"extensions"`
}

type textureDef struct {
	imageChoice
	Sampler    ref `json:"sampler"`
	Extensions struct {
		WebP  imageChoice `json:"EXT_texture_webp"`
		Basis imageChoice `json:"KHR_texture_basisu"`
	} `json:"extensions"`
}

type imageChoice struct {
	Source ref `json:"source"`
}

type imageDef struct {
	URI        string `json:"uri"`
	BufferView ref    `json:"bufferView"`

	open source.Image
}

type sampler struct {
	MagFilter integer `json:"magFilter"`
	MinFilter integer `json:"minFilter"`
	WrapS     integer `json:"wrapS"`
	WrapT     integer `json:"wrapT"`
}

// unusedSet stands for no set of texture coordinates.
const unusedSet integer = -1

func (m *mapping) uvSet() integer { return m.Extensions.Transform.TexCoord.or(m.TexCoord) }

// transform returns nil for the identity.
func (m *mapping) transform() *[6]float32 {
	t := &m.Extensions.Transform
	scale := t.Scale.or([2]float64{1, 1})
	if t.Offset == [2]float64{} && t.Rotation == 0 && scale == [2]float64{1, 1} {
		return nil
	}
	sin, cos := geom.Sin(t.Rotation), geom.Cos(t.Rotation)
	return &[6]float32{
		float32(cos * scale[0]), float32(sin * scale[1]), float32(t.Offset[0]),
		float32(-sin * scale[0]), float32(cos * scale[1]), float32(t.Offset[1]),
	}
}

// bindings are the maps of a material, the most important first, with where each comes from.
type bindings []binding

type binding struct {
	to   *material.Map
	from *mapping
}

// add returns from, or an empty mapping if it is nil.
func (b *bindings) add(to *material.Map, from *mapping) *mapping {
	if from == nil || from.Index == none {
		return new(mapping)
	}
	*b = append(*b, binding{to, from})
	return from
}

// bind asks for a material's textures, and chooses the two sets of coordinates that its meshes carry.
func (l *loader) bind(s *surface, maps bindings) error {
	uses := func(set integer) bool {
		return slices.ContainsFunc(maps, func(b binding) bool { return b.from.uvSet() == set })
	}
	s.uvSets = [2]integer{unusedSet, unusedSet}
	for set := range integer(2) {
		if uses(set) {
			s.uvSets[set] = set
		}
	}
	for _, b := range maps {
		slot := slices.Index(s.uvSets[:], b.from.uvSet())
		if slot < 0 {
			slot = slices.Index(s.uvSets[:], unusedSet)
		}
		if slot < 0 {
			l.Warn("%s: material %q uses more than two sets of texture coordinates, so a map is left out", l.Name, s.Name)
			continue
		}
		s.uvSets[slot], b.to.UVSet, b.to.Transform = b.from.uvSet(), slot, b.from.transform()
		if err := l.Tolerate(l.Wrap(l.request(s.built, b))); err != nil {
			return err
		}
	}
	s.uvSets[0] = max(s.uvSets[0], 0)
	return nil
}

func (l *loader) request(owner *material.PBR, b binding) error {
	t, err := lookUp("texture", l.doc.Textures, b.from.Index)
	if err != nil {
		return err
	}
	if t.Sampler != none {
		from, err := lookUp("sampler", l.doc.Samplers, t.Sampler)
		if err != nil {
			return fmt.Errorf("texture %v: %w", b.from.Index, err)
		}
		b.to.Sampler = from.convert()
	}
	r := cmp.Or(t.Extensions.WebP.Source, t.Extensions.Basis.Source, t.Source)
	image, err := lookUp("image", l.doc.Images, r)
	if err != nil {
		return fmt.Errorf("texture %v: %w", b.from.Index, err)
	}
	if image.open == nil {
		image.open = sync.OnceValues(func() (*source.File, error) {
			f, err := l.openImage(image, l.Name+": image "+r.String())
			return f, l.Wrap(l.within("image "+r.String(), err))
		})
	}
	l.WantTexture(owner, image.open, func(t *texture.Texture) { b.to.Texture = t })
	return nil
}

func (l *loader) openImage(image *imageDef, name string) (*source.File, error) {
	if image.BufferView == none {
		if image.URI == "" {
			return nil, errors.New("it has no data")
		}
		return l.open(image.URI, name)
	}
	v, err := l.view(image.BufferView)
	if err == nil {
		err = l.charge(v.data.Size())
	}
	if err != nil {
		return nil, err
	}
	return v.data.Section(name, 0, v.data.Size()), nil
}

func (s *sampler) convert() (out texture.Sampler) {
	const (
		nearest, linear                           = 9728, 9729
		nearestMipmapNearest, linearMipmapNearest = 9984, 9985
		nearestMipmapLinear                       = 9986
		clampToEdge, mirroredRepeat               = 33071, 33648
	)
	if s.MagFilter == nearest {
		out.Magnify = texture.Nearest
	}
	switch s.MinFilter {
	case nearest, nearestMipmapNearest, nearestMipmapLinear:
		out.Minify = texture.Nearest
	}
	switch s.MinFilter {
	case nearest, linear:
		out.Mip = texture.MipNone
	case nearestMipmapNearest, linearMipmapNearest:
		out.Mip = texture.MipNearest
	}
	wraps := map[integer]texture.Wrap{clampToEdge: texture.Clamp, mirroredRepeat: texture.Mirror}
	out.WrapU, out.WrapV = wraps[s.WrapS], wraps[s.WrapT]
	return out
}
