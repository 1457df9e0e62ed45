package gltf

import (
	"math"
	"reflect"
	"testing"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/model/internal/source"
	"github.com/trigon/trigon/scene"
	"github.com/trigon/trigon/texture"
)

// painted has three sets of UVs, each filled with its own number, and an image of the bytes "pixels".
func painted(material string) []byte {
	return glb(`"meshes":[{"primitives":[{"material":0,"attributes":{"POSITION":0,"TEXCOORD_0":1,"TEXCOORD_1":2,"TEXCOORD_2":3}}]}],
		"images":[{"bufferView":4},{"uri":"unused.png"}],"samplers":[{"magFilter":9728,"minFilter":9985,"wrapS":33071,"wrapT":33648}],
		"textures":[{"source":0},{"source":1,"sampler":0,"extensions":{"EXT_texture_webp":{"source":0}}}],"materials":[`+material+`]`,
		triangle, floats("VEC2", 0, 0, 0, 0, 0, 0), floats("VEC2", 1, 1, 1, 1, 1, 1), floats("VEC2", 2, 2, 2, 2, 2, 2), arrayOf("SCALAR", []byte("pixels")...))
}

// paint loads a material, with the given texture for each map.
func paint(t *testing.T, text string, with *texture.Texture) scene.Part {
	t.Helper()
	f := source.FromBytes("model", painted(text))
	s, err := Decode(f)
	if err != nil {
		t.Fatal(err)
	}
	requests, _ := f.Textures()
	for _, request := range requests {
		if image, err := request.Image(); err != nil || string(image.Head()) != "pixels" {
			t.Fatalf("the wrong image is asked for: %v", err)
		}
		request.Set(with)
	}
	return s.Roots[0].Parts[0]
}

const everyLayer = `{"extensions":{
	"KHR_materials_ior":{"ior":2},
	"KHR_materials_specular":{"specularFactor":0.5,"specularColorTexture":{"index":0}},
	"KHR_materials_clearcoat":{"clearcoatFactor":1,"clearcoatRoughnessFactor":0.25,"clearcoatNormalTexture":{"index":0,"scale":2}},
	"KHR_materials_sheen":{"sheenColorFactor":[1,0,0],"sheenRoughnessFactor":0.5,"sheenRoughnessTexture":{"index":0}},
	"KHR_materials_anisotropy":{"anisotropyStrength":0.5,"anisotropyRotation":1,"anisotropyTexture":{"index":0}},
	"KHR_materials_iridescence":{"iridescenceFactor":1,"iridescenceThicknessTexture":{"index":0}},
	"KHR_materials_transmission":{"transmissionFactor":0.5,"transmissionTexture":{"index":0}},
	"KHR_materials_volume":{"thicknessFactor":2,"attenuationColor":[0,1,0],"attenuationDistance":3}}}`

func TestMaterials(t *testing.T) {
	some := material.Map{Texture: new(texture.Texture)}
	for text, change := range map[string]func(*material.PBR){
		`{}`: func(*material.PBR) {},
		`{"name":"a","alphaMode":"MASK","alphaCutoff":0,"doubleSided":true,"normalTexture":{"index":0,"scale":2},"occlusionTexture":{"index":0,"strength":0.5},
			"pbrMetallicRoughness":{"baseColorFactor":[1,0,0,0.5],"metallicFactor":0,"roughnessFactor":0.5,"metallicRoughnessTexture":{"index":0}}}`: func(m *material.PBR) {
			m.Name, m.Alpha, m.AlphaCutoff, m.DoubleSided = "a", material.Mask, 0, true
			m.NormalMap, m.NormalScale, m.OcclusionMap, m.OcclusionStrength = some, 2, some, .5
			m.Color, m.Metallic, m.Roughness, m.MetallicRoughnessMap = [4]float32{1, 0, 0, .5}, 0, .5, some
		},
		`{"alphaMode":"BLEND","emissiveFactor":[1,0.5,0],"emissiveTexture":{"index":0},"extensions":{"KHR_materials_emissive_strength":{"emissiveStrength":4}}}`: func(m *material.PBR) {
			m.Alpha, m.Emissive, m.EmissiveMap = material.Blend, [3]float32{4, 2, 0}, some
		},
		`{"pbrMetallicRoughness":{"baseColorTexture":{"index":1}},"normalTexture":{"index":0},"extensions":{"KHR_materials_unlit":{}}}`: func(m *material.PBR) {
			m.Unlit, m.Metallic, m.ColorMap = true, 0, some
			m.ColorMap.Sampler = texture.Sampler{Magnify: texture.Nearest, Mip: texture.MipNearest, WrapU: texture.Clamp, WrapV: texture.Mirror}
		},
		`{"extensions":{"KHR_materials_pbrSpecularGlossiness":{"diffuseFactor":[0,1,0,1],"diffuseTexture":{"index":0},"glossinessFactor":0.5}}}`: func(m *material.PBR) {
			m.Metallic, m.Color, m.ColorMap = 0, [4]float32{0, 1, 0, 1}, some
			m.SpecularGlossiness = &material.SpecularGlossiness{Specular: white(), Glossiness: .5}
		},
		// What has no effect costs nothing.
		`{"emissiveTexture":{"index":0},"extensions":{"KHR_materials_specular":{},"KHR_materials_clearcoat":{"clearcoatTexture":{"index":0}}}}`: func(*material.PBR) {},
		everyLayer: func(m *material.PBR) {
			m.IOR = 2
			m.Specular = &material.Specular{Factor: .5, Color: white(), ColorMap: some}
			m.Clearcoat = &material.Clearcoat{Factor: 1, Roughness: .25, NormalMap: some, NormalScale: 2}
			m.Sheen = &material.Sheen{Color: [3]float32{1, 0, 0}, Roughness: .5, RoughnessMap: some}
			m.Anisotropy = &material.Anisotropy{Strength: .5, Rotation: 1, Map: some}
			m.Iridescence = &material.Iridescence{Factor: 1, IOR: 1.3, MinThickness: 100, MaxThickness: 400, ThicknessMap: some}
			m.Transmission = &material.Transmission{Factor: .5, Map: some, Thickness: 2, AttenuationColor: [3]float32{0, 1, 0}, AttenuationDistance: 3}
		},
	} {
		want := material.NewPBR([4]float32{1, 1, 1, 1})
		want.Metallic = 1
		change(want)
		if got := paint(t, text, some.Texture).Material; !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives\n%+v, want\n%+v", text, got, want)
		}
	}
}

