package gltf

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"github.com/trigon/trigon/model/internal/codectest"
	"github.com/trigon/trigon/model/internal/source"
	"github.com/trigon/trigon/scene"
)

func withURI(uri string) string {
	text, _ := describe(oneMesh, fmt.Sprintf(`,"uri":%q`, uri), triangle)
	return text
}

func embedded() string {
	return withURI("data:application/octet-stream;base64," + base64.StdEncoding.EncodeToString(triangle.data))
}

func TestFilesAsTheyAreSaved(t *testing.T) {
	text, data := describe(oneMesh, "", triangle)
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(embedded())
	miscounted := pack(text, data)
	miscounted[8] += 4
	for name, file := range map[string]string{
		"embedded":          embedded(),
		"byte-order mark":   "\ufeff" + embedded(),
		"UTF-16":            wide,
		"Latin-1 name":      strings.Replace(embedded(), `"primitives"`, "\"name\":\"W\xfcrfel\",\"primitives\"", 1),
		"count as a float":  strings.Replace(embedded(), `"count":3`, `"count":3.0`, 1),
		"-1 for none":       strings.Replace(embedded(), `"attributes"`, `"material":-1,"attributes"`, 1),
		"padded with zeros": string(pack(text+"\x00\x00", data)),
		"wrong total":       string(miscounted),
		"escaped name":      withURI("my%20mesh.bin"),
		"unescaped name":    withURI("100%25.bin"),
	} {
		t.Run(name, func(t *testing.T) {
			f := source.FromBytes("model", []byte(file))
			f.PlaceIn(source.NewFolder(fstest.MapFS{"my mesh.bin": {Data: data}, "100%25.bin": {Data: data}}, ""), ".")
			s, err := Decode(f)
			if err != nil || Sniff(f) != source.Yes {
				t.Fatalf("the match is %v, and the error %v", Sniff(f), err)
			}
			wantCorners(t, s, triangleAt(0)...)
		})
	}
}

func TestExtensions(t *testing.T) {
	f := source.FromBytes("model", glb(oneMesh+`,"extensionsUsed":["KHR_materials_unlit","ACME_notes"],"extensionsRequired":["KHR_materials_fur"]`, triangle))
	s, err := Decode(f)
	want := []scene.Extension{{Name: "ACME_notes", Ignored: true}, {Name: "KHR_materials_fur", Ignored: true}, {Name: "KHR_materials_unlit"}}
	if err != nil || !slices.Equal(s.Extensions, want) || len(f.Warnings()) != 1 || !strings.Contains(f.Warnings()[0], "KHR_materials_fur") {
		t.Errorf("got %+v, %v, and the warnings %q", s, err, f.Warnings())
	}
}

func TestRefusals(t *testing.T) {
	primitive := func(members string) string { return `"meshes":[{"primitives":[{` + members + `}]}]` }
	indexed := primitive(`"attributes":{"POSITION":0},"indices":1`)
	for _, c := range []struct {
		kind error
		want string
		file []byte
	}{
		{source.ErrUnsupported, `"ACME_magic"`, glb(`"extensionsRequired":["ACME_magic"]`)},
		{source.ErrUnsupported, "glTF 1", []byte(`{"meshes":{},"asset":{"version":"1.0"}}`)},
		{source.ErrUnsupported, "not glTF", []byte(`{"name":"package"}`)},
		{source.ErrBroken, "line 2: invalid JSON", []byte("{\"asset\":\n{,}}")},
		{source.ErrBroken, "/nodes/0/mesh", glb(`"nodes":[{"mesh":"cube"}]`)},
		{source.ErrBroken, "mesh 3 does not exist", glb(`"nodes":[{"mesh":3}]`)},
		{source.ErrBroken, "cycle", glb(`"scenes":[{"nodes":[0]}],"nodes":[{"children":[1]},{"children":[0]}]`)},
		{source.ErrBroken, `"mesh.bin" is missing`, []byte(withURI("mesh.bin"))},
		{source.ErrBroken, "data URI is damaged", []byte(withURI("data:;base64,#"))},
		{source.ErrBroken, "the buffer view has only 36", glb(oneMesh, triangle.with(`"count":1e9`))},
		{source.ErrBroken, "has no data", glb(oneMesh, triangle.with(`"count":1e9,"bufferView":null`))},
		{source.ErrBroken, "sparse index 3", glb(oneMesh, triangle.with(sparse), arrayOf[uint8]("SCALAR", 3), triangle)},
		{source.ErrBroken, "NORMAL: it has 1 values for 3", glb(primitive(`"attributes":{"POSITION":0,"NORMAL":1}`), triangle, floats("VEC3", 0, 0, 1))},
		{source.ErrBroken, "mode 7", glb(primitive(`"attributes":{"POSITION":0},"mode":7`), triangle)},
		{source.ErrBroken, "77", glb(indexed, triangle, arrayOf[uint8]("SCALAR", 0, 1, 77))},
		{source.ErrBroken, "joint beyond", skinned(2)},
		{source.ErrLimit, "triangles", glb(indexed, triangle, arrayOf[uint8]("SCALAR").with(`"count":1e9`))},
		{source.ErrLimit, "nodes", glb(instanced, triangle, triangle.with(`"count":1e9`))},
	} {
		codectest.RefusesCheaply(t, c.want, func() error {
			_, err := decodeWith(c.file, source.Options{})
			if !errors.Is(err, c.kind) {
				t.Errorf("%v is not %q", err, c.kind)
			}
			return err
		})
	}
}

