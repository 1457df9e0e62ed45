package thumbnail

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"strings"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// A grid is the layout of a contact sheet.
type grid struct {
	cell          Size
	columns, rows int
	textHeight    int
}

func layOut(cell Size, count int) grid {
	rows := max(int(math.Sqrt(float64(count))), 1)
	columns := max((count+rows-1)/rows, 1)
	return grid{cell, columns, rows, min(max(cell.Width/22, 10), 64)}
}

func (g grid) pitch() image.Point { return image.Pt(g.cell.Width, g.cell.Height+2*g.textHeight) }

func (g grid) corner(i int) image.Point {
	return image.Pt(i%g.columns*g.pitch().X, i/g.columns*g.pitch().Y)
}

func (g grid) size() Size { return Size{g.columns * g.pitch().X, g.rows * g.pitch().Y} }

// A Sheet is a grid of labelled pictures. It is safe for concurrent use.
type Sheet struct {
	grid    grid
	canvas  *image.NRGBA
	picture Picture

	mutex sync.Mutex
	pen   font.Drawer
}

// NewSheet returns an empty sheet for count pictures, which are to be drawn
// with the same options. Its errors are those of Settings.Check.
func NewSheet(settings Settings, options Options, count int) (*Sheet, error) {
	if err := settings.Check(options); err != nil {
		return nil, err
	}
	o := options.resolved()
	if o.Turntable > 0 || o.Views != "" || o.Mode == Depth {
		return nil, kindError{ErrOption, "a sheet of models excludes turntable, views and depth pictures"}
	}
	g := layOut(o.Size, count)
	size := g.size()
	if limit := o.Format.maxSide(); max(size.Width, size.Height) > limit {
		return nil, errorOf(ErrOption, "a sheet of %d pictures would be %v, and a %s is at most %d pixels wide and high", count, size, o.Format, limit)
	}
	if err := settings.checkPixels(int64(size.Width) * int64(size.Height)); err != nil {
		return nil, err
	}
	return newSheet(g, o, settings.Threads)
}

func newSheet(g grid, o Options, threads int) (*Sheet, error) {
	typeface, err := opentype.Parse(goregular.TTF)
	if err != nil {
		return nil, err
	}
	face, err := opentype.NewFace(typeface, &opentype.FaceOptions{Size: float64(g.textHeight), DPI: 72})
	if err != nil {
		return nil, err
	}
	canvas := image.NewNRGBA(image.Rect(0, 0, g.size().Width, g.size().Height))
	background, _ := o.Background.nrgba()
	for at := 0; background.A > 0 && at < len(canvas.Pix); at += 4 {
		copy(canvas.Pix[at:], []uint8{background.R, background.G, background.B, background.A})
	}
	return &Sheet{
		grid: g, canvas: canvas,
		picture: Picture{Image: canvas, Text: map[string]string{}, options: o, threads: threads},
		pen:     font.Drawer{Src: image.NewUniform(inkOn(background)), Face: face},
	}, nil
}

func inkOn(background color.NRGBA) color.Gray {
	switch {
	case background.A < 128: // the page may be light or dark
		return color.Gray{Y: 0x80}
	case color.GrayModel.Convert(background).(color.Gray).Y < 128:
		return color.Gray{Y: 0xe0}
	}
	return color.Gray{Y: 0x30}
}

// Put fills the cell i, counted by rows. With a nil picture it has only its label.
func (s *Sheet) Put(i int, p *Picture, label string) {
	var img *image.NRGBA
	if p != nil {
		img, _ = p.Image.(*image.NRGBA)
	}
	s.put(i, img, label)
}

func (s *Sheet) put(i int, img *image.NRGBA, label string) {
	g, pitch := s.grid, s.grid.pitch()
	corner := g.corner(i)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if img != nil {
		draw.Draw(s.canvas, image.Rect(0, 0, g.cell.Width, g.cell.Height).Add(corner), img, img.Rect.Min, draw.Src)
	}
	label = s.shorten(label, fixed.I(g.cell.Width-g.textHeight/2))
	s.pen.Dst = s.canvas.SubImage(image.Rectangle{corner, corner.Add(pitch)}).(*image.NRGBA)
	s.pen.Dot = fixed.P(corner.X+(g.cell.Width-s.pen.MeasureString(label).Round())/2, corner.Y+g.cell.Height+g.textHeight*9/8)
	s.pen.DrawString(label)
}

// shorten drops a label's folders, and then its end, until it fits.
func (s *Sheet) shorten(label string, width fixed.Int26_6) string {
	fits := func(text string) bool { return s.pen.MeasureString(text) <= width }
	for !fits(label) && strings.Contains(label, "/") {
		_, label, _ = strings.Cut(label, "/")
	}
	for letters := []rune(label); !fits(label) && len(letters) > 0; {
		letters = letters[:len(letters)-1]
		label = string(letters) + "…"
	}
	return label
}

// Picture returns the sheet as it stands.
func (s *Sheet) Picture() *Picture { return &s.picture }