func TestTextureCoordinates(t *testing.T) {
	part := paint(t, `{"occlusionTexture":{"index":0,"texCoord":1},"normalTexture":{"index":0,
		"extensions":{"KHR_texture_transform":{"texCoord":2,"offset":[5,7],"rotation":1.5707963267948966,"scale":[2,3]}}}}`, nil)
	m, v := part.Material, part.Mesh.Vertices()
	sets := [2][][2]float32{v.UVs, v.UVs1}
	if normal, occlusion := sets[m.NormalMap.UVSet][0][0], sets[m.OcclusionMap.UVSet][0][0]; normal != 2 || occlusion != 1 {
		t.Errorf("the maps read the sets %v and %v, want 2 and 1", normal, occlusion)
	}
	for i, want := range [6]float64{0, 3, 5, -2, 0, 7} {
		if math.Abs(float64(m.NormalMap.Transform[i])-want) > 1e-6 {
			t.Fatalf("the transform is %v", m.NormalMap.Transform)
		}
	}
}

func TestVariants(t *testing.T) {
	file := glb(`"extensions":{"KHR_materials_variants":{"variants":[{"name":"day"},{"name":"night"}]}},"materials":[{"name":"light"},{"name":"dark"}],
		"meshes":[{"primitives":[{"material":0,"attributes":{"POSITION":0},"extensions":{"KHR_materials_variants":{"mappings":[{"material":1,"variants":[1]}]}}}]}]`, triangle)
	for variant, want := range map[string]string{"": "light", "day": "light", "night": "dark", "1": "dark"} {
		if got := loadWith(t, file, source.Options{Variant: variant}).Roots[0].Parts[0].Material.Name; got != want {
			t.Errorf("variant %q has the material %q, want %q", variant, got, want)
		}
	}
}

const staged = `"cameras":[{"type":"perspective","perspective":{"yfov":1,"znear":0.5}},{"type":"orthographic","orthographic":{"xmag":4,"ymag":2,"znear":0,"zfar":9}}],
	"extensions":{"KHR_lights_punctual":{"lights":[{"type":"spot","color":[1,0.5,0],"intensity":4,"range":7,"spot":{"innerConeAngle":0.25}}]}},
	"nodes":[{"camera":0},{"camera":1,"extensions":{"KHR_lights_punctual":{"light":0}}}]`

func TestCamerasAndLights(t *testing.T) {
	nodes := loadDefault(t, glb(staged)).Roots
	for i, want := range []scene.Camera{{FieldOfView: 1, Near: .5, Far: math.Inf(1)}, {Index: 1, HalfHeight: 2, Far: 9}} {
		if *nodes[i].Camera != want {
			t.Errorf("got %+v, want %+v", nodes[i].Camera, want)
		}
	}
	want := material.Light{Kind: material.Spot, Color: [3]float32{4, 2, 0}, Direction: geom.Vec3{0, 0, -1}, Range: 7, InnerCone: .25, OuterCone: math.Pi / 4}
	if *nodes[1].Light != want {
		t.Errorf("got %+v, want %+v", nodes[1].Light, want)
	}
}
