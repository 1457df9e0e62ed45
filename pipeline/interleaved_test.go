package pipeline_test

import (
	"image/color"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/pipeline"
)

func TestLayoutDecodesEachFormat(t *testing.T) {
	for _, c := range []struct {
		format pipeline.Format
		data   []byte
		want   [4]float32
	}{
		{pipeline.Float32, []byte{0, 0, 0xc0, 0x3f, 0, 0, 0, 0xc0}, [4]float32{1.5, -2, 0, 1}},
		{pipeline.Float64, []byte{0, 0, 0, 0, 0, 0, 0xf8, 0x3f, 0, 0, 0, 0, 0, 0, 0, 0xc0}, [4]float32{1.5, -2, 0, 1}},
		{pipeline.Unorm8, []byte{255, 51}, [4]float32{1, .2, 0, 1}},
		{pipeline.Snorm8, []byte{127, 0x80}, [4]float32{1, -1, 0, 1}},
		{pipeline.Unorm16, []byte{255, 255, 0x33, 0x33}, [4]float32{1, .2, 0, 1}},
		{pipeline.Snorm16, []byte{255, 127, 0, 0x80}, [4]float32{1, -1, 0, 1}},
		{pipeline.SRGB8, []byte{255, 10}, [4]float32{1, 10. / 255 / 12.92, 0, 1}},
	} {
		// An odd offset, and a last vertex without its padding.
		element := pipeline.Element{Offset: 1, Size: 2, Format: c.format}
		data := append(make([]byte, 21), c.data...)
		v, err := pipeline.Layout{Stride: 20, Position: element, Color: element}.Vertices(data)
		if err != nil || len(v.Colors) != 2 || v.Colors[1] != c.want || v.Positions[1] != [3]float32(c.want[:]) || v.Normals != nil {
			t.Errorf("format %d: %+v, %v; want %v", c.format, v, err, c.want)
		}
	}
}

func TestLayoutNamesWhatIsWrong(t *testing.T) {
	position := pipeline.Element{Size: 3}
	for want, layout := range map[string]pipeline.Layout{
		"no Position":           {Stride: 12},
		"a stride of 0":         {Position: position},
		"UV, at offset 8":       {Stride: 12, Position: position, UV: pipeline.Element{Offset: 8, Size: 2}},
		"UV1, at offset":        {Stride: 12, Position: position, UV1: pipeline.Element{Offset: math.MaxInt, Size: 2}},
		"Normal, at offset -1":  {Stride: 12, Position: position, Normal: pipeline.Element{Offset: -1, Size: 1}},
		"Normal has size 0":     {Stride: 24, Position: position, Normal: pipeline.Element{Offset: 12}},
		"Extra[0] has size 5":   {Stride: 24, Position: position, Extra: []pipeline.Element{{Size: 5}}},
		"the unknown format 99": {Stride: 12, Position: pipeline.Element{Size: 3, Format: 99}},
		"ends within vertex 1":  {Stride: 16, Position: position},
	} {
		if _, err := layout.Vertices(make([]byte, 24)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzLayout(f *testing.F) {
	f.Add(make([]byte, 48), 16, 12, 4, uint8(pipeline.Unorm8))
	f.Fuzz(func(t *testing.T, data []byte, stride, offset, size int, format uint8) {
		e := pipeline.Element{Offset: offset, Size: size, Format: pipeline.Format(format)}
		v, err := pipeline.Layout{Stride: stride, Position: pipeline.Element{Size: 1}, Color: e, Extra: []pipeline.Element{e}}.Vertices(data)
		if err != nil {
			return
		}
		if _, err := pipeline.NewUnindexedMesh(pipeline.Points, v); err != nil {
			t.Error(err)
		}
	})
}

func TestVerticesOfStructs(t *testing.T) {
	type vertex struct {
		Label    string `vertex:"-"`
		Layer    uint8  `vertex:",flat"`
		Position geom.Vec3
		Normal   struct{ X, Y, Z int8 }
		hidden   *int
		Color    color.NRGBA `vertex:",srgb"`
		Tex      [2]uint16   `vertex:"uv"`
		Tangent  [2]float32  `vertex:"extra,linear"`
	}
	got, err := pipeline.VerticesOf([]vertex{{}, {
		"b", 51, geom.Vec3{1, 2, 3}, struct{ X, Y, Z int8 }{0, -127, 0}, new(int), color.NRGBA{255, 0, 0, 51}, [2]uint16{0, 65535}, [2]float32{7, 8},
	}})
	want := pipeline.Vertices{
		Positions: [][3]float32{{}, {1, 2, 3}}, Normals: [][3]float32{{}, {0, -1, 0}},
		Colors: [][4]float32{{}, {1, 0, 0, .2}}, UVs: [][2]float32{{}, {0, 1}},
		Extra: []pipeline.Attribute{
			{Values: []float32{0, .2}, Size: 1, Interpolation: pipeline.Flat},
			{Values: []float32{0, 0, 7, 8}, Size: 2, Interpolation: pipeline.Linear},
		},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
}

func structError[T any]() error {
	_, err := pipeline.VerticesOf[T](nil)
	return err
}

func TestVerticesOfNamesWhatIsWrong(t *testing.T) {
	for want, err := range map[string]error{
		"a struct, not int":   structError[int](),
		"no Position":         structError[struct{ Pos [3]float32 }](),
		"Position has size 4": structError[struct{ Position [4]float32 }](),
		"string is no attr":   structError[struct{ Name string }](),
		`"colour" is not`: structError[struct {
			C float32 `vertex:"colour"`
		}](),
		`option "srgb"`: structError[struct {
			Color float32 `vertex:",srgb"`
		}](),
		"only an Extra": structError[struct {
			Color float32 `vertex:",flat"`
		}](),
		"already the UV": structError[struct{ UV, Uv float32 }](),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
