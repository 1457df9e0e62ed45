package thumbnail

import (
	"math"
	"testing"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/pipeline"
)

// ring is a torus of 20,000 triangles.
func ring() *pipeline.Mesh {
	const side = 100
	var vertices pipeline.Vertices
	var indices []uint16
	for i := range uint16(side * side) {
		u, v := 2*math.Pi*float64(i/side)/side, 2*math.Pi*float64(i%side)/side
		radius := 2 + geom.Cos(v)
		vertices.Positions = append(vertices.Positions, geom.Vec3{radius * geom.Sin(u), geom.Sin(v), radius * geom.Cos(u)}.Narrow())
		next := i/side*side + (i+1)%side
		indices = append(indices, i, (i+side)%(side*side), next, next, (i+side)%(side*side), (next+side)%(side*side))
	}
	return must(pipeline.NewMesh(pipeline.Triangles, vertices, indices))
}

func BenchmarkFraming(b *testing.B) {
	s := sceneOf(node("", ring(), nil))
	for b.Loop() {
		if err := (Settings{}).Check(Options{}); err != nil {
			b.Fatal(err)
		}
		must(newTake(s, Options{}.resolved())).warnings(pipeline.Stats{})
	}
}

func BenchmarkDraw(b *testing.B) {
	s := sceneOf(node("", ring(), nil))
	for _, words := range []string{"size=256", "size=512", "size=512 quality=2"} {
		b.Run(words, func(b *testing.B) {
			var r Renderer
			for options := parse(b, words); b.Loop(); {
				must(r.Draw(b.Context(), s, options))
			}
		})
	}
}
