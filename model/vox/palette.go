package vox

import (
	"math"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/model/internal/surface"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/scene"
)

// A palette says what each colour index looks like. Index 0 is empty space.
type palette struct {
	colors    [256][3]byte // sRGB
	finishes  [256]finish
	materials [256]*material.PBR // made when first used; all plain colours share that of 0
}

// A finish is what a material adds to a colour. The zero value is plain.
type finish struct{ metal, roughness, transparency, glow float32 }

// defaultPalette returns the 216 web colours but black, then ramps of red, green, blue and grey.
func defaultPalette() (p palette) {
	for i := range 215 {
		p.colors[1+i] = [3]byte{byte(255 - i/36*51), byte(255 - i/6%6*51), byte(255 - i%6*51)}
	}
	for i, level := range [...]byte{0xee, 0xdd, 0xbb, 0xaa, 0x88, 0x77, 0x55, 0x44, 0x22, 0x11} {
		p.colors[216+i][0], p.colors[226+i][1], p.colors[236+i][2] = level, level, level
		p.colors[246+i] = [3]byte{level, level, level}
	}
	return p
}

func (p *palette) readColors(r *reader) {
	for i := 1; i < len(p.colors); i++ {
		copy(p.colors[i][:], r.take(4))
	}
}

func (p *palette) readMaterial(r *reader) {
	index, keys := r.int(), r.dictionary()
	f := finish{roughness: keys.number(.1, "_rough")}
	switch keys["_type"] {
	case "_metal":
		f.metal = keys.number(0, "_metal", "_weight")
	case "_glass":
		f.transparency = keys.number(0, "_trans", "_alpha", "_weight")
	case "_blend":
		f.metal, f.transparency = keys.number(0, "_metal"), keys.number(0, "_trans", "_alpha")
	case "_emit":
		f.glow = keys.number(0, "_emit", "_weight") * (1 + keys.number(0, "_flux"))
	case "_media":
		f.roughness, f.transparency = 1, .5
	}
	p.setFinish(index, f)
}

func (p *palette) readOldMaterial(r *reader) {
	const metal, glass, emissive = 1, 2, 3
	index, kind, weight := r.int(), r.int(), math.Float32frombits(uint32(r.int()))
	f := finish{roughness: .3}
	switch kind {
	case metal:
		f.metal = weight
	case glass:
		f.transparency = weight
	case emissive:
		f.glow = weight
	}
	p.setFinish(index, f)
}

func (p *palette) setFinish(index int32, f finish) {
	for _, value := range []*float32{&f.metal, &f.roughness, &f.transparency, &f.glow} {
		if *value = min(*value, 1); !(*value > 0) {
			*value = 0
		}
	}
	if index > 0 && index < 256 && f != (finish{roughness: f.roughness}) {
		p.finishes[index] = f
	}
}

func (p *palette) color(index byte) [4]float32 {
	c, linear := p.colors[index], geom.SRGBTable()
	return [4]float32{linear[c[0]], linear[c[1]], linear[c[2]], 1}
}

// hides reports whether a voxel covers the face of its neighbour.
func (p *palette) hides(cover, covered byte) bool {
	return cover != 0 && (p.finishes[cover].transparency == 0 || p.finishes[covered].transparency > 0)
}

// slot returns the place of an index in materials.
func (p *palette) slot(index byte) byte {
	if p.finishes[index] == (finish{}) {
		return 0
	}
	return index
}

func (p *palette) material(slot byte) *material.PBR {
	if p.materials[slot] != nil {
		return p.materials[slot]
	}
	m := surface.Plain([4]float32{1, 1, 1, 1})
	if f := p.finishes[slot]; slot != 0 {
		m.Color, m.Metallic, m.Roughness = p.color(slot), f.metal, f.roughness
		m.Emissive = [3]float32{m.Color[0] * f.glow, m.Color[1] * f.glow, m.Color[2] * f.glow}
		if f.transparency > 0 {
			const faintest = .15 // so that clear glass still shows
			m.Alpha, m.Color[3], m.DoubleSided = material.Blend, max(1-f.transparency, faintest), false
		}
	}
	p.materials[slot] = m
	return m
}

// parts returns one part in vertex colours for the plain rectangles, and one for each other material.
func (p *palette) parts(rectangles []rectangle) (parts []scene.Part, _ error) {
	var counts [256]int
	for _, r := range rectangles {
		counts[p.slot(r.color)]++
	}
	var vertices [256]pipeline.Vertices
	var indices [256][]uint32
	for slot, n := range counts {
		if n > 0 {
			vertices[slot].Positions, indices[slot] = make([][3]float32, 0, 4*n+1), make([]uint32, 0, 6*n+1)
		}
	}
	vertices[0].Colors = make([][4]float32, 0, 4*counts[0]+1)
	for _, r := range rectangles {
		slot, corners := p.slot(r.color), r.corners()
		v := &vertices[slot]
		first := uint32(len(v.Positions))
		v.Positions = append(v.Positions, corners[:]...)
		indices[slot] = append(indices[slot], first, first+1, first+2, first, first+2, first+3)
		if c := p.color(r.color); slot == 0 {
			v.Colors = append(v.Colors, c, c, c, c)
		}
	}
	for slot, n := range counts {
		if n > 0 {
			mesh, err := pipeline.NewMesh(pipeline.Triangles, vertices[slot], indices[slot])
			if err != nil {
				return nil, err
			}
			parts = append(parts, scene.Part{Mesh: mesh, Material: p.material(byte(slot))})
		}
	}
	return parts, nil
}
