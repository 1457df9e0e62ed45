package studio

import (
	"math"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/material"
)

// A fixture is a soft box as a photographer at the camera would place it.
type fixture struct {
	azimuth, elevation float64 // in degrees, from behind the camera toward its right, and above the horizon
	halfWidth          float64 // as the sine of an angle
	halfHeight         float64
	light              geom.Vec3 // what it gives a white surface that faces it
}

// The first fixture is the key light.
var fixtures = [...]fixture{
	{-42, 46, .27, .22, geom.Vec3{.72, .70, .67}},
	{72, 18, .20, .42, geom.Vec3{.23, .24, .26}},
	{145, 36, .40, .16, geom.Vec3{.30, .31, .32}},
	{-112, 10, .07, .45, geom.Vec3{.10, .10, .10}},
}

// tilt is how far the camera is taken to look down, in degrees.
const tilt = 22

// softBoxes is the built-in environment. It is a formula, so it needs no table and mirrors sharply at any size.
type softBoxes struct {
	boxes [len(fixtures)]box
	up    [3]float32
}

// A box is a fixture in the world.
type box struct {
	toward, right, up     [3]float32
	light, radiance       [3]float32
	halfWidth, halfHeight float32
}

// arrange places the boxes around a camera, and returns the key light.
func (s *softBoxes) arrange(view geom.Mat4) material.Light {
	toWorld := view.Inverse().Mul(geom.Rotate(geom.Vec3{1, 0, 0}, geom.Radians(tilt)))
	s.up = toWorld.Column(1).Unit().Narrow()
	for i, f := range fixtures {
		axes := toWorld.Mul(geom.Rotate(geom.Vec3{0, 1, 0}, geom.Radians(f.azimuth))).Mul(geom.Rotate(geom.Vec3{-1, 0, 0}, geom.Radians(f.elevation)))
		s.boxes[i] = box{
			axes.Column(2).Unit().Narrow(), axes.Column(0).Unit().Narrow(), axes.Column(1).Unit().Narrow(),
			f.light.Narrow(), f.light.Scale(math.Pi / (4 * f.halfWidth * f.halfHeight)).Narrow(),
			float32(f.halfWidth), float32(f.halfHeight),
		}
	}
	return material.Light{Color: fixtures[0].light.Scale(math.Pi).Narrow(), Direction: geom.Widen(s.boxes[0].toward).Scale(-1), Soft: true}
}

func (s *softBoxes) Diffuse(out, normals *[3]geom.Lanes, n int) { scatterBoxes(out, s, normals, n) }

func (s *softBoxes) Specular(out, directions *[3]geom.Lanes, roughness *geom.Lanes, n int) {
	mirrorBoxes(out, s, directions, roughness, n)
}
