package pipeline_test

import (
	"encoding/binary"
	"image"
	"image/color"
	"math"
	"slices"
	"testing"

	"github.com/trigon/trigon/cull"
	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/golden"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/texture"
)

// Each classic scene has a golden, and an assertion that does not rest on it.

var (
	red, green, blue, yellow = [4]float32{1, 0, 0, 1}, [4]float32{0, 1, 0, 1}, [4]float32{0, 0, 1, 1}, [4]float32{1, 1, 0, 1}

	cubeIndices = []uint16{0, 1, 2, 2, 3, 0, 1, 5, 6, 6, 2, 1, 7, 6, 5, 5, 4, 7, 4, 0, 3, 3, 7, 4, 4, 5, 1, 1, 0, 4, 3, 2, 6, 6, 7, 3}
)

func cubeVertices() (v pipeline.Vertices) {
	v.Positions = [][3]float32{{-1, -1, 1}, {1, -1, 1}, {1, 1, 1}, {-1, 1, 1}, {-1, -1, -1}, {1, -1, -1}, {1, 1, -1}, {-1, 1, -1}}
	for _, p := range v.Positions {
		v.Colors = append(v.Colors, [4]float32{max(p[0], 0), max(p[1], 0), max(p[2], 0), 1})
	}
	return v
}

func lookingFrom(eye geom.Vec3) *pipeline.Frame {
	f := newSheet()
	f.Camera = pipeline.Camera{View: geom.LookAt(eye, geom.Vec3{}, geom.Vec3{0, 1, 0}), Projection: geom.Perspective(.8, 1, .1, 20)}
	return f
}

func picture(t *testing.T, f *pipeline.Frame, m *pipeline.Mesh, state pipeline.State) *image.NRGBA {
	t.Helper()
	f.Draw(m, material.Unlit{}, state)
	return checked(f.Render(t.Context()))
}

func countDrawn(img *image.NRGBA) (n int) {
	for i := 3; i < len(img.Pix); i += 4 {
		n += min(int(img.Pix[i]), 1)
	}
	return n
}

func TestClassicTriangleOfThreeColors(t *testing.T) {
	v := pipeline.Vertices{Positions: [][3]float32{{0, 0, .5}, {0, 96, .5}, {96, 0, .5}}, Colors: [][4]float32{red, green, blue}}
	img := picture(t, newSheet(), checked(pipeline.NewUnindexedMesh(pipeline.Triangles, v)), pipeline.State{Cull: cull.Back})
	wantPixels(t, img, func(x, y int) [4]float64 {
		if x+y >= 95 { // centres on the long edge are on a right edge, and so outside
			return [4]float64{}
		}
		g, b := (float64(y)+.5)/96, (float64(x)+.5)/96
		return [4]float64{1 - g - b, g, b, 1}
	})
	golden.Assert(t, "triangle", img)
}

func TestClassicLineOfTwoColors(t *testing.T) {
	v := pipeline.Vertices{Positions: [][3]float32{{8, 20, .5}, {88, 60, .5}}, Colors: [][4]float32{red, blue}}
	img := picture(t, newSheet(), checked(pipeline.NewMesh(pipeline.Lines, v, []uint8{0, 1})), pipeline.State{})
	wantPixels(t, img, func(x, y int) [4]float64 {
		along := (float64(x) + .5 - 8) / 80
		if along < 0 || along > 1 || y != int(20+40*along) {
			return [4]float64{}
		}
		return [4]float64{1 - along, 0, along, 1}
	})
	golden.Assert(t, "line", img)
}

func unrolled[T any](values []T, indices []uint16) (list []T) {
	for _, i := range indices {
		list = append(list, values[i])
	}
	return list
}

func TestClassicSquareInThreeForms(t *testing.T) {
	v := pipeline.Vertices{Positions: [][3]float32{{16, 16, .5}, {16, 80, .5}, {80, 16, .5}, {80, 80, .5}}, Colors: [][4]float32{red, green, blue, yellow}}
	indices, state := []uint16{0, 1, 3, 0, 3, 2}, pipeline.State{Cull: cull.Back}
	img := picture(t, newSheet(), checked(pipeline.NewMesh(pipeline.Triangles, v, indices)), state)
	six := pipeline.Vertices{Positions: unrolled(v.Positions, indices), Colors: unrolled(v.Colors, indices)}
	wantSame(t, picture(t, newSheet(), checked(pipeline.NewUnindexedMesh(pipeline.Triangles, six)), state), img)
	wantSame(t, picture(t, newSheet(), checked(pipeline.NewMesh(pipeline.TriangleFan, v, []uint32{0, 1, 3, 2})), state), img)
	if countDrawn(img) != 64*64 {
		t.Error("pixels drawn:", countDrawn(img))
	}
	golden.Assert(t, "square", img)
}

