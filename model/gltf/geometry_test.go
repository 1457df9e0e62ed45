package gltf

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/model/internal/source"
)

func TestComponentTypes(t *testing.T) {
	const normalized = `"normalized":true`
	for _, c := range []struct {
		point array
		want  geom.Vec3
	}{
		{arrayOf[int8]("VEC3", -128, 0, 127), geom.Vec3{-128, 0, 127}},
		{arrayOf[int8]("VEC3", -128, 0, 127).with(normalized), geom.Vec3{-1, 0, 1}},
		{arrayOf[uint8]("VEC3", 0, 51, 255), geom.Vec3{0, 51, 255}},
		{arrayOf[uint8]("VEC3", 0, 51, 255).with(normalized), geom.Vec3{0, .2, 1}},
		{arrayOf[int16]("VEC3", -32768, 0, 32767), geom.Vec3{-32768, 0, 32767}},
		{arrayOf[int16]("VEC3", -32768, 0, 32767).with(normalized), geom.Vec3{-1, 0, 1}},
		{arrayOf[uint16]("VEC3", 0, 13107, 65535), geom.Vec3{0, 13107, 65535}},
		{arrayOf[uint16]("VEC3", 0, 13107, 65535).with(normalized), geom.Vec3{0, .2, 1}},
	} {
		wantCorners(t, loadDefault(t, glb(`"meshes":[{"primitives":[{"mode":0,"attributes":{"POSITION":0}}]}]`, c.point)), c.want)
	}
}

func TestInterleavedAcrossChunks(t *testing.T) {
	const count = 3 * chunkBytes / 24
	values := make([]float32, 6*count)
	for i := range values {
		values[i] = float32(i)
	}
	counted := fmt.Sprintf(`"count":%d`, count)
	text, data := describe(`"meshes":[{"primitives":[{"mode":0,"attributes":{"POSITION":0,"COLOR_0":1}}]}]`, "",
		floats("VEC3", values...).with(counted), floats("VEC3").with(counted+`,"bufferView":0,"byteOffset":12`))
	text = strings.Replace(text, `"buffer":0`, `"buffer":0,"byteStride":24`, 1)
	v := loadDefault(t, pack(text, data)).Roots[0].Parts[0].Mesh.Vertices()
	for i := range count {
		if f := float32(6 * i); v.Positions[i] != [3]float32{f, f + 1, f + 2} || v.Colors[i] != [4]float32{f + 3, f + 4, f + 5, 1} {
			t.Fatalf("vertex %d has %v and %v", i, v.Positions[i], v.Colors[i])
		}
	}
}

const sparse = `"sparse":{"count":1,"indices":{"bufferView":1,"componentType":5121},"values":{"bufferView":2}}`

func TestSparse(t *testing.T) {
	place, value := arrayOf[uint8]("SCALAR", 2), floats("VEC3", 7, 8, 9)
	wantCorners(t, loadDefault(t, glb(oneMesh, triangle.with(sparse), place, value)), geom.Vec3{}, geom.Vec3{1, 0, 0}, geom.Vec3{7, 8, 9})
	wantCorners(t, loadDefault(t, glb(oneMesh, triangle.with(sparse+`,"bufferView":null`), place, value)), geom.Vec3{}, geom.Vec3{}, geom.Vec3{7, 8, 9})
}

func TestModes(t *testing.T) {
	points := floats("VEC3", 0, 0, 0, 1, 0, 0, 2, 0, 0, 3, 0, 0)
	alongX := func(xs ...float64) (corners []geom.Vec3) {
		for _, x := range xs {
			corners = append(corners, geom.Vec3{x})
		}
		return corners
	}
	for mode, want := range [][]float64{
		{0, 1, 2, 3}, {0, 1, 2, 3}, {0, 1, 1, 2, 2, 3, 3, 0}, {0, 1, 1, 2, 2, 3}, {0, 1, 2}, {0, 1, 2, 1, 3, 2}, {0, 1, 2, 0, 2, 3},
	} {
		for _, indices := range []string{"", `"indices":1,`, `"indices":2,`, `"indices":3,`} {
			file := glb(fmt.Sprintf(`"meshes":[{"primitives":[{"mode":%d,%s"attributes":{"POSITION":0}}]}]`, mode, indices), points,
				arrayOf[uint8]("SCALAR", 0, 1, 2, 3), arrayOf[uint16]("SCALAR", 0, 1, 2, 3), arrayOf[uint32]("SCALAR", 0, 1, 2, 3))
			wantCorners(t, loadDefault(t, file), alongX(want...)...)
		}
	}
	restarted := glb(`"meshes":[{"primitives":[{"mode":3,"indices":1,"attributes":{"POSITION":0}}]}]`, points, arrayOf[uint8]("SCALAR", 0, 1, 255, 2, 3))
	wantCorners(t, loadDefault(t, restarted), alongX(0, 1, 2, 3)...)
}

