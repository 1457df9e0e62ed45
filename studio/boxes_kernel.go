//go:build kernel

package studio

import (
	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/lane"
	"github.com/trigon/trigon/material"
)

// The room's light rises evenly from the floor to the ceiling, but for a dark band above the horizon, which gives metals contrast.
const (
	roomLight = .31
	roomRise  = .16
)

// scattered returns what the room and the boxes but the key give a matt surface.
func (s *softBoxes) scattered(normal lane.Vec3) lane.Vec3 {
	sum := lane.Splat(roomLight + roomRise*2/3*normal.Dot(lane.Vec(s.up)))
	for k := range len(s.boxes) - 1 {
		b := &s.boxes[k+1]
		// A box is wide, so its light wraps a little past the terminator.
		c := max(normal.Dot(lane.Vec(b.toward))*.7+.3, 0)
		sum = sum.Add(lane.Vec(b.light).Scale(c * (.45 + .5*c)))
	}
	return sum
}

// scatterBoxes is softBoxes.Diffuse.
//
//trigon:kernel
func scatterBoxes(out *[3]geom.Lanes, s *softBoxes, normals *[3]geom.Lanes, n int) {
	for i := range lane.Range(n) {
		s.scattered(lane.At(normals, i)).Put(out, i)
	}
}

// ease rises smoothly from -1 at -1 to 1 at 1.
func ease(t float32) float32 {
	t = lane.Clamp(t, -1, 1)
	return t * (1.5 - .5*t*t)
}

// seen returns the share of a blurred ray that meets the box. Blurring keeps its total light.
func (b *box) seen(d lane.Vec3, perBlur float32) float32 {
	var share float32
	if facing := d.Dot(lane.Vec(b.toward)); lane.Any(facing > .35) {
		x, y := d.Dot(lane.Vec(b.right)), d.Dot(lane.Vec(b.up))
		across := ease((b.halfWidth-x)*perBlur) + ease((b.halfWidth+x)*perBlur)
		along := ease((b.halfHeight-y)*perBlur) + ease((b.halfHeight+y)*perBlur)
		// A real box is brighter at one end, which gives flat mirrors a gradient.
		share = across * along * lane.Clamp(facing-.35, 0, .25) * (1 + y)
	}
	return share
}

// mirrorBoxes is softBoxes.Specular.
//
//trigon:kernel
func mirrorBoxes(out *[3]geom.Lanes, s *softBoxes, directions *[3]geom.Lanes, roughness *geom.Lanes, n int) {
	for i := range lane.Range(n) {
		d, alpha := lane.At(directions, i), roughness[i]*roughness[i]
		// The long tails of a rough lobe are like a matt surface's.
		sharp := lane.Saturate(1.06 - 1.7*alpha)
		var image lane.Vec3
		if lane.Any(sharp > 0) {
			height, perBlur := d.Dot(lane.Vec(s.up)), 1/min(.04+2.2*alpha, .6)
			band := (1 + ease((height+.1)*perBlur)) * max(.75-height, 0)
			image = lane.Splat(roomLight + .14 + roomRise*height - .22*band)
			for k := range len(s.boxes) - 1 {
				image = image.Add(lane.Vec(s.boxes[k+1].radiance).Scale(s.boxes[k+1].seen(d, perBlur)))
			}
			if glossy := lane.Saturate((material.Satin - roughness[i]) * (1 / (material.Satin - material.Gloss))); lane.Any(glossy > 0) {
				image = image.Add(lane.Vec(s.boxes[0].radiance).Scale(s.boxes[0].seen(d, perBlur) * glossy))
			}
		}
		s.scattered(d).Mix(image, sharp).Put(out, i)
	}
}