func TestClassicCube(t *testing.T) {
	cube := checked(pipeline.NewMesh(pipeline.Triangles, cubeVertices(), cubeIndices))
	for eye, faces := range map[geom.Vec3]int{{3, 2.5, 4}: 3, {-4, -3, -2}: 3, {4, 0, 4}: 2, {0, 0, -5}: 1} {
		f := lookingFrom(eye)
		culled := picture(t, f, cube, pipeline.State{Cull: cull.Back})
		if stats := f.Stats(); stats.Drawn != 2*faces || stats.Culled != 12-2*faces || stats.Triangles != 12 {
			t.Errorf("from %v, %d faces should survive: %+v", eye, faces, stats)
		}
		wantSame(t, picture(t, f, cube, pipeline.State{}), culled)
	}
	golden.Assert(t, "cube", picture(t, lookingFrom(geom.Vec3{3, 2.5, 4}), cube, pipeline.State{Cull: cull.Back}))
}

func TestClassicCubeWoundTheOtherWay(t *testing.T) {
	reversed := slices.Clone(cubeIndices)
	for i := 0; i < len(reversed); i += 3 {
		reversed[i+1], reversed[i+2] = reversed[i+2], reversed[i+1]
	}
	f := lookingFrom(geom.Vec3{3, 2.5, 4})
	cube, other := checked(pipeline.NewMesh(pipeline.Triangles, cubeVertices(), cubeIndices)), checked(pipeline.NewMesh(pipeline.Triangles, cubeVertices(), reversed))
	inside := picture(t, f, other, pipeline.State{Cull: cull.Back})
	wantSame(t, inside, picture(t, f, cube, pipeline.State{Cull: cull.Front}))
	wantSame(t, picture(t, f, other, pipeline.State{Cull: cull.Back, Front: cull.Clockwise}), picture(t, f, cube, pipeline.State{Cull: cull.Back}))
	mirror := geom.Scale(geom.Vec3{-1, 1, 1})
	wantSame(t, picture(t, f, cube, pipeline.State{Cull: cull.Back, Transform: mirror}), picture(t, f, cube, pipeline.State{Transform: mirror}))
	golden.Assert(t, "cube-inside-out", inside)
}

func TestClassicCameraInsideTheCube(t *testing.T) {
	f, cube := lookingFrom(geom.Vec3{.6, .5, .8}), checked(pipeline.NewMesh(pipeline.Triangles, cubeVertices(), cubeIndices))
	walls := picture(t, f, cube, pipeline.State{Cull: cull.Front})
	if f.Stats().Clipped == 0 || countDrawn(walls) != sheetSize*sheetSize || countDrawn(picture(t, f, cube, pipeline.State{Cull: cull.Back})) != 0 {
		t.Error("backs should fill the picture, clipped, and no front should show")
	}
	golden.Assert(t, "cube-from-within", walls)
}

func TestClassicOneSidedWall(t *testing.T) {
	wall := checked(pipeline.NewMesh(pipeline.Triangles, cubeVertices(), cubeIndices[:6]))
	front, behind := lookingFrom(geom.Vec3{2, 1, 5}), lookingFrom(geom.Vec3{2, 1, -3})
	seen, twoSided := picture(t, front, wall, pipeline.State{Cull: cull.Back}), picture(t, behind, wall, pipeline.State{})
	wantSame(t, picture(t, front, wall, pipeline.State{}), seen)
	if countDrawn(seen) < 1000 || countDrawn(twoSided) < 1000 || countDrawn(picture(t, behind, wall, pipeline.State{Cull: cull.Back})) != 0 {
		t.Error("the wall should vanish only from behind, with culling")
	}
	golden.Assert(t, "wall-front", seen)
	golden.Assert(t, "wall-behind", twoSided)
}

