package thumbnail

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/color"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/golden"
	"github.com/trigon/trigon/model"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/scene"
)

// drawn returns a picture that no later one overwrites, 64 pixels square unless the words say otherwise.
func drawn(t testing.TB, s *scene.Scene, words string) *Picture {
	t.Helper()
	p, err := new(Renderer).Draw(context.Background(), s, parse(t, "size=64 "+words))
	if err != nil {
		t.Fatalf("%s: %v", words, err)
	}
	return p
}

func pixel(img image.Image, x, y int) color.NRGBA {
	return color.NRGBAModel.Convert(img.At(x, y)).(color.NRGBA)
}

func wantPixel(t *testing.T, what string, img image.Image, x, y int, want color.NRGBA) {
	t.Helper()
	if got := pixel(img, x, y); got != want {
		t.Errorf("%s: pixel %d,%d is %v, want %v", what, x, y, got, want)
	}
}

func wantSame(t *testing.T, what string, want, got image.Image, options ...golden.Option) {
	t.Helper()
	if result := must(golden.Compare(want, got, options...)); !result.Match {
		t.Errorf("%s: %v", what, result)
	}
}

// covered returns the bounds and the number of the pixels that are at least half opaque.
func covered(img image.Image) (box image.Rectangle, count int) {
	for y := range img.Bounds().Dy() {
		for x := range img.Bounds().Dx() {
			if pixel(img, x, y).A >= 128 {
				box, count = box.Union(image.Rect(x, y, x+1, y+1)), count+1
			}
		}
	}
	return box, count
}

// twoWalls has a small red wall at z = 1, in front of the right half of a green one at z = -2.
func twoWalls() *scene.Scene {
	return sceneOf(node("far", wall(), unlit(0, 1, 0), move(0, 0, -2)), node("near", wall(), unlit(1, 0, 0), move(.5, 0, 1), stretch(.5, .5, 1)))
}

const faceOn = "view=front orthographic=true margin=0 tonemap=none "

var (
	red   = color.NRGBA{255, 0, 0, 255}
	green = color.NRGBA{0, 255, 0, 255}
)

func TestMarginAndZoom(t *testing.T) {
	s := sceneOf(node("", wall(), nil))
	for words, want := range map[string]image.Rectangle{
		"size=100":               image.Rect(4, 4, 96, 96),
		"size=200x100 margin=10": image.Rect(60, 10, 140, 90),
		"size=100 margin=0":      image.Rect(0, 0, 100, 100),
		"size=100 zoom=.5":       image.Rect(27, 27, 73, 73),
		"size=100 quality=3":     image.Rect(4, 4, 96, 96),
		"size=16":                image.Rect(1, 1, 15, 15),
	} {
		if got, _ := covered(drawn(t, s, words).Image); got != want {
			t.Errorf("%s: the wall covers %v, want %v", words, got, want)
		}
	}
}

func TestTheGroundShadowIsNotCutOff(t *testing.T) {
	img := drawn(t, sceneOf(node("", ring(), nil, turn(1, 0, 0, 60))), "size=200 ground-shadow=true margin=0").Image
	for i := range 200 {
		if darkest := max(pixel(img, i, 199).A, pixel(img, 0, i).A, pixel(img, 199, i).A); darkest > 8 {
			t.Fatalf("the border has an alpha of %d at %d", darkest, i)
		}
	}
	if box, _ := covered(img); max(box.Dx(), box.Dy()) < 130 {
		t.Errorf("the model spans only %v", box)
	}
}

func TestPlaceScaleAndUpAxisDoNotShow(t *testing.T) {
	want := drawn(t, chair(), "").Image
	zUp := chair(turn(1, 0, 0, 90))
	zUp.Up = geom.Vec3{0, 0, 1}
	for name, s := range map[string]*scene.Scene{
		"far": chair(move(4e6, -7e6, 1e5)), "tiny": chair(stretch(1e-9, 1e-9, 1e-9)), "huge": chair(stretch(1e20, 1e20, 1e20)), "Z up": zUp,
	} {
		wantSame(t, name, want, drawn(t, s, "").Image, golden.MaxChannelStep(1))
	}
}

