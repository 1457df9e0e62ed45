package thumbnail

import (
	"image"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/scene"
)

// A Picture is a drawn model. Its pixels are its Renderer's, and last until that next draws.
type Picture struct {
	// Image is an *image.NRGBA, or in the mode Depth an *image.Gray16. Of a turntable it is the first frame.
	Image  image.Image
	Frames []*image.NRGBA // of a turntable, else nil

	Camera   Camera         // of the first frame or view
	Bounds   geom.Box       // of the model, in its file's coordinates
	Warnings []string       // the scene's, then those of drawing it
	Stats    pipeline.Stats // of the last frame's main pass

	// Text goes into the file, as a PNG's text chunks or as a comment. It is never nil, and may be added to before Encode.
	Text map[string]string

	scene   *scene.Scene
	options Options  // resolved
	from    *vantage // nil if the scene is framed
	threads int
}

// A Camera says where a picture was taken from, in the file's coordinates and units.
type Camera struct {
	Eye         geom.Vec3 `json:"eye"`
	Forward     geom.Vec3 `json:"forward"`
	Up          geom.Vec3 `json:"up"`
	FieldOfView float64   `json:"fov,omitempty"`         // vertical, in degrees; 0 if orthographic
	HalfHeight  float64   `json:"half_height,omitempty"` // of an orthographic view
	// Shift is where the camera's axis meets the picture, from -1 to 1 rightwards and upwards.
	Shift [2]float64 `json:"shift"`
}

// An Object is one part of one node, where it is drawn.
type Object struct {
	Node *scene.Node
	Part int // its place in Node.Parts
}

// A Coverage says which object each pixel of a picture shows.
type Coverage struct {
	size    Size
	ids     []uint32 // 0 is nothing, and 1 the first object
	objects []Object
}

// At returns the object at the centre of a pixel, and whether there is one.
func (c *Coverage) At(x, y int) (Object, bool) {
	if x < 0 || y < 0 || x >= c.size.Width || y >= c.size.Height || c.ids[y*c.size.Width+x] == 0 {
		return Object{}, false
	}
	return c.objects[c.ids[y*c.size.Width+x]-1], true
}
