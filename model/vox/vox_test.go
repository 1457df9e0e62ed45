package vox_test

import (
	"encoding/binary"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/fogleman/fauxgl"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/model"
	"github.com/trigon/trigon/model/internal/scenetest"
	"github.com/trigon/trigon/model/internal/source"
	"github.com/trigon/trigon/model/vox"
)

type vec = geom.Vec3

func ints(values ...int) (text string) {
	for _, value := range values {
		text += string(binary.LittleEndian.AppendUint32(nil, uint32(value)))
	}
	return text
}

func dictionary(pairs ...string) string {
	text := ints(len(pairs) / 2)
	for _, word := range pairs {
		text += ints(len(word)) + word
	}
	return text
}

func chunk(id, content string) string { return id + ints(len(content), 0) + content }
func file(chunks string) []byte {
	return []byte("VOX " + ints(150) + "MAIN" + ints(0, len(chunks)) + chunks)
}

func voxels(x, y, z int, list ...byte) string {
	return chunk("SIZE", ints(x, y, z)) + chunk("XYZI", ints(len(list)/4)+string(list))
}

func transform(id, child, layer int, attributes string, frame ...string) string {
	return chunk("nTRN", ints(id)+attributes+ints(child, -1, layer, 1)+dictionary(frame...))
}

func group(id int, children ...int) string {
	return chunk("nGRP", ints(id, 0, len(children))+ints(children...))
}
func shape(id, model int) string { return chunk("nSHP", ints(id, 0, 1, model, 0)) }

var (
	// bar is three voxels along X, of which the last has another colour.
	bar     = voxels(3, 1, 1, 0, 0, 0, 1, 1, 0, 0, 1, 2, 0, 0, 2)
	palette = chunk("RGBA", "\xff\x00\x00\xff\x10\x20\x30\xff"+string(make([]byte, 254*4)))
	glass   = chunk("MATL", ints(2)+dictionary("_type", "_glass", "_trans", "0.75"))
	graph   = bar + transform(0, 1, -1, ints(0)) + group(1, 2, 3, 4) + shape(5, 0) +
		transform(2, 5, 0, ints(0), "_r", "17", "_t", "10 20 30") + // X becomes Y
		transform(3, 5, 0, dictionary("_hidden", "1")) + transform(4, 5, 1, ints(0)) +
		chunk("LAYR", ints(1)+dictionary("_hidden", "1")+ints(-1))
)

func TestSingleModel(t *testing.T) {
	all := scenetest.Load(t, "a.vox", file(bar+palette+voxels(1, 1, 1, 9, 9, 9, 1)))
	all.Expect(t, 20, vec{-1}, vec{2, 1, 1})
	all.ExpectColor(t, vec{-.5, .2, 1}, 0xff0000ff)
	all.ExpectColor(t, vec{1.5, .2, 1}, 0x102030ff)
}

func TestSceneGraph(t *testing.T) {
	all := scenetest.Load(t, "a.vox", file(graph+palette))
	all.Expect(t, 20, vec{9, 19, 30}, vec{10, 22, 31})
	all.ExpectColor(t, vec{9.2, 21.5, 31}, 0x102030ff)
}

func TestMaterials(t *testing.T) {
	const threeQuarters = 0x3f400000
	for _, chunks := range []string{glass, chunk("MATT", ints(2, 2, threeQuarters, 0))} {
		all := scenetest.Load(t, "a.vox", file(bar+palette+chunks))
		all.ExpectColor(t, vec{1.5, .2, 1}, 0x10203040)
		all.ExpectColor(t, vec{1, .2, .5}, 0xff0000ff) // seen through the glass
		if m := all[len(all)-1].Material; m.Alpha != material.Blend {
			t.Errorf("glass has the alpha mode %d", m.Alpha)
		}
	}
	all := scenetest.Load(t, "a.vox", file(bar+palette+
		chunk("MATL", ints(1)+dictionary("_type", "_emit", "_emit", "0.5"))+chunk("MATL", ints(2)+dictionary("_type", "_metal", "_weight", "1", "_rough", "0.25"))))
	if lamp, metal := all[0].Material, all[19].Material; lamp.Emissive != [3]float32{.5} || metal.Metallic != 1 || metal.Roughness != .25 {
		t.Errorf("got %+v and %+v", lamp, metal)
	}
}

func noise(seed uint64, size [3]int, colors int) (list []byte) {
	random := rand.New(rand.NewPCG(seed, 0))
	for i := range size[0] * size[1] * size[2] {
		if random.IntN(5) > 0 {
			list = append(list, byte(i%size[0]), byte(i/size[0]%size[1]), byte(i/size[0]/size[1]), byte(1+random.IntN(colors)))
		}
	}
	return list
}

