package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/trigon/trigon/batch"
	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/model"
	"github.com/trigon/trigon/thumbnail"
)

type infoCommand struct {
	Model string `arg:"" help:"The model file, or - for standard input."`
	JSON  bool   `help:"Print JSON."`

	Options  thumbnail.Options  `embed:""`
	Settings thumbnail.Settings `embed:""`
}

func (*infoCommand) optionGroup() string { return "Model" }

// BeforeReset hides the flags that do nothing without a picture.
func (*infoCommand) BeforeReset(k *kong.Kong) error {
	for _, flag := range k.Model.Flags {
		flag.Hidden = isAboutDrawing(flag)
	}
	return nil
}

func (c *infoCommand) Run(ctx context.Context, out *streams) error {
	loaded, err := load(ctx, c.Model, c.Settings, c.Options, out)
	if err != nil {
		return err
	}
	info := thumbnail.Describe(loaded.Scene)
	if c.JSON {
		encoder := json.NewEncoder(out.stdout)
		encoder.SetIndent("", "  ")
		return encoder.Encode(info)
	}
	_, err = io.WriteString(out.stdout, formatInfo(info))
	return err
}

// load reads one model for a command that is not a batch, and prints its warnings.
func load(ctx context.Context, path string, settings thumbnail.Settings, options thumbnail.Options, out *streams) (*model.Model, error) {
	if err := settings.Check(options); err != nil {
		return nil, err
	}
	limitThreads(settings)
	loaded, err := batch.Input{Path: path}.Load(ctx, settings.Loader(), options.Pose(), out.stdin)
	if err != nil {
		return nil, singleLine{err}
	}
	for _, warning := range loaded.Scene.Warnings {
		fmt.Fprintln(out.stderr, warningLine(path, warning))
	}
	return loaded, nil
}

func formatInfo(info thumbnail.Info) string {
	var text strings.Builder
	row := func(label, format string, args ...any) {
		fmt.Fprintf(&text, "%-12s %s\n", label, quoteControls(fmt.Sprintf(format, args...)))
	}
	row("format", "%s, %s up", info.Format, strings.ToUpper(info.Up))
	row("triangles", "%d", info.Triangles)
	if info.Lines > 0 {
		row("lines", "%d", info.Lines)
	}
	if info.Points > 0 {
		row("points", "%d", info.Points)
	}
	row("vertices", "%d", info.Vertices)
	row("meshes", "%d", info.Meshes)
	row("nodes", "%d", info.Nodes)
	row("bounds", "%s to %s", formatPoint(info.Bounds.Min), formatPoint(info.Bounds.Max))
	row("size", "%.6g x %.6g x %.6g", info.Bounds.Size[0], info.Bounds.Size[1], info.Bounds.Size[2])
	if info.Triangles > 0 {
		row("open edges", "%d", info.OpenEdges)
		switch {
		case info.InconsistentEdges > 0:
			row("winding", "inconsistent across %d edge%s (see --mode winding)", info.InconsistentEdges, when(info.InconsistentEdges > 1, "s"))
		case info.InsideOut > 0:
			row("winding", "inside out in %d of the meshes (see --mode winding)", info.InsideOut)
		default:
			row("winding", "consistent")
		}
	}
	row("lights", "%d", info.Lights)
	row("materials", "%d", len(info.Materials))
	for _, m := range info.Materials {
		row("", "%s: %s%s%s", cmp.Or(m.Name, "unnamed"), m.Alpha, when(m.DoubleSided, ", double-sided"), when(m.Textured, ", textured"))
	}
	row("cameras", "%d", len(info.Cameras))
	for _, camera := range info.Cameras {
		row("", "%d: %s%s", camera.Index, cmp.Or(camera.Name, "unnamed"), when(camera.Orthographic, ", orthographic"))
	}
	numbered := func(label string, names []string) {
		if len(names) > 0 {
			row(label, "%d", len(names))
		}
		for i, name := range names {
			row("", "%d: %s", i, cmp.Or(name, "unnamed"))
		}
	}
	numbered("animations", info.Animations)
	numbered("variants", info.Variants)
	for i, extension := range info.Extensions {
		row(when(i == 0, "extensions"), "%s%s", extension.Name, when(extension.Ignored, " (ignored)"))
	}
	return text.String()
}

func formatPoint(p geom.Vec3) string { return fmt.Sprintf("(%.8g, %.8g, %.8g)", p[0], p[1], p[2]) }

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}
