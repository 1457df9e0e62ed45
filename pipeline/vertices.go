package pipeline

// Vertices holds one slice for each attribute. Positions is required; each of
// the others is nil or just as long.
type Vertices struct {
	Positions [][3]float32
	Normals   [][3]float32 // nil shades each triangle flat
	Tangents  [][4]float32 // w is the handedness, 1 or -1; nil derives them from each triangle's UVs
	Colors    [][4]float32 // linear RGB and straight alpha
	UVs       [][2]float32 // (0, 0) is a texture's top left corner
	UVs1      [][2]float32 // a second set
	Extra     []Attribute  // for your own shaders
}

// An Attribute is a value of your own for each vertex.
type Attribute struct {
	Values        []float32 // Size numbers for each vertex
	Size          int       // 1 to 4
	Interpolation Interpolation
}

// Interpolation says how an attribute varies across a triangle.
type Interpolation uint8

// The kinds of interpolation.
const (
	Perspective Interpolation = iota // linear on the surface
	Linear                           // linear in the picture
	Flat                             // the value of the primitive's first vertex
)