// tube is an open cylinder as a strip, red above and blue below.
func tube() (v pipeline.Vertices) {
	for i := range 25 {
		angle := float64(i%24) * (math.Pi / 12)
		x, z := float32(geom.Sin(angle)), float32(geom.Cos(angle))
		v.Positions, v.Colors = append(v.Positions, [3]float32{x, .8, z}, [3]float32{x, -.8, z}), append(v.Colors, red, blue)
	}
	return v
}

func TestClassicOpenCylinderFromAbove(t *testing.T) {
	f, cylinder := lookingFrom(geom.Vec3{0, 4, 2}), checked(pipeline.NewUnindexedMesh(pipeline.TriangleStrip, tube()))
	outer, both := picture(t, f, cylinder, pipeline.State{Cull: cull.Back}), picture(t, f, cylinder, pipeline.State{})
	// This pixel looks through the mouth at the far wall's inner side.
	if outer.NRGBAAt(48, 22).A != 0 || both.NRGBAAt(48, 22).A != 255 || outer.NRGBAAt(48, 72) != both.NRGBAAt(48, 72) || outer.NRGBAAt(48, 72).A == 0 {
		t.Error("culling should take the far wall and leave the near one")
	}
	golden.Assert(t, "cylinder-culled", outer)
	golden.Assert(t, "cylinder", both)
}

func TestClassicStripEqualsItsList(t *testing.T) {
	f, state := lookingFrom(geom.Vec3{1, 1, 4}), pipeline.State{Cull: cull.Back}
	list := []uint16{0, 1, 2, 1, 3, 2, 2, 3, 4, 6, 7, 8, 7, 9, 8, 44, 45, 46, 45, 47, 46}
	img := picture(t, f, checked(pipeline.NewMesh(pipeline.Triangles, tube(), list)), state)
	restarted := []uint8{0, 1, 2, 3, 4, 255, 6, 7, 8, 9, 255, 255, 44, 45, 46, 47}
	joined := []uint32{0, 1, 2, 3, 4, 4, 4, 6, 6, 7, 8, 9, 9, 44, 44, 45, 46, 47}
	wantSame(t, picture(t, f, checked(pipeline.NewMesh(pipeline.TriangleStrip, tube(), restarted)), state), img)
	wantSame(t, picture(t, f, checked(pipeline.NewMesh(pipeline.TriangleStrip, tube(), joined)), state), img)
	if f.Stats().Drawn != 7 {
		t.Errorf("all 7 triangles face the camera: %+v", f.Stats())
	}
	golden.Assert(t, "strip", img)
}

func TestClassicTexturedQuadFromAStridedArray(t *testing.T) {
	// Each vertex is a position, a normal, a colour and a UV.
	data := checked(binary.Append(nil, binary.LittleEndian, []float32{
		16, 16, .5, 0, 0, 1, 1, 1, .6, 0, 0,
		16, 80, .5, 0, 0, 1, 1, 1, .6, 0, 1,
		80, 80, .5, 0, 0, 1, 1, 1, .6, 1, 1,
		80, 16, .5, 0, 0, 1, 1, 1, .6, 1, 0,
	}))
	v := checked(pipeline.Layout{
		Stride: 44, Position: pipeline.Element{Size: 3}, Normal: pipeline.Element{Offset: 12, Size: 3},
		Color: pipeline.Element{Offset: 24, Size: 3}, UV: pipeline.Element{Offset: 36, Size: 2},
	}.Vertices(data))
	texels := image.NewNRGBA(image.Rect(0, 0, 4, 4))
	for i := range 16 {
		texels.SetNRGBA(i%4, i/4, color.NRGBA{uint8(i % 4 * 85), uint8(i / 4 * 85), 255, 255})
	}
	f := newSheet()
	shader := material.Unlit{Map: material.Map{Texture: texture.New(texels), Sampler: texture.Sampler{Magnify: texture.Nearest}}}
	f.Draw(checked(pipeline.NewUnindexedMesh(pipeline.TriangleFan, v)), shader, pipeline.State{Cull: cull.Back})
	img := checked(f.Render(t.Context()))
	wantPixels(t, img, func(x, y int) [4]float64 {
		if !image.Pt(x, y).In(image.Rect(16, 16, 80, 80)) {
			return [4]float64{}
		}
		return [4]float64{float64(x/16-1) / 3, float64(y/16-1) / 3, .6, 1}
	})
	golden.Assert(t, "textured-quad", img)
}
