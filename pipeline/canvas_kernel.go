//go:build kernel

package pipeline

import (
	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/lane"
	"github.com/trigon/trigon/raster"
)

const (
	sampleBits = 15
	// wasShaded marks a pixel of a stamp that has a fragment, even if it has lost its samples since.
	wasShaded = 16
)

type rgba struct {
	rgb lane.Vec3
	a   float32
}

func (b *colorBlock) get(i int) rgba {
	return rgba{lane.Vec3{X: b[0][i], Y: b[1][i], Z: b[2][i]}, b[3][i]}
}

func (b *colorBlock) set(i int, c rgba) {
	b[0][i], b[1][i], b[2][i], b[3][i] = c.rgb.X, c.rgb.Y, c.rgb.Z, c.a
}

func saturated(c [4]float32) rgba {
	return rgba{lane.Vec3{X: c[0], Y: c[1], Z: c[2]}.Saturate(), lane.Saturate(c[3])}
}

func (c rgba) add(d rgba) rgba { return rgba{c.rgb.Add(d.rgb), c.a + d.a} }

// clearColors fills a canvas with the background.
//
//trigon:kernel
func clearColors(c *canvas, background *[4]float32, multisample bool) {
	alpha := lane.Saturate(background[3])
	color := rgba{lane.Vec3{X: background[0], Y: background[1], Z: background[2]}.Saturate().Scale(alpha), alpha}
	for block := range raster.Blocks {
		for i := range lane.Range(raster.BlockLanes) {
			c.colors[0][block].set(i, color)
			if multisample {
				c.split[block][i] = 0
			}
		}
	}
}

// dropDiscarded takes discarded fragments' samples off their stamps.
//
//trigon:kernel
func dropDiscarded(stamps []raster.Stamp, discarded *geom.Lanes) {
	at := 0
	for s := range len(stamps) {
		for i := range lane.Range(raster.BlockLanes) {
			mask := stamps[s].Mask[i]
			shaded := mask&sampleBits != 0
			kept := lane.Select(lane.Unpack(discarded[:], at, shaded) > 0, mask&^sampleBits, mask)
			stamps[s].Mask[i] = lane.Select(shaded, kept|wasShaded, mask)
			at += lane.Count(shaded)
		}
	}
}

// The kinds of painting. The two common blend modes have a kernel of their own, and the rest share one.
const (
	opaque = iota
	over
	anyBlend
)

// paintOpaque writes fragments' colours to their samples.
//
//trigon:kernel
func paintOpaque(c *canvas, stamps []raster.Stamp, colors *[4]geom.Lanes, b *blender, multisample bool) {
	c.paintStamps(stamps, colors, b, multisample, opaque, 0)
}

// paintOver blends fragments' colours over their samples.
//
//trigon:kernel
func paintOver(c *canvas, stamps []raster.Stamp, colors *[4]geom.Lanes, b *blender, multisample bool) {
	c.paintStamps(stamps, colors, b, multisample, over, 0)
}

// paintAny blends in any mode, and leaves the channels in keep.
//
//trigon:kernel
func paintAny(c *canvas, stamps []raster.Stamp, colors *[4]geom.Lanes, b *blender, multisample bool, keep int) {
	c.paintStamps(stamps, colors, b, multisample, anyBlend, keep)
}

func (c *canvas) paintStamps(stamps []raster.Stamp, colors *[4]geom.Lanes, b *blender, multisample bool, kind, keep int) {
	at := 0
	for s := range len(stamps) {
		block := int(stamps[s].Mask[0]) >> 8
		for i := range lane.Range(raster.BlockLanes) {
			mask, first := stamps[s].Mask[i], &c.colors[0][block]
			if lane.SlowMasks() && !multisample && lane.All(mask&1 == 1) {
				from := at - lane.Start(i) + i
				first.set(i, b.blend(saturated([4]float32{colors[0][from], colors[1][from], colors[2][from], colors[3][from]}), first.get(i), kind, keep))
				at += lane.Width()
				continue
			}
			shaded := mask&(sampleBits|wasShaded) != 0
			var channels [4]float32
			for k := range 4 {
				channels[k] = lane.Unpack(colors[k][:], at, shaded)
			}
			at += lane.Count(shaded)
			color, old := saturated(channels), first.get(i)
			if multisample {
				split := c.split[block][i] != 0
				if lane.Any(split || (mask+1)&(sampleBits-1) != 0) { // some, but not all, of a pixel's samples
					bits := [3]int32{2, 4, 8}
					for k := range 3 {
						other := &c.colors[k+1][block]
						there := lane.Select(split, other.get(i), old)
						other.set(i, lane.Select(mask&bits[k] != 0, b.blend(color, there, kind, keep), there))
					}
					c.split[block][i] = 1
				}
			}
			if mask&1 != 0 {
				first.set(i, b.blend(color, old, kind, keep))
			}
		}
	}
}

