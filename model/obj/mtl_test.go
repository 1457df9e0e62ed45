package obj_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/model"
	"github.com/trigon/trigon/model/internal/scenetest"
	"github.com/trigon/trigon/scene"
	"github.com/trigon/trigon/texture"
)

const (
	red, green, blue, white, black = 0xff0000ff, 0x00ff00ff, 0x0000ffff, 0xffffffff, 0x000000ff

	mapped = points + "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl my paint\nf 1/1 2/2 3/3 4/4\n"
)

var topLeft, bottomRight = geom.Vec3{.2, .8, 0}, geom.Vec3{1.2, .2, 0}

// loadWith loads a.obj beside the pictures and the given pairs of name and content.
func loadWith(strict bool, pairs ...string) (*scene.Scene, error) {
	files := fstest.MapFS{}
	pairs = append(pairs,
		"four colours.png", scenetest.Quadrants(red, green, blue, white), "mask.png", scenetest.Quadrants(black, white, white, white),
		"leaf.png", scenetest.Quadrants(0, green, green, green), "normals.png", scenetest.Quadrants(0x8080ffff, 0x8080ffff, black, black))
	for i := 0; i < len(pairs); i += 2 {
		files[pairs[i]] = &fstest.MapFile{Data: []byte(pairs[i+1])}
	}
	loaded, err := model.Loader{Strict: strict}.LoadFS(context.Background(), files, "a.obj", model.Options{})
	if err != nil {
		return nil, err
	}
	return loaded.Scene, nil
}

func painted(t *testing.T, statements string) scenetest.Triangles {
	t.Helper()
	s, err := loadWith(true, "a.obj", "mtllib b.mtl\n"+mapped, "b.mtl", "newmtl unused\nmap_Kd absent.png\nnewmtl my paint\n"+statements)
	if err != nil {
		t.Fatalf("%q: %v", statements, err)
	}
	return scenetest.Flatten(s)
}

func TestColorMap(t *testing.T) {
	for statements, want := range map[string][2]uint32{
		"Kd 1 0.2 0":                        {0xff3300ff, 0xff3300ff},
		"Kd 255 51 0":                       {0xff3300ff, 0xff3300ff},
		"Kd 0 0 0\nmap_Kd four colours.png": {red, white},
		"MAP_KD -blendu on -mm 0 1 -o 0 0 0 -s 1 1 -t 0 -clamp off \"four colours.png\" # note": {red, white},
		`map_Kd C:\Users\me\Four Colours.PNG -bm 1`:                                             {red, white},
		"map_Kd -o .5 0 four colours.png":                                                       {green, blue},
		"map_Kd -s 1 .25 -o 0 .5 four colours.png":                                              {red, green},
		"map_Kd four colours.png\nmap_d mask.png":                                               {0xff000000, white},
	} {
		t.Run(statements, func(t *testing.T) {
			all := painted(t, statements)
			all.ExpectColor(t, topLeft, want[0])
			all.ExpectColor(t, bottomRight, want[1])
		})
	}
}

func TestProperties(t *testing.T) {
	for statements, holds := range map[string]func(m *material.PBR) bool{
		"":                           func(m *material.PBR) bool { return m.DoubleSided && m.Name == "my paint" },
		"d .25\nTr .5":               func(m *material.PBR) bool { return m.Alpha == material.Blend && m.Color[3] == .25 },
		"Tr .25":                     func(m *material.PBR) bool { return m.Alpha == material.Blend && m.Color[3] == .75 },
		"Tr 1":                       func(m *material.PBR) bool { return m.Alpha == material.Opaque },
		"d 0":                        func(m *material.PBR) bool { return m.Alpha == material.Opaque },
		"Ns 30":                      func(m *material.PBR) bool { return m.Roughness == .5 },
		"Ks 0 0 0\nNs 400":           func(m *material.PBR) bool { return m.Roughness == .6 },
		"Kd 0 0 0\nKs 1 1 0":         func(m *material.PBR) bool { return m.Metallic == 1 && m.Color == [4]float32{1, 1, 0, 1} },
		"Kd 0 0 0\nKs 1\nillum 5":    func(m *material.PBR) bool { return m.Metallic == 1 && m.Color == [4]float32{1, 1, 1, 1} },
		"Kd 0 0 0\nKs 1\nillum 2":    func(m *material.PBR) bool { return m.Metallic == 0 && m.Color == [4]float32{0, 0, 0, 1} },
		"Pr .25\nNs 30\nPm 1":        func(m *material.PBR) bool { return m.Roughness == .25 && m.Metallic == 1 },
		"Pc 1\nPcr .5\nPs 0":         func(m *material.PBR) bool { return m.Clearcoat.Roughness == .5 && m.Sheen == nil },
		"map_Kd leaf.png":            func(m *material.PBR) bool { return m.Alpha == material.Mask },
		"map_Kd -clamp on mask.png":  func(m *material.PBR) bool { return m.ColorMap.Sampler.WrapV == texture.Clamp },
		"map_Bump -bm 2 normals.png": func(m *material.PBR) bool { return m.NormalMap.Texture != nil && m.NormalScale == 2 },
		"bump mask.png":              func(m *material.PBR) bool { return m.NormalMap.Texture == nil },
		"map_Ke mask.png":            func(m *material.PBR) bool { return m.EmissiveMap.Texture != nil && m.Emissive[0] == 1 },
		"map_Pr leaf.png\nmap_Pm mask.png": func(m *material.PBR) bool {
			return m.Metallic == 1 && m.Roughness == 1 && string(m.MetallicRoughnessMap.Texture.Image().Pix[:4]) == "\xff\x00\x00\xff"
		},
	} {
		if m := painted(t, statements)[0].Material; !holds(m) {
			t.Errorf("%q gave %+v", statements, m)
		}
	}
}

