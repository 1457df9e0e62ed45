package gltf

import (
	"encoding/binary"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/model/internal/source"
	"github.com/trigon/trigon/scene"
)

// An array is the content of a buffer view, and of the accessor with the same number.
type array struct {
	data     []byte
	accessor string // its JSON members
}

func arrayOf[T int8 | uint8 | int16 | uint16 | uint32 | float32](kind string, values ...T) array {
	data, _ := binary.Append(nil, binary.LittleEndian, values)
	code := map[string]componentType{
		"int8": typeInt8, "uint8": typeUint8, "int16": typeInt16, "uint16": typeUint16, "uint32": typeUint32, "float32": typeFloat32,
	}[fmt.Sprintf("%T", T(0))]
	count := len(values) / (&accessor{Type: kind}).components()
	return array{data, fmt.Sprintf(`"type":%q,"componentType":%d,"count":%d`, kind, code, count)}
}

func floats(kind string, values ...float32) array { return arrayOf(kind, values...) }

// with adds members to the accessor, or replaces them.
func (a array) with(members string) array { return array{a.data, a.accessor + "," + members} }

var triangle = floats("VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0)

const oneMesh = `"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}]`

// describe returns a document with the given members, and its buffer.
func describe(members, bufferMembers string, arrays ...array) (text string, data []byte) {
	var views, accessors []string
	for i, a := range arrays {
		views = append(views, fmt.Sprintf(`{"buffer":0,"byteOffset":%d,"byteLength":%d}`, len(data), len(a.data)))
		accessors = append(accessors, fmt.Sprintf(`{"bufferView":%d,%s}`, i, a.accessor))
		data = append(data, a.data...)
	}
	return fmt.Sprintf(`{"asset":{"version":"2.0"},"buffers":[{"byteLength":%d%s}],"bufferViews":[%s],"accessors":[%s],%s}`,
		len(data), bufferMembers, strings.Join(views, ","), strings.Join(accessors, ","), members), data
}

func pack(text string, data []byte) []byte {
	number := binary.LittleEndian.AppendUint32
	file := number(number([]byte(glbMagic), 2), uint32(28+len(text)+len(data)))
	file = append(number(file, uint32(len(text))), "JSON"+text...)
	return append(append(number(file, uint32(len(data))), "BIN\x00"...), data...)
}

func glb(members string, arrays ...array) []byte { return pack(describe(members, "", arrays...)) }

func decodeWith(file []byte, options source.Options) (*scene.Scene, error) {
	f := source.FromBytes("model", file)
	f.Options = options
	return Decode(f)
}

func loadWith(t testing.TB, file []byte, options source.Options) *scene.Scene {
	t.Helper()
	s, err := decodeWith(file, options)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func loadDefault(t testing.TB, file []byte) *scene.Scene {
	t.Helper()
	return loadWith(t, file, source.Options{})
}

// wantCorners checks the corners of everything that is drawn, in the scene's coordinates.
func wantCorners(t *testing.T, s *scene.Scene, want ...geom.Vec3) {
	t.Helper()
	var got []geom.Vec3
	for node, world := range s.Nodes() {
		for _, part := range node.Parts {
			corners := part.Mesh.Topology().Corners()
			for i := range part.Mesh.Len() * corners {
				got = append(got, world.Point(geom.Widen(part.Mesh.Vertices().Positions[part.Mesh.Vertex(i/corners, i%corners)])))
			}
		}
	}
	same := len(got) == len(want)
	for i := 0; same && i < len(got); i++ {
		same = got[i].Sub(want[i]).Length() < 1e-5
	}
	if !same {
		t.Errorf("the corners are %.4g, want %.4g", got, want)
	}
}

// triangleAt returns the corners of triangle, moved along X.
func triangleAt(xs ...float64) (corners []geom.Vec3) {
	for _, x := range xs {
		corners = append(corners, geom.Vec3{x, 0, 0}, geom.Vec3{x + 1, 0, 0}, geom.Vec3{x, 1, 0})
	}
	return corners
}

const sin45 = math.Sqrt2 / 2
