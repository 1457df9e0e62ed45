package thumbnail

import (
	"errors"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/model"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/scene"
)

func frame(t testing.TB, s *scene.Scene, words string) (*stage, shot) {
	o := parse(t, words).resolved()
	st := must(newStage(s, o))
	return st, must(st.shoot(o))
}

func cameraOf(t testing.TB, s *scene.Scene, words string) Camera {
	st, shot := frame(t, s, words)
	return shot.describe(st.root)
}

func TestFramingIsTightAndCentred(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		size := math.Pow(10, rapid.Float64Range(-6, 6).Draw(r, "size"))
		far := size * rapid.Float64Range(-1e6, 1e6).Draw(r, "far")
		s := chair(move(far, -far, 0), turn(1, 2, 3, rapid.Float64Range(0, 360).Draw(r, "turn")),
			stretch(size, size*rapid.Float64Range(.01, 100).Draw(r, "stretch"), size))
		words := rapid.SampledFrom([]string{"", "fov=10", "fov=100", "orthographic=true", "view=top", "turntable=7", "turntable=3 fov=60"}).Draw(r, "options")
		st, shot := frame(t, s, "size=400x200 margin=10 "+words)
		box := geom.EmptyBox()
		for _, spin := range spins(parse(t, words).Turntable) {
			box = box.Union(st.extent(shot.projection.Mul(shot.view).Mul(spin)))
		}
		centre := box.Center()
		if filled := max(box.Max[0]/.9, box.Max[1]/.8); math.Abs(filled-1) > 1e-3 || math.Abs(centre[0])+math.Abs(centre[1]) > 1e-3 || box.Min[2] < -1 || box.Max[2] > 1 {
			r.Fatalf("the model spans %v", box)
		}
	})
}

func TestViewsAndUpAxes(t *testing.T) {
	for words, want := range map[string][2]geom.Vec3{ // forward and up
		"view=front":              {{0, 0, -1}, {0, 1, 0}},
		"view=back":               {{0, 0, 1}, {0, 1, 0}},
		"view=right":              {{-1, 0, 0}, {0, 1, 0}},
		"view=left":               {{1, 0, 0}, {0, 1, 0}},
		"view=top":                {{0, -1, 0}, {0, 0, -1}},
		"view=bottom":             {{0, 1, 0}, {0, 0, 1}},
		"view=iso":                {geom.Vec3{-1, -1, -1}.Unit(), geom.Vec3{-1, 2, -1}.Unit()},
		"azimuth=90 elevation=0":  {{-1, 0, 0}, {0, 1, 0}},
		"view=front up=z":         {{0, 1, 0}, {0, 0, 1}},
		"view=top up=z":           {{0, 0, -1}, {0, 1, 0}},
		"view=front up=x":         {{0, 0, -1}, {1, 0, 0}},
		"view=front up=-y":        {{0, 0, 1}, {0, -1, 0}},
		"eye=5,9,0 target=5,1,0":  {{0, -1, 0}, {0, 0, -1}},
		"eye=9,1,2 target=-3,1,2": {{-1, 0, 0}, {0, 1, 0}},
	} {
		camera := cameraOf(t, chair(), words)
		near(t, words+": forward", camera.Forward, want[0], 1e-6)
		near(t, words+": up", camera.Up, want[1], 1e-6)
	}
}

func TestGivenCamerasAreKept(t *testing.T) {
	camera := cameraOf(t, chair(move(100, 0, 0)), "eye=103,4,12 fov=50 size=200x100")
	near(t, "the eye", camera.Eye, geom.Vec3{103, 4, 12}, 1e-9)
	if math.Abs(camera.FieldOfView-50) > 1e-6 || camera.Shift != [2]float64{} {
		t.Errorf("with an eye: %+v", camera)
	}
	if camera := cameraOf(t, chair(), "fov=50"); math.Abs(camera.FieldOfView-50) > .01 {
		t.Errorf("framed at 50 degrees: %+v", camera)
	}
	st, shot := frame(t, chair(), "target=1,1,1")
	at := shot.projection.Mul(shot.view).Mul(st.root).Point(geom.Vec3{1, 1, 1})
	near(t, "the target", geom.Vec3{at[0], at[1]}, geom.Vec3{}, 1e-9)
}

