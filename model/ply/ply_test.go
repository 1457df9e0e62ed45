package ply_test

import (
	"context"
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/model"
	"github.com/trigon/trigon/model/internal/formattest"
	"github.com/trigon/trigon/model/internal/scenetest"
	"github.com/trigon/trigon/pipeline"
)

var encodings = []string{"ascii", "binary_little_endian", "binary_big_endian"}

// A table is an element: its name, its properties between commas, and its rows.
type table struct {
	name, properties string
	rows             []string
}

var (
	corners = table{"vertex", "float x,float y,float z", []string{"0 0 0", "1.5 0 0", "1.5 1 0", "0 1 0"}}
	halves  = table{"face", "list uchar int vertex_indices", []string{"3 0 1 2", "3 0 2 3"}}
)

// with adds properties that have the same values in every row.
func (t table) with(properties, values string) table {
	more := table{t.name, t.properties + "," + properties, nil}
	for _, row := range t.rows {
		more.rows = append(more.rows, row+" "+values)
	}
	return more
}

func encode(encoding, comments string, tables ...table) []byte {
	data := fmt.Appendf(nil, "ply\nformat %s 1.0\n%s", encoding, comments)
	for _, t := range tables {
		data = fmt.Appendf(data, "element %s %d\nproperty %s\n", t.name, len(t.rows), strings.ReplaceAll(t.properties, ",", "\nproperty "))
	}
	data = append(data, "end_header\n"...)
	for _, t := range tables {
		for _, row := range t.rows {
			if encoding == "ascii" {
				data = append(data, row+"\n"...)
			} else {
				data = appendRow(data, encoding, t.properties, strings.Fields(row))
			}
		}
	}
	return data
}

func appendRow(data []byte, encoding, properties string, words []string) []byte {
	order := map[string]binary.ByteOrder{encodings[1]: binary.LittleEndian, encodings[2]: binary.BigEndian}[encoding]
	put := func(kind string) int {
		v, _ := strconv.ParseFloat(words[0], 64)
		n := int64(v)
		data, _ = binary.Append(data, order, map[string]any{
			"float": float32(v), "double": v, "uchar": uint8(n), "int8": int8(n), "short": int16(n), "uint16": uint16(n), "int": int32(n),
		}[kind])
		words = words[1:]
		return int(n)
	}
	for property := range strings.SplitSeq(properties, ",") {
		if kinds := strings.Fields(property); kinds[0] == "list" {
			for range put(kinds[1]) {
				put(kinds[2])
			}
		} else {
			put(kinds[0])
		}
	}
	return data
}

func TestLayoutsMatch(t *testing.T) {
	clean := string(encode("ascii", "", corners, halves))
	want := scenetest.Load(t, "a.ply", []byte(clean))
	want.Expect(t, 2, geom.Vec3{}, geom.Vec3{1.5, 1, 0})
	for name, tables := range map[string][]table{
		"plain":       {corners, halves},
		"faces first": {halves, corners},
		"any types":   {{"vertex", "int8 z,short y,double x", []string{"0 0 0", "0 0 1.5", "0 1 1.5", "0 1 0"}}, {"face", "int flags,list short uint16 vertex_index", []string{"-1 4 0 1 2 3"}}},
		"extras": {
			{"camera", "float x", []string{"9"}}, corners.with("list uchar float weights", "2 1 1"),
			{"range_grid", "list uchar int vertex_indices", []string{"0", "1 3"}}, halves.with("float quality", "1"),
		},
		"strips":       {corners, {"tristrips", "list int int vertex_indices", []string{"8 0 1 2 2 -1 0 2 3"}}},
		"zero normals": {corners.with("float nx,float ny,float nz", "0 0 0"), halves},
	} {
		for _, encoding := range encodings {
			t.Run(name+" "+encoding, func(t *testing.T) {
				got := scenetest.Load(t, "a.ply", encode(encoding, "", tables...))
				formattest.Same(t, got, want)
				if normal := got[0].Mesh.Vertices().Normals[0]; normal != [3]float32{0, 0, 1} {
					t.Errorf("the normal is %v", normal)
				}
			})
		}
	}
	formattest.AnySpelling(t, "a.ply", clean)
	formattest.Same(t, scenetest.Load(t, "a.ply", []byte(strings.Replace(clean, "3 0 1 2\n", "3\n0 1\n2\n", 1))), want)
	formattest.Same(t, scenetest.Load(t, "a.ply", []byte(strings.Replace(clean, "3 0 1 2\n", "3 0 1 2 255 0 0\n", 1))), want)
}

