package tds_test

import (
	"context"
	"encoding/binary"
	"math"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/model"
	"github.com/trigon/trigon/model/internal/scenetest"
)

type vec = geom.Vec3

func pack[T uint16 | uint32 | float32](values ...T) string {
	data, _ := binary.Append(nil, binary.LittleEndian, values)
	return string(data)
}

var words, longs, floats = pack[uint16], pack[uint32], pack[float32]

func chunk(id uint16, content ...string) string {
	joined := strings.Join(content, "")
	return words(id) + longs(uint32(6+len(joined))) + joined
}

func file(editor string, nodes ...string) []byte {
	return []byte(chunk(0x4d4d, chunk(2, longs(3)), chunk(0x3d3d, editor), chunk(0xb000, nodes...)))
}

func object(name string, mesh ...string) string {
	return chunk(0x4000, name+"\x00", chunk(0x4100, mesh...))
}

// square is 4 wide, with its lower right triangle first.
func square(name, inFaces, inMesh string) string {
	return object(name, chunk(0x4110, words(4), floats(0, 0, 0, 4, 0, 0, 4, 4, 0, 0, 4, 0)),
		chunk(0x4140, words(4), floats(0, 0, 1, 0, 1, 1, 0, 1)), chunk(0x4120, words(2, 0, 1, 2, 7, 0, 2, 3, 7), inFaces), inMesh)
}

func track(id uint16, values ...float32) string {
	return chunk(id, words(0), longs(0, 0, 1, 0), words(1), floats(.5), floats(values...)) // with a tension
}

func node(name string, id, parent uint16, tracks ...string) string {
	return chunk(0xb002, chunk(0xb030, words(id)), chunk(0xb010, name+"\x00", words(0, 0, parent)), strings.Join(tracks, ""))
}

const root = 0xffff

var (
	plain  = square("a", "", "")
	paints = chunk(0xafff, chunk(0xa000, "glass\x00"), chunk(0xa020, chunk(0x11, "\x10\x20\x30"), chunk(0x12, "\x01\x01\x01")), chunk(0xa050, chunk(0x30, words(75)))) +
		chunk(0xafff, chunk(0xa000, "red\x00"), chunk(0xa020, chunk(0x10, floats(1, 0, 0))), chunk(0xa040, chunk(0x30, words(50))), chunk(0xa041, chunk(0x31, floats(1))))
	painted = square("a", chunk(0x4130, "red\x00", words(1, 0))+chunk(0x4130, "glass\x00", words(1, 1))+chunk(0x4150, longs(1, 1)), "") + paints
	family  = []string{
		node("a", 7, 3, chunk(0xb013, floats(4, 0, 0)), track(0xb020, 0, 0, 1), track(0xb022, 2, 1, 1)),
		node("$$$DUMMY", 3, root, track(0xb020, 100, 0, 0), track(0xb021, math.Pi/2, 0, 0, -1)),
	}
)

func TestMaterials(t *testing.T) {
	all := scenetest.Load(t, "a.3ds", file(painted))
	all.ExpectColor(t, vec{3, 1}, 0xff0000ff)
	all.ExpectColor(t, vec{1, 3}, 0x10203040)
	if red, glass := all[0].Material, all[1].Material; math.Abs(float64(red.Roughness)-.4925) > 1e-3 || glass.Alpha != material.Blend {
		t.Errorf("got %+v and %+v", red, glass)
	}
	scenetest.Load(t, "a.3ds", file(plain)).ExpectColor(t, vec{3, 1}, 0)
}

func TestTextures(t *testing.T) {
	const red, green, blue, white, black = 0xff0000ff, 0x00ff00ff, 0x0000ffff, 0xffffffff, 0x000000ff
	picture := chunk(0xa300, "C:\\MAPS\\WOOD.PNG\x00")
	for maps, want := range map[string][2]uint32{
		chunk(0xa020, chunk(0x11, "\x00\x00\x00")) + chunk(0xa204, picture): {red, white},
		chunk(0xa200, picture): {red, white},
		chunk(0xa200, picture, chunk(0xa354, floats(.5)), chunk(0xa35a, floats(.5))): {blue, red},
		chunk(0xa200, picture) + chunk(0xa210, chunk(0xa300, "HOLES.PNG\x00")):       {red, 0xffffff00},
	} {
		loaded, err := model.Loader{Strict: true}.LoadFS(context.Background(), fstest.MapFS{
			"a.3ds":     {Data: file(chunk(0xafff, chunk(0xa000, "m\x00"), maps) + square("a", chunk(0x4130, "m\x00", words(2, 0, 1)), ""))},
			"wood.png":  {Data: []byte(scenetest.Quadrants(red, green, blue, white))},
			"holes.png": {Data: []byte(scenetest.Quadrants(white, white, black, black))},
		}, "a.3ds", model.Options{})
		if err != nil {
			t.Fatal(err)
		}
		scenetest.Flatten(loaded.Scene).ExpectColor(t, vec{1, 3}, want[0])
		scenetest.Flatten(loaded.Scene).ExpectColor(t, vec{3, 1}, want[1])
	}
}

