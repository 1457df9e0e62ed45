package main

import (
	"image"
	"image/color"
	"math"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/props"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/mesh"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/scene"
	"github.com/trigon/trigon/texture"
)

// stand returns a node that stands a mesh on the floor at (x, z), scaled and turned.
func stand(m *pipeline.Mesh, finish *material.PBR, x, z, scale float64, turn geom.Mat4) *scene.Node {
	shape := turn.OrIdentity().Mul(geom.Scale(geom.Vec3{scale, scale, scale}))
	place := geom.Translate(geom.Vec3{x, -m.Extent(shape).Min[1], z})
	return &scene.Node{Transform: place.Mul(shape), Parts: []scene.Part{{Mesh: m, Material: finish}}}
}

func sceneOf(roots ...*scene.Node) *scene.Scene { return &scene.Scene{Roots: roots} }

func alone(m *pipeline.Mesh, finish *material.PBR) *scene.Scene {
	return sceneOf(stand(m, finish, 0, 0, 1, geom.Mat4{}))
}

func yaw(degrees float64) geom.Mat4 { return geom.Rotate(geom.Vec3{0, 1, 0}, geom.Radians(degrees)) }

// gear returns a helical gear with a hub, lying flat.
func gear() *pipeline.Mesh {
	const teeth, stepsPerTooth = 20, 8
	// From the top of the bore outward, down the rim, and back: the radius, the height and how deep the teeth are.
	profile := []geom.Vec3{
		{.15, .5}, {.28, .5}, {.31, .47}, {.31, .2}, {.42, .2}, {.44, .25}, {.52, .25}, {.54, .2}, {.68, .2}, {.72, .36}, {.79, .36},
		{.92, .36, .08}, {.92, .24, .08}, {.92, .12, .08}, {.92, 0, .08}, {.15, 0}, {.15, .5},
	}
	grid := props.Surface(teeth*stepsPerTooth, len(profile)-1, func(u, v float64) geom.Vec3 {
		p := profile[int(math.Round(v*float64(len(profile)-1)))]
		tooth := min(max(2*props.Circle(float64(teeth*u) + 1./16)[2], -1), 1)
		return props.Circle(u + float64(.05*p[1])).Scale(p[0] + float64(p[2]*tooth)).Add(geom.Vec3{0, p[1], 0})
	})
	flat := props.Must(pipeline.NewMesh(pipeline.Triangles, pipeline.Vertices{Positions: grid.Vertices().Positions}, grid.Indices()))
	return mesh.SmoothNormals(flat, geom.Radians(20))
}

// vase returns a fluted, twisted vase.
func vase(sides int) *pipeline.Mesh {
	return props.Surface(sides, max(sides/3, 12), func(u, v float64) geom.Vec3 {
		radius := .40 + float64(-.17*props.Circle(.05 + float64(.93*v))[0])
		flute := float64(.055 * props.Circle(float64(18*u) + float64(3*v))[0] * props.Circle(v / 2)[0])
		return props.Circle(u).Scale(radius * (1 + flute)).Add(geom.Vec3{0, 1 - v - v, 0})
	})
}

// cushion returns a round, pleated one.
func cushion() *pipeline.Mesh {
	return props.Surface(240, 64, func(u, v float64) geom.Vec3 {
		ring, pleat := props.Circle(v/2), .84+float64(.16*math.Sqrt(math.Abs(props.Circle(6 * u)[0])+.01))
		dimple := 1 - float64(.5*geom.Exp(-14*ring[0]*ring[0]))
		return props.Circle(u).Scale(ring[0] * pleat).Add(geom.Vec3{0, .5 * ring[2] * dimple * pleat, 0})
	})
}

// cloud returns a mesh's vertices as points, without normals.
func cloud(m *pipeline.Mesh) *pipeline.Mesh {
	return props.Must(pipeline.NewUnindexedMesh(pipeline.Points, pipeline.Vertices{Positions: m.Vertices().Positions}))
}

// coil returns a line that winds around a ring, in the colours of the rainbow.
func coil() *pipeline.Mesh {
	var v pipeline.Vertices
	for i := range 1600 {
		t := float64(i) / 1600
		wind, hue := props.Circle(36*t), props.Circle(t).Scale(.3)
		v.Positions = append(v.Positions, props.Circle(t).Scale(1+float64(.35*wind[0])).Add(geom.Vec3{0, .35 * wind[2], 0}).Narrow())
		v.Colors = append(v.Colors, [4]float32{float32(.4 + hue[0]), float32(.33 + hue[2]), float32(.45 - hue[0]), 1})
	}
	return props.Must(pipeline.NewUnindexedMesh(pipeline.LineLoop, v))
}

