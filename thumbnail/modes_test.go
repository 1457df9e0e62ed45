package thumbnail

import (
	"image"
	"image/color"
	"testing"

	"github.com/trigon/trigon/golden"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/texture"
)

func TestWindingMode(t *testing.T) {
	for words, blue := range map[string]bool{"view=front": true, "view=back": false, "view=back cull=back": false, "view=front front-face=cw": false} {
		p := drawn(t, sceneOf(node("", wall(), unlit(1, 1, 1))), "mode=winding "+words)
		if c := pixel(p.Image, 32, 20); c.A != 255 || (c.B > c.R) != blue || p.Warnings != nil {
			t.Errorf("%s gives %v and %q", words, c, p.Warnings)
		}
	}
}

func TestNormalsMode(t *testing.T) {
	img := drawn(t, sceneOf(node("", cube(), nil)), "mode=normals orthographic=true azimuth=30 elevation=0").Image
	// The front face's normal is (-sin 30, 0, cos 30) to the camera, and the right face's (cos 30, 0, sin 30).
	for x, want := range map[int][3]float64{16: {63.75, 127.5, 237.9}, 52: {237.9, 127.5, 191.25}} {
		c := pixel(img, x, 32)
		near(t, "a normal", [3]float64{float64(c.R), float64(c.G), float64(c.B)}, want, 1)
	}
}

func TestOverdrawMode(t *testing.T) {
	img := drawn(t, twoWalls(), faceOn+"size=80x64 mode=overdraw background=black").Image
	for x, want := range map[int]color.NRGBA{0: {0, 0, 0, 255}, 12: {40, 80, 200, 255}, 56: {20, 160, 170, 255}} {
		wantPixel(t, "overdraw", img, x, 32, want)
	}
}

func TestUVMode(t *testing.T) {
	img := drawn(t, sceneOf(node("", wall(), nil)), faceOn+"mode=uv").Image
	origin, next, alongU, alongV := pixel(img, 2, 2), pixel(img, 6, 2), pixel(img, 62, 2), pixel(img, 2, 62)
	if origin.R <= next.R+100 || alongU.R <= alongU.G+100 || alongV.G <= alongV.R+100 {
		t.Errorf("the corners are %v, %v and %v, and the second square %v", origin, alongU, alongV, next)
	}
}

func TestWiresAndEdges(t *testing.T) {
	s := sceneOf(node("far", wall(), unlit(0, 1, 0), move(0, 0, -1)), node("near", wall(), unlit(1, 0, 0), turn(0, 0, 1, 90), stretch(.5, .5, 1)))
	const words = faceOn + "samples=1 line-width=2 "
	wires, edges := drawn(t, s, words+"mode=wireframe color=lime").Image, drawn(t, s, words+"mode=edges").Image
	ink, _ := Color("#1c2430").nrgba()
	for _, c := range []struct {
		what         string
		x, y         int
		wires, edges color.NRGBA
	}{
		{"a face", 8, 32, color.NRGBA{}, green},
		{"a visible edge", 55, 8, green, ink},
		{"a hidden edge", 41, 22, green, red},
	} {
		wantPixel(t, c.what+" in wireframe", wires, c.x, c.y, c.wires)
		wantPixel(t, c.what+" in edges", edges, c.x, c.y, c.edges)
	}
}

func TestHiddenEdgesStayHiddenFromInsideAScene(t *testing.T) {
	s := sceneOf(node("far", wall(), unlit(0, 1, 0), move(0, 0, -1)), node("near", wall(), unlit(1, 0, 0), turn(0, 0, 1, 90)), node("behind", wall(), nil, move(0, 0, 9)))
	wantPixel(t, "over the far diagonal", drawn(t, s, "eye=0,0,3 target=0,0,0 mode=edges line-width=3 tonemap=none").Image, 41, 22, red)
}

func TestCutOutsKeepTheirHoles(t *testing.T) {
	half := image.NewNRGBA(image.Rect(0, 0, 2, 1))
	half.SetNRGBA(0, 0, red)
	leaf := unlit(1, 1, 1)
	leaf.Alpha, leaf.ColorMap = material.Mask, material.Map{Texture: texture.New(half)}
	for _, mode := range []string{"normals", "winding", "id", "depth"} {
		img := drawn(t, sceneOf(node("", wall(), leaf)), faceOn+"background=black mode="+mode).Image
		if black := (color.NRGBA{A: 255}); mode != "depth" && pixel(img, 16, 32) == black || pixel(img, 48, 32) != black {
			t.Errorf("%s: the leaf is %v and its hole %v", mode, pixel(img, 16, 32), pixel(img, 48, 32))
		}
	}
}

func TestModeGoldens(t *testing.T) {
	for _, mode := range []string{"wireframe", "normals", "winding", "overdraw", "depth", "id"} {
		golden.Assert(t, mode, drawn(t, chair(), "size=96 mode="+mode).Image)
	}
}