func TestAReusedRendererDrawsTheSame(t *testing.T) {
	var r Renderer
	for _, words := range []string{
		"", "size=40x90 background=navy", "mode=depth", "quality=2", "mode=edges samples=1", "color-space=raw", "views=top,left", "mode=overdraw", "turntable=2", "",
	} {
		got := must(r.Draw(t.Context(), chair(), parse(t, "size=64 "+words)))
		must(r.Cover(t.Context(), got))
		wantSame(t, words, drawn(t, chair(), words).Image, got.Image)
	}
}

func TestSupersamplingLeavesNoFringe(t *testing.T) {
	img := drawn(t, sceneOf(node("", wall(), unlit(1, 0, 0), turn(0, 0, 1, 20))), "quality=3 tonemap=none").Image
	levels := map[uint8]bool{}
	for i := range 64 * 64 {
		c := pixel(img, i%64, i/64)
		if levels[c.A] = true; c.A > 0 && (c.R != 255 || c.G != 0) {
			t.Fatalf("an edge has the colour %v", c)
		}
	}
	if len(levels) <= 2*5 {
		t.Errorf("the edges have %d levels of alpha, where four samples alone give 5", len(levels))
	}
}

func TestColorAndExposure(t *testing.T) {
	wantPixel(t, "color", drawn(t, twoWalls(), faceOn+"color=#336699").Image, 8, 8, color.NRGBA{0x33, 0x66, 0x99, 255})
	dim, bright := pixel(drawn(t, chair(), "exposure=-3 tonemap=none").Image, 28, 40), pixel(drawn(t, chair(), "exposure=-2 tonemap=none").Image, 28, 40)
	if ratio := geom.SRGBTable()[bright.G] / geom.SRGBTable()[dim.G]; ratio < 1.9 || ratio > 2.1 {
		t.Errorf("one stop multiplies the light by %v", ratio)
	}
}

func TestDepthPicture(t *testing.T) {
	s := twoWalls()
	s.Roots = append(s.Roots, node("middle", wall(), nil, move(-.3, 0, 0), stretch(.2, .2, 1)))
	for _, words := range []string{faceOn + "size=80x64", "eye=0,0,10 target=0,0,0 fov=9.6 size=80x64"} {
		p := drawn(t, s, words+" mode=depth")
		img := p.Image.(*image.Gray16)
		for x, want := range map[int]int{0: 0, 12: 1, 30: 1 + 65534*2/3, 56: 65535} {
			if got := int(img.Gray16At(x, 32).Y); got < want-2 || got > want+2 || (got == 0) != (want == 0) {
				t.Errorf("%s: the depth at %d is %d, want %d", words, x, got, want)
			}
		}
		for key, z := range map[string]float64{"trigon:near": 1, "trigon:far": -2} {
			if got, want := must(strconv.ParseFloat(p.Text[key], 64)), p.Camera.Eye[2]-z; math.Abs(got-want) > 1e-3 {
				t.Errorf("%s: %s is %v, want %v", words, key, got, want)
			}
		}
	}
}

func TestIDPictureAndCover(t *testing.T) {
	var r Renderer
	p := must(r.Draw(t.Context(), twoWalls(), parse(t, faceOn+"size=80x64 mode=id")))
	var legend map[string]struct{ Node string }
	if err := json.Unmarshal([]byte(p.Text["trigon:objects"]), &legend); err != nil {
		t.Fatal(err)
	}
	coverage := must(r.Cover(t.Context(), must(new(Renderer).Draw(t.Context(), twoWalls(), parse(t, faceOn+"size=80x64 quality=2")))))
	for x, want := range map[int]string{0: "", 12: "far", 56: "near", 80: ""} {
		c := pixel(p.Image, x, 32)
		if got := legend[fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B)].Node; got != want {
			t.Errorf("the id at %d is of %q, want %q", x, got, want)
		}
		if object, ok := coverage.At(x, 32); ok != (want != "") || ok && object.Node.Name != want {
			t.Errorf("%d is covered by %v, want %q", x, object, want)
		}
	}
}

