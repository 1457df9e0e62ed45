package batch

import (
	"path/filepath"
	"slices"
	"strings"
)

// unreadExtensions are those of models that package model knows and does not read.
var unreadExtensions = strings.Fields(`.3dm .amf .blend .dae .drc .dwg .dxf .fbx .ifc .iges .igs .max .scad
	.skp .sldasm .sldprt .step .stp .usd .usda .usdc .usdz .vrml .wrl .x3d`)

func isUnread(path string) bool {
	return slices.Contains(unreadExtensions, strings.ToLower(filepath.Ext(path)))
}
