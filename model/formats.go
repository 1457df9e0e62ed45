package model

import (
	"github.com/trigon/trigon/model/gltf"
	"github.com/trigon/trigon/model/internal/source"
	"github.com/trigon/trigon/model/obj"
	"github.com/trigon/trigon/model/off"
	"github.com/trigon/trigon/model/ply"
	"github.com/trigon/trigon/model/stl"
	"github.com/trigon/trigon/model/tds"
	"github.com/trigon/trigon/model/threemf"
	"github.com/trigon/trigon/model/vox"
	"github.com/trigon/trigon/scene"
)

// A format is one kind of model file. Its decoder sets Scene.Up. Scene.Format
// is set from name, and Scene.Warnings from File.Warn.
type format struct {
	name       string
	extensions []string
	sniff      func(*source.File) source.Match
	decode     func(*source.File) (*scene.Scene, error)
}

// formats lists what is read. In a .zip of several models, the earlier format is preferred.
func formats() []format {
	return []format{
		{"glTF", []string{".glb", ".gltf"}, gltf.Sniff, gltf.Decode},
		{"3MF", []string{".3mf"}, threemf.Sniff, threemf.Decode},
		{"OBJ", []string{".obj"}, obj.Sniff, obj.Decode},
		{"PLY", []string{".ply"}, ply.Sniff, ply.Decode},
		{"STL", []string{".stl"}, stl.Sniff, stl.Decode},
		{"OFF", []string{".off"}, off.Sniff, off.Decode},
		{"3DS", []string{".3ds"}, tds.Sniff, tds.Decode},
		{"VOX", []string{".vox"}, vox.Sniff, vox.Decode},
	}
}