func TestImagesThatOverlapAreCharged(t *testing.T) {
	f := source.FromBytes("model", glb(`"meshes":[{"primitives":[{"material":0,"attributes":{"POSITION":0}}]}],
		"materials":[{"normalTexture":{"index":0},"occlusionTexture":{"index":1}}],
		"textures":[{"source":0},{"source":1}],"images":[{"bufferView":1},{"bufferView":1}]`, triangle, arrayOf("SCALAR", make([]byte, 1000)...)))
	f.Limits.UnpackedBytes = 500
	if _, err := Decode(f); err != nil {
		t.Fatal(err)
	}
	requests, _ := f.Textures()
	_, first := requests[0].Image()
	if _, second := requests[1].Image(); first != nil || !errors.Is(second, source.ErrLimit) {
		t.Errorf("got %v, then %v", first, second)
	}
}

func TestEveryTruncation(t *testing.T) {
	for _, file := range [][]byte{skinned(1), []byte(embedded())} {
		for n := len(glbMagic); n < len(file); n++ {
			if _, err := decodeWith(file[:n], source.Options{}); err == nil || !strings.Contains(err.Error(), "cut off") {
				t.Fatalf("the first %d of %d bytes give %v", n, len(file), err)
			}
		}
	}
}

// sheet returns a GLB with so many triangles, and half as many vertices with normals.
func sheet(triangles int) []byte {
	coordinates, indices := make([]float32, 3*(triangles/2+2)), make([]uint32, 3*triangles)
	for i := range coordinates {
		coordinates[i] = float32(i % 1001)
	}
	for i := range indices {
		indices[i] = uint32(i/6 + i%3)
	}
	return glb(`"meshes":[{"primitives":[{"indices":2,"attributes":{"POSITION":0,"NORMAL":1}}]}]`,
		floats("VEC3", coordinates...), floats("VEC3", coordinates...), arrayOf("SCALAR", indices...))
}

func TestGeometryIsCopiedOnce(t *testing.T) {
	file := sheet(100_000)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	loadDefault(t, file)
	runtime.ReadMemStats(&after)
	if used := int(after.TotalAlloc - before.TotalAlloc); used > len(file)*5/4 {
		t.Errorf("a file of %d bytes takes %d to load", len(file), used)
	}
}

func crowd(nodes int) []byte {
	return glb(oneMesh+`,"nodes":[`+strings.Repeat(`{"mesh":0,"name":"one of many","translation":[1.5,2.5,3.5]},`, nodes-1)+`{}]`, triangle)
}

func BenchmarkDecode(b *testing.B) {
	for name, file := range map[string][]byte{"1m-triangles": sheet(1_000_000), "10k-nodes": crowd(10_000), "100k-nodes": crowd(100_000)} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				loadDefault(b, file)
			}
		})
	}
}

func FuzzDecode(f *testing.F) {
	for _, file := range [][]byte{
		skinned(1), painted(everyLayer), glb(staged), sheet(4), glb(instanced, triangle, triangle),
		animated("rotation", "CUBICSPLINE", floats("VEC4", make([]float32, 24)...)),
		glb(`"meshes":[{"weights":[1],"primitives":[{"attributes":{"POSITION":0},"targets":[{"POSITION":0}]}]}]`,
			triangle.with(sparse), arrayOf[uint8]("SCALAR", 2), triangle),
	} {
		text, data, _ := bytes.Cut(file[20:], []byte("BIN\x00"))
		f.Add(string(text[:len(text)-4]), data, true)
	}
	f.Add(embedded(), []byte{}, false)
	f.Add(string(sheet(1)), []byte{}, false)
	f.Fuzz(func(t *testing.T, text string, data []byte, packed bool) {
		file := []byte(text)
		if packed {
			file = pack(text, data)
		}
		in := source.FromBytes("model", file)
		in.Options.Time, in.Limits.UnpackedBytes, in.Limits.Nodes = new(2.), 1<<24, 1000
		if _, err := Decode(in); err != nil && !strings.HasPrefix(err.Error(), "model: ") {
			t.Errorf("the error does not name the file: %v", err)
		}
		requests, _ := in.Textures()
		for _, request := range requests {
			if image, err := request.Image(); image == nil && err == nil {
				t.Error("an image has neither data nor an error")
			}
		}
	})
}

func TestNullAmongNumbersWarns(t *testing.T) {
	for node, want := range map[string]int{`"scale":[null,1,1]`: 1, `"scale":null,"extras":[null]`: 0} {
		f := source.FromBytes("model", glb(oneMesh+`,"nodes":[{"mesh":0,`+node+`}]`, triangle))
		if _, err := Decode(f); err != nil || len(f.Warnings()) != want {
			t.Errorf("%s: got %v, and the warnings %q", node, err, f.Warnings())
		}
	}
}
