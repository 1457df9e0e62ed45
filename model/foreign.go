package model

import (
	"bytes"
	"slices"
	"strings"

	"github.com/trigon/trigon/model/internal/source"
	"github.com/trigon/trigon/model/internal/text"
)

// A foreign format is one that people bring and that is not read.
type foreign struct {
	name       string
	extensions string   // separated by spaces
	starts     []string // in lower case
}

var foreignFormats = []foreign{
	{"FBX", ".fbx", []string{"kaydara fbx binary", "; fbx"}},
	{"STEP", ".step .stp .ifc", []string{"iso-10303-21"}},
	{"IGES", ".iges .igs", nil},
	{"USD", ".usd .usda .usdc .usdz", []string{"#usda ", "pxr-usdc"}},
	{"Blender's .blend", ".blend", []string{"blender-v", "blender_v", "blender17-"}},
	{"COLLADA", ".dae", []string{"<collada"}},
	{"AMF", ".amf", []string{"<amf"}},
	{"X3D", ".x3d", []string{"<x3d"}},
	{"VRML", ".wrl .vrml", []string{"#vrml"}},
	{"Rhino's .3dm", ".3dm", []string{"3d geometry file format"}},
	{"SketchUp's .skp", ".skp", nil},
	{"3ds Max's .max", ".max", nil},
	{"SolidWorks' own format", ".sldprt .sldasm", nil},
	{"AutoCAD's DXF or DWG", ".dxf .dwg", nil},
	{"OpenSCAD source", ".scad", nil},
	{"G-code", ".gcode .bgcode", nil},
	{"Draco outside glTF", ".drc", []string{"draco\x01", "draco\x02"}},
}

// A stray is a file that is no model at all, and how it comes to be saved as one.
type stray struct {
	description string
	starts      []string // in lower case
}

var strays = []stray{
	{"an HTML page, not a model; the download may have failed, or have saved the page around the file", []string{"<!doctype html", "<html", "<head", "<body", "<script", "<meta"}},
	{"a Git LFS pointer, not the model itself; fetch that with git lfs pull", []string{"version https://git-lfs"}},
	{"a server's error message, not a model; the download failed", []string{"<error", "404: not found", "404 not found", "not found", `{"error`, `{"message`}},
	{"a picture, not a model", []string{"\x89png", "\xff\xd8\xff", "gif87a", "gif89a", "<svg"}},
	{"a PDF document, not a model", []string{"%pdf-"}},
	{"an MTL file, which only holds the materials of an OBJ model", []string{"newmtl"}},
}

var otherArchives = []string{"rar!\x1a", "7z\xbc\xaf", "\xfd7zxz", "bzh9"}

// describeForeign returns the error for a file that its start shows to be something else, or nil.
func describeForeign(f *source.File) error {
	start := opening(text.Head(f))
	begins := func(starts []string) bool {
		return slices.ContainsFunc(starts, func(s string) bool { return strings.HasPrefix(start, s) })
	}
	for _, other := range foreignFormats {
		if begins(other.starts) {
			return unsupported(f, other.name)
		}
	}
	for _, other := range strays {
		if begins(other.starts) {
			return f.Unsupported("this is %s", other.description)
		}
	}
	switch {
	case begins(otherArchives), f.IsTar():
		return f.Unsupported("this is an archive other than zip or gzip; unpack it first")
	case len(bytes.Trim(f.Head(), "\x00")) == 0:
		return f.Broken("the file begins with nothing but zeros, as a failed copy or download leaves it")
	case start == "" && f.Size() == int64(len(f.Head())):
		return f.Broken("the file is empty but for blanks")
	}
	return nil
}

// opening returns the first bytes of a file in lower case, after blanks and any XML declaration or comments.
func opening(head []byte) string {
	for head = bytes.TrimSpace(head); bytes.HasPrefix(head, []byte("<?")) || bytes.HasPrefix(head, []byte("<!--")); {
		_, after, closed := bytes.Cut(head, []byte(">"))
		if !closed {
			break
		}
		head = bytes.TrimSpace(after)
	}
	start := bytes.Clone(head[:min(len(head), 64)])
	for i, c := range start {
		if 'A' <= c && c <= 'Z' { // bytes.ToLower would replace the bytes that are not UTF-8
			start[i] = c - 'A' + 'a'
		}
	}
	return string(start)
}

// foreignExtension returns the name of the foreign format that a file's name suggests, or "".
func foreignExtension(name string) string {
	for _, other := range foreignFormats {
		if slices.Contains(strings.Fields(other.extensions), source.Extension(name)) {
			return other.name
		}
	}
	return ""
}

func unsupported(f *source.File, format string) error {
	return f.Unsupported("%s is not supported; export the model as glTF, STL or OBJ", format)
}
