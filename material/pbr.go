// Package material has the built-in shaders: unlit colour, and glTF's
// physically based material with its extensions.
//
// A [PBR] describes a surface, and [PBR.Under] makes it a shader for a [Lighting]. Each
// extension is a stage of its own, so a material pays only for those that it uses.
// Package studio supplies an environment, shadows and the backdrop of glass.
package material

//go:generate go run ../internal/kernelgen

import (
	"math"

	"github.com/trigon/trigon/texture"
)

// PBR is glTF's metallic-roughness material. Its fields mean what they do in
// that specification; colours are linear. Start from NewPBR.
type PBR struct {
	Name  string
	Unlit bool // KHR_materials_unlit: only the base colour counts

	Color                [4]float32
	ColorMap             Map
	Metallic, Roughness  float32
	MetallicRoughnessMap Map // roughness in green, metalness in blue
	NormalMap            Map
	NormalScale          float32
	OcclusionMap         Map // in red
	OcclusionStrength    float32
	Emissive             [3]float32 // with any emissive strength multiplied in
	EmissiveMap          Map

	Alpha       AlphaMode
	AlphaCutoff float32
	DoubleSided bool

	// IOR is the index of refraction. With Specular, 0 is the infinite one of KHR_materials_ior; without, it means 1.5.
	IOR float32

	// Each of these is nil where the material does not use it.
	Specular           *Specular
	Clearcoat          *Clearcoat
	Sheen              *Sheen
	Anisotropy         *Anisotropy
	Iridescence        *Iridescence
	Transmission       *Transmission
	SpecularGlossiness *SpecularGlossiness
}

// NewPBR returns a matt, non-metallic material of the given colour, with glTF's defaults otherwise.
func NewPBR(color [4]float32) *PBR {
	return &PBR{Color: color, Roughness: 1, NormalScale: 1, OcclusionStrength: 1, AlphaCutoff: .5, IOR: 1.5}
}

// AlphaMode says what the alpha of the base colour does.
type AlphaMode uint8

// The alpha modes.
const (
	Opaque AlphaMode = iota // alpha is ignored
	Mask                    // pixels below the cutoff are not drawn
	Blend                   // the surface is blended over what is behind it
)

// A Map is a texture as a material uses it. The zero value is no map.
type Map struct {
	Texture *texture.Texture
	Sampler texture.Sampler
	UVSet   int // 0 or 1
	// Transform, unless nil, takes (u, v) to (t[0]*u + t[1]*v + t[2], t[3]*u + t[4]*v + t[5]).
	Transform *[6]float32
}

// Specular is KHR_materials_specular.
type Specular struct {
	Factor   float32
	Map      Map // in alpha
	Color    [3]float32
	ColorMap Map
}

// Clearcoat is KHR_materials_clearcoat.
type Clearcoat struct {
	Factor       float32
	Map          Map // in red
	Roughness    float32
	RoughnessMap Map // in green
	NormalMap    Map
	NormalScale  float32
}

// Sheen is KHR_materials_sheen.
type Sheen struct {
	Color        [3]float32
	ColorMap     Map
	Roughness    float32
	RoughnessMap Map // in alpha
}

// Anisotropy is KHR_materials_anisotropy.
type Anisotropy struct {
	Strength, Rotation float32
	Map                Map // direction in red and green, strength in blue
}

// Iridescence is KHR_materials_iridescence.
type Iridescence struct {
	Factor                     float32
	Map                        Map // in red
	IOR                        float32
	MinThickness, MaxThickness float32 // in nanometres
	ThicknessMap               Map     // in green
}

// Transmission is KHR_materials_transmission with KHR_materials_volume.
type Transmission struct {
	Factor              float32
	Map                 Map     // in red
	Thickness           float32 // in the mesh's units; 0 is a thin wall
	ThicknessMap        Map     // in green
	AttenuationColor    [3]float32
	AttenuationDistance float32 // in world units
}

// NewTransmission returns a thin, untinted wall that lets the given share of light through.
func NewTransmission(factor float32) *Transmission {
	return &Transmission{Factor: factor, AttenuationColor: [3]float32{1, 1, 1}, AttenuationDistance: math.MaxFloat32}
}

// SpecularGlossiness is KHR_materials_pbrSpecularGlossiness. It takes the place
// of metalness and roughness, and the base colour is then the diffuse colour.
type SpecularGlossiness struct {
	Specular   [3]float32
	Glossiness float32
	Map        Map // specular in RGB, glossiness in alpha
}
