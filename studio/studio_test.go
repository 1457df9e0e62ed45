package studio

import (
	"context"
	"errors"
	"image"
	"image/color"
	"math"
	"slices"
	"testing"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/golden"
	"github.com/trigon/trigon/internal/props"
	"github.com/trigon/trigon/internal/simd"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/scene"
	"github.com/trigon/trigon/texture"
)

var (
	ball, square = props.Sphere(24), props.Square()
	flat         = geom.Rotate(geom.Vec3{1, 0, 0}, -math.Pi/2)
	above        = pipeline.Camera{View: geom.LookAt(geom.Vec3{0, 3, 6}, geom.Vec3{}, geom.Vec3{0, 1, 0}), Projection: geom.Perspective(.6, 1, 1, 20)}
	ahead        = pipeline.Camera{Projection: geom.Orthographic(-2, 2, -2, 2, -9, 9)}
)

func place(mesh *pipeline.Mesh, m *material.PBR, at geom.Vec3, size float64, turn geom.Mat4) *scene.Node {
	transform := geom.Translate(at).Mul(turn.OrIdentity()).Mul(geom.Scale(geom.Vec3{size, size, size}))
	return &scene.Node{Transform: transform, Parts: []scene.Part{{Mesh: mesh, Material: m}}}
}

func paint(r, g, b, metallic, roughness float32) *material.PBR {
	m := material.NewPBR([4]float32{r, g, b, 1})
	m.Metallic, m.Roughness = metallic, roughness
	return m
}

func glass(r, g, b, thickness float32) *material.PBR {
	m := paint(r, g, b, 0, 0)
	m.Transmission = material.NewTransmission(1)
	m.Transmission.Thickness = thickness
	return m
}

// A sitting is a picture to take.
type sitting struct {
	studio *Studio
	frame  *pipeline.Frame
	root   geom.Mat4
	look   Look
}

func frameOf(side int, camera pipeline.Camera) *pipeline.Frame {
	return &pipeline.Frame{Width: side, Height: side, Samples: 4, Camera: camera}
}

