package model_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/model"
	"github.com/trigon/trigon/model/internal/scenetest"
)

const (
	triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl paint\nf 1 2 3\n"
	paint    = "newmtl paint\nKd 1 0 0\n"
	facet    = "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid\n"
)

func gzipped(data string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = io.WriteString(w, data)
	w.Close()
	return packed.String()
}

// zipped packs pairs of name and content.
func zipped(pairs ...string) string {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for i := 0; i < len(pairs); i += 2 {
		entry, _ := w.Create(pairs[i])
		_, _ = io.WriteString(entry, pairs[i+1])
	}
	w.Close()
	return packed.String()
}

// folder writes pairs of name and content.
func folder(t *testing.T, pairs ...string) string {
	dir := t.TempDir()
	for i := 0; i < len(pairs); i += 2 {
		path := filepath.Join(dir, pairs[i])
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(pairs[i+1]), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestContentDecidesTheFormat(t *testing.T) {
	for _, c := range []struct {
		format, data string
		up           geom.Vec3
	}{
		{"OBJ", triangle, geom.Vec3{0, 1, 0}},
		{"OBJ", strings.Repeat("# a long licence\n", 1000) + triangle, geom.Vec3{0, 1, 0}},
		{"STL", facet, geom.Vec3{0, 0, 1}},
		{"STL", gzipped(gzipped(facet)), geom.Vec3{0, 0, 1}},
		{"OFF", "OFF 3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n", geom.Vec3{0, 1, 0}},
	} {
		for _, name := range []string{"", "a.stl", "a.obj", "a.ply", "a.glb", "a.fbx", "a.zip"} {
			if s, err := scenetest.Read(model.Loader{}, name, []byte(c.data)); err != nil || s.Format != c.format || s.Up != c.up {
				t.Errorf("%s as %q: got %+v, %v", c.format, name, s, err)
			}
		}
	}
}

func TestZip(t *testing.T) {
	obj := "mtllib caf\xe9.mtl\n" + triangle
	for name, data := range map[string]string{
		"in a folder":   zipped("__MACOSX/._a.obj", "junk", "kit/", "", "kit/a.obj", obj, "kit/CAFÉ.mtl", paint),
		"from Windows":  zipped(`kit\a.obj`, obj, "kit\\caf\x82.mtl", paint),
		"within a zip":  zipped("source/a.zip", zipped("a.obj", obj, "café.mtl", paint)),
		"gzipped model": zipped("./a.obj.gz", gzipped(obj), "./café.mtl", paint),
	} {
		t.Run(name, func(t *testing.T) {
			scenetest.Load(t, "a.zip", []byte(data)).ExpectColor(t, geom.Vec3{.1, .1, 0}, 0xff0000ff)
		})
	}
	s, err := scenetest.Read(model.Loader{}, "a.zip", []byte(zipped("a.stl", facet, "b.obj", triangle)))
	if err != nil || len(s.Warnings) != 1 || !strings.Contains(s.Warnings[0], `2 models, of which only "b.obj"`) {
		t.Errorf("got %+v, %v", s, err)
	}
}

func TestArchivesThatDoNotCompress(t *testing.T) {
	obj := "#\nmtllib a.mtl\n" + strings.Repeat(triangle, 9)
	var inZip, inGzip, inTar bytes.Buffer
	files := fstest.MapFS{"a.obj": {Data: []byte(obj)}, "a.mtl": {Data: []byte(paint)}}
	z := zip.NewWriter(&inZip)
	for _, name := range []string{"a.obj", "a.mtl"} {
		entry, _ := z.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
		_, _ = entry.Write(files[name].Data)
	}
	z.Close()
	g, _ := gzip.NewWriterLevel(&inGzip, gzip.NoCompression)
	_, _ = g.Write(inZip.Bytes())
	g.Close()
	for _, data := range [][]byte{inZip.Bytes(), inGzip.Bytes()} {
		scenetest.Load(t, "a.obj", data).ExpectColor(t, geom.Vec3{.1, .1, 0}, 0xff0000ff)
	}
	if err := tar.NewWriter(&inTar).AddFS(files); err != nil {
		t.Fatal(err)
	}
	scenetest.Refused(t, model.Limits{}, "a.tar.gz", []byte(gzipped(inTar.String())), model.ErrUnsupported, "unpack it first")
}

func TestWhatIsNoModelIsNamed(t *testing.T) {
	for want, data := range map[string]string{
		"an HTML page":      "\n<!DOCTYPE HTML>\n<html>solid facet</html>",
		"a Git LFS pointer": "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n",
		"server's error":    `<?xml version="1.0"?><Error><Code>AccessDenied</Code></Error>`,
		"FBX":               "Kaydara FBX Binary  \x00\x1a\x00",
		"STEP":              "ISO-10303-21;\nHEADER;",
		"USD":               zipped("scene.usdc", "PXR-USDC"),
		".blend":            gzipped("BLENDER-v293"),
		"COLLADA":           "<?xml version=\"1.0\"?>\n<COLLADA>",
		"a picture":         scenetest.Quadrants(0, 0, 0, 0),
		"holds no model":    zipped("notes.txt", ""),
	} {
		for _, name := range []string{"a.stl", "a.obj", "a.glb", "a"} {
			scenetest.Refused(t, model.Limits{}, name, []byte(data), model.ErrUnsupported, want)
		}
	}
	scenetest.Refused(t, model.Limits{}, "a", []byte("some words"), model.ErrUnsupported, "the format is unknown")
	scenetest.Refused(t, model.Limits{}, "a.skp", []byte("\xff\xfe\xff\x0e"), model.ErrUnsupported, "SketchUp")
	for _, name := range []string{"a.stl", "a.obj", "a.ply", "a.off"} {
		scenetest.Refused(t, model.Limits{}, name, nil, model.ErrBroken, name+": the file is empty")
		scenetest.Refused(t, model.Limits{}, name, []byte("\r\n"), model.ErrBroken, "empty")
		scenetest.Refused(t, model.Limits{}, name, make([]byte, 9000), model.ErrBroken, "zeros")
	}
}

func TestTruncatedArchives(t *testing.T) {
	for name, data := range map[string]string{"a.stl.gz": gzipped(facet), "a.zip": zipped("a.stl", facet)} {
		scenetest.RefusesTruncations(t, name, []byte(data))
		scenetest.Refused(t, model.Limits{}, name, []byte(data[:len(data)/2]), model.ErrBroken, "cut off")
	}
}

func TestDamagedArchives(t *testing.T) {
	for _, data := range []string{gzipped(facet), zipped("a.obj", "mtllib a.mtl\n"+triangle, "a.mtl", paint)} {
		for i := range len(data) {
			for _, flip := range []byte{0x01, 0xff} {
				damaged := []byte(data)
				damaged[i] ^= flip
				scenetest.Survives(t, "a", damaged)
			}
		}
	}
	locked := []byte(zipped("a.stl", facet))
	locked[bytes.Index(locked, []byte("PK\x01\x02"))+8] |= 1
	scenetest.Refused(t, model.Limits{}, "a.zip", locked, model.ErrUnsupported, "password")
}

func TestSizeLimits(t *testing.T) {
	scenetest.Refused(t, model.Limits{FileBytes: 50}, "a", []byte(facet), model.ErrLimit, "limit of 50 bytes")
	for _, data := range []string{gzipped(facet), zipped("a.stl", facet)} {
		scenetest.Refused(t, model.Limits{UnpackedBytes: 50}, "a", []byte(data), model.ErrLimit, "limit of 50 bytes")
	}
	scenetest.Refused(t, model.Limits{}, "a", []byte(gzipped(gzipped(gzipped(gzipped(gzipped(facet)))))), model.ErrLimit, "packed")
}

func TestLimitsAreExact(t *testing.T) {
	const mesh = `<object id="1"><mesh><vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="0" y="1" z="0"/></vertices>` +
		`<triangles><triangle v1="0" v2="1" v3="2"/></triangles></mesh></object>`
	instances := zipped("3D/3dmodel.model", "<model><resources>"+mesh+"</resources><build>"+strings.Repeat(`<item objectid="1"/>`, 3)+"</build></model>")
	for _, c := range []struct {
		data   string
		needs  int64
		limits func(n int64) model.Limits
	}{
		{facet, int64(len(facet)), func(n int64) model.Limits { return model.Limits{FileBytes: n} }},
		{gzipped(facet), int64(len(facet)), func(n int64) model.Limits { return model.Limits{UnpackedBytes: n} }},
		{triangle + "f 3 2 1\n", 2, func(n int64) model.Limits { return model.Limits{Triangles: n} }},
		{instances, 3, func(n int64) model.Limits { return model.Limits{Triangles: n} }},
		{instances, 6, func(n int64) model.Limits { return model.Limits{Nodes: n} }},
	} {
		if _, err := scenetest.Read(model.Loader{Limits: c.limits(c.needs)}, "a", []byte(c.data)); err != nil {
			t.Errorf("%+v: %v", c.limits(c.needs), err)
		}
		scenetest.Refused(t, c.limits(c.needs-1), "a", []byte(c.data), model.ErrLimit, fmt.Sprintf("limit of %d ", c.needs-1))
	}
}

func TestAModelOutsideTheRootIsRefused(t *testing.T) {
	dir := folder(t, "root/b.mtl", paint, "other/a.obj", triangle)
	_, err := model.Loader{Root: filepath.Join(dir, "root")}.Load(t.Context(), filepath.Join(dir, "other/a.obj"), model.Options{})
	if err == nil || !strings.Contains(err.Error(), "outside the root folder") {
		t.Errorf("got %v", err)
	}
}

func TestNothingOutsideTheFolderIsRead(t *testing.T) {
	dir := folder(t, "lib/shared.mtl", paint, "kit/up.obj", "mtllib ../lib/shared.mtl\n"+triangle, "kit/linked.obj", "mtllib link.mtl\n"+triangle)
	names := []string{"up.obj"}
	if os.Symlink("../lib/shared.mtl", filepath.Join(dir, "kit/link.mtl")) == nil { // Windows needs a privilege
		names = append(names, "linked.obj")
	}
	for _, name := range names {
		path := filepath.Join(dir, "kit", name)
		if _, err := (model.Loader{Strict: true}).Load(t.Context(), path, model.Options{}); !errors.Is(err, model.ErrBroken) || !strings.Contains(err.Error(), "--root") {
			t.Errorf("%s: got %v", name, err)
		}
		loaded, err := model.Loader{Strict: true, Root: dir}.Load(t.Context(), path, model.Options{})
		if err != nil {
			t.Fatal(err)
		}
		scenetest.Flatten(loaded.Scene).ExpectColor(t, geom.Vec3{.1, .1, 0}, 0xff0000ff)
	}
}

func TestFilesListsWhatWasReadOrMissed(t *testing.T) {
	dir := folder(t, "a.obj", "mtllib b.mtl c.mtl\n"+triangle, "b.mtl", paint)
	loaded, err := model.Loader{}.Load(t.Context(), filepath.Join(dir, "a.obj"), model.Options{})
	if err != nil || len(loaded.Files) != 3 {
		t.Fatalf("got %+v, %v", loaded, err)
	}
	for i, name := range []string{"a.obj", "b.mtl", "c.mtl"} {
		if got := loaded.Files[i]; got.Path != filepath.Join(dir, name) || (got.Info == nil) != (name == "c.mtl") {
			t.Errorf("file %d is %+v, want %s", i, got, name)
		}
	}
	if _, err := model.Load(t.Context(), filepath.Join(dir, "absent.obj")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("an absent model gave %v", err)
	}
}

// A fuse is a context that is cancelled once it has been asked a number of times.
type fuse struct {
	context.Context
	left int
}

func (f *fuse) Err() error {
	if f.left--; f.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestCancellingAtAnyMoment(t *testing.T) {
	path := filepath.Join(folder(t, "a.zip", zipped("a.obj.gz", gzipped("mtllib a.mtl\n"+triangle), "a.mtl", paint)), "a.zip")
	for asked := 0; ; asked++ {
		ctx := &fuse{t.Context(), asked}
		_, err := model.Loader{Threads: 1}.Load(ctx, path, model.Options{})
		if ctx.left >= 0 && err == nil {
			return
		}
		if !errors.Is(err, context.Canceled) || errors.Is(err, model.ErrBroken) {
			t.Fatalf("cancelled at check %d: got %v", asked, err)
		}
	}
}

func FuzzArchives(f *testing.F) {
	f.Add([]byte(gzipped(facet)))
	f.Add([]byte(zipped("kit/a.obj", "mtllib a.mtl\n"+triangle, "kit/a.mtl", paint)))
	f.Fuzz(func(t *testing.T, data []byte) { scenetest.Survives(t, "a", data) })
}