func TestNodes(t *testing.T) {
	s := loadDefault(t, glb(oneMesh+`,"scenes":[{"nodes":[0]}],"nodes":[
		{"matrix":[1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,5,1],"children":[1,2]},
		{"mesh":0,"translation":[1,0,0],"rotation":[0,0,0.70710678,0.70710678],"scale":[2,3,1]},
		{"mesh":0,"extensions":{"KHR_node_visibility":{"visible":false}}},
		{"mesh":0}]`, triangle))
	wantCorners(t, s, geom.Vec3{1, 0, 5}, geom.Vec3{1, 2, 5}, geom.Vec3{-2, 0, 5})
}

func TestSceneChoice(t *testing.T) {
	const nodes = oneMesh + `,"nodes":[{"mesh":0},{"mesh":0,"translation":[5,0,0]}]`
	const scenes = `,"scenes":[{},{"nodes":[0],"name":"near"},{"nodes":[1]}]`
	wantCorners(t, loadDefault(t, glb(nodes, triangle)), triangleAt(0, 5)...)
	wantCorners(t, loadDefault(t, glb(nodes+scenes, triangle)), triangleAt(0)...)
	file := glb(nodes+scenes+`,"scene":2`, triangle)
	for name, x := range map[string]float64{"": 5, "near": 0, "1": 0, "2": 5} {
		wantCorners(t, loadWith(t, file, source.Options{Scene: name}), triangleAt(x)...)
	}
	if _, err := decodeWith(file, source.Options{Scene: "far"}); err == nil || !strings.Contains(err.Error(), `0, 1 "near", 2`) {
		t.Errorf("got %v, want a list of the scenes", err)
	}
}

const instanced = oneMesh + `,"nodes":[{"mesh":0,"translation":[10,0,0],"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":1}}}}]`

func TestInstancing(t *testing.T) {
	s := loadDefault(t, glb(instanced, triangle, floats("VEC3", 1, 0, 0, 2, 0, 0)))
	wantCorners(t, s, triangleAt(11, 12)...)
	if c := s.Roots[0].Children; c[0].Parts[0].Mesh != c[1].Parts[0].Mesh {
		t.Error("the instances do not share their mesh")
	}
}

func TestMorphTargets(t *testing.T) {
	file := glb(`"meshes":[{"weights":[0.5,1],"primitives":[{"attributes":{"POSITION":0},"targets":[{"POSITION":1},{"POSITION":1}]}]}],
		"nodes":[{"mesh":0},{"mesh":0,"weights":[0,0]}],
		"animations":[{"channels":[{"sampler":0,"target":{"node":1,"path":"weights"}}],"samplers":[{"input":2,"output":3}]}]`,
		triangle, floats("VEC3", 2, 0, 0, 2, 0, 0, 2, 0, 0), floats("SCALAR", 0, 1), floats("SCALAR", 0, 0, 4, 6))
	wantCorners(t, loadDefault(t, file), triangleAt(3, 0)...)
	wantCorners(t, loadWith(t, file, source.Options{Time: new(.5)}), triangleAt(3, 10)...)
}

