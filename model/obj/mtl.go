package obj

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/model/internal/source"
	"github.com/trigon/trigon/model/internal/surface"
	"github.com/trigon/trigon/model/internal/text"
	"github.com/trigon/trigon/texture"
)

// A slot is what a texture is for.
type slot uint8

const (
	colorSlot slot = iota
	opacitySlot
	emissiveSlot
	normalSlot
	roughnessSlot
	metallicSlot
	slots
)

// A definition is a material of an MTL file, before its textures are read.
type definition struct {
	file     *source.File
	material *material.PBR
	maps     [slots]mapStatement
	linear   bool // its colours are, where most programs write sRGB

	hasOpacity, hasRoughness, hasMetallic bool // from d, Pr and Pm, which outrank the older statements

	specular *[3]float32 // Ks
	mirrors  bool        // by its illum
}

// A mapStatement names a texture. The zero value is none.
type mapStatement struct {
	name    string
	use     material.Map
	scale   float32 // -bm
	channel byte    // -imfchan
}

// parseMTL passes each material to define as it begins.
func parseMTL(side *source.File, define func(*definition)) error {
	f, err := text.Open(side)
	if err != nil {
		return err
	}
	firstLine := (&text.Scanner{Data: f.Head()}).Rest()
	linear := bytes.HasPrefix(firstLine, []byte("# Blender"))
	var d *definition
	skip := func(*text.Piece, *struct{}) error { return nil }
	return text.Parse(f, 0, text.AtLines, skip, func(piece *text.Piece, _ *struct{}) error {
		for s := &piece.Scanner; s.SkipComments(); s.Rest() {
			if key := s.Keyword(); key == "newmtl" {
				d = &definition{file: f, linear: linear, material: surface.Plain([4]float32{.6, .6, .6, 1})}
				d.material.Name = string(s.Rest())
				define(d)
			} else if d != nil {
				d.parse(key, s)
			}
		}
		return nil
	})
}

// parse applies one statement. Like other readers, it passes over those that it does not know or that have no value.
func (d *definition) parse(key string, s *text.Scanner) {
	if slot, ok := slotOf(key); ok {
		if key == "norm" || d.maps[slot].name == "" {
			d.maps[slot] = parseMap(s)
		}
		return
	}
	if ahead := *s; ahead.Keyword() == "-halo" {
		*s = ahead
	}
	var values [3]float64
	n := s.Floats(values[:])
	if n == 0 || !geom.Vec3(values).Finite() {
		return
	}
	if n < 3 {
		values[1], values[2] = values[0], values[0]
	}
	m, value := d.material, fraction(values[0])
	switch key {
	case "kd":
		copy(m.Color[:], d.color(values, 1))
	case "ke":
		copy(m.Emissive[:], d.color(values, math.MaxFloat32))
	case "d":
		d.setOpacity(value)
		d.hasOpacity = true
	case "tr":
		if !d.hasOpacity && value < 1 { // MeshLab writes Tr 1 for opaque
			d.setOpacity(1 - value)
		}
	case "ns":
		d.setShininess(min(max(values[0], 0), 1000))
	case "ni":
		if values[0] > 1 && values[0] < 4 { // 1 is the format's default, and would take away all highlights
			m.IOR = float32(values[0])
		}
	case "pr":
		m.Roughness, d.hasRoughness = value, true
	case "pm":
		m.Metallic, d.hasMetallic = value, true
	case "ks":
		d.specular = (*[3]float32)(d.color(values, 1))
	case "illum":
		d.mirrors = values[0] == 3 || values[0] == 5 || values[0] == 8
	default:
		d.parseLayer(key, values)
	}
}

// parseLayer applies the PBR keys that most materials leave at zero.
func (d *definition) parseLayer(key string, values [3]float64) {
	m, value := d.material, fraction(values[0])
	switch {
	case value == 0:
	case key == "ps":
		m.Sheen = &material.Sheen{Color: [3]float32{value, fraction(values[1]), fraction(values[2])}, Roughness: .5}
	case key == "pc":
		m.Clearcoat = &material.Clearcoat{Factor: value, NormalScale: 1}
	case key == "pcr" && m.Clearcoat != nil:
		m.Clearcoat.Roughness = value
	case key == "aniso":
		m.Anisotropy = &material.Anisotropy{Strength: value}
	case key == "anisor" && m.Anisotropy != nil:
		m.Anisotropy.Rotation = 2 * math.Pi * value
	}
}

