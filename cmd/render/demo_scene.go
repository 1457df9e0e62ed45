package main

import (
	"errors"
	"image"
	"image/color"
	"math"

	"github.com/fogleman/fauxgl"

	"github.com/trigon/trigon/fauxcompat"
	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/scene"
	"github.com/trigon/trigon/texture"
)

var white = [4]float32{1, 1, 1, 1}

// demoScene is a tray with one exhibit for each way to make a mesh.
func demoScene() (*scene.Scene, error) {
	demo := &scene.Scene{Format: "demo"}
	var errs []error
	add := func(name string, x, y, z float64, size geom.Vec3, m *material.PBR) func(*pipeline.Mesh, error) {
		return func(shape *pipeline.Mesh, err error) {
			errs = append(errs, err)
			m.Name = name
			place := geom.Translate(geom.Vec3{x, y, z}).Mul(geom.Scale(size))
			demo.Roots = append(demo.Roots, &scene.Node{Name: name, Transform: place, Parts: []scene.Part{{Mesh: shape, Material: m}}})
		}
	}
	unit := geom.Vec3{1, 1, 1}
	gold, tiled, twoSided := paint(1, .7, .25, .25), paint(1, 1, 1, .7), paint(1, 1, 1, .45)
	gold.Metallic = 1
	tiled.ColorMap.Texture = texture.New(tiles())
	twoSided.DoubleSided = true

	add("tray", 0, -.16, 0, geom.Vec3{10, .3, 6.2}, paint(.1, .12, .16, .6))(fromFaux(fauxgl.NewCube()))
	add("textured square", 0, 0, 0, geom.Vec3{4.8, 1, 2.9}, tiled)(floorSquare())
	add("list", -3, .8, 1.4, unit.Scale(.8), paint(1, 1, 1, .4))(colorCube())
	add("fan", 0, 0, 1.4, geom.Vec3{1.05, 1.7, 1.05}, paint(1, 1, 1, .4))(cone())
	add("metal", 3, .95, 1.4, unit.Scale(.95), gold)(fromFaux(fauxgl.NewSphere(4)))
	add("strip", -3, 0, -1.5, unit, twoSided)(ribbon())
	add("lines", 0, .1, -1.5, unit, paint(1, 1, 1, 1))(spiral(pipeline.LineStrip, 400, 6))
	add("points", 0, .1, -1.5, geom.Vec3{.01, 1.1, .01}, paint(1, 1, 1, 1))(spiral(pipeline.Points, 8, 0))
	add("one-sided tube", 3, 1, -1.5, geom.Vec3{.9, 2, .9}, paint(.75, .09, .06, .35))(tube())
	return demo, errors.Join(errs...)
}

func paint(r, g, b, roughness float32) *material.PBR {
	m := material.NewPBR([4]float32{r, g, b, 1})
	m.Roughness = roughness
	return m
}

func fromFaux(shape *fauxgl.Mesh) (*pipeline.Mesh, error) {
	return fauxcompat.Shape(shape, geom.Radians(40))
}

// tube has no caps and faces outwards, so its far wall is culled.
func tube() (*pipeline.Mesh, error) {
	shape := fauxgl.NewCylinder(10, false)
	shape.Transform(fauxgl.Matrix{X00: 1, X12: 1, X21: -1, X33: 1}) // from Z up to Y up
	return fromFaux(shape)
}

func floorSquare() (*pipeline.Mesh, error) {
	return pipeline.NewMesh(pipeline.Triangles, pipeline.Vertices{
		Positions: [][3]float32{{-1, 0, 1}, {1, 0, 1}, {-1, 0, -1}, {1, 0, -1}},
		UVs:       [][2]float32{{0, 3}, {5, 3}, {0, 0}, {5, 0}},
	}, []uint16{0, 1, 3, 0, 3, 2})
}

func tiles() image.Image {
	const side = 128
	img := image.NewNRGBA(image.Rect(0, 0, side, side))
	shades := [2]color.NRGBA{{236, 233, 226, 255}, {190, 196, 204, 255}}
	for y := range side {
		for x := range side {
			img.SetNRGBA(x, y, shades[(2*x/side+2*y/side)%2])
		}
	}
	return img
}

// colorCube has 8 vertices, each coloured by where it is.
func colorCube() (*pipeline.Mesh, error) {
	vertices := pipeline.Vertices{Positions: [][3]float32{
		{-1, -1, 1}, {1, -1, 1}, {1, 1, 1}, {-1, 1, 1}, {-1, -1, -1}, {1, -1, -1}, {1, 1, -1}, {-1, 1, -1},
	}}
	for _, p := range vertices.Positions {
		vertices.Colors = append(vertices.Colors, [4]float32{max(p[0], .02), max(p[1], .02), max(-p[2], .02), 1})
	}
	return pipeline.NewMesh(pipeline.Triangles, vertices, []uint16{
		0, 1, 2, 2, 3, 0, 1, 5, 6, 6, 2, 1, 7, 6, 5, 5, 4, 7, 4, 0, 3, 3, 7, 4, 4, 5, 1, 1, 0, 4, 3, 2, 6, 6, 7, 3,
	})
}

func cone() (*pipeline.Mesh, error) {
	const sides = 12
	vertices := pipeline.Vertices{Positions: [][3]float32{{0, 1, 0}}, Colors: [][4]float32{white}}
	for i := range sides + 1 {
		turns := float64(i%sides) / sides
		vertices.Positions = append(vertices.Positions, around(turns, 1, 0))
		vertices.Colors = append(vertices.Colors, hue(2*turns))
	}
	return pipeline.NewUnindexedMesh(pipeline.TriangleFan, vertices)
}

func ribbon() (*pipeline.Mesh, error) {
	const steps = 120
	var vertices pipeline.Vertices
	for i := range steps + 1 {
		along := float64(i) / steps
		turns, bottom := float64(2.5*along), float64(2.5*along)
		for _, height := range []float64{bottom + .55, bottom} {
			vertices.Positions = append(vertices.Positions, around(turns, .9, height))
			vertices.Normals = append(vertices.Normals, around(turns, 1, 0))
			vertices.Colors = append(vertices.Colors, hue(along))
		}
	}
	return pipeline.NewUnindexedMesh(pipeline.TriangleStrip, vertices)
}

func spiral(topology pipeline.Topology, steps int, turns float64) (*pipeline.Mesh, error) {
	var vertices pipeline.Vertices
	for i := range steps + 1 {
		along := float64(i) / float64(steps)
		vertices.Positions = append(vertices.Positions, around(turns*along, .3+float64(.7*along), 2.6*along))
		vertices.Colors = append(vertices.Colors, hue(.55+float64(.4*along)))
	}
	return pipeline.NewUnindexedMesh(topology, vertices)
}

// around returns a point on a circle about the Y axis, counter-clockwise from above.
func around(turns, radius, height float64) [3]float32 {
	angle := 2 * math.Pi * turns
	return geom.Vec3{radius * geom.Sin(angle), height, radius * geom.Cos(angle)}.Narrow()
}

// hue goes from red through green and blue back to red in one turn.
func hue(turns float64) [4]float32 {
	rgba := white
	for i := range 3 {
		level := .55 + float64(.45*geom.Cos(2*math.Pi*(float64(turns)-float64(i)/3)))
		rgba[i] = float32(geom.DecodeSRGB(level))
	}
	return rgba
}
