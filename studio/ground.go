package studio

import (
	"context"
	"image"

	"github.com/trigon/trigon/cull"
	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/pipeline"
)

// A ground is the shadow on the floor. The scene is drawn from below, and what is
// within each of a few heights is blurred by as much: dark and tight where it touches, faint and wide under the rest.
type ground struct {
	pass          pipeline.Frame
	cover, across []float32
	floor         *pipeline.Mesh
	lookup        groundLookup
}

type groundLookup struct {
	light   []float32 // the share that reaches each texel
	toMap   geom.Rows
	picture [2]float32
}

const (
	groundSide = 192
	// groundReach is half the map's width, in radii of the scene.
	groundReach = 1.35
	// groundPad is room for the widest blur, before and after the map.
	groundPad = 24 * groundSide
)

// A groundLayer is the shadow of what lies within a height, in radii of the scene.
type groundLayer struct {
	height   float32
	blur     int // in texels
	darkness float32
}

var groundLayers = [...]groundLayer{{.04, 3, .55}, {.25, 9, .4}, {2.5, 22, .34}}

func (g *ground) draw(ctx context.Context, sh shoot) error {
	level := sh.center[1] + sh.radius
	for instance := range sh.scene.Instances(sh.painter.Root) {
		level = min(level, instance.Mesh.Extent(instance.Transform).Min[1])
	}
	r, middle := float64(groundReach*sh.radius), geom.Vec3{sh.center[0], level, sh.center[2]}
	g.pass.Width, g.pass.Height = groundSide, groundSide
	// Depth falls from 1 just under the floor to 0 at a height of two radii.
	g.pass.Camera = pipeline.Camera{
		View:       geom.LookAt(geom.Vec3{}, geom.Vec3{0, 1, 0}, geom.Vec3{0, 0, 1}).Mul(geom.Translate(middle.Scale(-1))),
		Projection: geom.Orthographic(-r, r, -r, r, -sh.radius/1024, 2*sh.radius),
	}
	own := sh.painter.Cull
	sh.painter.Cull = new(cull.None) // many models have no underside
	err := sh.drawDepth(ctx, &g.pass, blockers{pointScale: .25, glass: true})
	if sh.painter.Cull = own; err != nil {
		return err
	}
	g.blur()
	toMap := g.pass.Camera.ToScreen(image.Rect(0, 0, groundSide, groundSide))
	g.lookup.toMap, g.lookup.picture = toMap.Rows(), [2]float32{float32(sh.frame.Width), float32(sh.frame.Height)}

	corners := make([][3]float32, 4)
	for i, corner := range []geom.Vec3{{-1, 0, -1}, {-1, 0, 1}, {1, 0, -1}, {1, 0, 1}} {
		corners[i] = middle.Add(corner.Scale(r * .98)).Narrow()
	}
	g.floor, err = pipeline.NewUnindexedMesh(pipeline.TriangleStrip, pipeline.Vertices{Positions: corners})
	return err
}

func (g *ground) blur() {
	const texels = groundSide * groundSide
	if g.cover == nil {
		g.cover, g.across, g.lookup.light = make([]float32, texels+2*groundPad), make([]float32, texels+2*groundPad), make([]float32, texels)
	}
	for i := 0; i < texels; i += geom.BatchSize {
		unblocked((*geom.Lanes)(g.lookup.light[i:]), geom.BatchSize)
	}
	for _, layer := range groundLayers {
		weights := make([]float32, 0, 2*layer.blur+1)
		var total float32
		for i := -layer.blur; i <= layer.blur; i++ {
			w := float32((layer.blur+1)*(layer.blur+1) - i*i)
			w = float32(w * w * w)
			weights, total = append(weights, w), total+w
		}
		// The map's rim is empty, so a row may run on into the next.
		coverWithin(g.cover[groundPad:][:texels], g.pass.Depth(), 2/layer.height)
		convolve(g.across[groundPad:][:texels], g.cover[groundPad-layer.blur:], weights, 1/total, 1)
		convolve(g.cover[groundPad:][:texels], g.across[groundPad-layer.blur*groundSide:], weights, 1/total, groundSide)
		dim(g.lookup.light, g.cover[groundPad:], layer.darkness)
	}
}

// paint queues the floor, which is seen only from above and hides nothing. Nil is no floor.
func (g *ground) paint(frame *pipeline.Frame) {
	if g != nil {
		frame.Draw(g.floor, g, pipeline.State{Blend: pipeline.Over, Cull: cull.Back})
	}
}

// Shade implements pipeline.Shader.
func (g *ground) Shade(f *pipeline.Fragments) {
	shadeGround(&f.Color, &g.lookup, f.Position(), f.Pixel(), f.N)
}
