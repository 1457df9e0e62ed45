package main

import (
	"math"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/mesh"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/scene"
	"github.com/trigon/trigon/thumbnail"
)

func exhibits() []cell {
	lacquer, glass := paint(.55, .02, .03, .5), paint(.75, .92, .95, .05)
	lacquer.Clearcoat = &material.Clearcoat{Factor: 1, Roughness: .05, NormalScale: 1}
	glass.Transmission = material.NewTransmission(1)
	return []cell{
		{label: "no material", scene: sceneOf(gear())},
		{label: "metal", scene: sceneOf(knot(gold()))},
		{"clear coat, --ground-shadow", sceneOf(vase(lacquer, 96)), thumbnail.Options{GroundShadow: true}},
		{label: "glass", scene: sceneOf(vase(glass, 96), place(knot(gold()), geom.Vec3{0, .7, 0}, .17))},
		{label: "vertex colours", scene: sceneOf(hills())},
		{"--color tomato", sceneOf(knot(nil)), thumbnail.Options{Color: "tomato"}},
		{label: "points", scene: sceneOf(loose(pipeline.Points, 30000))},
		{label: "lines", scene: sceneOf(loose(pipeline.LineStrip, 2400))},
	}
}

func stillLife() *scene.Scene {
	return sceneOf(vase(paint(.1, .35, .5, .35), 20), place(gear(), geom.Vec3{1.3, 0, .7}, .7))
}

func paint(r, g, b, roughness float32) *material.PBR {
	m := material.NewPBR([4]float32{r, g, b, 1})
	m.Roughness, m.DoubleSided = roughness, true
	return m
}

func gold() *material.PBR {
	m := paint(1, .72, .3, .25)
	m.Metallic = 1
	return m
}

func sceneOf(roots ...*scene.Node) *scene.Scene { return &scene.Scene{Roots: roots} }

func place(node *scene.Node, at geom.Vec3, size float64) *scene.Node {
	node.Transform = geom.Translate(at).Mul(geom.Scale(geom.Vec3{size, size, size}))
	return node
}

func nodeOf(m *material.PBR, shape *pipeline.Mesh, err error) *scene.Node {
	if err != nil {
		panic(err)
	}
	return &scene.Node{Parts: []scene.Part{{Mesh: shape, Material: m}}}
}

// surface samples a function of u and v, each from 0 to 1. color may be nil.
func surface(m *material.PBR, columns, rows int, at func(u, v float64) geom.Vec3, color func(geom.Vec3) [4]float32) *scene.Node {
	var vertices pipeline.Vertices
	var indices []uint32
	for row := range rows + 1 {
		for column := range columns + 1 {
			u, v := float64(column)/float64(columns), float64(row)/float64(rows)
			vertices.Positions = append(vertices.Positions, at(u, v).Narrow())
			vertices.UVs = append(vertices.UVs, [2]float32{float32(u), float32(1 - v)})
			if color != nil {
				vertices.Colors = append(vertices.Colors, color(at(u, v)))
			}
			if i, above := uint32(row*(columns+1)+column), uint32(columns+1); row < rows && column < columns {
				indices = append(indices, i, i+1, i+above+1, i, i+above+1, i+above)
			}
		}
	}
	shape, err := pipeline.NewMesh(pipeline.Triangles, vertices, indices)
	if err == nil {
		shape = mesh.SmoothNormals(shape, geom.Radians(35))
	}
	return nodeOf(m, shape, err)
}

func sine(turns float64) float64 { return geom.Sin(2 * math.Pi * (float64(turns) - math.Floor(turns))) }

// around returns a point on a circle about the Y axis.
func around(turns, radius, height float64) geom.Vec3 {
	return geom.Vec3{radius * sine(turns), height, radius * sine(float64(turns)+.25)}
}

func vase(m *material.PBR, sides int) *scene.Node {
	return surface(m, sides, sides*2/3, func(u, v float64) geom.Vec3 {
		return around(u, .55+float64(.24*sine(float64(.95*v)-.03)), 2*v)
	}, nil)
}

func gear() *scene.Node {
	const teeth = 14
	// The cross-section, as radius and height. A radius of 1 is the rim, which follows the teeth.
	section := [][2]float64{{.18, 0}, {1, 0}, {1, .3}, {.66, .3}, {.62, .16}, {.36, .16}, {.32, .5}, {.18, .5}, {.18, 0}}
	return surface(nil, 4*teeth, len(section)-1, func(u, v float64) geom.Vec3 {
		corner := section[int(math.Round(v*float64(len(section)-1)))]
		if corner[0] == 1 && int(math.Round(u*4*teeth))%4 < 2 {
			corner[0] = .8
		}
		return around(u, corner[0], corner[1])
	}, nil)
}

// trefoil returns a point on a tube about a knot.
func trefoil(u, v float64) geom.Vec3 {
	path := func(t float64) geom.Vec3 {
		p := around(2*t, 2+float64(.9*sine(float64(3*t)+.25)), sine(3*t))
		return geom.Vec3{p[0], p[2], -p[1]}
	}
	u -= math.Floor(u)
	along := path(u + 1e-4).Sub(path(u)).Unit()
	out := along.Cross(geom.Vec3{0, 0, 1}).Unit()
	offset := around(v, .55, 0)
	return path(u).Add(out.Scale(offset[0])).Add(along.Cross(out).Scale(offset[2]))
}

func knot(m *material.PBR) *scene.Node { return surface(m, 300, 32, trefoil, nil) }

func hills() *scene.Node {
	return surface(paint(1, 1, 1, .8), 120, 120, func(u, v float64) geom.Vec3 {
		p := geom.Vec3{u, 0, -v}
		for i, wave := range []geom.Vec3{{1.1, 0, .5}, {-.6, 0, 1.7}, {3.1, 0, 2.2}, {-5.3, 0, 3.9}, {7.7, 0, 11}} {
			p[1] += sine(p.Dot(wave)+float64(i)/3) / 9 / wave.Dot(wave.Unit())
		}
		return p
	}, func(p geom.Vec3) [4]float32 {
		high := min(max(float64(3*p[1])+.45, 0), 1)
		c := geom.Vec3{.03, .2, .07}.Add(geom.Vec3{.75, .5, .45}.Scale(high * high)).Narrow()
		return [4]float32{c[0], c[1], c[2], 1}
	})
}

// loose is the knot as n points, or as a line that winds about it.
func loose(topology pipeline.Topology, n int) *scene.Node {
	var vertices pipeline.Vertices
	for i := range n + 1 {
		u := float64(i) / float64(n)
		v := float64(120 * u)
		if topology == pipeline.Points {
			v = float64(math.Phi * float64(i))
		}
		vertices.Positions = append(vertices.Positions, trefoil(u, v).Narrow())
	}
	shape, err := pipeline.NewUnindexedMesh(topology, vertices)
	return nodeOf(nil, shape, err)
}
