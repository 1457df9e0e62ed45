package thumbnail

import (
	"context"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"math"
	"strconv"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/scene"
)

// survey fills the frame's depth and ids, at the centre of each of the picture's pixels.
func (r *Renderer) survey(ctx context.Context, t take) error {
	t.Samples, t.Quality = 1, 1
	r.prepare(t)
	defer r.release()
	r.frame.KeepIDs = true
	if t.Mode == Winding || t.Mode == Wireframe && t.Cull == "" {
		r.painter.Cull = Options{Cull: "none"}.culled()
	}
	r.paintOpaque(t, func(*pipeline.Fragments) {})
	return r.frame.RenderDepth(ctx)
}

func (r *Renderer) drawDepth(ctx context.Context, t take, p *Picture) error {
	if err := r.survey(ctx, t); err != nil {
		return err
	}
	toView, unit := t.projection.Inverse(), t.root.Column(0).Length()
	distance := func(depth float32) float64 { return -toView.Point(geom.Vec3{0, 0, 1 - float64(2*float64(depth))})[2] }
	depths, ids := r.frame.Depth(), r.frame.IDs()
	near, far := math.Inf(1), math.Inf(-1)
	for i, depth := range depths {
		if ids[i] != 0 {
			d := distance(depth)
			near, far = min(near, d), max(far, d)
		}
	}
	img := image.NewGray16(image.Rect(0, 0, t.Size.Width, t.Size.Height))
	if p.Image = img; near > far {
		return nil
	}
	far = max(far, near+float64(1e-3*max(near, 1e-3))) // so that a flat face does not show its rounding
	for i, depth := range depths {
		if ids[i] != 0 {
			level := 1 + math.Round(float64((far-distance(depth))/(far-near)*65534))
			img.SetGray16(i%t.Size.Width, i/t.Size.Width, color.Gray16{Y: uint16(level)})
		}
	}
	p.Text["trigon:near"], p.Text["trigon:far"] = strconv.FormatFloat(near/unit, 'g', 9, 64), strconv.FormatFloat(far/unit, 'g', 9, 64)
	return nil
}

// idColor scatters the ids over the 2^24 colours. The factor is odd, so no two share one and only 0 is black.
func idColor(id uint32) color.NRGBA {
	rgb := id * 0x4f9ed3
	return color.NRGBA{uint8(rgb >> 16), uint8(rgb >> 8), uint8(rgb), 255}
}

func (r *Renderer) drawIDs(ctx context.Context, t take, p *Picture) error {
	if err := r.survey(ctx, t); err != nil {
		return err
	}
	type entry struct {
		ID       uint32 `json:"id"`
		Node     string `json:"node"`
		Part     int    `json:"part"`
		Material string `json:"material,omitempty"`
	}
	img, objects, legend := resize(&r.still, t.Size), objectsOf(p.scene), map[string]entry{}
	background, _ := t.Background.nrgba()
	seen := make([]bool, len(objects)+1)
	for i, id := range r.frame.IDs() {
		c := background
		if id != 0 {
			c = idColor(id)
		}
		img.SetNRGBA(i%t.Size.Width, i/t.Size.Width, c)
		if id != 0 && !seen[id] {
			object := objects[id-1]
			named := entry{ID: id, Node: object.Node.Name, Part: object.Part}
			if m := object.Node.Parts[object.Part].Material; m != nil {
				named.Material = m.Name
			}
			seen[id], legend[fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B)] = true, named
		}
	}
	text, err := json.Marshal(legend)
	p.Image, p.Text["trigon:objects"] = img, string(text)
	return err
}

// objectsOf lists a scene's objects in the order of their ids.
func objectsOf(s *scene.Scene) (objects []Object) {
	for node := range s.Nodes() {
		for part := range node.Parts {
			objects = append(objects, Object{node, part})
		}
	}
	return objects
}

// Cover finds what each pixel of a picture shows. It costs a second, cheaper
// pass over the scene, and leaves the picture as it is. Of a turntable it covers the first frame.
func (r *Renderer) Cover(ctx context.Context, p *Picture) (*Coverage, error) {
	if p.scene == nil { // a sheet of models
		return &Coverage{}, nil
	}
	size, cells := p.options.canvas(), p.options.cells()
	coverage := &Coverage{size: size, ids: make([]uint32, size.Width*size.Height), objects: objectsOf(p.scene)}
	for i, o := range cells {
		t, err := p.take(p.scene, o)
		if err != nil {
			return nil, err
		}
		if err := r.survey(ctx, t); err != nil {
			return nil, err
		}
		corner := layOut(o.Size, len(cells)).corner(i)
		for y := range o.Size.Height {
			copy(coverage.ids[(corner.Y+y)*size.Width+corner.X:], r.frame.IDs()[y*o.Size.Width:][:o.Size.Width])
		}
	}
	return coverage, nil
}
