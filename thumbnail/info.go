package thumbnail

import (
	"cmp"
	"slices"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/parallel"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/mesh"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/scene"
)

// Info is what a scene holds. Its JSON is that of `render info --json`.
type Info struct {
	Format string `json:"format"`
	// These count every instance, and degenerate primitives too.
	Triangles int64 `json:"triangles"`
	Lines     int64 `json:"lines"`
	Points    int64 `json:"points"`
	Vertices  int64 `json:"vertices"`

	Meshes int    `json:"meshes"`
	Nodes  int    `json:"nodes"`
	Lights int    `json:"lights"`
	Bounds Bounds `json:"bounds"`
	Up     string `json:"up"`

	// These count each mesh once.
	OpenEdges         int `json:"open_edges"`         // with a triangle on one side only
	InconsistentEdges int `json:"inconsistent_edges"` // between triangles that are wound opposite ways
	InsideOut         int `json:"inside_out"`         // closed meshes that face inwards

	Materials  []MaterialInfo  `json:"materials"`
	Cameras    []CameraInfo    `json:"cameras"`
	Animations []string        `json:"animations"`
	Variants   []string        `json:"variants"`
	Extensions []ExtensionInfo `json:"extensions"`
	Warnings   []string        `json:"warnings"`
}

// Bounds are a model's, in its file's coordinates.
type Bounds struct {
	Min  geom.Vec3 `json:"min"`
	Max  geom.Vec3 `json:"max"`
	Size geom.Vec3 `json:"size"`
}

// MaterialInfo describes a material in use.
type MaterialInfo struct {
	Name        string `json:"name"`
	Alpha       string `json:"alpha"` // "opaque", "mask" or "blend"
	DoubleSided bool   `json:"double_sided"`
	Textured    bool   `json:"textured"` // it has a colour texture
}

// CameraInfo describes a camera that Options.Camera can name.
type CameraInfo struct {
	Index        int    `json:"index"`
	Name         string `json:"name"`
	Orthographic bool   `json:"orthographic"`
}

// ExtensionInfo names an extension that the file uses.
type ExtensionInfo struct {
	Name    string `json:"name"`
	Ignored bool   `json:"ignored"`
}

// Describe counts what a scene holds. No list in the result is nil.
func Describe(s *scene.Scene) Info {
	info := Info{
		Format: s.Format, Up: axisName(s.Up), Materials: []MaterialInfo{}, Cameras: []CameraInfo{}, Extensions: []ExtensionInfo{},
		Animations: append([]string{}, s.Animations...), Variants: append([]string{}, s.Variants...), Warnings: append([]string{}, s.Warnings...),
	}
	for _, extension := range s.Extensions {
		info.Extensions = append(info.Extensions, ExtensionInfo(extension))
	}
	meshes, materials, cameras := map[*pipeline.Mesh]bool{}, map[*material.PBR]bool{nil: true}, map[int]bool{}
	var distinct []*pipeline.Mesh
	box := geom.EmptyBox()
	for node, world := range s.Nodes() {
		info.Nodes++
		if node.Light != nil {
			info.Lights++
		}
		if c := node.Camera; c != nil && !cameras[c.Index] {
			cameras[c.Index] = true
			info.Cameras = append(info.Cameras, CameraInfo{c.Index, cmp.Or(c.Name, node.Name), c.FieldOfView == 0})
		}
		for _, part := range node.Parts {
			box = box.Union(extent(part.Mesh, world))
			info.addInstance(part.Mesh)
			if !meshes[part.Mesh] {
				meshes[part.Mesh] = true
				distinct = append(distinct, part.Mesh)
			}
			if m := part.Material; !materials[m] {
				materials[m] = true
				alpha := [...]string{material.Opaque: "opaque", material.Mask: "mask", material.Blend: "blend"}[m.Alpha]
				info.Materials = append(info.Materials, MaterialInfo{m.Name, alpha, m.DoubleSided, m.ColorMap.Texture != nil})
			}
		}
	}
	inspections := make([]mesh.Inspection, len(distinct))
	parallel.For(len(distinct), func(i int) { inspections[i] = mesh.Inspect(distinct[i]) })
	for _, found := range inspections {
		info.addMesh(found)
	}
	slices.SortFunc(info.Cameras, func(a, b CameraInfo) int { return a.Index - b.Index })
	if !box.Empty() {
		info.Bounds = Bounds{box.Min, box.Max, box.Size()}
	}
	return info
}

func (info *Info) addInstance(m *pipeline.Mesh) {
	info.Vertices += int64(len(m.Vertices().Positions))
	switch m.Topology() {
	case pipeline.Triangles:
		info.Triangles += int64(m.Len())
	case pipeline.Lines:
		info.Lines += int64(m.Len())
	default:
		info.Points += int64(m.Len())
	}
}

func (info *Info) addMesh(found mesh.Inspection) {
	info.Meshes++
	info.OpenEdges += found.OpenEdges
	info.InconsistentEdges += found.MiswoundEdges
	if found.OpenEdges == 0 && found.MiswoundEdges == 0 && found.Volume < 0 {
		info.InsideOut++
	}
}

var axes = map[string]geom.Vec3{"x": {1, 0, 0}, "y": {0, 1, 0}, "z": {0, 0, 1}, "-x": {-1, 0, 0}, "-y": {0, -1, 0}, "-z": {0, 0, -1}}

func axisName(up geom.Vec3) string {
	for name, axis := range axes {
		if axis == up {
			return name
		}
	}
	return "y"
}