func TestDataMayBeginWithALineEnd(t *testing.T) {
	data := encode(encodings[1], "", table{"vertex", "uchar x,uchar y,uchar z", []string{"10 0 0", "0 1 0", "0 0 0", "0 0 1"}}, halves)
	head, body, _ := strings.Cut(string(data), "end_header\n")
	for _, end := range []string{"\n", "\r\n", "\r"} {
		file := strings.ReplaceAll(head+"end_header\n", "\n", end) + body
		scenetest.Load(t, "a.ply", []byte(file)).Expect(t, 2, geom.Vec3{}, geom.Vec3{10, 1, 1})
	}
}

func TestLargeFiles(t *testing.T) {
	const n = 20_000
	vertices, faces := table{"vertex", "double x,double y,double z", nil}, table{halves.name, halves.properties, nil}
	for i := range n {
		vertices.rows = append(vertices.rows, fmt.Sprintf("%d.125 %d 0", 500_000_000+i/2, i%2))
		if i >= 2 {
			faces.rows = append(faces.rows, fmt.Sprintf("3 %d %d %d", i-2, i-1, i))
		}
	}
	faces.rows[n/2] = "4 0 2 3 1"
	want := scenetest.Load(t, "a.ply", encode("ascii", "", vertices, faces))
	want.Expect(t, n-1, geom.Vec3{5e8 + .125, 0, 0}, geom.Vec3{5e8 + n/2 - .875, 1, 0})
	formattest.Same(t, scenetest.Load(t, "a.ply", encode(encodings[1], "", vertices, faces)), want)
}

func TestColors(t *testing.T) {
	want := [4]float32{1, geom.SRGBTable()[51], 0, 1}
	for _, tables := range [][]table{
		{corners.with("uchar red,uchar green,uchar blue,uchar alpha", "255 51 0 0"), halves},
		{corners.with("float r,float g,float b", "1 .2 0"), halves},
		{corners.with("float red,float green,float blue", "255 51 0"), halves},
		{corners.with("uint16 diffuse_red,uint16 diffuse_green,uint16 diffuse_blue", "65535 13107 0"), halves},
		{corners.with("float f_dc_0,float f_dc_1,float f_dc_2", "9 -1.0635 -9"), halves},
		{corners, halves.with("uchar red,uchar green,uchar blue", "255 51 0")},
	} {
		if got := formattest.VertexColor(t, scenetest.Load(t, "a.ply", encode(encodings[1], "", tables...))[1]); got != want {
			t.Errorf("%v: got %v, want %v", tables, got, want)
		}
	}
}