func (b *blender) blend(s, d rgba, kind, keep int) rgba {
	out := rgba{s.rgb, 1}
	if kind == over {
		out = rgba{d.rgb.Mix(s.rgb, s.a), lane.Mix(d.a, 1, s.a)}
	} else if kind == anyBlend {
		p := s.rgb.Scale(b.source + b.sourceByAlpha*s.a)
		out.rgb = p.Scale(b.added).Add(d.rgb.Mul(lane.Splat(1 - b.covered - b.coveredByAlpha*s.a).Add(p.Scale(b.tinted)))).Saturate()
		out.a = lane.Saturate(b.solid + s.a*b.alphaAdded + d.a*(1-b.covered-b.alphaCovered*s.a))
		kept := int32(keep)
		out.rgb = lane.Vec3{
			X: lane.Select(kept&int32(Red) != 0, d.rgb.X, out.rgb.X),
			Y: lane.Select(kept&int32(Green) != 0, d.rgb.Y, out.rgb.Y),
			Z: lane.Select(kept&int32(Blue) != 0, d.rgb.Z, out.rgb.Z),
		}
		out.a = lane.Select(kept&int32(Alpha) != 0, d.a, out.a)
	}
	return out
}

// resolve averages each pixel's samples, and encodes it with straight alpha.
//
//trigon:kernel
func resolve(out *[raster.Blocks][raster.BlockLanes]int32, c *canvas, multisample, srgb bool) {
	for block := range raster.Blocks {
		for i := range lane.Range(raster.BlockLanes) {
			color := c.colors[0][block].get(i)
			if multisample {
				// Four equal samples average to exactly that, so it does not matter how many pixels were split together.
				if lane.Any(c.split[block][i] != 0) {
					sum := color.add(c.colors[1][block].get(i)).add(c.colors[2][block].get(i).add(c.colors[3][block].get(i)))
					color = rgba{sum.rgb.Scale(.25), sum.a * .25}
				}
			}
			if lane.Any(color.a != 1) {
				color.rgb = color.rgb.Scale(lane.Select(color.a > .5/255, 1/color.a, 0)).Saturate()
			}
			out[block][i] = lane.RGBA8(color.rgb, color.a, srgb)
		}
	}
}

// nearest finds the closeness and id of each pixel's nearest sample.
//
//trigon:kernel
func nearest(depths *[raster.Blocks][raster.BlockLanes]float32, ids *[raster.Blocks][raster.BlockLanes]uint32, t *raster.Tile, samples int) {
	for block := range raster.Blocks {
		for i := range lane.Range(raster.BlockLanes) {
			z, id := t.Planes[0][block].Closeness[i], t.Planes[0][block].ID[i]
			for sample := 1; sample < samples; sample++ {
				if b := &t.Planes[sample][block]; b.Closeness[i] > z {
					z, id = b.Closeness[i], b.ID[i]
				}
			}
			depths[block][i], ids[block][i] = z, uint32(id)
		}
	}
}

// untileVectors is untile for a width of whole vectors.
//
//trigon:kernel
func untileVectors(picture []int32, blocks *[raster.Blocks * raster.BlockLanes]int32, stride, width, height int) {
	const ahead = 12 // rows; without that, stores wait for their cache lines one by one
	for y := range height {
		for i := range lane.Range(width) {
			x := lane.Start(i)
			lane.Prefetch(picture, (y+ahead)*stride+x)
			// Each four lanes come from the next block, which lies 12 further on than they do.
			at := y>>2<<8 + y&3<<2 + 3*(x&-4)
			pixels := blocks[at+i]
			for k := range 3 {
				if 4*(k+1) < lane.Width() {
					pixels = lane.Select(lane.Number(i) >= int32(4*(k+1)), blocks[at+12*(k+1)+i], pixels)
				}
			}
			picture[y*stride+i] = pixels
		}
	}
}
