package thumbnail

import (
	"encoding/hex"
	"errors"
	"fmt"
	"image/color"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/image/colornames"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/pipeline"
)

// The errors of the UnmarshalText methods here say what was expected, for Set to complete.

// maxSide is the most pixels that a frame is wide or high.
const maxSide = pipeline.MaxSize

// A Size is a picture's, in pixels. It is written "640x480", or "256" for a square.
type Size struct{ Width, Height int }

func (s Size) String() string { return fmt.Sprintf("%dx%d", s.Width, s.Height) }

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *Size) UnmarshalText(text []byte) error {
	width, height, both := strings.Cut(strings.NewReplacer("X", "x", "×", "x").Replace(string(text)), "x")
	if !both {
		height = width
	}
	w, errW := strconv.Atoi(strings.TrimSpace(width))
	h, errH := strconv.Atoi(strings.TrimSpace(height))
	if errW != nil || errH != nil || min(w, h) < 1 || max(w, h) > maxSide {
		return fmt.Errorf("WIDTHxHEIGHT or one number, from 1 to %d", maxSide)
	}
	*s = Size{w, h}
	return nil
}

// A Point is a place in a model's file. It is written "x,y,z".
type Point geom.Vec3

func (p Point) String() string { return fmt.Sprintf("%v,%v,%v", p[0], p[1], p[2]) }

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *Point) UnmarshalText(text []byte) (err error) {
	numbers := strings.Split(string(text), ",")
	for i := 0; i < 3 && len(numbers) == 3 && err == nil; i++ {
		p[i], err = strconv.ParseFloat(strings.TrimSpace(numbers[i]), 64)
	}
	if len(numbers) != 3 || err != nil || !geom.Vec3(*p).Finite() {
		return errors.New("three numbers such as 1,2.5,-3")
	}
	return nil
}

// A Color is an sRGB colour as CSS writes it: a name, or "#rgb", "#rgba",
// "#rrggbb" or "#rrggbbaa". The "#" may be left out.
type Color string

// UnmarshalText implements encoding.TextUnmarshaler. It gives the long hex form.
func (c *Color) UnmarshalText(text []byte) error {
	v, ok := Color(text).nrgba()
	if !ok {
		return errors.New("a hex colour such as '#ff8800' or a CSS name")
	}
	*c = Color("#" + hex.EncodeToString([]byte{v.R, v.G, v.B, v.A}))
	if v.A == 255 {
		*c = (*c)[:len("#rrggbb")]
	}
	return nil
}

func (c Color) nrgba() (_ color.NRGBA, ok bool) {
	text := strings.ToLower(strings.TrimSpace(string(c)))
	if named, ok := colornames.Map[text]; ok {
		return color.NRGBA(named), true
	}
	switch text { // CSS has these two beyond SVG's names
	case "transparent":
		return color.NRGBA{}, true
	case "rebeccapurple":
		text = "639"
	}
	digits := []byte(strings.TrimPrefix(text, "#"))
	if len(digits) <= 4 {
		var doubled []byte
		for _, digit := range digits {
			doubled = append(doubled, digit, digit)
		}
		digits = doubled
	}
	v, err := hex.AppendDecode(nil, digits)
	if err != nil || len(v) != 3 && len(v) != 4 {
		return color.NRGBA{}, false
	}
	v = append(v, 255)
	return color.NRGBA{v[0], v[1], v[2], v[3]}, true
}

// linear returns the colour as shaders take it. With raw, nothing is decoded.
func (c Color) linear(raw bool) (rgba [4]float32) {
	v, _ := c.nrgba()
	for i, channel := range []uint8{v.R, v.G, v.B, v.A} {
		if rgba[i] = float32(channel) / 255; i < 3 && !raw {
			rgba[i] = float32(geom.DecodeSRGB(float64(channel) / 255))
		}
	}
	return rgba
}

// A View is a side to look from.
type View string

// The views. Left and right are as seen from the front.
const (
	Iso    View = "iso" // from the front, the right and above, with the three axes equally inclined
	Front  View = "front"
	Back   View = "back"
	Left   View = "left"
	Right  View = "right"
	Top    View = "top"
	Bottom View = "bottom"
)

var allViews = []View{Iso, Front, Back, Left, Right, Top, Bottom}

// Views are several views with commas between them, or "all".
type Views string

// UnmarshalText implements encoding.TextUnmarshaler.
func (v *Views) UnmarshalText(text []byte) error {
	*v = Views(strings.ToLower(strings.ReplaceAll(string(text), " ", "")))
	list := v.list()
	valid := len(list) > 0
	for i, view := range list {
		valid = valid && slices.Contains(allViews, view) && !slices.Contains(list[:i], view)
	}
	if !valid {
		return fmt.Errorf("all, or some of %v with commas between them", allViews)
	}
	return nil
}

func (v Views) list() (views []View) {
	if v == "all" {
		return allViews
	}
	for name := range strings.FieldsFuncSeq(string(v), func(r rune) bool { return r == ',' }) {
		views = append(views, View(name))
	}
	return views
}

// Bytes is an amount of memory or of a file. It is written as a number, with kB, MB, GB or KiB, MiB, GiB.
type Bytes int64

// UnmarshalText implements encoding.TextUnmarshaler.
func (b *Bytes) UnmarshalText(text []byte) error {
	written := strings.ToLower(string(text))
	number := strings.TrimRight(written, "kmgtib ")
	unit := map[string]float64{"": 1, "k": 1e3, "m": 1e6, "g": 1e9, "t": 1e12, "ki": 1 << 10, "mi": 1 << 20, "gi": 1 << 30, "ti": 1 << 40}
	count, err := strconv.ParseFloat(number, 64)
	count *= unit[strings.TrimSuffix(strings.TrimSpace(written[len(number):]), "b")]
	if err != nil || !(count >= 1 && count < 1<<62) {
		return fmt.Errorf("want an amount such as 500MB or 2GiB, not %q", text)
	}
	*b = Bytes(count)
	return nil
}