func TestTurntable(t *testing.T) {
	p := drawn(t, twoWalls(), faceOn+"turntable=4 cull=none elevation=0")
	if len(p.Frames) != 4 || p.Image != image.Image(p.Frames[0]) {
		t.Fatalf("there are %d frames", len(p.Frames))
	}
	wantPixel(t, "from the front", p.Frames[0], 42, 32, red)
	wantPixel(t, "from behind", p.Frames[2], 22, 32, green)
	if _, count := covered(p.Frames[1]); count > 64 {
		t.Errorf("edge on, %d pixels are covered", count)
	}
	front, _ := covered(p.Frames[0])
	if behind, _ := covered(p.Frames[2]); front != behind {
		t.Errorf("the framing moves from %v to %v", front, behind)
	}
}

func TestSheetOfViews(t *testing.T) {
	var r Renderer
	p := must(r.Draw(t.Context(), chair(), parse(t, "size=64 views=top,left,iso background=white")))
	sheet := p.Image.(*image.NRGBA)
	if got := sheet.Rect.Size(); got != image.Pt(192, 84) {
		t.Fatalf("the sheet is %v", got)
	}
	wantSame(t, "the second cell", drawn(t, chair(), "view=left background=white").Image, sheet.SubImage(image.Rect(64, 0, 128, 64)))
	golden.Assert(t, "labels", sheet.SubImage(image.Rect(0, 64, 192, 84)))
	if bytes.IndexFunc(sheet.Pix[64*sheet.Stride:], func(r rune) bool { return r < 0x60 }) < 0 {
		t.Error("the labels have no ink")
	}
	if object, ok := must(r.Cover(t.Context(), p)).At(64+32, 50); !ok || object.Node.Name != "seat" {
		t.Errorf("the second cell is covered by %v", object)
	}
}

func TestLinesAndPointsShowAtAnySize(t *testing.T) {
	for _, topology := range []pipeline.Topology{pipeline.Points, pipeline.LineLoop} {
		s := sceneOf(node("", must(pipeline.NewUnindexedMesh(topology, pipeline.Vertices{Positions: cubeCorners})), nil))
		for _, size := range []int{32, 512} {
			box, count := covered(drawn(t, s, fmt.Sprint("size=", size)).Image)
			if count < max(8, size*size/500) || !box.In(image.Rect(1, 1, size-1, size-1)) {
				t.Errorf("topology %d at %d: %d pixels in %v", topology, size, count, box)
			}
		}
	}
	lone := sceneOf(node("", must(pipeline.NewUnindexedMesh(pipeline.Points, pipeline.Vertices{Positions: cubeCorners[:1]})), nil))
	if _, count := covered(drawn(t, lone, "").Image); count == 0 {
		t.Error("a single point does not show")
	}
}

func TestDrawFails(t *testing.T) {
	if _, err := new(Renderer).Draw(t.Context(), sceneOf(), Options{}); !errors.Is(err, model.ErrBroken) {
		t.Errorf("an empty scene gives %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := new(Renderer).Draw(ctx, chair(), Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled context gives %v", err)
	}
}

func TestWarnings(t *testing.T) {
	s := chair()
	s.Warnings = []string{"from the loader"}
	for words, want := range map[string]string{"": "from the loader", "eye=0,0,9 target=0,0,10": "outside the camera's view", "lights=file": "has no lights"} {
		if got := drawn(t, s, words).Warnings; len(got) > 2 || !strings.Contains(got[len(got)-1], want) {
			t.Errorf("%s gives %q, want %q", words, got, want)
		}
	}
}

func TestACollapsedCameraIsAnError(t *testing.T) {
	s := chair()
	s.Roots = append(s.Roots, &scene.Node{Transform: stretch(0, 0, 0), Camera: &scene.Camera{FieldOfView: 1, Near: 1, Far: 9}})
	if _, err := new(Renderer).Draw(t.Context(), s, Options{Camera: "0"}); !errors.Is(err, model.ErrBroken) {
		t.Errorf("got %v", err)
	}
}
