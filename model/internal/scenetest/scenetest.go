// Package scenetest lets the tests of a format ask what a loaded scene shows, without drawing it.
package scenetest

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/color"
	"image/png"
	"math"
	"strings"
	"testing"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/model"
	"github.com/trigon/trigon/scene"
)

// Read loads data as a file of the given name.
func Read(loader model.Loader, name string, data []byte) (*scene.Scene, error) {
	loaded, err := loader.Read(context.Background(), bytes.NewReader(data), name, model.Options{})
	if err != nil {
		return nil, err
	}
	return loaded.Scene, nil
}

// Load returns the triangles of a file, which must load without a warning.
func Load(t testing.TB, name string, data []byte) Triangles {
	t.Helper()
	s, err := Read(model.Loader{Strict: true}, name, data)
	if err != nil {
		t.Fatal(err)
	}
	return Flatten(s)
}

// Refused checks that a strict load within the limits fails with an error of that kind which says want.
func Refused(t testing.TB, limits model.Limits, name string, data []byte, kind error, want string) {
	t.Helper()
	if _, err := Read(model.Loader{Strict: true, Limits: limits}, name, data); !errors.Is(err, kind) || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q with %q", err, kind, want)
	}
}

// RefusesTruncations checks that the file loads, and that each shortened form of it is refused.
func RefusesTruncations(t testing.TB, name string, data []byte) {
	t.Helper()
	Load(t, name, data)
	for n := range data {
		if _, err := Read(model.Loader{Strict: true}, name, data[:n]); !explained(err) {
			t.Fatalf("the first %d of %d bytes: got %v", n, len(data), err)
		}
	}
}

// Survives checks that any data gives a scene within small limits, or an error of a known kind.
func Survives(t testing.TB, name string, data []byte) {
	limits := model.Limits{UnpackedBytes: 1 << 20, Triangles: 1e4, Nodes: 1e4, TexturePixels: 1 << 16}
	s, err := Read(model.Loader{Limits: limits}, name, data)
	if err != nil && !explained(err) {
		t.Fatalf("an error of no kind: %v", err)
	} else if err == nil && int64(len(Flatten(s))) > limits.Triangles {
		t.Fatal("the limit on triangles is passed")
	}
}

func explained(err error) bool {
	return errors.Is(err, model.ErrBroken) || errors.Is(err, model.ErrLimit) || errors.Is(err, model.ErrUnsupported)
}

// A Triangle is one of a part's, in the scene's coordinates.
type Triangle struct {
	scene.Part
	Corners  [3]geom.Vec3
	Vertices [3]int
}

// Triangles are those of a scene, in order.
type Triangles []Triangle

// Flatten lists every instance of every triangle.
func Flatten(s *scene.Scene) (all Triangles) {
	for node, world := range s.Nodes() {
		for _, part := range node.Parts {
			for i := 0; i < part.Mesh.Len() && part.Mesh.Topology().Corners() == 3; i++ {
				triangle := Triangle{Part: part}
				for corner := range 3 {
					triangle.Vertices[corner] = part.Mesh.Vertex(i, corner)
					triangle.Corners[corner] = world.Point(geom.Widen(part.Mesh.Vertices().Positions[triangle.Vertices[corner]]))
				}
				all = append(all, triangle)
			}
		}
	}
	return all
}

// Expect checks the number of triangles and the box around them.
func (all Triangles) Expect(t testing.TB, count int, low, high geom.Vec3) {
	t.Helper()
	box := geom.EmptyBox()
	for _, triangle := range all {
		box = box.Include(triangle.Corners[0]).Include(triangle.Corners[1]).Include(triangle.Corners[2])
	}
	if off := box.Min.Sub(low).Length() + box.Max.Sub(high).Length(); len(all) != count || !(off < 1e-5*high.Sub(low).Length()) {
		t.Errorf("got %d triangles in %v, want %d from %v to %v", len(all), box, count, low, high)
	}
}

// Normal is twice the triangle's area long.
func (t Triangle) Normal() geom.Vec3 {
	return t.Corners[1].Sub(t.Corners[0]).Cross(t.Corners[2].Sub(t.Corners[0]))
}

// ExpectColor checks the base colour at a point of the surface, as 0xRRGGBBAA in sRGB. It is 0 where the file gives none.
func (all Triangles) ExpectColor(t testing.TB, point geom.Vec3, want uint32) {
	t.Helper()
	for _, triangle := range all {
		normal, weights := triangle.Normal(), [3]float64{}
		for i := range weights {
			weights[i] = triangle.Corners[(i+1)%3].Sub(point).Cross(triangle.Corners[(i+2)%3].Sub(point)).Dot(normal) / normal.Dot(normal)
		}
		if min(weights[0], weights[1], weights[2]) >= 0 && math.Abs(point.Sub(triangle.Corners[0]).Dot(normal.Unit())) < 1e-6 {
			if got := triangle.Color(weights); got != want {
				t.Errorf("the colour at %v is %08x, want %08x", point, got, want)
			}
			return
		}
	}
	t.Errorf("there is no surface at %v", point)
}

// Color returns the base colour at the corners' weighted mean, from the nearest texel of a repeating texture.
func (t Triangle) Color(weights [3]float64) (packed uint32) {
	if t.Material == nil {
		return 0
	}
	v, linear := t.Mesh.Vertices(), t.Material.Color
	mean := func(value func(vertex int) float32) float32 {
		corners := [3]float32{value(t.Vertices[0]), value(t.Vertices[1]), value(t.Vertices[2])}
		return float32(geom.Widen(corners).Dot(weights))
	}
	if m := t.Material.ColorMap; m.Texture != nil && v.UVs != nil {
		uv := geom.Widen([3]float32{mean(func(i int) float32 { return v.UVs[i][0] }), mean(func(i int) float32 { return v.UVs[i][1] }), 1})
		if m.Transform != nil {
			uv = geom.Vec3{uv.Dot(geom.Widen([3]float32(m.Transform[:]))), uv.Dot(geom.Widen([3]float32(m.Transform[3:])))}
		}
		size, table := m.Texture.Size(), geom.SRGBTable()
		c := m.Texture.Image().NRGBAAt(int((uv[0]-math.Floor(uv[0]))*float64(size.X)), int((uv[1]-math.Floor(uv[1]))*float64(size.Y)))
		linear = [4]float32{linear[0] * table[c.R], linear[1] * table[c.G], linear[2] * table[c.B], linear[3] * float32(c.A) / 255}
	}
	for channel, value := range linear {
		if v.Colors != nil {
			value *= mean(func(i int) float32 { return v.Colors[i][channel] })
		}
		if channel < 3 {
			value = float32(geom.EncodeSRGB(float64(value)))
		}
		packed = packed<<8 | uint32(math.Round(255*float64(value)))
	}
	return packed
}

// Quadrants returns a PNG in four colours, given as 0xRRGGBBAA: top left, top right, bottom left and bottom right.
func Quadrants(colors ...uint32) string {
	const side = 16
	img := image.NewNRGBA(image.Rect(0, 0, side, side))
	for i := range side * side {
		x, y := i%side, i/side
		c := colors[2*x/side+2*(2*y/side)]
		img.SetNRGBA(x, y, color.NRGBA{byte(c >> 24), byte(c >> 16), byte(c >> 8), byte(c)})
	}
	var encoded strings.Builder
	_ = png.Encode(&encoded, img) // writing to memory cannot fail
	return encoded.String()
}