func fraction(value float64) float32 { return float32(min(max(value, 0), 1)) }

func (d *definition) color(values [3]float64, most float64) []float32 {
	scale := 1.0
	if brightest := max(values[0], values[1], values[2]); most == 1 && brightest > 2 {
		scale = 255
	}
	color := make([]float32, len(values))
	for i, value := range values {
		if value = min(max(value/scale, 0), most); !d.linear && value < 1 {
			value = geom.DecodeSRGB(value)
		}
		color[i] = float32(value)
	}
	return color
}

func (d *definition) setOpacity(opacity float32) {
	d.material.Color[3], d.material.Alpha = opacity, material.Opaque
	if opacity < 1 {
		d.material.Alpha = material.Blend
	}
}

func (d *definition) setShininess(exponent float64) {
	switch {
	case d.hasRoughness:
	case d.linear: // the inverse of Blender's own mapping
		d.material.Roughness = float32(1 - math.Sqrt(exponent/1000))
	default: // the microfacet lobe of the same width as Blinn's
		d.material.Roughness = float32(math.Sqrt(math.Sqrt(2 / (exponent + 2))))
	}
}

// finished returns the material, with the two things that Ks can say of a physical one: that it
// has no highlight, or that all of its colour is in its reflection, as a metal's is.
func (d *definition) finished() material.PBR {
	m := *d.material
	if d.specular == nil || d.hasRoughness || d.hasMetallic || d.linear { // Blender's Ks is a slider, not a colour
		return m
	}
	most, least := slices.Max(d.specular[:]), slices.Min(d.specular[:])
	black := slices.Max(m.Color[:3]) < .02 && d.maps[colorSlot].name == "" && m.Alpha == material.Opaque
	switch {
	case most == 0:
		m.Roughness = max(m.Roughness, surface.Matte)
	case black && most > .2 && (d.mirrors || least < most/2): // black plastic has a white highlight
		copy(m.Color[:], d.specular[:])
		m.Metallic = 1
	}
	return m
}

func slotOf(key string) (slot, bool) {
	switch key {
	case "map_kd":
		return colorSlot, true
	case "map_d":
		return opacitySlot, true
	case "map_ke":
		return emissiveSlot, true
	case "norm", "map_kn", "bump", "map_bump":
		return normalSlot, true
	case "map_pr":
		return roughnessSlot, true
	case "map_pm":
		return metallicSlot, true
	}
	return 0, false
}

// parseMap reads a file name, which may have spaces, with options before or after it.
func parseMap(s *text.Scanner) mapStatement {
	m := mapStatement{scale: 1}
	offset, scale := geom.Vec3{}, geom.Vec3{1, 1, 1}
	line := text.Scanner{Data: s.Rest()}
	start, end := -1, 0
	for line.SkipSpace() {
		at := line.At
		var numbers [2]float64
		switch line.Keyword() {
		case "-o":
			line.Floats(offset[:])
		case "-s":
			line.Floats(scale[:])
		case "-t":
			line.Floats(make([]float64, 3))
		case "-mm":
			line.Floats(numbers[:])
		case "-bm":
			if line.Floats(numbers[:1]) == 1 && math.Abs(numbers[0]) < 1e6 {
				m.scale = float32(numbers[0])
			}
		case "-clamp":
			if line.Keyword() == "on" {
				m.use.Sampler.WrapU, m.use.Sampler.WrapV = texture.Clamp, texture.Clamp
			}
		case "-imfchan":
			m.channel = (line.Keyword() + " ")[0]
		case "-blendu", "-blendv", "-boost", "-cc", "-texres", "-type", "-colorspace":
			line.Word()
		case "#":
			line.Rest()
		default:
			if end = line.At; start < 0 {
				start = at
			}
		}
	}
	if start >= 0 {
		m.name = strings.Trim(string(line.Data[start:end]), `"`)
	}
	moved := offset[0] != 0 || offset[1] != 0 || scale[0] != 1 || scale[1] != 1
	if moved && offset.Finite() && scale.Finite() { // v runs the other way in a mesh
		m.use.Transform = &[6]float32{float32(scale[0]), 0, float32(offset[0]), 0, float32(scale[1]), float32(1 - scale[1] - offset[1])}
	}
	return m
}
