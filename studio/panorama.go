package studio

import (
	"io"
	"math"
	"slices"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/parallel"
	"github.com/trigon/trigon/material"
)

// A Panorama is a material.Environment from a picture of all directions. It never changes, and is safe to share between goroutines.
type Panorama struct {
	// texels holds four numbers for each texel of each level. A row ends with a copy of its first texel.
	texels          []float32
	starts, heights [levels + 1]int32 // the last level is there twice, so that each has a next
	sun             []material.Light  // if one small source outshines the rest
}

// Level i is blurred as by a roughness of i/(levels-1). The last is also what a matt surface sees.
const levels = 6

var levelHeights = [levels]int{256, 64, 32, 32, 32, 32}

// ReadPanorama reads an equirectangular picture in Radiance's format (.hdr). Its middle lies
// toward -Z and its top toward +Y. A small source that outshines the rest, such as the sun, casts shadows.
func ReadPanorama(r io.Reader) (*Panorama, error) {
	in, err := newRadianceReader(r)
	if err != nil {
		return nil, err
	}
	sky := newSphere(levelHeights[0])
	if err := sky.read(in); err != nil {
		return nil, err
	}
	return newPanorama(sky), nil
}

// A sphere is a grid of longitudes and latitudes, twice as wide as high.
type sphere struct {
	height    int
	light     [3][]float32
	direction [3][]float32
	area      []float32 // in steradians
}

func newSphere(height int) *sphere {
	s, width := &sphere{height: height}, 2*height
	for k := range 3 {
		s.light[k], s.direction[k] = make([]float32, width*height), make([]float32, width*height)
	}
	s.area = make([]float32, width*height)
	step := math.Pi / float64(height)
	around := make([][2]float64, width)
	for x := range around {
		around[x] = [2]float64{-geom.Sin((float64(x) + .5) * step), geom.Cos((float64(x) + .5) * step)}
	}
	for y := range height {
		up, out := geom.Cos((float64(y)+.5)*step), geom.Sin((float64(y)+.5)*step)
		for x, way := range around {
			i := y*width + x
			s.direction[0][i], s.direction[1][i], s.direction[2][i] = float32(out*way[0]), float32(up), float32(out*way[1])
			s.area[i] = float32(out * step * step)
		}
	}
	return s
}

// span returns the cells, of so many, that one of the picture's pixels falls in. Each cell gets at least one pixel.
func span(pixel, pixels, cells int, reversed bool) (first, end int) {
	if reversed {
		pixel = pixels - 1 - pixel
	}
	first = pixel * cells / pixels
	return first, max((pixel+1)*cells/pixels, first+1)
}

// read averages a picture of any size into the grid, a row at a time.
func (s *sphere) read(in *radianceReader) error {
	width := 2 * s.height
	columns, rows := make([][2]int, in.width), make([]float32, s.height)
	perColumn, row := make([]float32, width), make([][3]float32, width)
	for x := range columns {
		columns[x][0], columns[x][1] = span(x, in.width, width, in.leftward)
		for cell := columns[x][0]; cell < columns[x][1]; cell++ {
			perColumn[cell]++
		}
	}
	for y := range in.height {
		if err := in.next(); err != nil {
			return err
		}
		clear(row)
		for x, pixel := range in.row {
			c := decodeRGBE(pixel)
			for cell := columns[x][0]; cell < columns[x][1]; cell++ {
				row[cell] = [3]float32{row[cell][0] + c[0], row[cell][1] + c[1], row[cell][2] + c[2]}
			}
		}
		for cell, end := span(y, in.height, s.height, in.upward); cell < end; cell++ {
			rows[cell]++
			for x, c := range row {
				for k := range 3 {
					s.light[k][cell*width+x] += c[k]
				}
			}
		}
	}
	for _, light := range s.light {
		for i := range light {
			light[i] /= rows[i/width] * perColumn[i%width]
		}
	}
	return nil
}

func (s *sphere) at(i int) (light, direction geom.Vec3) {
	for k := range 3 {
		light[k], direction[k] = float64(s.light[k][i]), float64(s.direction[k][i])
	}
	return light, direction
}

