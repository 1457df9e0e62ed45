package gltf

import (
	"cmp"

	"github.com/trigon/trigon/material"
)

type (
	factor = optional[float32]
	rgb    = optional[[3]float32]
	rgba   = optional[[4]float32]
)

// A surface is one of the file's materials.
type surface struct {
	named
	PBR struct {
		Color      rgba     `json:"baseColorFactor"`
		ColorMap   *mapping `json:"baseColorTexture"`
		Metallic   factor   `json:"metallicFactor"`
		Roughness  factor   `json:"roughnessFactor"`
		FactorsMap *mapping `json:"metallicRoughnessTexture"`
	} `json:"pbrMetallicRoughness"`
	NormalMap    *mapping           `json:"normalTexture"`
	OcclusionMap *mapping           `json:"occlusionTexture"`
	EmissiveMap  *mapping           `json:"emissiveTexture"`
	Emissive     [3]float32         `json:"emissiveFactor"`
	AlphaMode    string             `json:"alphaMode"`
	AlphaCutoff  factor             `json:"alphaCutoff"`
	DoubleSided  bool               `json:"doubleSided"`
	Extensions   *surfaceExtensions `json:"extensions"`

	built  *material.PBR
	uvSets [2]integer // the TEXCOORD attributes that become a mesh's two sets
}

type surfaceExtensions struct {
	Unlit    *struct{} `json:"KHR_materials_unlit"`
	Emissive struct {
		Strength factor `json:"emissiveStrength"`
	} `json:"KHR_materials_emissive_strength"`
	IOR struct {
		IOR factor `json:"ior"`
	} `json:"KHR_materials_ior"`
	Specular *struct {
		Factor   factor   `json:"specularFactor"`
		Map      *mapping `json:"specularTexture"`
		Color    rgb      `json:"specularColorFactor"`
		ColorMap *mapping `json:"specularColorTexture"`
	} `json:"KHR_materials_specular"`
	Clearcoat struct {
		Factor       float32  `json:"clearcoatFactor"`
		Map          *mapping `json:"clearcoatTexture"`
		Roughness    float32  `json:"clearcoatRoughnessFactor"`
		RoughnessMap *mapping `json:"clearcoatRoughnessTexture"`
		NormalMap    *mapping `json:"clearcoatNormalTexture"`
	} `json:"KHR_materials_clearcoat"`
	Sheen struct {
		Color        [3]float32 `json:"sheenColorFactor"`
		ColorMap     *mapping   `json:"sheenColorTexture"`
		Roughness    float32    `json:"sheenRoughnessFactor"`
		RoughnessMap *mapping   `json:"sheenRoughnessTexture"`
	} `json:"KHR_materials_sheen"`
	Anisotropy struct {
		Strength float32  `json:"anisotropyStrength"`
		Rotation float32  `json:"anisotropyRotation"`
		Map      *mapping `json:"anisotropyTexture"`
	} `json:"KHR_materials_anisotropy"`
	Iridescence struct {
		Factor       float32  `json:"iridescenceFactor"`
		Map          *mapping `json:"iridescenceTexture"`
		IOR          factor   `json:"iridescenceIor"`
		MinThickness factor   `json:"iridescenceThicknessMinimum"`
		MaxThickness factor   `json:"iridescenceThicknessMaximum"`
		ThicknessMap *mapping `json:"iridescenceThicknessTexture"`
	} `json:"KHR_materials_iridescence"`
	Transmission struct {
		Factor float32  `json:"transmissionFactor"`
		Map    *mapping `json:"transmissionTexture"`
	} `json:"KHR_materials_transmission"`
	Volume struct {
		Thickness    float32  `json:"thicknessFactor"`
		ThicknessMap *mapping `json:"thicknessTexture"`
		Color        rgb      `json:"attenuationColor"`
		Distance     float64  `json:"attenuationDistance"`
	} `json:"KHR_materials_volume"`
	SpecularGlossiness *struct {
		Diffuse    rgba     `json:"diffuseFactor"`
		DiffuseMap *mapping `json:"diffuseTexture"`
		Specular   rgb      `json:"specularFactor"`
		Glossiness factor   `json:"glossinessFactor"`
		Map        *mapping `json:"specularGlossinessTexture"`
	} `json:"KHR_materials_pbrSpecularGlossiness"`
}

