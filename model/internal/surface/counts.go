package surface

import "github.com/trigon/trigon/model/internal/source"

// Counts estimate the lengths of a file's lists.
type Counts struct {
	Points, UVs                          int
	normals, colors, triangles, polygons int
}

// Add counts a sample of the file.
func (c *Counts) Add(b *Batch, f *Faces) {
	c.Points, c.UVs, c.normals, c.colors = c.Points+len(b.Points), c.UVs+len(b.UVs), c.normals+len(b.Normals), c.colors+len(b.Colors)
	c.triangles, c.polygons = c.triangles+f.Len(), c.polygons+len(f.polygons)
}

// Scale goes from the samples to the whole.
func (c *Counts) Scale(factor float64) {
	for _, count := range []*int{&c.Points, &c.UVs, &c.normals, &c.colors, &c.triangles, &c.polygons} {
		*count = int(min(float64(*count)*factor, mostAtOnce))
	}
}

// Reserve makes room in empty lists, unless the model is likely to be refused.
func (c *Counts) Reserve(file *source.File, l *Lists, f *Faces) {
	if int64(c.triangles)/2 > file.Limits.Triangles {
		return
	}
	l.Positions.list, l.Normals = reserve(l.Positions.list, c.Points, 0), reserve(l.Normals, c.normals, 0)
	l.UVs, l.Colors = reserve(l.UVs, c.UVs, 0), reserve(l.Colors, c.colors, 0)
	f.Indices, f.polygons = reserve(f.Indices, 3*c.triangles, 0), reserve(f.polygons, c.polygons, 0)
}
