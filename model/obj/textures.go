package obj

import (
	"image"
	"strings"

	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/model/internal/source"
	"github.com/trigon/trigon/texture"
)

// The channels of a texel.
const (
	red = iota
	green
	blue
	alpha
)

// A plane is one channel of a texture. The zero value is white.
type plane struct {
	texture *texture.Texture
	channel int
}

// textures fits MTL's maps to glTF's, which keep several quantities in one texture.
type textures struct {
	file   *source.File
	packed map[[4]plane]*texture.Texture
	pixels int64 // of those
}

func newTextures(f *source.File) *textures {
	return &textures{file: f, packed: map[[4]plane]*texture.Texture{}}
}

// want requests a material's textures.
func (t *textures) want(m *material.PBR, d *definition) {
	maps := d.maps
	for i := range maps {
		if statement := &maps[i]; statement.name != "" {
			t.file.WantTexture(m, d.file.SideImage(statement.name), func(found *texture.Texture) { statement.use.Texture = found })
		}
	}
	t.file.AfterTextures(func() {
		t.applyColor(m, maps[colorSlot], maps[opacitySlot])
		t.applyFinish(m, maps[roughnessSlot], maps[metallicSlot])
		if m.EmissiveMap = maps[emissiveSlot].use; m.EmissiveMap.Texture != nil && m.Emissive == [3]float32{} {
			m.Emissive = [3]float32{1, 1, 1}
		}
		if bump := maps[normalSlot]; bump.use.Texture != nil && isNormalMap(bump.use.Texture) {
			m.NormalMap, m.NormalScale = bump.use, bump.scale
		}
	})
}

// applyColor lets the map replace Kd, as modellers do: beside a map, they export it as black or a leftover grey.
func (t *textures) applyColor(m *material.PBR, color, opacity mapStatement) {
	var planes [4]plane
	if found := color.use.Texture; found != nil {
		m.ColorMap, m.Color = color.use, [4]float32{1, 1, 1, m.Color[3]}
		planes = [4]plane{{found, red}, {found, green}, {found, blue}, {found, alpha}}
	}
	switch found := opacity.use.Texture; {
	case found == nil:
	case found == color.use.Texture && opacity.channel == 0: // whose alpha is meant
	case color.use.Texture == nil:
		m.ColorMap = opacity.use
		fallthrough
	default:
		if planes[alpha] = opacity.plane(); opacity.channel == 0 && !found.Opaque() {
			planes[alpha].channel = alpha
		}
		if packed := t.pack(planes); packed != nil {
			m.ColorMap.Texture = packed
		}
	}
	if m.ColorMap.Texture == nil || m.Alpha == material.Blend {
		return
	}
	var hidden, partial, solid int
	sample(m.ColorMap.Texture, func(texel []uint8) {
		switch {
		case texel[alpha] < 16:
			hidden++
		case texel[alpha] < 240:
			partial++
		default:
			solid++
		}
	})
	// Without map_d, only a cut-out is believed: games keep other things in alpha.
	if hidden > 0 && solid > partial {
		m.Alpha = material.Mask
	} else if opacity.use.Texture != nil && hidden+partial > 0 {
		m.Alpha = material.Blend
	}
}

func (t *textures) applyFinish(m *material.PBR, roughness, metallic mapStatement) {
	if roughness.use.Texture == nil && metallic.use.Texture == nil {
		return
	}
	packed := t.pack([4]plane{green: roughness.plane(), blue: metallic.plane()})
	if packed == nil {
		return
	}
	if metallic.use.Texture != nil {
		m.MetallicRoughnessMap, m.Metallic = metallic.use, 1
	}
	if roughness.use.Texture != nil {
		m.MetallicRoughnessMap, m.Roughness = roughness.use, 1
	}
	m.MetallicRoughnessMap.Texture = packed
}

func (s *mapStatement) plane() plane {
	if channel := strings.IndexByte("rgbm", s.channel); channel >= 0 {
		return plane{s.use.Texture, channel}
	}
	return plane{s.use.Texture, green}
}

// pack returns a texture of four planes, at the size of the largest, or nil if that is over the limit.
func (t *textures) pack(planes [4]plane) *texture.Texture {
	if known := t.packed[planes]; known != nil {
		return known
	}
	var size image.Point
	for _, p := range planes {
		if p.texture != nil && p.texture.Size().X*p.texture.Size().Y > size.X*size.Y {
			size = p.texture.Size()
		}
	}
	if t.pixels += int64(size.X) * int64(size.Y); t.pixels > t.file.Limits.TexturePixels || t.file.Context.Err() != nil {
		t.file.Warn("%s: some opacity, roughness or metalness maps are left out: they are over the limit of %d texture pixels", t.file.Name, t.file.Limits.TexturePixels)
		return nil
	}
	packed := image.NewNRGBA(image.Rectangle{Max: size})
	for channel, p := range planes {
		if p.texture == nil {
			for i := channel; i < len(packed.Pix); i += 4 {
				packed.Pix[i] = 255
			}
			continue
		}
		from, own := p.texture.Image(), p.texture.Size()
		columns := make([]int, size.X)
		for x := range columns {
			columns[x] = 4*(x*own.X/size.X) + p.channel
		}
		for y := range size.Y {
			row, fromRow := packed.Pix[y*packed.Stride+channel:], from.Pix[y*own.Y/size.Y*from.Stride:]
			for x, column := range columns {
				row[4*x] = fromRow[column]
			}
		}
	}
	t.packed[planes] = texture.New(packed)
	return t.packed[planes]
}

// isNormalMap tells normals from heights, since both are named by map_Bump.
func isNormalMap(t *texture.Texture) bool {
	bluish := 0
	sample(t, func(texel []uint8) {
		if int(texel[blue]) > int(min(texel[red], texel[green]))+32 {
			bluish += 4 // an atlas may be mostly empty
		}
		bluish--
	})
	return bluish > 0
}

// sample visits a grid of texels.
func sample(t *texture.Texture, visit func(texel []uint8)) {
	const side = 61
	img, size := t.Image(), t.Size()
	for y := range side {
		for x := range side {
			visit(img.Pix[y*size.Y/side*img.Stride+x*size.X/side*4:][:4])
		}
	}
}
