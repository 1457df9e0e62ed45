package thumbnail

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/trigon/trigon/model"
)

// Options say what a picture looks like. The zero value is a lit three-quarter
// view of 512x512 pixels on a transparent background. None names a path, so all
// are safe to take from a request.
//
// The tags are the one description of each option. Beside its name and help,
// they give the choices or the range of its values, and what it is when unset.
type Options struct {
	Size        Size    `name:"size" group:"Picture" placeholder:"WxH" unset:"512x512" help:"Width and height in pixels, or one number for a square."`
	Background  Color   `name:"background" group:"Picture" placeholder:"COLOR" help:"A hex colour or a CSS name. Unless set it is transparent, or white in a JPEG."`
	Format      Format  `name:"format" group:"Picture" choices:"png,jpeg,webp" help:"The file format, where no extension gives it."`
	JPEGQuality int     `name:"jpeg-quality" group:"Picture" placeholder:"N" range:"1,100" unset:"90" help:"The quality of a JPEG."`
	Samples     int     `name:"samples" group:"Picture" choices:"1,4" unset:"4" help:"Samples in a pixel, for smooth edges."`
	Quality     int     `name:"quality" group:"Picture" placeholder:"N" range:"1,4" unset:"1" help:"Supersampling: draw N times as wide and as high, then scale down."`
	Turntable   int     `name:"turntable" group:"Picture" placeholder:"N" range:"2,720" help:"Animate one turn in N frames, as PNG or WebP."`
	TurnSeconds float64 `name:"turn-seconds" group:"Picture" placeholder:"S" range:"0.1,60" unset:"4" help:"How long the turn takes."`
	Views       Views   `name:"views" group:"Picture" placeholder:"LIST" help:"A labelled sheet of views, such as front,top,iso or all. Each has the picture's size."`

	View         View     `name:"view" group:"Camera" choices:"iso,front,back,left,right,top,bottom" help:"The side to look from. Unless set it is three-quarter, or the face of a flat model."`
	Azimuth      *float64 `name:"azimuth" group:"Camera" placeholder:"DEG" range:"-360,360" help:"The camera's angle about the up axis: 0 is the front, 90 the right."`
	Elevation    *float64 `name:"elevation" group:"Camera" placeholder:"DEG" range:"-90,90" help:"The camera's angle above the horizon."`
	FOV          float64  `name:"fov" group:"Camera" placeholder:"DEG" range:"1,170" help:"The field of view, across the picture's shorter side. Unless set it is at most 30."`
	Orthographic bool     `name:"orthographic" group:"Camera" help:"Project in parallel, without perspective."`
	Zoom         float64  `name:"zoom" group:"Camera" placeholder:"X" range:"0.01,1000" unset:"1" help:"Magnify the framed picture."`
	Margin       *float64 `name:"margin" group:"Camera" placeholder:"PERCENT" range:"0,45" unset:"4" help:"The space to leave at each side."`
	Eye          *Point   `name:"eye" group:"Camera" placeholder:"X,Y,Z" help:"Where the camera is, in the file's coordinates. This turns framing off."`
	Target       *Point   `name:"target" group:"Camera" placeholder:"X,Y,Z" help:"What the camera looks at, in the file's coordinates."`
	Camera       string   `name:"camera" group:"Camera" placeholder:"NAME" help:"Use one of the file's cameras as it is, by number or name."`
	Up           string   `name:"up" group:"Camera" choices:"x,y,z,-x,-y,-z" help:"The model's up axis. Unless set it is the format's usual one."`

	Mode         Mode    `name:"mode" group:"Look" choices:"shaded,wireframe,edges,normals,uv,overdraw,winding,depth,id" unset:"shaded" help:"What to show."`
	Color        Color   `name:"color" group:"Look" placeholder:"COLOR" help:"Paint the whole model in one colour."`
	Lights       string  `name:"lights" group:"Look" choices:"studio,file" unset:"studio" help:"The built-in studio, or the file's own lights alone."`
	Exposure     float64 `name:"exposure" group:"Look" placeholder:"STOPS" range:"-20,20" unset:"0" help:"Brighten or darken: each stop doubles the light."`
	ToneMap      string  `name:"tonemap" group:"Look" choices:"neutral,none" unset:"neutral" help:"Roll highlights off as Khronos PBR Neutral does, or clamp them."`
	GroundShadow bool    `name:"ground-shadow" group:"Look" help:"Cast a shadow on an unseen floor."`
	NoShadow     bool    `name:"no-shadow" group:"Look" help:"Leave out the key light's shadow."`
	NoOcclusion  bool    `name:"no-occlusion" group:"Look" help:"Leave out ambient occlusion."`
	LineWidth    float64 `name:"line-width" group:"Look" placeholder:"PIXELS" range:"0.25,64" help:"The width of lines. Unless set it follows the picture's size."`
	PointSize    float64 `name:"point-size" group:"Look" placeholder:"PIXELS" range:"0.25,64" help:"The size of points. Unless set it follows their number."`
	ColorSpace   string  `name:"color-space" group:"Look" choices:"srgb,raw" unset:"srgb" help:"Work in linear light, or pass values through as classic OpenGL does."`
	Cull         string  `name:"cull" group:"Look" choices:"back,front,none" help:"The faces to leave out. Unless set, each material decides."`
	FrontFace    string  `name:"front-face" group:"Look" choices:"ccw,cw" unset:"ccw" help:"The winding of triangles that face the camera."`

	Scene     string   `name:"scene" group:"Model" placeholder:"NAME" help:"A glTF scene, by number or name."`
	Animation string   `name:"animation" group:"Model" placeholder:"NAME" help:"A glTF animation to take the pose from, by number or name."`
	Time      *float64 `name:"time" group:"Model" placeholder:"SECONDS" range:"0,1e9" help:"The moment of the animation. Unless set it is the rest pose."`
	Variant   string   `name:"variant" group:"Model" placeholder:"NAME" help:"A glTF material variant, by number or name."`
}

