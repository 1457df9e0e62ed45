package tds

import (
	"cmp"
	"math"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/model/internal/images"
	"github.com/trigon/trigon/model/internal/source"
	"github.com/trigon/trigon/model/internal/surface"
	"github.com/trigon/trigon/texture"
)

const (
	chunkColorFloats       = 0x0010
	chunkColorBytes        = 0x0011
	chunkSecondColorBytes  = 0x0012
	chunkSecondColorFloats = 0x0013
	chunkPercent           = 0x0030
	chunkPercentFloat      = 0x0031

	chunkName         = 0xa000
	chunkDiffuse      = 0xa020
	chunkGlossiness   = 0xa040
	chunkHighlight    = 0xa041
	chunkTransparency = 0xa050
	chunkGlow         = 0xa084
	chunkDiffuseMap   = 0xa200
	chunkSpecularMap  = 0xa204
	chunkOpacityMap   = 0xa210

	chunkMapName    = 0xa300
	chunkMapTiling  = 0xa351
	chunkMapScaleU  = 0xa354
	chunkMapScaleV  = 0xa356
	chunkMapOffsetU = 0xa358
	chunkMapOffsetV = 0xa35a
)

// readMaterial returns a two-sided material, since exporters do not keep mirrored faces' winding.
func readMaterial(entry *chunk, packer *images.Packer) *material.PBR {
	m := surface.Plain([4]float32{.6, .6, .6, 1})
	var glossiness, highlight, glow float32
	var diffuse, specular, opacity imageMap
	for c := range entry.children() {
		switch c.id {
		case chunkName:
			m.Name = c.string()
		case chunkDiffuse:
			readColor(c, m.Color[:3])
		case chunkGlossiness:
			glossiness = readShare(c)
		case chunkHighlight:
			highlight = readShare(c)
		case chunkGlow:
			glow = readShare(c)
		case chunkTransparency:
			// All of it can only come from an exporter that writes opacity here.
			if share := readShare(c); share > 0 && share < 1 {
				m.Alpha, m.Color[3] = material.Blend, 1-share
			}
		case chunkDiffuseMap:
			diffuse = readMap(c)
		case chunkSpecularMap:
			specular = readMap(c)
		case chunkOpacityMap:
			opacity = readMap(c)
		}
	}
	if highlight > 0 {
		// The glossiness stands for a Blinn exponent of 1 to 1024.
		m.Roughness = float32(math.Sqrt(math.Sqrt(2 / (geom.Pow(1024, float64(glossiness)) + 2))))
	}
	m.Emissive = [3]float32{glow * m.Color[0], glow * m.Color[1], glow * m.Color[2]}
	if [3]float32(m.Color[:]) == [3]float32{} && diffuse.name == "" && specular.name != "" {
		m.Metallic, diffuse = 1, specular // Black with coloured highlights is how a metal is written.
	}
	f := entry.File
	diffuse.want(f, m, func(loaded material.Map) {
		m.ColorMap, m.Color = loaded, [4]float32{1, 1, 1, m.Color[3]}
		if glow > 0 {
			m.EmissiveMap, m.Emissive = loaded, [3]float32{glow, glow, glow}
		}
	})
	opacity.want(f, m, func(loaded material.Map) { applyOpacity(m, loaded, packer) })
	return m
}

// applyOpacity moves an opacity map into the alpha of a material's colour map.
func applyOpacity(m *material.PBR, opacity material.Map, packer *images.Packer) {
	mask, colors := opacity.Texture, m.ColorMap.Texture
	if m.Alpha = material.Blend; mask == colors && !mask.Opaque() {
		return
	}
	merged := m.ColorMap
	if colors == nil {
		merged = opacity
	}
	if merged.Texture = packer.Pack(images.WithAlpha(colors, images.Opacity(mask)), merged.Texture.Size()); merged.Texture != nil {
		m.ColorMap = merged
	}
}

// readColor takes the first of the forms in which a colour is given.
func readColor(parent *chunk, linear []float32) {
	for c := range parent.children() {
		switch c.id {
		case chunkColorBytes, chunkSecondColorBytes:
			for i, value := range c.take(3) {
				linear[i] = geom.SRGBTable()[value]
			}
			return
		case chunkColorFloats, chunkSecondColorFloats:
			for i := range linear {
				linear[i] = float32(geom.DecodeSRGB(float64(unit(c.float()))))
			}
			return
		}
	}
}

// readShare returns a percentage as 0 to 1.
func readShare(parent *chunk) float32 {
	for c := range parent.children() {
		switch c.id {
		case chunkPercent:
			return unit(float32(int16(c.uint16())) / 100)
		case chunkPercentFloat:
			share := c.float()
			if share > 1 { // Exporters differ on whether the whole is 1 or 100.
				share /= 100
			}
			return unit(share)
		}
	}
	return 0
}

func unit(value float32) float32 {
	if value > 0 {
		return min(value, 1)
	}
	return 0
}

// An imageMap is a map whose texture is not loaded yet.
type imageMap struct {
	material.Map
	name string
}

func readMap(parent *chunk) (m imageMap) {
	const mirrored, untiled = 0x02, 0x10
	scale, offset := [2]float32{1, 1}, [2]float32{}
	for c := range parent.children() {
		switch c.id {
		case chunkMapName:
			m.name = c.string()
		case chunkMapTiling:
			if flags := c.uint16(); flags&mirrored != 0 {
				m.Sampler = texture.Sampler{WrapU: texture.Mirror, WrapV: texture.Mirror}
			} else if flags&untiled != 0 {
				m.Sampler = texture.Sampler{WrapU: texture.Clamp, WrapV: texture.Clamp}
			}
		case chunkMapScaleU, chunkMapScaleV:
			scale[(c.id-chunkMapScaleU)/2] = cmp.Or(c.float(), 1)
		case chunkMapOffsetU, chunkMapOffsetV:
			offset[(c.id-chunkMapOffsetU)/2] = c.float()
		}
	}
	if scale != [2]float32{1, 1} || offset != [2]float32{} {
		// The file's v runs upwards.
		m.Transform = &[6]float32{scale[0], 0, offset[0], 0, scale[1], 1 - scale[1] - offset[1]}
	}
	return m
}

func (m imageMap) want(f *source.File, owner *material.PBR, set func(material.Map)) {
	if m.name != "" {
		f.WantTexture(owner, f.SideImage(m.name), func(t *texture.Texture) {
			m.Texture = t
			set(m.Map)
		})
	}
}
