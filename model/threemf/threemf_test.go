package threemf_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/trigon/trigon/model"
	"github.com/trigon/trigon/model/internal/formattest"
	"github.com/trigon/trigon/model/internal/scenetest"
	"github.com/trigon/trigon/model/internal/source"
	"github.com/trigon/trigon/model/threemf"
)

func load(t *testing.T, f files) scenetest.Triangles {
	t.Helper()
	return scenetest.Load(t, "a.3mf", f.zip())
}

func TestSpellings(t *testing.T) {
	clean := single(square(1, "", "", ""))[rootPart]
	edited := func(pairs ...string) files { return files{rootPart: strings.NewReplacer(pairs...).Replace(clean)} }
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, f := range map[string]files{
		"folder entries":  {"3D/": "", rootPart: clean},
		"clean":           {rootPart: clean},
		"own part name":   {"_rels/.rels": relationships("/3D/My%20Part&amp;Co.xml"), "3D/my part&co.xml": clean},
		"backslashes":     {`_rels\.rels`: relationships("3D/x.model"), `3D\x.model`: clean},
		"zipped again":    {"a/_rels/.rels": relationships("/m.model"), "a/m.model": clean},
		"byte-order mark": {rootPart: "\ufeff" + clean},
		"UTF-16":          {rootPart: utf16},
		"single quotes":   edited(`"`, `'`, "\n", "\r\n\t", "=", " = "),
		"numbers":         edited(`x="4"`, `x="4,0"`, `y="4"`, `y=" +.4E1 "`, `v2="1"`, `v2=" 1"`),
		"end tags":        edited(`z="0"/>`, `z="0"></vertex><!-- <vertex/> -->`),
		"prefixes":        edited("<?", "<?", "</", "</c:", "<", "<c:"),
		"no build":        edited(item(1, ""), ""),
		"slices":          edited("<resources>", `<resources><s:slicestack id="9"><s:vertex x="1" y="1"/></s:slicestack>`),
	} {
		t.Run(name, func(t *testing.T) { load(t, f).Expect(t, 2, vec{}, vec{4, 4}) })
	}
}

// Double quotes let an element take the shortcut, and single ones do not.
func TestTheShortcutEqualsTheXMLReader(t *testing.T) {
	const n = 12_000 // several blocks
	var text strings.Builder
	text.WriteString(`<object id="1"><mesh><vertices>`)
	for i := range n {
		fmt.Fprintf(&text, "<vertex x=\"%g\" y=\"%e\" z=\"%d\"%s/>\r\n", float64(i)/7, -float64(i%97)/13, i%5, " "[:i%2])
	}
	text.WriteString(`<!-- <a> <vertex x="1" y="1" z="1"/> --><![CDATA[> <vertex x="1" y="1" z="1"/>]]></vertices><triangles>`)
	for i := range n - 2 {
		fmt.Fprintf(&text, `<triangle v1="%d" v2="%d" v3="%d"%s/>`, i, i+1, i+2, []string{"", " ", "", ` note="a > b"`}[i%4])
	}
	text.WriteString("</triangles></mesh></object>")
	want := load(t, single(strings.ReplaceAll(text.String(), `"`, `'`)))
	want.Expect(t, n-2, vec{0, -96. / 13, 0}, vec{(n - 1.) / 7, 0, 4})
	formattest.Same(t, scenetest.Load(t, "a.3mf", single(text.String()).zipBy(zip.Deflate)), want)
}

func TestOtherArchivesAreLeftAlone(t *testing.T) {
	for _, f := range []files{{"3d/": "", "3d/a.obj": "v 0 0 0"}, {"_rels/.rels": "<Relationships/>", "word/document.xml": "<a/>"}} {
		if match := threemf.Sniff(source.FromBytes("a.zip", f.zip())); match != source.No {
			t.Errorf("%v: got the match %d", f, match)
		}
	}
}

func TestComponentsInOtherParts(t *testing.T) {
	root := document(`unit="millimeter" xmlns:q="http://schemas.microsoft.com/3dmanufacturing/production/2015/06" requiredextensions="q"`,
		assembly(1, `q:path="/3D/Objects/a.model" objectid="1"`, `q:path="/3D/Objects/b.model" objectid="1" `+moved(10)),
		item(1, `transform="0 1 0 -1 0 0 0 0 1 0 0 7"`))
	load(t, files{
		rootPart:             root,
		"3D/Objects/a.model": document("", square(1, "", "", ""), item(1, moved(999))),
		"3D/Objects/b.model": document(`unit="centimeter"`, square(1, "", "", ""), ""),
	}).Expect(t, 4, vec{-40, 0, 7}, vec{0, 50, 7})
}

func TestInstancesShareTheirMesh(t *testing.T) {
	all := load(t, files{rootPart: document("", square(1, "", "", ""), item(1, "")+item(1, `transform="-1 0 0 0 1 0 0 0 1 0 0 0"`))})
	if all.Expect(t, 4, vec{-4}, vec{4, 4}); all[0].Mesh != all[2].Mesh {
		t.Error("the mesh is copied")
	}
}

func TestFarFromTheOrigin(t *testing.T) {
	far := strings.NewReplacer(`x="0"`, `x="1000000000"`, `x="4"`, `x="1000000004"`).Replace(square(1, "", "", ""))
	load(t, single(far)).Expect(t, 2, vec{1e9}, vec{1e9 + 4, 4})
}