func finish(r, g, b, metallic, roughness float32, change func(*material.PBR)) *material.PBR {
	m := material.NewPBR([4]float32{r, g, b, 1})
	if m.Metallic, m.Roughness, m.DoubleSided = metallic, roughness, true; change != nil {
		change(m)
	}
	return m
}

func coated(m *material.PBR) { m.Clearcoat = &material.Clearcoat{Factor: 1} }

var (
	gold      = finish(1, .71, .27, 1, .2, nil)
	chrome    = finish(.9, .9, .92, 1, .05, nil)
	lacquer   = finish(.62, .015, .025, .3, .5, coated)
	porcelain = finish(.02, .3, .36, 0, .4, coated)
	brushed   = finish(.95, .58, .45, 1, .22, func(m *material.PBR) { m.Anisotropy = &material.Anisotropy{Strength: .7, Rotation: math.Pi / 2} })
	velvet    = finish(.1, .015, .2, 0, .9, func(m *material.PBR) { m.Sheen = &material.Sheen{Color: [3]float32{.85, .45, 1}, Roughness: .5} })
	oily      = finish(.45, .45, .5, 1, .2, func(m *material.PBR) {
		m.Iridescence = &material.Iridescence{Factor: 1, IOR: 1.7, MaxThickness: 420}
	})
	glass = finish(1, 1, 1, 0, .03, func(m *material.PBR) {
		m.DoubleSided = false
		m.Transmission = &material.Transmission{Factor: 1, Thickness: .9, AttenuationColor: [3]float32{.6, .88, .95}, AttenuationDistance: 1}
	})
	pane    = finish(.85, .96, 1, 0, 0, func(m *material.PBR) { m.Transmission = material.NewTransmission(1) })
	frosted = finish(.85, .96, 1, 0, .45, func(m *material.PBR) { m.Transmission = material.NewTransmission(1) })
	striped = finish(1, 1, 1, 0, .35, func(m *material.PBR) {
		img := image.NewNRGBA(image.Rect(0, 0, 512, 1))
		for x := range 512 {
			img.SetNRGBA(x, 0, []color.NRGBA{{240, 120, 30, 255}, {245, 240, 230, 255}}[x/32%2])
		}
		m.ColorMap.Texture = texture.New(img)
	})
)

// encased returns one mesh inside another.
func encased(inner *pipeline.Mesh, finish *material.PBR, outer *pipeline.Mesh, shell *material.PBR) *scene.Scene {
	return sceneOf(&scene.Node{Parts: []scene.Part{{Mesh: inner, Material: finish}}, Transform: yaw(20).Mul(geom.Scale(geom.Vec3{.6, .6, .6}))},
		&scene.Node{Parts: []scene.Part{{Mesh: outer, Material: shell}}})
}

func pair() *scene.Scene {
	return sceneOf(stand(vase(288), porcelain, 0, 0, 1, geom.Mat4{}), stand(gear(), nil, 1.1, .6, .65, geom.Mat4{}))
}

// coarsePair has few enough triangles to show their edges.
func coarsePair() *scene.Scene {
	return sceneOf(stand(vase(18), porcelain, 0, 0, 1, geom.Mat4{}), stand(props.Knot(6), nil, 1.1, .6, .65, yaw(20)))
}

func stillLife() *scene.Scene {
	ball, upright := props.Sphere(96), geom.Rotate(geom.Vec3{1, 0, 0}, geom.Radians(82))
	return sceneOf(
		stand(gear(), nil, -2.35, -.3, .95, yaw(24).Mul(upright)),
		stand(vase(288), porcelain, 1.55, -.7, 1.15, geom.Mat4{}),
		stand(props.Knot(64), gold, -.25, 0, 1.3, yaw(-12)),
		stand(cushion(), velvet, 2.7, .35, .8, geom.Mat4{}),
		stand(ball, lacquer, -1.55, 1.05, .4, geom.Mat4{}),
		stand(ball, glass, 1.05, 1.15, .52, geom.Mat4{}),
		stand(ball, oily, 1.95, 1.55, .24, geom.Mat4{}),
		stand(ball, chrome, -.75, 1.6, .2, geom.Mat4{}),
	)
}

// evening is a sky with a low sun, over sand.
func evening(d geom.Vec3) geom.Vec3 {
	if d.Dot(geom.Vec3{-.35, .4, .85}.Unit()) > .998 {
		return geom.Vec3{240, 170, 100}
	}
	if d[1] < 0 {
		return geom.Vec3{.3, .2, .12}.Scale(.6 - d[1])
	}
	high := math.Sqrt(d[1])
	return geom.Vec3{1.2, .75, .45}.Scale(1 - high).Add(geom.Vec3{.15, .35, .9}.Scale(high))
}
