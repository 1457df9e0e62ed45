package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/alecthomas/kong"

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

var demoSize = thumbnail.Size{Width: 960, Height: 540}

// BeforeReset gives the help this command's own defaults, and hides the flags about a model's file.
func (*demoCommand) BeforeReset(k *kong.Kong) error {
	defaults := strings.NewReplacer("NAME.EXT.png", "demo.png", "512x512", demoSize.String())
	for _, flag := range k.Model.Flags {
		flag.Help = defaults.Replace(flag.Help)
		flag.Hidden = inGroup(flag, "Model") || inGroup(flag, "Files and limits") && !isAboutDrawing(flag) && flag.Name != "threads"
	}
	return nil
}

func (c *demoCommand) addSize(size thumbnail.Size) { c.Picture.sizes = append(c.Picture.sizes, size) }

func (c *demoCommand) Run(ctx context.Context, out *streams) error {
	demo, err := demoScene()
	if err != nil {
		return err
	}
	c.Picture.Options.Size = demoSize
	var b batch.Batch
	if err := c.Picture.plan(&b, "demo", out); err != nil {
		return err
	}
	if err := c.Picture.run(ctx, &b, []batch.Input{{Path: "demo", Scene: demo}}, nil, false, out); err != nil {
		return err
	}
	if c.Picture.Output == "" && len(c.Picture.sizes) < 2 {
		fmt.Fprintln(out.stderr, "wrote", b.File)
	}
	return nil
}
