// Package scene holds a model as a tree of nodes with meshes, cameras and
// lights, and walks it into draws. A scene is not changed by drawing it, so it
// is safe to share between goroutines.
package scene

import (
	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/pipeline"
)

// A Scene is a model in one pose, in the coordinates and units of its file.
type Scene struct {
	Roots []*Node
	Up    geom.Vec3 // the axis that points up; zero means +Y

	Format     string      // such as "glTF" or "STL"
	Extensions []Extension // those that the file uses
	Animations []string    // the names of those that the file offers
	Variants   []string    // the names of its material variants
	Warnings   []string    // what was left out, such as a missing texture
}

// An Extension is an addition to a file format.
type Extension struct {
	Name    string
	Ignored bool
}

// A Node places meshes, a camera or a light, and its children. A node may have
// several parents, and is then drawn once for each; it may not be its own ancestor.
type Node struct {
	Name      string
	Transform geom.Mat4 // to the parent's coordinates; the zero value is the identity
	Parts     []Part
	Camera    *Camera
	Light     *material.Light // in the node's coordinates
	Children  []*Node
}

// A Part is a mesh with its material.
type Part struct {
	Mesh *pipeline.Mesh
	// Material is nil where the file gives none. The part is then drawn
	// two-sided, in its vertex colours or else in the default colour.
	Material *material.PBR
}

// A Camera looks along its node's -Z, with +Y up.
type Camera struct {
	Name        string
	Index       int     // its number in the file
	FieldOfView float64 // vertical, in radians; 0 for an orthographic camera
	HalfHeight  float64 // of an orthographic camera's view
	Near, Far   float64 // Far may be infinite
}
