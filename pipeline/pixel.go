package pipeline

import (
	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/simd"
	"github.com/trigon/trigon/texture"
)

// PixelFunc makes a Shader of a function that colours one fragment, in linear RGB and straight alpha.
type PixelFunc func(Fragment) [4]float32

// Shade calls the function for each fragment.
func (shade PixelFunc) Shade(f *Fragments) {
	defer f.lookups.forget()
	for i := range f.N {
		f.SetColor(i, shade(Fragment{f, i}))
	}
}

// CutoutFunc is a PixelFunc that discards the fragments for which it returns false.
// It may be called twice for one fragment: for coverage, and then for colour.
type CutoutFunc func(Fragment) (color [4]float32, keep bool)

// Discards returns true.
func (CutoutFunc) Discards() bool { return true }

// Shade calls the function for each fragment.
func (shade CutoutFunc) Shade(f *Fragments) {
	defer f.lookups.forget()
	discarded := f.Discarded()
	for i := range f.N {
		color, keep := shade(Fragment{f, i})
		if f.SetColor(i, color); !keep {
			discarded[i] = 1
		}
	}
}

// SetColor sets the four lanes of Color for fragment i.
func (f *Fragments) SetColor(i int, c [4]float32) {
	f.Color[0][i], f.Color[1][i], f.Color[2][i], f.Color[3][i] = c[0], c[1], c[2], c[3]
}

// A Fragment is one of a batch of [Fragments], whose methods say more. It must not be kept.
type Fragment struct {
	batch *Fragments
	i     int
}

func (p Fragment) vec3(l *[3]geom.Lanes) geom.Vec3 {
	return geom.Vec3{float64(l[0][p.i]), float64(l[1][p.i]), float64(l[2][p.i])}
}

func (p Fragment) vec4(l *[4]geom.Lanes) [4]float32 {
	return [4]float32{l[0][p.i], l[1][p.i], l[2][p.i], l[3][p.i]}
}

// Pixel returns the column and row in the frame.
func (p Fragment) Pixel() (x, y int) {
	centers := p.batch.Pixel()
	return int(centers[0][p.i]), int(centers[1][p.i])
}

// Position returns the place in the world.
func (p Fragment) Position() geom.Vec3 { return p.vec3(p.batch.Position()) }

// Normal returns the unit normal of the front, in the world.
func (p Fragment) Normal() geom.Vec3 { return p.vec3(p.batch.Normal()) }

// ToEye returns the unit direction toward the camera, in the world.
func (p Fragment) ToEye() geom.Vec3 {
	eye := p.batch.Eye()
	return geom.Widen([3]float32(eye[:])).Sub(p.Position().Scale(float64(eye[3]))).Unit()
}

// Tangent returns the unit tangent in the world, and its handedness.
func (p Fragment) Tangent() (tangent geom.Vec3, handedness float64) {
	t := p.vec4(p.batch.Tangent(0))
	return geom.Widen([3]float32(t[:])), float64(t[3])
}

// VertexColor returns the vertices' colour, or white for a mesh without colours.
func (p Fragment) VertexColor() [4]float32 { return p.vec4(p.batch.VertexColor()) }

// Attribute returns the mesh's Extra[index], with zeros past its size.
func (p Fragment) Attribute(index int) [4]float32 {
	value := p.vec4(p.batch.Attribute(index))
	clear(value[p.batch.Mesh().vertices.Extra[index].Size:])
	return value
}

// Front reports whether the front of the triangle is seen.
func (p Fragment) Front() bool { return p.batch.Facing()[p.i] > 0 }

// Barycentrics returns the perspective-correct shares of the triangle's corners.
func (p Fragment) Barycentrics() [3]float32 {
	second, third := p.batch.Barycentrics()
	return [3]float32{1 - second[p.i] - third[p.i], second[p.i], third[p.i]}
}

// Primitive returns the number of the triangle, line or point in its mesh.
func (p Fragment) Primitive() int { return p.batch.Primitive(p.i) }

// Instance returns the draw's number in DrawInstances, or 0.
func (p Fragment) Instance() int { return p.batch.Instance() }

// A UV is a place in a texture, and how that changes from pixel to pixel, which picks the mip level.
// With only U and V set, it reads the full-size image.
type UV struct{ U, V, UPerX, VPerX, UPerY, VPerY float32 }

// Scale returns the place at which a texture repeats so many times as often.
func (c UV) Scale(u, v float32) UV {
	return UV{
		float32(c.U * u), float32(c.V * v), float32(c.UPerX * u), float32(c.VPerX * v), float32(c.UPerY * u), float32(c.VPerY * v),
	}
}

// UV returns set 0 or 1 of the texture coordinates.
func (p Fragment) UV(set int) UV {
	c, i := p.batch.UV(set), p.i
	return UV{c.U[i], c.V[i], c.UPerX[i], c.VPerX[i], c.UPerY[i], c.VPerY[i]}
}

// Sample returns the colour of a texture, decoded as the frame's are. It is fastest at an unchanged UV(0).
func (p Fragment) Sample(t *texture.Texture, s texture.Sampler, at UV) [4]float32 {
	return p.sample(lookup{t, s, p.batch.Encoding()}, at)
}

// SampleRaw is Sample for a texture that holds numbers, such as a normal map: each byte is 255 times its value.
func (p Fragment) SampleRaw(t *texture.Texture, s texture.Sampler, at UV) [4]float32 {
	return p.sample(lookup{t, s, texture.Raw}, at)
}

// A lookup is a way to read a texture.
type lookup struct {
	texture  *texture.Texture
	sampler  texture.Sampler
	encoding texture.Encoding
}

// lookups remembers textures that were read for a whole batch, since that costs little more than a few single fragments do.
type lookups struct {
	keys   [4]lookup
	colors *[5][4]geom.Lanes // by key, and then for a single fragment
	at     *texture.Coords
}

func (l *lookups) forget() { clear(l.keys[:]) }

func (p Fragment) sample(key lookup, at UV) [4]float32 {
	f, l := p.batch, &p.batch.lookups
	if l.colors == nil {
		l.colors, l.at = new([5][4]geom.Lanes), new(texture.Coords)
	}
	if f.ready&hasUV != 0 && at == p.UV(0) {
		for k := range l.keys {
			if l.keys[k].texture == nil {
				key.texture.Sample(&l.colors[k], f.UV(0), f.N, key.sampler, key.encoding)
				l.keys[k] = key
			}
			if l.keys[k] == key {
				return p.vec4(&l.colors[k])
			}
		}
	}
	c, out := l.at, &l.colors[len(l.keys)]
	for i := range simd.Lanes {
		c.U[i], c.V[i], c.UPerX[i], c.VPerX[i], c.UPerY[i], c.VPerY[i] = at.U, at.V, at.UPerX, at.VPerX, at.UPerY, at.VPerY
	}
	key.texture.Sample(out, c, 1, key.sampler, key.encoding)
	return Fragment{}.vec4(out)
}
