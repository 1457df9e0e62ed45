package gltf_test

import (
	"bytes"
	"encoding/binary"
	"flag"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/trigon/trigon/model"
	"github.com/trigon/trigon/model/internal/scenetest"
)

var compressedFolder = flag.String("compressed", "testdata/compressed", "a folder that testdata/compressed/make.mjs has filled")

func compressedFile(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(*compressedFolder, name+".glb"))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func compressedNames(t testing.TB) (names []string) {
	twins, _ := filepath.Glob(filepath.Join(*compressedFolder, "*.decoded.glb"))
	if len(twins) == 0 {
		t.Fatal("there are no compressed models")
	}
	for _, twin := range twins {
		names = append(names, strings.TrimSuffix(filepath.Base(twin), ".decoded.glb"))
	}
	return names
}

// withJSONEdited replaces what a pattern matches in a GLB's JSON.
func withJSONEdited(t *testing.T, glb []byte, pattern, replacement string) []byte {
	le := binary.LittleEndian
	end := 20 + le.Uint32(glb[12:])
	text := regexp.MustCompile(pattern).ReplaceAll(glb[20:end], []byte(replacement))
	if bytes.Equal(text, glb[20:end]) {
		t.Fatalf("%s matches nothing", pattern)
	}
	text = append(text, "   "[:-len(text)&3]...)
	edited := slices.Concat(glb[:20], text, glb[end:])
	le.PutUint32(edited[8:], uint32(len(edited)))
	le.PutUint32(edited[12:], uint32(len(text)))
	return edited
}

func expectDecodedTwin(t *testing.T, name string, data []byte) {
	got, want := scenetest.Load(t, "a.glb", data), scenetest.Load(t, "a.glb", compressedFile(t, name+".decoded"))
	for i := range min(len(got), len(want)) {
		// glTF-Transform leaves out a scale that is close to one.
		same := got[i].Vertices == want[i].Vertices && got[i].Corners[0].Sub(want[i].Corners[0]).Length() < 1e-6
		if !same || (i == 0 || got[i].Mesh != got[i-1].Mesh) && !reflect.DeepEqual(got[i].Mesh.Vertices(), want[i].Mesh.Vertices()) {
			t.Fatalf("%s: triangle %d or its mesh differs from the reference decoder's", name, i)
		}
	}
	if len(got) != len(want) {
		t.Errorf("%s: got %d triangles, want %d", name, len(got), len(want))
	}
}

func TestCompressedEqualsReference(t *testing.T) {
	for _, name := range compressedNames(t) {
		expectDecodedTwin(t, name, compressedFile(t, name))
	}
}

func TestDracoOverridesItsAccessors(t *testing.T) {
	for pattern, replacement := range map[string]string{`"count":\d+`: `"count":1`, `"indices":\d+,`: "", `"mode":4`: `"mode":5`} {
		expectDecodedTwin(t, "draco", withJSONEdited(t, compressedFile(t, "draco"), pattern, replacement))
	}
}

func TestMeshoptIgnoresItsFallback(t *testing.T) {
	edited := withJSONEdited(t, compressedFile(t, "gltfpack-cc"), `"extensions":\{"EXT_meshopt_compression":\{"fallback":true`, `"uri":"lost.bin",$0`)
	expectDecodedTwin(t, "gltfpack-cc", edited)
}

func TestCompressedRefusals(t *testing.T) {
	for _, c := range []struct {
		name, pattern, replacement string
		kind                       error
		want                       string
	}{
		{"draco", `("KHR_draco_mesh_compression":\{"bufferView":)0`, "${1}9", model.ErrBroken, "buffer view 9 does not exist"},
		{"draco", `("bufferView":0,"attributes":\{"POSITION":)0`, "${1}9", model.ErrBroken, "no attribute 9"},
		{"draco", `"byteOffset":0`, `"byteOffset":1`, model.ErrBroken, "buffer view 0: draco: the data does not start"},
		{"draco", `"count":72`, `"count":3000000000`, model.ErrLimit, "triangles"},
		{"gltfpack-cc", `"mode":"TRIANGLES"`, `"mode":"QUADS"`, model.ErrBroken, `meshopt: mode "QUADS"`},
		{"gltfpack-cc", `"count":\d+\}\}\}`, `"count":1e12}}}`, model.ErrLimit, "unpacks"},
	} {
		scenetest.Refused(t, model.Limits{}, "a.glb", withJSONEdited(t, compressedFile(t, c.name), c.pattern, c.replacement), c.kind, c.want)
	}
	understated := withJSONEdited(t, compressedFile(t, "draco"), `"count":\d+`, `"count":0`)
	for _, data := range [][]byte{compressedFile(t, "draco"), understated, compressedFile(t, "gltfpack-cz")} {
		scenetest.Refused(t, model.Limits{UnpackedBytes: 500}, "a.glb", data, model.ErrLimit, "500 bytes")
	}
}

func FuzzCompressed(f *testing.F) {
	for _, name := range compressedNames(f) {
		f.Add(compressedFile(f, name))
	}
	f.Fuzz(func(t *testing.T, data []byte) { scenetest.Survives(t, "a.glb", data) })
}

func BenchmarkCompressed(b *testing.B) {
	for _, name := range compressedNames(b) {
		data := compressedFile(b, name)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := scenetest.Read(model.Loader{}, "a.glb", data); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