// skinned has a mesh whose node's transform must be ignored. Its second joint, bound at x = 1, has turned a quarter.
func skinned(secondJoint uint8) []byte {
	return glb(`"meshes":[{"primitives":[{"attributes":{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":2,"NORMAL":4}}]}],
		"skins":[{"joints":[1,2],"inverseBindMatrices":3}],
		"nodes":[{"mesh":0,"skin":0,"scale":[9,9,9]},{"translation":[0,0,5],"children":[2]},{"translation":[1,0,0],"rotation":[0,0,0.70710678,0.70710678]}]`,
		floats("VEC3", 0, 0, 0, 2, 0, 0, 3, 0, 0),
		arrayOf("VEC4", 0, 0, 0, 0, secondJoint, 0, 0, 0, 0, secondJoint, 0, 0),
		arrayOf[uint8]("VEC4", 255, 0, 0, 0, 255, 0, 0, 0, 127, 127, 0, 0).with(`"normalized":true`),
		floats("MAT4", 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 1),
		floats("VEC3", slices.Repeat([]float32{1, 0, 0}, 3)...))
}

func TestSkin(t *testing.T) {
	s := loadDefault(t, skinned(1))
	wantCorners(t, s, geom.Vec3{0, 0, 5}, geom.Vec3{1, 1, 5}, geom.Vec3{2, 1, 5})
	normals := s.Roots[len(s.Roots)-1].Parts[0].Mesh.Vertices().Normals
	for i, want := range []geom.Vec3{{1, 0, 0}, {0, 1, 0}, {sin45, sin45, 0}} {
		if geom.Widen(normals[i]).Sub(want).Length() > 1e-6 {
			t.Errorf("normal %d is %v, want %v", i, normals[i], want)
		}
	}
}

func animated(path, interpolation string, values array) []byte {
	return glb(oneMesh+fmt.Sprintf(`,"nodes":[{"mesh":0}],"animations":[{"name":"go",
		"channels":[{"sampler":0,"target":{"node":0,"path":%q}}],"samplers":[{"input":1,"output":2,"interpolation":%q}]}]`, path, interpolation),
		triangle, floats("SCALAR", 1, 3), values)
}

func TestAnimation(t *testing.T) {
	keys := floats("VEC3", 2, 0, 0, 6, 0, 0)
	cubic := floats("VEC3", 9, 0, 0, 2, 0, 0, 4, 0, 0, 2, 0, 0, 6, 0, 0, 9, 0, 0)
	for _, c := range []struct {
		interpolation string
		values        array
		time, x       float64
	}{
		{"LINEAR", keys, 0, 2}, {"LINEAR", keys, 1.5, 3}, {"LINEAR", keys, 9, 6},
		{"STEP", keys, 2.9, 2}, {"STEP", keys, 3, 6},
		{"CUBICSPLINE", cubic, 1, 2}, {"CUBICSPLINE", cubic, 2, 4 + 2*(4-2)/8.}, {"CUBICSPLINE", cubic, 4, 6},
	} {
		wantCorners(t, loadWith(t, animated("translation", c.interpolation, c.values), source.Options{Time: &c.time}), triangleAt(c.x)...)
	}
	wantCorners(t, loadDefault(t, animated("translation", "LINEAR", keys)), triangleAt(0)...)
	wantCorners(t, loadWith(t, animated("translation", "LINEAR", keys), source.Options{Animation: "go"}), triangleAt(2)...)

	// A third of the short way to a quarter turn that is written the long way round.
	turning := animated("rotation", "LINEAR", floats("VEC4", 0, 0, 0, 1, 0, 0, -sin45, -sin45))
	const cos30 = 0.8660254
	wantCorners(t, loadWith(t, turning, source.Options{Time: new(1 + 2./3)}), geom.Vec3{}, geom.Vec3{cos30, .5, 0}, geom.Vec3{-.5, cos30, 0})
}

func TestANodeWithoutANameTakesThatOfItsMesh(t *testing.T) {
	const meshes = `"meshes":[{"name":"bolt","primitives":[{"attributes":{"POSITION":0}}]}]`
	s := loadDefault(t, glb(meshes+`,"nodes":[{"mesh":0},{"mesh":0,"name":"spare"}]`, triangle))
	if first, second := s.Roots[0].Name, s.Roots[1].Name; first != "bolt" || second != "spare" {
		t.Errorf("got %q and %q", first, second)
	}
	if name := loadDefault(t, glb(meshes, triangle)).Roots[0].Name; name != "bolt" {
		t.Errorf("with no nodes: got %q", name)
	}
}