// material returns a surface with its material built. Only the maps that can affect the picture are asked for.
func (l *loader) material(r ref) (*surface, error) {
	s, err := lookUp("material", l.doc.Materials, r)
	if err != nil || s.built != nil {
		return s, err
	}
	extensions, opaqueWhite := cmp.Or(s.Extensions, new(surfaceExtensions)), [4]float32{1, 1, 1, 1}
	m := material.NewPBR(s.PBR.Color.or(opaqueWhite))
	m.Name, m.DoubleSided, m.Unlit = s.Name, s.DoubleSided, extensions.Unlit != nil
	m.Alpha = map[string]material.AlphaMode{"MASK": material.Mask, "BLEND": material.Blend}[s.AlphaMode]
	m.AlphaCutoff = s.AlphaCutoff.or(m.AlphaCutoff)
	s.built = m

	var maps bindings
	older := extensions.SpecularGlossiness
	if older != nil {
		m.Color = older.Diffuse.or(opaqueWhite)
		maps.add(&m.ColorMap, older.DiffuseMap)
	} else {
		maps.add(&m.ColorMap, s.PBR.ColorMap)
	}
	if !m.Unlit {
		if older != nil {
			m.SpecularGlossiness = &material.SpecularGlossiness{Specular: older.Specular.or(white()), Glossiness: older.Glossiness.or(1)}
			maps.add(&m.SpecularGlossiness.Map, older.Map)
		} else {
			m.Metallic, m.Roughness = s.PBR.Metallic.or(1), s.PBR.Roughness.or(1)
			maps.add(&m.MetallicRoughnessMap, s.PBR.FactorsMap)
		}
		m.NormalScale = maps.add(&m.NormalMap, s.NormalMap).Scale.or(1)
		m.OcclusionStrength = maps.add(&m.OcclusionMap, s.OcclusionMap).Strength.or(1)
		if m.Emissive = scaled(s.Emissive, extensions.Emissive.Strength.or(1)); m.Emissive != [3]float32{} {
			maps.add(&m.EmissiveMap, s.EmissiveMap)
		}
		extensions.addLayers(m, &maps)
	}
	return s, l.within("material "+r.String(), l.bind(s, maps))
}

// addLayers leaves out the layers that have no effect, so that they cost nothing to draw.
func (e *surfaceExtensions) addLayers(m *material.PBR, maps *bindings) {
	m.IOR = e.IOR.IOR.or(m.IOR)
	if from := e.Specular; from != nil {
		layer := &material.Specular{Factor: from.Factor.or(1), Color: from.Color.or(white())}
		if layer.Factor != 1 || layer.Color != white() || from.Map != nil || from.ColorMap != nil {
			m.Specular = layer
			maps.add(&layer.Map, from.Map)
			maps.add(&layer.ColorMap, from.ColorMap)
		}
	}
	if from := e.Clearcoat; from.Factor > 0 {
		m.Clearcoat = &material.Clearcoat{Factor: from.Factor, Roughness: from.Roughness}
		maps.add(&m.Clearcoat.Map, from.Map)
		maps.add(&m.Clearcoat.RoughnessMap, from.RoughnessMap)
		m.Clearcoat.NormalScale = maps.add(&m.Clearcoat.NormalMap, from.NormalMap).Scale.or(1)
	}
	if from := e.Sheen; from.Color != [3]float32{} {
		m.Sheen = &material.Sheen{Color: from.Color, Roughness: from.Roughness}
		maps.add(&m.Sheen.ColorMap, from.ColorMap)
		maps.add(&m.Sheen.RoughnessMap, from.RoughnessMap)
	}
	if from := e.Anisotropy; from.Strength > 0 {
		m.Anisotropy = &material.Anisotropy{Strength: from.Strength, Rotation: from.Rotation}
		maps.add(&m.Anisotropy.Map, from.Map)
	}
	if from := e.Iridescence; from.Factor > 0 {
		m.Iridescence = &material.Iridescence{
			Factor: from.Factor, IOR: from.IOR.or(1.3),
			MinThickness: from.MinThickness.or(100), MaxThickness: from.MaxThickness.or(400),
		}
		maps.add(&m.Iridescence.Map, from.Map)
		maps.add(&m.Iridescence.ThicknessMap, from.ThicknessMap)
	}
	if from, volume := e.Transmission, e.Volume; from.Factor > 0 {
		layer := material.NewTransmission(from.Factor)
		m.Transmission, layer.Thickness, layer.AttenuationColor = layer, volume.Thickness, volume.Color.or(white())
		if volume.Distance > 0 {
			layer.AttenuationDistance = float32(min(volume.Distance, float64(layer.AttenuationDistance)))
		}
		maps.add(&layer.Map, from.Map)
		maps.add(&layer.ThicknessMap, volume.ThicknessMap)
	}
}