func TestTextures(t *testing.T) {
	const red, green, blue = 0xff0000ff, 0x00ff00ff, 0x0000ffff
	files := fstest.MapFS{
		"a b.png": {Data: []byte(scenetest.Quadrants(red, red, green, green))},
		"c.png":   {Data: []byte(scenetest.Quadrants(blue, blue, blue, blue))},
	}
	mapped := table{"vertex", corners.properties + ",float s,float t", []string{"0 0 0 0 0", "1.5 0 0 1 0", "1.5 1 0 1 1", "0 1 0 0 1"}}
	wedges := table{"face", halves.properties + ",list uchar float texcoord,int texnumber", []string{"3 0 1 2 6 0 0 1 0 1 1 0", "3 0 2 3 6 0 0 1 1 0 1 1"}}
	for top, tables := range map[uint32][]table{red: {mapped, halves}, blue: {corners, wedges}} {
		files["a.ply"] = &fstest.MapFile{Data: encode(encodings[1], "comment TextureFile a b.png\ncomment TextureFile c.png\n", tables...)}
		loaded, err := model.Loader{Strict: true}.LoadFS(context.Background(), files, "a.ply", model.Options{})
		if err != nil {
			t.Fatal(err)
		}
		all := scenetest.Flatten(loaded.Scene)
		all.ExpectColor(t, geom.Vec3{1, .1, 0}, green)
		all.ExpectColor(t, geom.Vec3{.1, .9, 0}, top)
	}
}

func TestPointsAndLines(t *testing.T) {
	for topology, tables := range map[pipeline.Topology][]table{
		pipeline.Points: {corners, {halves.name, halves.properties, nil}},
		pipeline.Lines:  {corners, {"edge", "int vertex1,int vertex2", []string{"0 1", "1 2", "2 3", "3 0"}}},
	} {
		s, err := scenetest.Read(model.Loader{}, "a.ply", encode(encodings[2], "", tables...))
		if err != nil {
			t.Fatal(err)
		}
		if mesh := s.Roots[0].Parts[0].Mesh; mesh.Topology() != topology || mesh.Len() != 4 {
			t.Errorf("got %d of topology %d, want 4 of %d", mesh.Len(), mesh.Topology(), topology)
		}
	}
}

func TestFaults(t *testing.T) {
	text, wild := string(encode("ascii", "", corners, halves)), table{halves.name, halves.properties, []string{"3 0 1 2", "3 0 1 -1"}}
	for want, data := range map[string]string{
		"line 15: vertex number -1 is out of range":    string(encode("ascii", "", corners, wild)),
		"offset 230: vertex number -1 is out of range": string(encode(encodings[1], "", corners, wild)),
		`line 4: expected a type such as float`:        strings.Replace(text, "float", "real", 1),
		"line 12: the line before this one has too":    strings.Replace(text, "1.5 0 0", "1.5 0", 1),
		`line 4: expected element or property`:         strings.Replace(text, "property ", "property\u00a0", 1),
		`"face" has no properties`:                     strings.Replace(text, "property list", "comment list", 1),
		"lack the properties x, y and z":               strings.Replace(text, "float y", "float w", 1),
		`counts 4000000000 of the element "vertex"`:    strings.Replace(text, "vertex 4", "vertex 4000000000", 1),
	} {
		scenetest.Refused(t, model.Limits{}, "a.ply", []byte(data), model.ErrBroken, want)
	}
	scenetest.Refused(t, model.Limits{Triangles: 3}, "a.ply", encode("ascii", "", corners), model.ErrLimit, "limit of 3")
}

func TestTruncations(t *testing.T) {
	for _, encoding := range encodings {
		data := encode(encoding, "", corners, halves)
		scenetest.RefusesTruncations(t, "a.ply", []byte(strings.TrimSuffix(string(data), "\n")))
	}
}

func Fuzz(f *testing.F) {
	for _, encoding := range encodings {
		f.Add(encode(encoding, "", corners.with("float nx,float ny,float nz", "0 0 1"), halves))
		f.Add(encode(encoding, "comment TextureFile a\n", corners, halves.with("list uchar float texcoord,int texnumber", "2 0 1 0")))
		f.Add(encode(encoding, "", corners, halves.with("uchar r,uchar g,uchar b", "1 2 3")))
		f.Add(encode(encoding, "", table{"tristrips", halves.properties, []string{"5 0 1 2 3 -1"}}, corners.with("uchar u,uchar v", "1 2")))
	}
	f.Fuzz(func(t *testing.T, data []byte) { scenetest.Survives(t, "a.ply", data) })
}
