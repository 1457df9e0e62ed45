package obj

import (
	"image"
	"strings"

	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/model/internal/images"
	"github.com/trigon/trigon/model/internal/source"
	"github.com/trigon/trigon/texture"
)

// textures gives materials the maps that their definitions name.
type textures struct {
	file   *source.File
	packer *images.Packer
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
	if color.use.Texture != nil {
		m.ColorMap, m.Color = color.use, [4]float32{1, 1, 1, m.Color[3]}
	}
	switch found := opacity.use.Texture; {
	case found == nil:
	case found == color.use.Texture && opacity.channel == 0: // whose alpha is meant
	case color.use.Texture == nil:
		m.ColorMap = opacity.use
		fallthrough
	default:
		alpha := opacity.plane()
		if opacity.channel == 0 {
			alpha = images.Opacity(found)
		}
		if packed := t.pack(images.WithAlpha(color.use.Texture, alpha)); packed != nil {
			m.ColorMap.Texture = packed
		}
	}
	if m.ColorMap.Texture == nil || m.Alpha == material.Blend {
		return
	}
	var hidden, partial, solid int
	sample(m.ColorMap.Texture, func(texel []uint8) {
		switch {
		case texel[images.Alpha] < 16:
			hidden++
		case texel[images.Alpha] < 240:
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
	packed := t.pack([4]images.Plane{images.Green: roughness.plane(), images.Blue: metallic.plane()})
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

func (s *mapStatement) plane() images.Plane {
	if channel := strings.IndexByte("rgbm", s.channel); channel >= 0 {
		return images.Plane{Texture: s.use.Texture, Channel: channel}
	}
	return images.Plane{Texture: s.use.Texture, Channel: images.Green}
}

// pack returns a texture of four planes, at the size of the largest, or nil if that is over the limit.
func (t *textures) pack(planes [4]images.Plane) *texture.Texture {
	var size image.Point
	for _, p := range planes {
		if p.Texture != nil && p.Texture.Size().X*p.Texture.Size().Y > size.X*size.Y {
			size = p.Texture.Size()
		}
	}
	return t.packer.Pack(planes, size)
}

// isNormalMap tells normals from heights, since both are named by map_Bump.
func isNormalMap(t *texture.Texture) bool {
	bluish := 0
	sample(t, func(texel []uint8) {
		if int(texel[images.Blue]) > int(min(texel[images.Red], texel[images.Green]))+32 {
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
