package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/trigon/trigon/batch"
	"github.com/trigon/trigon/model"
	"github.com/trigon/trigon/thumbnail"
)

type drawCommand struct {
	Models  []string    `arg:"" name:"model" help:"A model file, a folder or a pattern such as 'in/**/*.stl'; - is standard input."`
	Version versionFlag `help:"Print the version."`

	Picture pictureFlags `embed:""`

	Sheet     bool            `group:"Many models" help:"Draw all the models on one labelled sheet, or the views of a single one."`
	SkipFresh bool            `group:"Many models" help:"Keep pictures that are newer than their model and were drawn with these options."`
	Timeout   time.Duration   `group:"Many models" placeholder:"30s" help:"Give up on a model after this long."`
	Shard     batch.Shard     `group:"Many models" placeholder:"I/N" help:"Draw only the Ith of N parts of the list."`
	Memory    thumbnail.Bytes `group:"Many models" placeholder:"BYTES" help:"About how much the models in hand may take together. Default: 1GiB."`
}

// pictureFlags are those of a command that writes pictures.
type pictureFlags struct {
	Output string           `short:"o" placeholder:"PATH" help:"The picture's file, a folder, or - for standard output. Default: NAME.EXT.png, here."`
	Also   []thumbnail.Mode `placeholder:"MODE" help:"Draw these modes too, such as depth,normals,id, from the same camera to NAME.MODE.png."`
	JSON   bool             `help:"Print a line of JSON for each model."`
	Stats  bool             `help:"Say how many triangles each stage dropped, and the time that each took."`

	Options  thumbnail.Options  `embed:""`
	Settings thumbnail.Settings `embed:""`

	sizes []thumbnail.Size
}

type versionFlag bool

func (versionFlag) BeforeReset(k *kong.Kong) error {
	fmt.Fprintf(k.Stdout, "render %s (Trigon, %s %s/%s)\n", thumbnail.Version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	k.Exit(0)
	return nil
}

func (*drawCommand) Help() string {
	return `Examples:

  render part.stl                        part.stl.png: lit, framed, 512x512
  render shoe.glb -o shoe.webp --size 1024x768 --ground-shadow
  render scan.ply --view top --orthographic --background white
  render wall.obj --mode winding         which way do the faces point?
  render toy.3mf --turntable 36          an animated PNG
  render models -o thumbs --skip-fresh   a whole tree, mirrored
  render 'parts/*.stl' --sheet -o all.png --size 200
  render - -o - < part.stl > part.png

Other commands, each with its own --help:

` + listCommands() + `
The exit status is 0, or 1 for a failure and 2 for wrong usage.`
}

func (c *drawCommand) addSize(size thumbnail.Size) { c.Picture.sizes = append(c.Picture.sizes, size) }

func (c *drawCommand) Run(ctx context.Context, out *streams) error {
	if err := c.checkModels(); err != nil {
		return err
	}
	first := c.Models[0]
	many := len(c.Models) > 1 || isFolder(first) || batch.IsPattern(first)
	inputs, unread, err := batch.Find(c.Models...)
	if err != nil {
		return err
	}
	if first == "-" {
		inputs[0].Name = "stdin"
	}
	elsewhere := func(input batch.Input) bool { return !c.Shard.Has(input.Name) }
	inputs, unread = slices.DeleteFunc(inputs, elsewhere), slices.DeleteFunc(unread, elsewhere)

	b := batch.Batch{Sheet: c.Sheet && many, SkipFresh: c.SkipFresh, Timeout: c.Timeout, Memory: c.Memory, Stdin: out.stdin}
	var name string
	switch {
	case b.Sheet:
		name = "sheet"
	case !many && !c.SkipFresh && len(inputs) == 1:
		name = inputs[0].Name
	}
	if c.Sheet && !many {
		c.Picture.Options.Views = cmp.Or(c.Picture.Options.Views, "all")
	}
	if err := c.Picture.plan(&b, name, out); err != nil {
		return err
	}
	if many && !b.Sheet && b.File != "" {
		if thumbnail.FormatOf(b.File) != "" || b.File == "-" {
			return usageErrorf("several models need a folder, not -o %s: or add --sheet to draw them on one picture", b.File)
		}
		b.File, b.Folder = "", b.File
	}
	return c.Picture.run(ctx, &b, inputs, unread, many, out)
}

func (c *drawCommand) checkModels() error {
	first, last := c.Models[0], c.Models[len(c.Models)-1]
	if len(c.Models) > 1 && slices.Contains(c.Models, "-") {
		return usageErrorf("standard input cannot be drawn together with other models")
	}
	if len(c.Models) == 2 && thumbnail.FormatOf(last) != "" && c.Picture.Output == "" {
		return usageErrorf("%s is not a model: to name the picture, write -o %[1]s", last)
	}
	if isWord := first != "-" && !strings.ContainsAny(first, `./\*?[{`); isWord && !exists(first) {
		return fmt.Errorf("%s: there is no such file, folder or command (see render --help)", first)
	}
	return nil
}

// plan fills in what the flags say of a batch. Where the output is a folder and
// name is not empty, the one picture is written there under that name.
func (p *pictureFlags) plan(b *batch.Batch, name string, out *streams) error {
	b.Options, b.Settings, b.Sizes, b.Also, b.Stdout = p.Options, p.Settings, p.sizes, p.Also, out.stdout
	_ = b.Options.Set("format", string(b.Options.Format)) // to its canonical spelling; parsing has checked it
	format, extension := thumbnail.FormatOf(p.Output), filepath.Ext(p.Output)
	switch {
	case p.Output == "-":
		if p.JSON {
			return usageErrorf("--json and -o - both need standard output")
		}
		if isTerminal(out.stdout) {
			return usageErrorf("standard output is a terminal: redirect it, or name a file with -o")
		}
		b.File = "-"
	case p.Output == "" || isFolder(p.Output) || os.IsPathSeparator(p.Output[len(p.Output)-1]),
		name == "" && format == "",
		extension == "" && b.Options.Format == "" && !exists(p.Output):
		if b.Folder = p.Output; name != "" {
			b.File = filepath.Join(p.Output, name+b.Options.Format.Extension())
		}
	case model.HasExtension(p.Output):
		return usageErrorf("%s is a model's name, and a picture must not replace a model: end -o in .png, .jpg or .webp", p.Output)
	case format == "" && extension != "" && b.Options.Format == "":
		return usageErrorf("cannot write %s files: end -o in .png, .jpg or .webp, or give --format", extension)
	case format != "" && b.Options.Format != "" && format != b.Options.Format:
		return usageErrorf("%s is the name of a %s file, but --format is %s", p.Output, format, b.Options.Format)
	default:
		b.File, b.Options.Format = p.Output, cmp.Or(b.Options.Format, format)
	}
	return nil
}

// run draws the batch and reports on it.
func (p *pictureFlags) run(ctx context.Context, b *batch.Batch, inputs, unread []batch.Input, many bool, out *streams) error {
	limitThreads(p.Settings)
	report := newBatchReport(out, len(inputs), many, p.JSON, p.Stats)
	err := b.Run(ctx, inputs, report.add)
	if err == nil {
		report.passOver(unread)
	}
	return report.finish(err)
}

// limitThreads holds all of the process to --threads, the collector too.
func limitThreads(settings thumbnail.Settings) {
	if settings.Threads > 0 && settings.Threads < runtime.GOMAXPROCS(0) {
		runtime.GOMAXPROCS(settings.Threads)
	}
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