func (s sitting) take(t testing.TB, nodes ...*scene.Node) *image.NRGBA {
	t.Helper()
	if s.studio == nil {
		s.studio = new(Studio)
	}
	painter := &scene.Painter{Root: s.root, Default: DefaultMaterial()}
	if err := s.studio.Paint(t.Context(), s.frame, painter, &scene.Scene{Roots: nodes}, s.look); err != nil {
		t.Fatal(err)
	}
	img, err := s.frame.Render(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return img
}

// seen returns the pixel that shows a point.
func seen(img *image.NRGBA, camera pipeline.Camera, point geom.Vec3) color.NRGBA {
	at := camera.ToScreen(img.Rect).Point(point)
	return img.NRGBAAt(int(at[0]), int(at[1]))
}

func stillLife() []*scene.Node {
	return []*scene.Node{
		place(props.Knot(10), nil, geom.Vec3{-.3, .25, -.4}, 1.1, geom.Mat4{}),
		place(ball, paint(1, .7, .3, 1, .1), geom.Vec3{1, -.2, .2}, .5, geom.Mat4{}),
		place(ball, glass(.8, 1, .9, .6), geom.Vec3{-.2, -.2, 1}, .5, geom.Mat4{}),
	}
}

func TestGoldens(t *testing.T) {
	golden.Assert(t, "studio", sitting{frame: frameOf(128, above), look: Look{GroundShadow: true}}.take(t, stillLife()...))
	floor := place(square, paint(.7, .7, .7, 0, 1), geom.Vec3{0, -.7, 0}, 1.6, flat)
	golden.Assert(t, "panorama", sitting{frame: frameOf(128, above), look: Look{Panorama: sunny()}}.take(t, append(stillLife(), floor)...))
}

func TestSamePixelsOnEveryBackEndAndAfterAnyPicture(t *testing.T) {
	defer func(path simd.Path) { simd.Active = path }(simd.Active)
	// The wall reaches past the picture's borders, and the width is no whole number of vectors.
	nodes := append(stillLife(), place(square, nil, geom.Vec3{2, 1, -1}, 1.7, geom.Mat4{}))
	for _, look := range []Look{{GroundShadow: true}, {Panorama: sunny()}} {
		frame := &pipeline.Frame{Width: 101, Height: 90, Samples: 4, Camera: above}
		want, used := sitting{frame: frame, look: look}.take(t, nodes...), new(Studio)
		sitting{studio: used, frame: frameOf(150, ahead), look: look}.take(t, nodes...)
		for i, path := range simd.Available() {
			simd.Active, frame.Threads = path, i+1
			if got := (sitting{studio: used, frame: frame, look: look}).take(t, nodes...); !slices.Equal(got.Pix, want.Pix) {
				t.Errorf("%v on %d threads differs", path, frame.Threads)
			}
		}
	}
}

// What is convex hides no light from itself, so any change is acne, noise or a halo.
func TestNothingDarkensConvexOrDistantThings(t *testing.T) {
	for name, nodes := range map[string][]*scene.Node{
		"a ball":  {place(props.Sphere(48), nil, geom.Vec3{}, 1.5, geom.Mat4{})},
		"a floor": {place(square, nil, geom.Vec3{}, 1.5, flat)},
		"a ball far before a wall": {
			place(ball, nil, geom.Vec3{0, 1, 2}, .3, geom.Mat4{}), place(square, nil, geom.Vec3{0, -.5, -1}, 1.2, geom.Mat4{}),
		},
	} {
		for _, side := range []int{96, 700} {
			bare := sitting{frame: frameOf(side, above), look: Look{NoShadow: true, NoOcclusion: true}}.take(t, nodes...)
			result, err := golden.Compare(bare, sitting{frame: frameOf(side, above)}.take(t, nodes...), golden.MaxChannelStep(4))
			if err != nil || !result.Match {
				t.Errorf("%s at %d pixels: %v, %v", name, side, result, err)
			}
		}
	}
}

func TestShadowFallsAwayFromTheKeyLight(t *testing.T) {
	toward := new(softBoxes).arrange(above.View).Direction.Scale(-1)
	cutOut, veil, solid := paint(1, 1, 1, 0, 1), paint(1, 1, 1, 0, 1), paint(1, 1, 1, 0, 1)
	cutOut.Alpha, cutOut.ColorMap.Texture = material.Mask, texture.New(image.NewNRGBA(image.Rect(0, 0, 1, 1)))
	veil.Alpha, veil.Color[3], solid.Alpha = material.Blend, .3, material.Blend
	for name, c := range map[string]struct {
		m     *material.PBR
		casts bool
	}{"opaque": {nil, true}, "blended but solid": {solid, true}, "cut out": {cutOut, false}, "a veil": {veil, false}, "glass": {glass(1, 1, 1, 0), false}} {
		nodes := []*scene.Node{place(square, nil, geom.Vec3{}, 2, flat), place(ball, c.m, toward.Scale(1.3), .4, geom.Mat4{})}
		img, bare := sitting{frame: frameOf(96, above), look: Look{NoOcclusion: true}}.take(t, nodes...), sitting{frame: frameOf(96, above), look: Look{NoOcclusion: true, NoShadow: true}}.take(t, nodes...)
		if under, open := seen(img, above, geom.Vec3{}).G, seen(bare, above, geom.Vec3{}).G; c.casts && under > open-30 || !c.casts && under != open {
			t.Errorf("%s: the floor is %d under it, and %d without shadows", name, under, open)
		}
		if aside := (geom.Vec3{1, 0, 1}); seen(img, above, aside) != seen(bare, above, aside) {
			t.Errorf("%s shades the floor beside it", name)
		}
	}
}

func TestOcclusionDeepensTowardACorner(t *testing.T) {
	nodes := []*scene.Node{place(square, nil, geom.Vec3{0, 0, 2}, 2, flat), place(square, nil, geom.Vec3{0, 2, 0}, 2, geom.Mat4{})}
	for _, camera := range []pipeline.Camera{above, {View: above.View, Projection: ahead.Projection}} {
		img := sitting{frame: frameOf(256, camera), look: Look{NoShadow: true}}.take(t, nodes...)
		bare := sitting{frame: frameOf(256, camera), look: Look{NoShadow: true, NoOcclusion: true}}.take(t, nodes...)
		var loss []int
		for _, height := range []float64{1.2, .3, .12, .02} {
			at := geom.Vec3{0, height, 0}
			loss = append(loss, int(seen(bare, camera, at).G)-int(seen(img, camera, at).G))
			if left := seen(img, camera, geom.Vec3{-.05, height, 0}).G; max(left, seen(img, camera, at).G)-min(left, seen(img, camera, at).G) > 1 {
				t.Errorf("the wall is uneven at a height of %v", height)
			}
		}
		if loss[0] != 0 || !slices.IsSorted(loss) || loss[3] < 8 {
			t.Errorf("toward the floor the wall loses %v", loss)
		}
	}
}

func TestGroundShadow(t *testing.T) {
	node := place(ball, nil, geom.Vec3{}, 1, geom.Mat4{})
	img := sitting{frame: frameOf(128, above), look: Look{GroundShadow: true}}.take(t, node)
	near, far := seen(img, above, geom.Vec3{0, -1, .6}), seen(img, above, geom.Vec3{0, -1, 1.1})
	if near.A <= far.A || far.A == 0 || near.A == 255 || near != (color.NRGBA{A: near.A}) {
		t.Errorf("the shadow is %v near the ball and %v farther off", near, far)
	}
	close := pipeline.Camera{View: above.View, Projection: geom.Perspective(.33, 1, 1, 20)}
	img = sitting{frame: frameOf(64, close), look: Look{GroundShadow: true}}.take(t, node)
	for i := range 64 {
		if img.NRGBAAt(i, 63).A|img.NRGBAAt(0, i).A|img.NRGBAAt(63, i).A != 0 {
			t.Fatalf("the border cuts the shadow off at %d", i)
		}
	}
	below := pipeline.Camera{View: geom.LookAt(geom.Vec3{0, -3, 6}, geom.Vec3{}, geom.Vec3{0, 1, 0}), Projection: above.Projection}
	with, without := sitting{frame: frameOf(64, below), look: Look{GroundShadow: true}}.take(t, node), sitting{frame: frameOf(64, below)}.take(t, node)
	if !slices.Equal(with.Pix, without.Pix) {
		t.Error("the floor shows from below")
	}
}

func TestGlassShowsWhatIsBehindIt(t *testing.T) {
	pane := func(m *material.PBR, z float64) *scene.Node {
		return place(square, m, geom.Vec3{0, 0, z}, 1, geom.Mat4{})
	}
	middle := func(background [4]float32, nodes ...*scene.Node) color.NRGBA {
		frame := frameOf(32, ahead)
		frame.Background = background
		return sitting{frame: frame}.take(t, nodes...).NRGBAAt(16, 16)
	}
	clear, red := glass(1, 1, 1, 0), paint(1, 0, 0, 0, 1)
	red.Unlit = true
	if c := middle([4]float32{}, pane(clear, 1), pane(red, 0)); c.R < 245 || c.G > 50 || c.A != 255 {
		t.Errorf("red behind glass is %v", c)
	}
	if c := middle([4]float32{}, pane(clear, 1)); c.A < 5 || c.A > 20 {
		t.Errorf("glass on a transparent background is %v", c)
	}
	if c := middle([4]float32{0, 0, 1, 1}, pane(clear, 1)); c.B < 245 || c.G > 50 || c.A != 255 {
		t.Errorf("glass on blue is %v", c)
	}
	if c := middle([4]float32{1, 1, 1, 1}, pane(clear, 1), pane(glass(0, 1, 0, 0), 0)); c.G < 220 || c.R > 70 {
		t.Errorf("green glass behind clear glass is %v", c)
	}
	if c := middle([4]float32{1, 1, 1, 1}, pane(glass(.5, .5, .5, 0), 0)); c.G < 180 || c.G > 195 {
		t.Errorf("a pane that passes half the light is %v, want it counted once", c)
	}
}

func TestRootsScaleChangesNothing(t *testing.T) {
	nodes := stillLife()
	nodes[2].Parts[0].Material.Transmission.AttenuationColor[0], nodes[2].Parts[0].Material.Transmission.AttenuationDistance = .2, .3
	look, large := Look{GroundShadow: true}, geom.Scale(geom.Vec3{1024, 1024, 1024})
	far := pipeline.Camera{View: large.Mul(above.View).Mul(large.Inverse()), Projection: geom.Perspective(.6, 1, 1024, 20*1024)}
	result, err := golden.Compare(sitting{frame: frameOf(64, above), look: look}.take(t, nodes...),
		sitting{frame: frameOf(64, far), look: look, root: large}.take(t, nodes...), golden.MaxChannelStep(1))
	if err != nil || !result.Match {
		t.Error(result, err)
	}
}

func TestNoMetalIsBlackAndNoGreyIsTinted(t *testing.T) {
	for _, m := range []*material.PBR{paint(.9, .9, .9, 1, 0), paint(.9, .9, .9, 1, .5), paint(.5, .5, .5, 0, 1)} {
		img := sitting{frame: frameOf(64, ahead)}.take(t, place(ball, m, geom.Vec3{}, 2, geom.Mat4{}))
		for c := range slices.Chunk(img.Pix, 4) {
			if c[3] == 255 && (c[1] < 50 || max(c[0], c[1], c[2])-min(c[0], c[1], c[2]) > 14) {
				t.Fatalf("metalness %v and roughness %v give %v", m.Metallic, m.Roughness, c)
			}
		}
	}
}

func TestSceneLightsAndExposure(t *testing.T) {
	wall := place(square, paint(.5, .5, .5, 1, 1), geom.Vec3{}, 1, geom.Mat4{})
	if c := (sitting{frame: frameOf(8, ahead), look: Look{SceneLights: true}}).take(t, wall).NRGBAAt(4, 4); c != (color.NRGBA{A: 255}) {
		t.Errorf("without lights the wall is %v", c)
	}
	// Head on, a fully rough metal returns its colour over 4π.
	lamp := &scene.Node{Light: &material.Light{Color: [3]float32{math.Pi, math.Pi, math.Pi}, Direction: geom.Vec3{0, 0, -1}}}
	if c := (sitting{frame: frameOf(8, ahead), look: Look{SceneLights: true, Stops: 2, NoToneMap: true}}).take(t, wall, lamp).NRGBAAt(4, 4); c.G != 188 {
		t.Errorf("the wall is %v, want 188", c)
	}
}

func TestOddScenesAndSizes(t *testing.T) {
	point := props.Must(pipeline.NewUnindexedMesh(pipeline.Points, pipeline.Vertices{Positions: [][3]float32{{}}}))
	for _, size := range []image.Point{{1, 1}, {3, 700}, {2000, 2}} {
		for i, nodes := range [][]*scene.Node{nil, {place(point, nil, geom.Vec3{}, 1, geom.Mat4{})}, append(stillLife(), place(ball, nil, geom.Vec3{0, 0, -2}, 2, geom.Mat4{}))} {
			frame := &pipeline.Frame{Width: size.X, Height: size.Y, Samples: 4, Camera: above}
			img := sitting{frame: frame, look: Look{GroundShadow: true}}.take(t, nodes...)
			if drawn := slices.Max(img.Pix) > 0; drawn != (nodes != nil) {
				t.Errorf("scene %d at %v: drawn is %v", i, size, drawn)
			}
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := new(Studio).Paint(ctx, frameOf(8, above), new(scene.Painter), &scene.Scene{Roots: stillLife()}, Look{}); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling, the error is %v", err)
	}
}

func BenchmarkLook(b *testing.B) {
	knot := place(props.Knot(36), nil, geom.Vec3{}, 1.9, geom.Mat4{}) // 20,736 triangles
	for _, c := range []struct {
		name string
		look Look
	}{{"bare", Look{NoShadow: true, NoOcclusion: true}}, {"default", Look{}}, {"ground", Look{GroundShadow: true}}, {"panorama", Look{Panorama: sunny()}}} {
		b.Run(c.name, func(b *testing.B) {
			s := sitting{studio: new(Studio), frame: frameOf(512, above), look: c.look}
			for b.Loop() {
				s.take(b, knot)
			}
		})
	}
}

func TestPointsWithoutNormalsShowTheirShape(t *testing.T) {
	cloud := props.Must(pipeline.NewUnindexedMesh(pipeline.Points, pipeline.Vertices{Positions: props.Sphere(400).Vertices().Positions}))
	img := sitting{frame: frameOf(96, ahead)}.take(t, place(cloud, nil, geom.Vec3{}, 1.8, geom.Mat4{}))
	lit, middle, unlit := seen(img, ahead, geom.Vec3{-.8, .9}).G, seen(img, ahead, geom.Vec3{}).G, seen(img, ahead, geom.Vec3{.8, -.9}).G
	if lit < middle+8 || middle < unlit+20 {
		t.Errorf("from upper left to lower right the ball is %d, %d and %d", lit, middle, unlit)
	}
}

// glTF's default material is opaque, and no other format leaves alpha on a part without one.
func TestVertexAlphaCountsOnlyInABlendedMaterial(t *testing.T) {
	v := square.Vertices()
	v.Colors = slices.Repeat([][4]float32{{1, 0, 0, .4}}, 4)
	mesh, blended := props.Must(pipeline.NewMesh(pipeline.Triangles, v, square.Indices())), paint(1, 1, 1, 0, 1)
	blended.Alpha = material.Blend
	for m, alpha := range map[*material.PBR]uint8{nil: 255, blended: 102} {
		if c := (sitting{frame: frameOf(8, ahead)}).take(t, place(mesh, m, geom.Vec3{}, 1, geom.Mat4{})).NRGBAAt(4, 4); c.A != alpha || c.R < 200 || c.G > 40 {
			t.Errorf("the square is %v, want red with alpha %d", c, alpha)
		}
	}
}
