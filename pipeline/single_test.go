package pipeline_test

import (
	"image"
	"math"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/texture"
)

func TestSingleDrawsEqualMeshes(t *testing.T) {
	f := newSheet()
	for topology := range pipeline.Points + 1 {
		// Far from the origin, where a mesh needs its pivot.
		const far = 1 << 20
		var v pipeline.Vertices
		for i := range 12 {
			v.Positions = append(v.Positions, [3]float32{far + float32(i*37%90), float32(i * i * 11 % 90), float32(i+1) / 16})
			v.Colors = append(v.Colors, [4]float32{float32(i) / 12, float32(i % 2), 1, 1})
		}
		indices := []uint32{3, 1, 4, 11, 5, 9, 2, 6, 8, 7, 0, 10}
		if topology != topology.List() {
			indices[5] = math.MaxUint32
		}
		state := pipeline.State{Transform: geom.Translate(geom.Vec3{-far + .3, 0, 0}), PointSize: 3}
		f.Draw(checked(pipeline.NewUnindexedMesh(topology, v)), vertexInk, state)
		inOrder := checked(f.Render(t.Context()))
		f.Draw(checked(pipeline.NewMesh(topology, v, indices)), vertexInk, state)
		indexed := checked(f.Render(t.Context()))

		f.DrawVertices(topology, v, vertexInk, state)
		wantSame(t, checked(f.Render(t.Context())), inOrder)
		f.DrawIndexed(topology, v, indices, vertexInk, state)
		clear(v.Positions)
		clear(v.Colors)
		clear(indices)
		f.DrawIndexed(topology, v, nil, vertexInk, state)
		f.DrawVertices(topology, pipeline.Vertices{}, vertexInk, state)
		wantSame(t, checked(f.Render(t.Context())), indexed)
	}
}

func TestSingleDrawsAreChecked(t *testing.T) {
	f, v := newSheet(), patchVertices(wholeSheet, .5)
	for want, draw := range map[string]func(){
		"index 4, at position 2": func() { f.DrawIndexed(pipeline.Triangles, v, []uint32{0, 1, 4}, nil, pipeline.State{}) },
		"4 vertices do not make": func() { f.DrawVertices(pipeline.Triangles, v, nil, pipeline.State{}) },
		"unknown topology":       func() { f.DrawIndexed(99, v, []uint32{0}, nil, pipeline.State{}) },
		"UVs has 4 values": func() {
			f.DrawVertices(pipeline.Triangles, pipeline.Vertices{Positions: v.Positions[:3], UVs: v.UVs}, nil, pipeline.State{})
		},
	} {
		draw()
		if _, err := f.Render(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// everyKindOfDraw returns a function that queues draws which share their meshes, textures and shaders.
func everyKindOfDraw() func(*pipeline.Frame) {
	v, indices := hills(.2)
	for _, p := range v.Positions {
		v.UVs = append(v.UVs, [2]float32{p[0], p[2]})
	}
	v.Extra = []pipeline.Attribute{{Values: make([]float32, len(v.UVs)), Size: 1}}
	mesh, board := checked(pipeline.NewMesh(pipeline.Triangles, v, indices)), texture.New(checkers(16, 2))
	lit := material.NewPBR([4]float32{1, .5, 0, 1}).Under(&material.Lighting{Ambient: [3]float32{1, 1, 1}})
	unlit := &material.Unlit{Color: [4]float32{0, 0, 1, .5}, Map: material.Map{Texture: board}}
	cutout := pipeline.CutoutFunc(func(p pipeline.Fragment) ([4]float32, bool) {
		return p.Attribute(1), p.Sample(board, texture.Sampler{}, p.UV(0))[0] > .5
	})
	raise := &pipeline.VertexShader{Shade: raiseHills, Writes: pipeline.OutPositions, Varyings: []pipeline.Varying{{Size: 2}}}
	places := []geom.Mat4{geom.Translate(geom.Vec3{0, .1, 0}), geom.Translate(geom.Vec3{1, .2, 0})}
	return func(f *pipeline.Frame) {
		f.Draw(mesh, lit, pipeline.State{})
		f.DrawInstances(mesh, cutout, pipeline.State{Vertex: raise}, places)
		f.DrawIndexed(pipeline.Triangles, v, indices[:600], unlit, pipeline.State{Blend: pipeline.Over, Wireframe: true})
		f.DrawVertices(pipeline.LineStrip, v, unlit, pipeline.State{Vertex: raise})
	}
}

func TestSteadyFramesDoNotAllocate(t *testing.T) {
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("sync.Pool drops items under the race detector")
	}
	queue := everyKindOfDraw()
	// Each further thread is a goroutine for each of the three stages.
	for threads, most := range map[int]float64{1: 0, 4: 3 * 3 * 2} {
		f := overHills()
		f.Threads, f.Samples, f.KeepDepth, f.KeepIDs = threads, 4, true, true
		img := image.NewNRGBA(image.Rect(0, 0, f.Width, f.Height))
		picture := func() {
			queue(f)
			if err := f.RenderInto(t.Context(), img); err != nil {
				t.Fatal(err)
			}
		}
		if got := testing.AllocsPerRun(20, picture); got > most {
			t.Errorf("%d threads: %v allocations, want at most %v", threads, got, most)
		}
	}
}

func TestFramesShareMeshesTexturesAndShaders(t *testing.T) {
	queue := everyKindOfDraw()
	var pictures [4]*image.NRGBA
	var running sync.WaitGroup
	for i := range pictures {
		running.Go(func() {
			f := overHills()
			f.Threads = i + 1
			queue(f)
			pictures[i] = checked(f.Render(t.Context()))
		})
	}
	running.Wait()
	for _, img := range pictures[1:] {
		wantSame(t, img, pictures[0])
	}
}