func TestRefusals(t *testing.T) {
	plain := square(1, "", "", "")
	doubling := square(41, "", "", "")
	for id := 1; id <= 40; id++ {
		next := fmt.Sprintf(`objectid="%d"`, id+1)
		doubling += assembly(id, next, next)
	}
	for _, c := range []struct {
		files  files
		limits model.Limits
		kind   error
		want   string
	}{
		{single(strings.Replace(plain, `v3="3"`, `v3="4"`, 1)), model.Limits{}, model.ErrBroken, fmt.Sprintf("offset %d: index 4 is out of range", strings.LastIndex(single(plain)[rootPart], "<triangle "))},
		{single(strings.Replace(plain, `x="4"`, `x="four"`, 1)), model.Limits{}, model.ErrBroken, `the x of a <vertex> is "four"`},
		{single(strings.Replace(plain, `x="4"`, `x=4`, 1)), model.Limits{}, model.ErrBroken, "not of the form"},
		{single(assembly(1, `objectid="2"`)), model.Limits{}, model.ErrBroken, "object 2 does not exist"},
		{single(assembly(1, `objectid="2" transform="1 2"`)), model.Limits{}, model.ErrBroken, "12 numbers"},
		{single(assembly(1, `objectid="1" p:path="/b.model"`)), model.Limits{}, model.ErrBroken, `lacks the model part "/b.model"`},
		{single(assembly(1, `objectid="2"`) + assembly(2, `objectid="1"`)), model.Limits{}, model.ErrBroken, "cycle"},
		{files{rootPart: "<html></html>"}, model.Limits{}, model.ErrBroken, "not a 3MF model"},
		{files{rootPart: document("", "", ""), "Metadata/slice_info.config": ""}, model.Limits{}, model.ErrBroken, "G-code"},
		{files{rootPart: document(`xmlns:v="urn:vault" requiredextensions="v"`, plain, "")}, model.Limits{}, model.ErrUnsupported, "urn:vault"},
		{single(doubling), model.Limits{}, model.ErrLimit, "limit"},
		{single(doubling), model.Limits{Depth: 10}, model.ErrLimit, "10 levels"},
		{single(strings.Repeat(`<object id="2"/>`, 9) + plain), model.Limits{Nodes: 5}, model.ErrLimit, "5 nodes"},
		{single(plain), model.Limits{Triangles: 1}, model.ErrLimit, "1 triangles"},
		{single(plain), model.Limits{UnpackedBytes: 100}, model.ErrLimit, "100 bytes"},
	} {
		scenetest.Refused(t, c.limits, "a.3mf", c.files.zip(), c.kind, c.want)
	}
	damaged := bytes.Replace(single(plain).zip(), []byte(`x="4"`), []byte(`x="5"`), 1)
	scenetest.Refused(t, model.Limits{}, "a.3mf", damaged, model.ErrBroken, "checksum")
}

func TestTruncations(t *testing.T) {
	f := single(colors + square(1, `pid="2" pindex="1"`, "", ""))
	scenetest.RefusesTruncations(t, "a.3mf", f.zipBy(zip.Deflate))
	for n := range f[rootPart] {
		scenetest.Refused(t, model.Limits{}, "a.3mf", files{rootPart: f[rootPart][:n]}.zip(), model.ErrBroken, "cut off")
	}
}

// FuzzDecode changes the parts, since a checksum would catch any change to the archive.
func FuzzDecode(f *testing.F) {
	f.Add(single(colors + mixes + square(1, `pid="4"`, `pid="3" p1="0" p2="1" p3="2"`, ""))[rootPart], "", "")
	f.Add(single(colors + textures + layered + square(1, "", mapped(9)[0], mapped(5)[1]))[rootPart], "", "")
	f.Add(single(square(2, "", `paint_color="0C48003"`, "") + assembly(1, `objectid="2" `+moved(1)))[rootPart], bambuParts, "")
	f.Add(single(square(1, "", "", ""))[rootPart], prusaVolumes, prusaColors)
	images := withImages(files{})
	f.Fuzz(func(t *testing.T, root, objects, settings string) {
		parts := files{rootPart: root, "Metadata/model_settings.config": objects, "3D/a.png": images["3D/a.png"], "Metadata/Slic3r_PE.config": settings}
		if settings == "" {
			parts["Metadata/project_settings.config"] = bambuColors
		}
		scenetest.Survives(t, "a.3mf", parts.zip())
	})
}

func BenchmarkMillionTriangles(b *testing.B) {
	const side = 708
	var text strings.Builder
	text.WriteString(`<object id="1"><mesh><vertices>`)
	for i := range side * side {
		fmt.Fprintf(&text, "\n     <vertex x=\"%.7f\" y=\"%.7f\" z=\"%.7f\"/>", float64(i%side)/7, float64(i/side)/7, float64(i%1009)/1013)
	}
	text.WriteString("</vertices><triangles>")
	for i := range side*side - side - 1 {
		const triangle = "\n     <triangle v1=\"%d\" v2=\"%d\" v3=\"%d\"/>"
		fmt.Fprintf(&text, triangle+triangle, i, i+1, i+side, i+1, i+side+1, i+side)
	}
	data := single(text.String() + "</triangles></mesh></object>").zipBy(zip.Deflate)
	b.ReportAllocs()
	for b.Loop() {
		if _, err := threemf.Decode(source.FromBytes("a.3mf", data)); err != nil {
			b.Fatal(err)
		}
	}
}
