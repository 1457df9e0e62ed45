package scene_test

import (
	"image/color"
	"slices"
	"testing"

	"github.com/trigon/trigon/cull"
	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/scene"
)

// pane fills the picture of the zero camera, at a depth.
func pane(t *testing.T, z float64, m *material.PBR) *scene.Node {
	t.Helper()
	mesh, err := pipeline.NewUnindexedMesh(pipeline.Triangles, pipeline.Vertices{Positions: [][3]float32{{-3, -3}, {9, -3}, {-3, 9}}})
	if err != nil {
		t.Fatal(err)
	}
	return &scene.Node{Transform: geom.Translate(geom.Vec3{0, 0, z}), Parts: []scene.Part{{Mesh: mesh, Material: m}}}
}

func unlit(c [4]float32, alpha material.AlphaMode) *material.PBR {
	m := material.NewPBR(c)
	m.Unlit, m.Alpha = true, alpha
	return m
}

func paint(t *testing.T, p *scene.Painter, eye float64, nodes ...*scene.Node) (color.NRGBA, uint32) {
	t.Helper()
	frame := pipeline.NewFrame(1, 1)
	frame.Raw, frame.KeepIDs = true, true
	frame.Camera = pipeline.Camera{View: geom.LookAt(geom.Vec3{0, 0, eye}, geom.Vec3{}, geom.Vec3{0, 1, 0}), Projection: geom.Perspective(.1, 1, 1, 20)}
	p.Paint(frame, &scene.Scene{Roots: nodes})
	img, err := frame.Render(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return img.NRGBAAt(0, 0), frame.IDs()[0]
}

func TestBlendedPartsFollowOpaqueOnesFromFarToNear(t *testing.T) {
	near, far := pane(t, 2, unlit([4]float32{1, 0, 0, .6}, material.Blend)), pane(t, 1, unlit([4]float32{0, 1, 0, .5}, material.Blend))
	got, id := paint(t, new(scene.Painter), 5, near, far, pane(t, 0, unlit([4]float32{0, 0, 1, .1}, material.Opaque)))
	if got != (color.NRGBA{153, 51, 51, 255}) || id != 3 {
		t.Errorf("got %v from instance %d", got, id)
	}
}

func TestWhichBacksAreDrawn(t *testing.T) {
	oneSided, twoSided := unlit([4]float32{1, 1, 1, 1}, material.Opaque), unlit([4]float32{1, 1, 1, 1}, material.Opaque)
	twoSided.DoubleSided = true
	for i, c := range []struct {
		material *material.PBR
		cull     *cull.Face
		alpha    uint8
	}{{oneSided, nil, 0}, {twoSided, nil, 255}, {nil, nil, 255}, {oneSided, new(cull.None), 255}, {nil, new(cull.Back), 0}} {
		if got, _ := paint(t, &scene.Painter{Cull: c.cull}, -5, pane(t, 0, c.material)); got.A != c.alpha {
			t.Errorf("case %d has alpha %d", i, got.A)
		}
	}
}

func TestRootScalesInstancesAndLights(t *testing.T) {
	leaf := pane(t, 1, nil)
	leaf.Light = &material.Light{Kind: material.Point, Color: [3]float32{1, 2, 3}, Range: 4}
	s := &scene.Scene{Roots: []*scene.Node{leaf, {Transform: geom.Translate(geom.Vec3{5, 0, 0}), Children: []*scene.Node{leaf}}}}
	root := geom.Scale(geom.Vec3{2, 2, 2})
	if all := slices.Collect(s.Instances(root)); len(all) != 2 || all[1].Transform.Column(3) != (geom.Vec3{10, 0, 2}) {
		t.Errorf("the instances are %v", all)
	}
	if light := s.Lights(root)[1]; light.Position != (geom.Vec3{10, 0, 2}) || light.Range != 8 || light.Color != [3]float32{4, 8, 12} {
		t.Errorf("the light is %+v", light)
	}
}