// A Mode is what a picture shows of a model.
type Mode string

// The modes. All give the same framing, so their pictures line up.
const (
	Shaded    Mode = "shaded"
	Wireframe Mode = "wireframe" // the edges of every triangle, hidden ones too
	Edges     Mode = "edges"     // the visible edges, over the shading
	Normals   Mode = "normals"   // in the camera's axes, from -1..1 to 0..255
	UV        Mode = "uv"        // a checker on the texture coordinates
	Overdraw  Mode = "overdraw"  // how many surfaces lie under each pixel
	Winding   Mode = "winding"   // front faces blue, back faces red
	Depth     Mode = "depth"     // 16-bit grey: 65535 is the nearest, 1 the farthest and 0 nothing
	ID        Mode = "id"        // one flat colour for each part of each node
)

// ErrOption is the kind, for errors.Is, of an unknown option, a bad value, or options that exclude each other.
var ErrOption = errors.New("bad option")

// A kindError is a message that errors.Is takes for its kind.
type kindError struct {
	kind    error
	message string
}

func (e kindError) Error() string { return e.message }
func (e kindError) Unwrap() error { return e.kind }

func errorOf(kind error, format string, args ...any) error {
	return kindError{kind, fmt.Sprintf(format, args...)}
}

// Validate reports, as an ErrOption, the first value or combination that cannot be drawn.
func (o Options) Validate() error {
	for field, value := range o.given() {
		if _, err := field.parse(format(value)); err != nil {
			return err
		}
	}
	o = o.resolved()
	aimed := o.View != "" || o.Azimuth != nil || o.Elevation != nil
	data := o.Mode == Depth || o.Mode == ID
	for _, rule := range []struct {
		broken  bool
		message string
	}{
		{o.Camera != "" && (aimed || o.Eye != nil || o.Target != nil || o.Orthographic || o.FOV != 0),
			"camera is used as the file gives it, so it excludes view, azimuth, elevation, eye, target, fov and orthographic"},
		{o.Eye != nil && aimed, "eye places the camera, so it excludes view, azimuth and elevation"},
		{o.Eye != nil && o.Target != nil && *o.Eye == *o.Target, "eye and target must differ"},
		{o.Views != "" && (aimed || o.Eye != nil || o.Camera != "" || o.Turntable > 0),
			"views excludes view, azimuth, elevation, eye, camera and turntable"},
		{o.Turntable > 0 && o.Format == JPEG, "a JPEG cannot hold a turntable: use png or webp"},
		{o.Mode == Depth && o.Format != PNG, "a depth picture has 16 bits, which only png holds"},
		{o.Mode == ID && o.Format == JPEG, "a JPEG would blur the colours of an id picture: use png or webp"},
		{data && (o.Turntable > 0 || o.Views != ""), "depth and id pictures exclude turntable and views"},
		{max(o.canvas().Width, o.canvas().Height) > o.Format.maxSide(), "the sheet would be too wide for its format: use png or a smaller size"},
	} {
		if rule.broken {
			return kindError{ErrOption, rule.message}
		}
	}
	return nil
}

// Pixels returns how many pixels drawing the picture holds at once, with
// supersampling and every frame or view. Memory is in proportion to it.
func (o Options) Pixels() int64 {
	o = o.resolved()
	one := int64(o.Size.Width) * int64(o.Size.Height)
	return one * int64(o.Quality*o.Quality+o.Turntable+len(o.Views.list()))
}

// Pose returns the options that loading needs.
func (o Options) Pose() model.Options {
	return model.Options{Scene: o.Scene, Animation: o.Animation, Time: o.Time, Variant: o.Variant}
}

// resolved returns o with what is unset filled in, and each value in its canonical form.
func (o Options) resolved() Options {
	r := defaults()
	for field, value := range o.given() {
		_ = field.set(&r, format(value)) // Validate reports a bad value
	}
	r.Format = cmp.Or(r.Format, PNG)
	if r.Format == JPEG {
		r.Background = cmp.Or(r.Background, "white")
	}
	if r.Mode == Depth || r.Mode == ID { // an average of two depths or ids belongs to neither surface
		r.Samples, r.Quality = 1, 1
	}
	return r
}

// canvas returns the size of the finished picture, for resolved options.
func (o Options) canvas() Size {
	if o.Views == "" {
		return o.Size
	}
	return layOut(o.Size, len(o.Views.list())).size()
}
