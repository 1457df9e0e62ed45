package thumbnail

import (
	"cmp"

	"github.com/trigon/trigon/model"
)

// defaultMaxPixels allows the largest frame, or a long turntable.
const defaultMaxPixels = maxSide * maxSide

// Settings say what drawing may read and use. They are for the operator: never
// let a request set them. The zero value is ready and safe, and a limit left
// zero is that of model.DefaultLimits.
type Settings struct {
	Root        string `name:"root" group:"Files and limits" placeholder:"DIR" help:"Let side files lie anywhere in this folder, not only in the model's."`
	Strict      bool   `name:"strict" group:"Files and limits" help:"Fail where a texture or a material file is missing or broken."`
	Environment string `name:"environment" group:"Files and limits" placeholder:"FILE.hdr" help:"Light the model with this panorama."`
	Threads     int    `name:"threads" group:"Files and limits" placeholder:"N" help:"Use at most N cores."`

	MaxFileSize      Bytes `name:"max-file-size" group:"Files and limits" placeholder:"BYTES" help:"The largest model or side file, such as 500MB."`
	MaxUnpackedSize  Bytes `name:"max-unpacked-size" group:"Files and limits" placeholder:"BYTES" help:"The most that a model may decompress to."`
	MaxTriangles     int64 `name:"max-triangles" group:"Files and limits" placeholder:"N" help:"The most triangles, lines and points, counting every instance."`
	MaxNodes         int64 `name:"max-nodes" group:"Files and limits" placeholder:"N" help:"The most nodes and parts, counting every instance."`
	MaxDepth         int   `name:"max-depth" group:"Files and limits" placeholder:"N" help:"The deepest nesting of nodes."`
	MaxTextureSide   int   `name:"max-texture-side" group:"Files and limits" placeholder:"N" help:"The greatest width or height of a texture."`
	MaxTexturePixels int64 `name:"max-texture-pixels" group:"Files and limits" placeholder:"N" help:"The most pixels in all of a model's textures."`
	MaxPixels        int64 `name:"max-pixels" group:"Files and limits" placeholder:"N" help:"The most pixels in a picture, with its supersampling, frames and views."`
}

// Validate reports a negative number, as an ErrOption.
func (s Settings) Validate() error {
	if min(int64(s.Threads), int64(s.MaxFileSize), int64(s.MaxUnpackedSize), s.MaxTriangles, s.MaxNodes,
		int64(s.MaxDepth), int64(s.MaxTextureSide), s.MaxTexturePixels, s.MaxPixels) < 0 {
		return kindError{ErrOption, "threads and limits cannot be negative"}
	}
	return nil
}

// Loader returns a loader that keeps to the settings. Give it Options.Pose.
func (s Settings) Loader() model.Loader {
	return model.Loader{Root: s.Root, Strict: s.Strict, Threads: s.Threads, Limits: model.Limits{
		FileBytes: int64(s.MaxFileSize), UnpackedBytes: int64(s.MaxUnpackedSize), Triangles: s.MaxTriangles, Nodes: s.MaxNodes,
		Depth: s.MaxDepth, TextureSide: s.MaxTextureSide, TexturePixels: s.MaxTexturePixels,
	}}
}

// Check reports what Draw would refuse whatever the model, so that none need be
// loaded: an ErrOption, or a model.ErrLimit for a picture that is too large.
func (s Settings) Check(options Options) error {
	if err := cmp.Or(s.Validate(), options.Validate()); err != nil {
		return err
	}
	o := options.resolved()
	if max(o.Size.Width, o.Size.Height)*o.Quality > maxSide {
		return errorOf(ErrOption, "size %v at quality %d is more than %d pixels wide or high", o.Size, o.Quality, maxSide)
	}
	return s.checkPixels(o.Pixels())
}

func (s Settings) checkPixels(pixels int64) error {
	if limit := cmp.Or(s.MaxPixels, defaultMaxPixels); pixels > limit {
		return errorOf(model.ErrLimit, "the picture takes %d pixels, more than the limit of %d", pixels, limit)
	}
	return nil
}