// A face is one voxel's, with its facing and its colour.
type face struct {
	low    vec
	normal [3]float32
	color  uint32
}

// addFaces counts the faces of the rectangle that a triangle is half of.
func addFaces(faces map[face]int, corners [3]vec, color uint32, weight int) {
	box := geom.EmptyBox().Include(corners[0]).Include(corners[1]).Include(corners[2])
	normal := scenetest.Triangle{Corners: corners}.Normal().Unit()
	for x := range max(int(box.Size()[0]), 1) {
		for y := range max(int(box.Size()[1]), 1) {
			for z := range max(int(box.Size()[2]), 1) {
				faces[face{box.Min.Add(vec{float64(x), float64(y), float64(z)}), normal.Narrow(), color}] += weight
			}
		}
	}
}

// TestCoversWhatFauxglDoes also checks the default palette.
func TestCoversWhatFauxglDoes(t *testing.T) {
	for seed, c := range []struct {
		size   [3]int
		colors int
	}{{[3]int{9, 8, 7}, 1}, {[3]int{256, 2, 2}, 2}, {[3]int{2, 1, 256}, 1}, {[3]int{16, 16, 12}, 255}} {
		data, path := file(voxels(0, 0, 0, noise(uint64(seed), c.size, c.colors)...)), filepath.Join(t.TempDir(), "a.vox")
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		theirs, err := fauxgl.LoadVOX(path)
		if err != nil {
			t.Fatal(err)
		}
		surplus := map[face]int{}
		for _, triangle := range fauxgl.NewVoxelMesh(theirs).Triangles {
			corner := func(v fauxgl.Vertex) vec { return vec{v.Position.X + .5, v.Position.Y + .5, v.Position.Z + .5} }
			c := triangle.V1.Color.AddScalar(1e-6).NRGBA()
			addFaces(surplus, [3]vec{corner(triangle.V1), corner(triangle.V2), corner(triangle.V3)}, binary.BigEndian.Uint32([]byte{c.R, c.G, c.B, c.A}), -1)
		}
		for _, triangle := range scenetest.Load(t, "a.vox", data) {
			addFaces(surplus, triangle.Corners, triangle.Color([3]float64{1}), 1)
		}
		for f, n := range surplus {
			if n != 0 {
				t.Fatalf("size %v: %+v has a surplus of %d", c.size, f, n)
			}
		}
	}
}

func TestOrderOfVoxelsDoesNotMatter(t *testing.T) {
	list := noise(1, [3]int{6, 6, 6}, 2)
	backwards := slices.Collect(slices.Chunk(list, 4))
	slices.Reverse(backwards)
	a, b := scenetest.Load(t, "a.vox", file(voxels(6, 6, 6, list...))), scenetest.Load(t, "a.vox", file(voxels(6, 6, 6, slices.Concat(backwards...)...)))
	if !slices.EqualFunc(a, b, func(x, y scenetest.Triangle) bool { return x.Corners == y.Corners }) {
		t.Error("the meshes differ")
	}
}

func TestRefusals(t *testing.T) {
	for chunks, want := range map[string]string{
		palette:                                       "only a palette",
		chunk("XYZI", ints(1<<30)):                    `offset 20: the chunk "XYZI" is too short`,
		bar + "nGRP" + ints(99, 0):                    "runs past the end",
		bar + group(0, 1):                             "node 1 does not exist",
		bar + group(0, 1) + group(1, 0):               "cycle",
		bar + shape(0, 1):                             "shows model 1, but the file has 1",
		bar + transform(0, 1, 0, ints(0), "_r", "5"):  "invalid rotation",
		bar + transform(0, 1, 0, ints(0), "_t", "up"): `translation "up"`,
	} {
		scenetest.Refused(t, model.Limits{}, "a.vox", file(chunks), model.ErrBroken, want)
	}
	scenetest.Refused(t, model.Limits{Triangles: 19}, "a.vox", file(bar), model.ErrLimit, "19 triangles")
	scenetest.Refused(t, model.Limits{Depth: 2}, "a.vox", file(graph), model.ErrLimit, "2 levels")
}

func TestTruncations(t *testing.T) { scenetest.RefusesTruncations(t, "a.vox", file(graph+glass)) }

func FuzzDecode(f *testing.F) {
	f.Add(graph + glass)
	f.Add(bar + palette + chunk("MATT", ints(2, 2, 1, 0)))
	f.Fuzz(func(t *testing.T, chunks string) { scenetest.Survives(t, "a.vox", file(chunks)) })
}

func BenchmarkMottledFloor(b *testing.B) {
	data := file(voxels(256, 256, 1, noise(1, [3]int{256, 256, 1}, 4)...))
	for b.Loop() {
		if _, err := vox.Decode(source.FromBytes("a.vox", data)); err != nil {
			b.Fatal(err)
		}
	}
}
