package model

import (
	"github.com/trigon/trigon/model/gltf"
	"github.com/trigon/trigon/model/internal/source"
	"github.com/trigon/trigon/model/stl"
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
		{"STL", []string{".stl"}, stl.Sniff, stl.Decode},
	}
}
