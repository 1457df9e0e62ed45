// Package props makes models and panoramas from formulas, for tests and the gallery.
package props

import (
	"fmt"
	"math"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/pipeline"
)

// Must returns a mesh that is known to be sound.
func Must(m *pipeline.Mesh, err error) *pipeline.Mesh {
	if err != nil {
		panic(err)
	}
	return m
}

// Surface returns a smooth grid of a function of u and v, which run from 0 to 1 and are its
// texture coordinates. From the front, u runs to the right and v downward.
func Surface(columns, rows int, at func(u, v float64) geom.Vec3) *pipeline.Mesh {
	var vertices pipeline.Vertices
	var indices []uint32
	for y := range rows + 1 {
		for x := range columns + 1 {
			const step = 1e-4
			u, v := float64(x)/float64(columns), float64(y)/float64(rows)
			inside := min(max(v, 2*step), 1-2*step) // a pole has no sides
			right, down := at(u+step, inside).Sub(at(u-step, inside)), at(u, inside+step).Sub(at(u, inside-step))
			vertices.Positions = append(vertices.Positions, at(u, v).Narrow())
			vertices.Normals = append(vertices.Normals, down.Cross(right).Unit().Narrow())
			vertices.UVs = append(vertices.UVs, [2]float32{float32(u), float32(v)})
			if i, below := uint32(y*(columns+1)+x), uint32(columns+1); x < columns && y < rows {
				indices = append(indices, i, i+below, i+1, i+1, i+below, i+below+1)
			}
		}
	}
	return Must(pipeline.NewMesh(pipeline.Triangles, vertices, indices))
}

// Circle returns the point of the unit circle about +Y after some turns, from +Z toward +X.
func Circle(turns float64) geom.Vec3 {
	angle := float64(2 * math.Pi * turns)
	return geom.Vec3{geom.Sin(angle), 0, geom.Cos(angle)}
}

// lathe turns a profile, which runs from top to bottom, about +Y.
func lathe(detail int, profile func(v float64) (radius, height float64)) *pipeline.Mesh {
	return Surface(detail, detail, func(u, v float64) geom.Vec3 {
		radius, height := profile(v)
		return Circle(u).Scale(radius).Add(geom.Vec3{0, height, 0})
	})
}

// Sphere returns the unit sphere.
func Sphere(detail int) *pipeline.Mesh {
	return lathe(detail, func(v float64) (float64, float64) { c := Circle(v / 2); return c[0], c[2] })
}

// Square returns the square from -1 to 1 in x and y, which faces +Z.
func Square() *pipeline.Mesh {
	return Surface(1, 1, func(u, v float64) geom.Vec3 { return geom.Vec3{u + u - 1, 1 - v - v, 0} })
}

// Knot returns a trefoil that faces +Z, about one unit in radius.
func Knot(detail int) *pipeline.Mesh {
	path := func(u float64) geom.Vec3 {
		once, twice := Circle(u), Circle(-2*u).Scale(2)
		return geom.Vec3{once[0] + twice[0], once[2] + twice[2], Circle(3 * u)[0]}.Scale(.28)
	}
	return Surface(8*detail, detail, func(u, v float64) geom.Vec3 {
		along := path(u + 1e-4).Sub(path(u - 1e-4)).Unit()
		side, ring := along.Cross(geom.Vec3{0, 0, 1}).Unit(), Circle(v)
		return path(u).Add(side.Scale(.165 * ring[0])).Add(side.Cross(along).Scale(.165 * ring[2]))
	})
}

// Panorama returns a Radiance file, twice as wide as high, of the light from each direction.
func Panorama(height int, light func(direction geom.Vec3) geom.Vec3) []byte {
	file := fmt.Appendf(nil, "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y %d +X %d\n", height, 2*height)
	for y := range height {
		latitude := Circle((float64(y) + .5) / float64(2*height))
		for x := range 2 * height {
			c := light(Circle(-(float64(x) + .5) / float64(2*height)).Scale(latitude[0]).Add(geom.Vec3{0, latitude[2], 0}))
			_, exponent := math.Frexp(max(c[0], c[1], c[2], 1e-30))
			c = c.Scale(math.Ldexp(256, -exponent))
			file = append(file, byte(c[0]), byte(c[1]), byte(c[2]), byte(exponent+128))
		}
	}
	return file
}
