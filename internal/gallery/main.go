// Command gallery draws the pictures of the docs, from models that it makes, into the folder that it is given.
package main

import (
	"context"
	"errors"
	"log"
	"os"
	"path/filepath"

	"github.com/trigon/trigon/internal/props"
	"github.com/trigon/trigon/scene"
	"github.com/trigon/trigon/thumbnail"
)

// A cell is one picture on a sheet.
type cell struct {
	label       string
	scene       *scene.Scene
	options     thumbnail.Options
	environment string
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: go run ./internal/gallery docs/images")
	}
	if err := draw(context.Background(), os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func draw(ctx context.Context, folder string) error {
	scratch, err := os.MkdirTemp("", "gallery")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	sky := filepath.Join(scratch, "evening.hdr")
	return errors.Join(
		os.WriteFile(sky, props.Panorama(256, evening), 0o600),
		drawOne(ctx, filepath.Join(folder, "hero.png"), stillLife(), thumbnail.Options{
			Size: thumbnail.Size{Width: 1280, Height: 560}, Quality: 2, GroundShadow: true, Azimuth: new(0.), Elevation: new(15.), Margin: new(2.),
		}),
		drawSheet(ctx, filepath.Join(folder, "look.png"), looks(sky)),
		drawSheet(ctx, filepath.Join(folder, "materials.png"), materials()),
		drawSheet(ctx, filepath.Join(folder, "modes.png"), modes()),
		drawOne(ctx, filepath.Join(folder, "views.png"), pair(), thumbnail.Options{
			Size: square(200), Views: "iso,front,right,top", Orthographic: true,
		}),
		drawOne(ctx, filepath.Join(folder, "turntable.webp"), alone(props.Knot(32), gold), thumbnail.Options{
			Size: square(144), Turntable: 24, TurnSeconds: 2, Format: thumbnail.WebP,
		}),
	)
}

func looks(sky string) []cell {
	knot, part := props.Knot(64), alone(gear(), nil)
	return []cell{
		{label: "no material", scene: part},
		{label: "--no-shadow --no-occlusion", scene: part, options: thumbnail.Options{NoShadow: true, NoOcclusion: true}},
		{label: "--color tomato", scene: part, options: thumbnail.Options{Color: "tomato"}},
		{label: "--ground-shadow", scene: pair(), options: thumbnail.Options{GroundShadow: true}},
		{label: "metal", scene: alone(knot, chrome)},
		{label: "--environment evening.hdr", scene: alone(knot, chrome), environment: sky},
		{label: "points", scene: alone(cloud(knot), nil)},
		{label: "lines", scene: alone(coil(), nil)},
	}
}

func materials() []cell {
	knot, ball := props.Knot(48), props.Sphere(96)
	return []cell{
		{label: "metallic-roughness", scene: alone(knot, gold)},
		{label: "clearcoat", scene: alone(knot, lacquer)},
		{label: "sheen", scene: alone(cushion(), velvet)},
		{label: "anisotropy", scene: alone(ball, brushed)},
		{label: "iridescence", scene: alone(knot, oily)},
		{label: "transmission", scene: encased(knot, gold, ball, pane)},
		{label: "rough transmission", scene: encased(knot, lacquer, ball, frosted)},
		{label: "volume", scene: encased(knot, striped, ball, glass)},
	}
}

func modes() (cells []cell) {
	for _, mode := range []thumbnail.Mode{
		thumbnail.Shaded, thumbnail.Edges, thumbnail.Wireframe, thumbnail.Winding,
		thumbnail.Normals, thumbnail.UV, thumbnail.Overdraw, thumbnail.ID,
	} {
		cells = append(cells, cell{label: string(mode), scene: coarsePair(), options: thumbnail.Options{Mode: mode}})
	}
	return cells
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
		renderer.Settings.Environment = c.environment
		picture, err := renderer.Draw(ctx, c.scene, shared.With(c.options))
		if err != nil {
			return err
		}
		sheet.Put(i, picture, c.label)
	}
	return sheet.Picture().WriteFile(path)
}