// takeSun removes the brightest small source and returns it as a light, if it gives a fair share of all the light.
func (s *sphere) takeSun() []material.Light {
	const (
		cone  = .985 // the cosine of the source's greatest radius
		share = .15
	)
	ones := geom.Vec3{1, 1, 1}
	var total, brightest float64
	var axis geom.Vec3
	for i, area := range s.area {
		light, direction := s.at(i)
		if total += float64(light.Dot(ones) * float64(area)); light.Dot(ones) > brightest {
			brightest, axis = light.Dot(ones), direction
		}
	}
	ceiling := 4 * total / (4 * math.Pi)
	rest := [3][]float32{slices.Clone(s.light[0]), slices.Clone(s.light[1]), slices.Clone(s.light[2])}
	var color, toward geom.Vec3
	for i, area := range s.area {
		if light, direction := s.at(i); direction.Dot(axis) > cone && light.Dot(ones) > ceiling {
			kept := light.Scale(ceiling / light.Dot(ones))
			taken := light.Sub(kept).Scale(float64(area))
			color, toward = color.Add(taken), toward.Add(direction.Scale(taken.Dot(ones)))
			rest[0][i], rest[1][i], rest[2][i] = float32(kept[0]), float32(kept[1]), float32(kept[2])
		}
	}
	if color.Dot(ones) <= share*total {
		return nil
	}
	s.light = rest
	return []material.Light{{Color: color.Narrow(), Direction: toward.Unit().Scale(-1), Soft: true}}
}

// shrunk returns the sphere on a grid whose height divides this one's.
func (s *sphere) shrunk(height int) *sphere {
	small, factor := newSphere(height), s.height/height
	clear(small.area)
	for i, area := range s.area {
		cell := i/(2*s.height)/factor*2*height + i%(2*s.height)/factor
		small.area[cell] += area
		for k := range 3 {
			small.light[k][cell] += float32(s.light[k][i] * area)
		}
	}
	for _, light := range small.light {
		for i := range light {
			light[i] /= small.area[i]
		}
	}
	return small
}

// blurred returns the light that a metal of some roughness mirrors when it is seen head on.
func (s *sphere) blurred(roughness float32) (light [3][]float32) {
	for k := range light {
		light[k] = make([]float32, len(s.area))
	}
	alpha := roughness * roughness
	parallel.Spans(len(s.area), 256, func(start, end int) { blurSphere(&light, s, alpha*alpha, start, end-start) })
	return light
}

func newPanorama(sky *sphere) *Panorama {
	p := new(Panorama)
	p.add(0, sky.light)
	for level := 1; level < levels; level++ {
		if sky.height != levelHeights[level] {
			sky = sky.shrunk(levelHeights[level])
		}
		p.add(level, sky.blurred(float32(level)/(levels-1)))
		if level == 1 { // glossy surfaces show the sun's image, and rougher ones its highlight
			p.sun = sky.takeSun()
		}
	}
	p.starts[levels], p.heights[levels] = p.starts[levels-1], p.heights[levels-1]
	return p
}

func (p *Panorama) add(level int, light [3][]float32) {
	height := levelHeights[level]
	p.starts[level], p.heights[level] = int32(len(p.texels)/4), int32(height)
	p.texels = slices.Grow(p.texels, 4*height*(2*height+1))
	for y := range height {
		for x := range 2*height + 1 {
			i := y*2*height + x%(2*height)
			p.texels = append(p.texels, light[0][i], light[1][i], light[2][i], 0)
		}
	}
}

// Diffuse implements material.Environment. It leaves out the light of a sun, which a Studio adds.
func (p *Panorama) Diffuse(out, normals *[3]geom.Lanes, n int) { scatterPanorama(out, p, normals, n) }

// Specular implements material.Environment.
func (p *Panorama) Specular(out, directions *[3]geom.Lanes, roughness *geom.Lanes, n int) {
	mirrorPanorama(out, p, directions, roughness, n)
}
