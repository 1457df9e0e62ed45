// Command gallery draws the pictures of docs/gallery.md into the folder that it is given.
package main

import (
	"context"
	"errors"
	"log"
	"os"
	"path/filepath"

	"github.com/trigon/trigon/scene"
	"github.com/trigon/trigon/thumbnail"
)

// A cell is one picture on a sheet.
type cell struct {
	label   string
	scene   *scene.Scene
	options thumbnail.Options
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: go run ./internal/gallery docs/gallery")
	}
	if err := draw(context.Background(), os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func draw(ctx context.Context, folder string) error {
	var modes []cell
	for _, mode := range []thumbnail.Mode{
		thumbnail.Shaded, thumbnail.Edges, thumbnail.Wireframe, thumbnail.Winding,
		thumbnail.Normals, thumbnail.UV, thumbnail.Overdraw, thumbnail.ID,
	} {
		modes = append(modes, cell{string(mode), stillLife(), thumbnail.Options{Mode: mode}})
	}
	return errors.Join(
		drawSheet(ctx, filepath.Join(folder, "models.png"), exhibits()),
		drawSheet(ctx, filepath.Join(folder, "modes.png"), modes),
		drawOne(ctx, filepath.Join(folder, "views.png"), stillLife(), thumbnail.Options{
			Size: square(200), Views: "iso,front,right,top", Orthographic: true,
		}),
		drawOne(ctx, filepath.Join(folder, "turntable.webp"), sceneOf(knot(gold())), thumbnail.Options{
			Size: square(144), Turntable: 24, TurnSeconds: 2, Format: thumbnail.WebP,
		}),
	)
}

func square(side int) thumbnail.Size { return thumbnail.Size{Width: side, Height: side} }

func drawOne(ctx context.Context, path string, s *scene.Scene, options thumbnail.Options) error {
	picture, err := new(thumbnail.Renderer).Draw(ctx, s, options)
	if err != nil {
		return err
	}
	return picture.WriteFile(path)
}

func drawSheet(ctx context.Context, path string, cells []cell) error {
	var renderer thumbnail.Renderer
	shared := thumbnail.Options{Size: square(220)}
	sheet, err := thumbnail.NewSheet(renderer.Settings, shared, len(cells))
	if err != nil {
		return err
	}
	for i, c := range cells {
		picture, err := renderer.Draw(ctx, c.scene, shared.With(c.options))
		if err != nil {
			return err
		}
		sheet.Put(i, picture, c.label)
	}
	return sheet.Picture().WriteFile(path)
}