func TestLibrariesAreFound(t *testing.T) {
	const paint = "newmtl my paint\nKd 1 0 0\n"
	for name, files := range map[string][]string{
		"spaces":       {"a.obj", "mtllib my file.mtl\n" + mapped, "my file.mtl", paint},
		"several":      {"a.obj", "mtllib b.mtl c d.mtl\n" + mapped, "b.mtl", "", "c d.mtl", paint},
		"named last":   {"a.obj", mapped + "mtllib b.mtl", "b.mtl", "\ufeff" + strings.ToUpper(paint)},
		"renamed":      {"a.obj", "mtllib old.mtl\n" + mapped, "a.mtl", paint},
		"not named":    {"a.obj", mapped, "a.mtl", paint},
		"Latin-1":      {"a.obj", "mtllib caf\xe9.mtl\n" + mapped, "café.mtl", paint},
		"exact case":   {"a.obj", mapped, "a.mtl", "newmtl My Paint\nKd 0 1 0\n" + paint},
		"from Blender": {"a.obj", mapped, "a.mtl", "# Blender 4.2 MTL File\n" + paint},
	} {
		t.Run(name, func(t *testing.T) {
			s, err := loadWith(true, files...)
			if err != nil {
				t.Fatal(err)
			}
			scenetest.Flatten(s).ExpectColor(t, topLeft, red)
		})
	}
}

func TestMaterialsAlternate(t *testing.T) {
	obj := points + strings.Repeat("v 9 9 9\n", 20) + "v 3 0 0\nusemtl a\nf 1 2 3\nusemtl b\nf 2 25 3\nusemtl a\nf 1 3 4\n"
	s, err := loadWith(true, "a.obj", obj, "a.mtl", "newmtl a\nKd 1 0 0\nnewmtl b\nKd 0 0 1\n")
	if err != nil || len(s.Roots[0].Parts) != 2 {
		t.Fatalf("got %v, %v", s, err)
	}
	all := scenetest.Flatten(s)
	all.ExpectColor(t, topLeft, red)
	all.ExpectColor(t, bottomRight, red)
	all.ExpectColor(t, geom.Vec3{2, .1, 0}, blue)
}

func TestMissingSideFilesWarnUnlessStrict(t *testing.T) {
	for missing, files := range map[string][]string{
		"b.mtl":      {"a.obj", "mtllib b.mtl\n" + mapped},
		"absent.png": {"a.obj", mapped, "a.mtl", "newmtl my paint\nmap_Kd absent.png"},
	} {
		if s, err := loadWith(false, files...); err != nil || len(s.Warnings) != 1 || !strings.Contains(s.Warnings[0], missing) {
			t.Errorf("%s: got %+v, %v", missing, s, err)
		}
		if _, err := loadWith(true, files...); !errors.Is(err, model.ErrBroken) || !strings.Contains(err.Error(), missing) {
			t.Errorf("%s: a strict load gave %v", missing, err)
		}
	}
}

func FuzzMTL(f *testing.F) {
	const all = "newmtl my paint\nKd 1 .5 0\nd -halo .5\nNs 9\nPc 1\nmap_Kd -s 2 2 -imfchan r leaf.png\nmap_d mask.png\nnorm -bm 1 normals.png\nmap_Pr mask.png"
	for n := range len(all) + 1 { // every truncation
		f.Add(all[:n])
	}
	f.Fuzz(func(t *testing.T, mtl string) {
		if _, err := loadWith(false, "a.obj", mapped, "a.mtl", mtl); err != nil {
			t.Error(err)
		}
	})
}
