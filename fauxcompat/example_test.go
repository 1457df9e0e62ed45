package fauxcompat_test

import (
	"context"
	"fmt"
	"log"

	"github.com/fogleman/fauxgl"

	"github.com/trigon/trigon/cull"
	"github.com/trigon/trigon/fauxcompat"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/pipeline"
)

func ExampleContext() {
	eye := fauxgl.V(0, 0, 3)
	matrix := fauxgl.LookAt(eye, fauxgl.Vector{}, fauxgl.V(0, 1, 0)).Perspective(30, 1, 1, 10)
	shader := fauxgl.NewPhongShader(matrix, fauxgl.V(.8, 0, .6), eye)
	shader.ObjectColor = fauxgl.HexColor("#468966")

	dc := fauxcompat.NewContext(256, 256) // was fauxgl.NewContext
	dc.ClearColor = fauxgl.White          // was ClearColorBufferWith
	dc.Shader = shader
	dc.DrawMesh(fauxgl.NewCube())
	img, err := dc.Render(context.Background()) // was Image
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(img.At(128, 128))
	// Output: {48 93 69 255}
}

func ExampleTriangles() {
	cube, err := fauxcompat.Triangles(fauxgl.NewCube())
	if err != nil {
		log.Fatal(err)
	}
	frame := pipeline.NewFrame(256, 256)
	frame.Raw = true // colours mean what they do in fauxgl
	frame.Camera.View = fauxcompat.Matrix(fauxgl.LookAt(fauxgl.V(0, 0, 3), fauxgl.Vector{}, fauxgl.V(0, 1, 0)))
	frame.Camera.Projection = fauxcompat.Matrix(fauxgl.Perspective(30, 1, 1, 10))
	frame.Draw(cube, material.Unlit{Color: fauxcompat.Color(fauxgl.HexColor("#468966"))}, pipeline.State{Cull: cull.Back})
	img, err := frame.Render(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(img.At(128, 128))
	// Output: {70 137 102 255}
}
