package thumbnail_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/trigon/trigon/thumbnail"
)

func ExampleRead() {
	const triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
	img, err := thumbnail.Read(context.Background(), strings.NewReader(triangle), thumbnail.Options{
		Size:       thumbnail.Size{Width: 128, Height: 96},
		Background: "teal",
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(img.Bounds(), img.At(0, 0))
	// Output: (0,0)-(128,96) {0 128 128 255}
}

func ExampleOptions_Set() {
	var options thumbnail.Options
	fmt.Println(options.Set("background", "white"), options.Set("view", "top"))
	fmt.Println(options.Set("samples", "2"))
	fmt.Println(options)
	// Output:
	// <nil> <nil>
	// samples must be 1 or 4, not "2"
	// --background='#ffffff' --view=top
}