func TestMaterialsShareAnOpacityMap(t *testing.T) {
	var editor string
	for _, name := range []string{"a", "b", "c"} {
		editor += chunk(0xafff, chunk(0xa000, name+"\x00"), chunk(0xa210, chunk(0xa300, "holes.png\x00"))) + square(name, chunk(0x4130, name+"\x00", words(2, 0, 1)), "")
	}
	files := fstest.MapFS{"a.3ds": {Data: file(editor)}, "holes.png": {Data: []byte(scenetest.Quadrants(0xffffffff, 0xff, 0xff, 0xff))}}
	loaded, err := model.Loader{}.LoadFS(t.Context(), files, "a.3ds", model.Options{})
	if err != nil {
		t.Fatal(err)
	}
	all := scenetest.Flatten(loaded.Scene)
	if first, last := all[0].Material.ColorMap.Texture, all[5].Material.ColorMap.Texture; first != last || first.Opaque() {
		t.Errorf("got the maps %p and %p, want one with holes", first, last)
	}
}

func TestSmoothingGroups(t *testing.T) {
	// Two faces at right angles, each with its own copy of the edge between them.
	fold := chunk(0x4110, words(6), floats(0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1, 1, 0, 0))
	for groups, want := range map[[2]uint32]vec{{3, 6}: vec{0, 1, 1}.Unit(), {1, 2}: {0, 0, 1}, {0, 1}: {0, 0, 1}} {
		first := scenetest.Load(t, "a.3ds", file(object("a", fold, chunk(0x4120, words(2, 0, 1, 2, 0, 3, 4, 5, 0), chunk(0x4150, longs(groups[:]...))))))[0]
		if got := first.Mesh.Vertices().Normals[first.Vertices[0]]; got != want.Narrow() {
			t.Errorf("groups %v: the normal is %v, want %v", groups, got, want)
		}
	}
}

func TestKeyframer(t *testing.T) {
	at := func(x float32) string { return track(0xb020, x, 0, 0) }
	axes := func(x float32) string {
		return square("a", "", chunk(0x4160, floats(x, 0, 0, 0, 1, 0, 0, 0, 1, 1, 0, 0)))
	}
	for name, c := range map[string]struct {
		data      []byte
		count     int
		low, high vec
	}{
		"no nodes":       {file(axes(2)), 2, vec{}, vec{4, 4}},
		"instances":      {file(axes(1), node("a", 0, root, at(1)), node("a", 1, root, at(11))), 4, vec{}, vec{14, 4}},
		"family":         {file(plain, family...), 2, vec{96, -8, 1}, vec{100, 0, 1}},
		"mirrored":       {file(axes(-1), node("a", 0, root, at(1))), 2, vec{}, vec{4, 4}},
		"flat axes":      {file(axes(0), node("a", 0, root, at(9))), 2, vec{}, vec{4, 4}},
		"below a camera": {file(plain, chunk(0xb003, at(5)), node("a", 1, 0, at(9))), 2, vec{}, vec{4, 4}},
		"same names":     {file(plain+plain, node("a", 0, root, at(9))), 4, vec{}, vec{4, 4}},
		"trailing bytes": {append(file(plain), "\x1a\x1a\x1a\x1a\x1a\x1a\x1a"...), 2, vec{}, vec{4, 4}},
	} {
		t.Run(name, func(t *testing.T) { scenetest.Load(t, "a.3ds", c.data).Expect(t, c.count, c.low, c.high) })
	}
}

func TestRefusals(t *testing.T) {
	for want, data := range map[string][]byte{
		"too short for its 60000 elements":    file(object("a", chunk(0x4110, words(60000)))),
		`index 2 is out of range: "a" has 0`:  file(object("a", chunk(0x4120, words(1, 0, 1, 2, 0)))),
		"offset 22: chunk 0x4000 states a le": file(words(0x4000) + longs(2)),
		"cycle":                               file(plain, node("a", 0, 1), node("b", 1, 0)),
		"cut off":                             file(plain)[:60],
	} {
		scenetest.Refused(t, model.Limits{}, "a.3ds", data, model.ErrBroken, want)
	}
	scenetest.Refused(t, model.Limits{Triangles: 1}, "a.3ds", file(plain), model.ErrLimit, "1 triangles")
}

func TestTruncations(t *testing.T) {
	scenetest.RefusesTruncations(t, "a.3ds", file(painted, family...))
}

func FuzzDecode(f *testing.F) {
	f.Add(file(painted, family...))
	f.Add(file(plain + chunk(0xafff, chunk(0xa200, chunk(0xa300, "a\x00"), chunk(0xa351, words(2)), chunk(0xa354, floats(2))))))
	f.Fuzz(func(t *testing.T, data []byte) { scenetest.Survives(t, "a.3ds", data) })
}
