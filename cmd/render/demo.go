package main

import (
	"context"
	"fmt"

	"github.com/trigon/trigon/batch"
	"github.com/trigon/trigon/thumbnail"
)

type demoCommand struct {
	Picture pictureFlags `embed:""`
}

func (*demoCommand) Help() string {
	return "The scene has a triangle list, a strip, a fan, lines and points, vertex colours, a texture, metal, " +
		"and an open tube that shows culling. Try it with --mode edges, --mode winding or --cull none."
}

func (c *demoCommand) addSize(size thumbnail.Size) { c.Picture.sizes = append(c.Picture.sizes, size) }

func (c *demoCommand) Run(ctx context.Context, out *streams) error {
	demo, err := demoScene()
	if err != nil {
		return err
	}
	c.Picture.Options.Size = thumbnail.Size{Width: 960, Height: 540}
	var b batch.Batch
	if err := c.Picture.plan(&b, "demo", out); err != nil {
		return err
	}
	if err := c.Picture.run(ctx, &b, []batch.Input{{Path: "demo", Scene: demo}}, false, out); err != nil {
		return err
	}
	if c.Picture.Output == "" && len(c.Picture.sizes) < 2 {
		fmt.Fprintln(out.stderr, "wrote", b.File)
	}
	return nil
}