func TestFileCameras(t *testing.T) {
	s := chair()
	s.Roots = append(s.Roots,
		&scene.Node{Name: "tripod", Transform: move(1, 2, 9).Mul(stretch(3, 3, 3)), Camera: &scene.Camera{Name: "0", Index: 1, HalfHeight: 4, Far: 99}},
		&scene.Node{Transform: move(0, 0, 7), Camera: &scene.Camera{Name: "wide", FieldOfView: 1, Near: .1, Far: math.Inf(1)}})
	for name, want := range map[string]geom.Vec3{"0": {0, 0, 7}, "wide": {0, 0, 7}, "1": {1, 2, 9}, "tripod": {1, 2, 9}} {
		near(t, "camera "+name, cameraOf(t, s, "camera="+name).Eye, want, 1e-9)
	}
	if got := cameraOf(t, s, "camera=1").HalfHeight; math.Abs(got-4) > 1e-9 {
		t.Errorf("the half height is %v, want 4", got)
	}
	_, err := must(newStage(s, Options{})).shoot(Options{Camera: "tele"}.resolved())
	if !errors.Is(err, model.ErrBroken) || !strings.Contains(err.Error(), `1 "0" or 0 "wide"`) {
		t.Errorf("an unknown camera gives %v", err)
	}
}

func TestFlatModelsAreSeenFromTheirFace(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		angle := rapid.OneOf(rapid.Float64Range(0, 360), rapid.SampledFrom([]float64{0, 90, 180, 270}))
		pose := turn(0, 1, 0, angle.Draw(r, "yaw")).Mul(turn(1, 0, 0, angle.Draw(r, "pitch"))).Mul(turn(0, 0, 1, angle.Draw(r, "roll")))
		facing := func(s *scene.Scene) float64 { return -cameraOf(t, s, "").Forward.Dot(pose.Column(2)) }
		if got := facing(sceneOf(node("sheet", wall(), unlit(1, 1, 1), pose, stretch(3, 1, 1)))); got < .999 {
			r.Fatalf("a one-sided sheet faces the camera by %v", got)
		}
		if got := facing(sceneOf(node("plate", cube(), nil, pose, stretch(2, 1, .05)))); math.Abs(got) < .65 {
			r.Fatalf("a plate faces the camera by %v", got)
		}
	})
	if got, want := must(newStage(chair(), Options{})).aim(Options{}), threeQuarter; got != want {
		t.Errorf("a solid is seen from %v, want %v", got, want)
	}
}

func TestCullingWarning(t *testing.T) {
	oneSided := func(transforms ...geom.Mat4) *scene.Scene {
		return sceneOf(node("", wall(), unlit(1, 1, 1), transforms...))
	}
	for _, c := range []struct {
		scene *scene.Scene
		words string
		warns bool
	}{
		{oneSided(), "view=back", true},
		{oneSided(), "view=front front-face=cw", true},
		{oneSided(), "view=front cull=front", true},
		{oneSided(), "", false},
		{oneSided(stretch(-1, 1, 1)), "view=front", false},
		{oneSided(), "view=back cull=none", false},
		{sceneOf(node("", wall(), nil)), "view=back", false},
		{sceneOf(node("", cube(), unlit(1, 1, 1))), "view=front", false}, // 10 of its 12 triangles are culled
	} {
		st, shot := frame(t, c.scene, c.words)
		if got := st.cullingWarning(shot, parse(t, c.words).resolved()); strings.Contains(got, "--cull none") != c.warns {
			t.Errorf("%s: the warning is %q", c.words, got)
		}
	}
}

func TestWarningOfHoles(t *testing.T) {
	for words, c := range map[string]struct {
		indices []uint8
		warns   bool
	}{
		"view=front":           {[]uint8{0, 1, 2, 1, 2, 3}, true},
		"view=front cull=none": {[]uint8{0, 1, 2, 1, 2, 3}, false},
		"view=front cull=back": {[]uint8{0, 1, 2, 2, 1, 3}, false},
		"view=back":            {[]uint8{0, 1, 2, 2, 1, 3, 2, 1, 0, 3, 1, 2}, false}, // a sheet with two sides
	} {
		corners := pipeline.Vertices{Positions: [][3]float32{{-1, -1, 0}, {1, -1, 0}, {-1, 1, 0}, {1, 1, 0}}}
		square := must(pipeline.NewMesh(pipeline.Triangles, corners, c.indices))
		if got := drawn(t, sceneOf(node("", square, unlit(1, 1, 1))), words).Warnings; (len(got) > 0) != c.warns {
			t.Errorf("%s: the warnings are %q", words, got)
		}
	}
}
