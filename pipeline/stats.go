package pipeline

import "time"

// Stats says what became of a picture's triangles, and where its time went.
// A line or a point counts as the two triangles that it is drawn with.
type Stats struct {
	Draws     int
	Triangles int // the sum of the next four
	Outside   int // of the view, or not finite
	Culled    int // by winding
	Empty     int // too small or thin to cover a sample
	Drawn     int
	Clipped   int // of those drawn
	Fragments int // pixels shaded, once for each triangle in them

	Geometry time.Duration // transform, culling and binning
	Pixels   time.Duration // coverage, shading, blending and resolve
}

// Stats describes the last picture.
func (f *Frame) Stats() Stats {
	s := f.stats
	s.Triangles = s.Outside + s.Culled + s.Empty + s.Drawn
	return s
}
