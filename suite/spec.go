package suite

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/trigon/trigon/golden"
	"github.com/trigon/trigon/thumbnail"
)

// A Setting is a flag, or a key of the suite file, with its value as the command line has it.
type Setting struct{ Name, Value string }

// Tolerance is how far a case may be from its golden. The zero value is exact.
type Tolerance struct {
	golden.Tolerance `embed:""`

	MaxMovePercent *float64 `toml:"max-move-percent" placeholder:"P" help:"Let each side of the model's bounds move by P percent of their diagonal. Default: 0.01."`
	PixelsOnly     bool     `toml:"pixels-only" help:"Pass a model that was moved, rescaled or turned inside out, if it looks the same."`
}

// A spec says how a case is drawn and judged.
type spec struct {
	options     thumbnail.Options
	views       string // with commas between; a Case has at most one
	environment string
	tolerance   Tolerance
}

const environmentKey = "environment"

// Takes reports whether a suite has a setting of that name.
func Takes(name string) bool { return slices.Contains(settingNames(), name) }

// Refuses reports whether an option of pictures is one that a suite cannot have.
func Refuses(name string) bool { return slices.Contains(unfit, name) }

// unfit has the options that a golden cannot follow, as it is one still PNG.
var unfit = []string{"format", "jpeg-quality", "turntable", "turn-seconds"}

var settingNames = sync.OnceValue(func() (names []string) {
	for _, field := range thumbnail.Fields() {
		if !Refuses(field.Name) {
			names = append(names, field.Name)
		}
	}
	for _, field := range toleranceFields() {
		names = append(names, field.Tag.Get("toml"))
	}
	return append(names, environmentKey)
})

var toleranceFields = sync.OnceValue(func() []reflect.StructField {
	return slices.DeleteFunc(reflect.VisibleFields(reflect.TypeFor[Tolerance]()), func(f reflect.StructField) bool { return f.Anonymous })
})

// apply lays one layer of settings over s.
func (s *spec) apply(settings []Setting) error {
	if len(settings) == 0 {
		return nil
	}
	for _, setting := range settings {
		s.dropRivals(setting.Name)
	}
	for _, setting := range settings {
		if err := s.set(setting); err != nil {
			return err
		}
	}
	whole := s.options
	whole.Views = thumbnail.Views(s.views)
	if whole.Mode == thumbnail.Depth || whole.Mode == thumbnail.ID { // Only a sheet of views excludes these.
		whole.Mode = ""
	}
	return cmp.Or(whole.Validate(), s.tolerance.validate())
}

// dropRivals lets a layer choose its own side to look from, where the one below chose in another way.
func (s *spec) dropRivals(name string) {
	o := &s.options
	switch name {
	case "camera":
		o.Target, o.FOV, o.Orthographic = nil, 0, false
		fallthrough
	case "view", "views", "eye":
		o.View, o.Azimuth, o.Elevation = "", nil, nil
		fallthrough
	case "azimuth", "elevation":
		s.views, o.Eye, o.Camera = "", nil, ""
	}
}

func (s *spec) set(setting Setting) error {
	switch name := setting.Name; {
	case Refuses(name):
		return fmt.Errorf("%s does not apply: a golden is one still PNG", name)
	case name == environmentKey:
		s.environment = setting.Value
		return nil
	case name == "views":
		var sheet thumbnail.Options
		err := sheet.Set(name, setting.Value)
		s.views = string(sheet.Views)
		return err
	}
	for _, field := range toleranceFields() {
		if field.Tag.Get("toml") == setting.Name {
			return parseInto(reflect.ValueOf(&s.tolerance).Elem().FieldByIndex(field.Index), setting)
		}
	}
	return s.options.Set(setting.Name, setting.Value)
}

// parseInto sets one tolerance, or adds to a list of them.
func parseInto(field reflect.Value, setting Setting) (err error) {
	var wanted string
	switch target := field.Addr().Interface().(type) {
	case *[]golden.Region:
		var region golden.Region
		err = region.UnmarshalText([]byte(setting.Value))
		*target = append(slices.Clip(*target), region)
		return err
	case *bool:
		wanted = "true or false"
		*target, err = strconv.ParseBool(setting.Value)
	case *int:
		wanted = "a whole number"
		*target, err = strconv.Atoi(setting.Value)
	case *float64:
		wanted = "a number"
		*target, err = strconv.ParseFloat(setting.Value, 64)
	case **float64:
		*target = new(float64)
		return parseInto(field.Elem(), setting)
	}
	if err != nil {
		return fmt.Errorf("%s must be %s, not %q", setting.Name, wanted, setting.Value)
	}
	return nil
}

// eachView returns s once for each of its views.
func (s spec) eachView() (specs []spec) {
	views := strings.FieldsFunc(s.views, func(r rune) bool { return r == ',' })
	switch s.views {
	case "":
		return []spec{s}
	case "all":
		fields := thumbnail.Fields()
		views = fields[slices.IndexFunc(fields, func(f thumbnail.Field) bool { return f.Name == "view" })].Choices
	}
	for _, view := range views {
		s.options.View, s.views = thumbnail.View(view), view
		specs = append(specs, s)
	}
	return specs
}

func (t Tolerance) validate() error {
	if move := t.maxMove(); !(move >= 0) {
		return fmt.Errorf("max-move-percent must be 0 or more, not %v", *t.MaxMovePercent)
	}
	return t.Validate()
}

// defaultMaxMove is a twentieth of a pixel at 512x512, and well over what an exporter's rounding does.
const defaultMaxMove = 1e-4

// maxMove returns a share of the diagonal.
func (t Tolerance) maxMove() float64 {
	if t.MaxMovePercent == nil {
		return defaultMaxMove
	}
	return *t.MaxMovePercent / 100
}
