package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"unsafe"
)

// VerticesOf converts a slice of your own struct, which it does not keep.
//
// Exported fields named Position, Normal, Tangent, Color, UV and UV1 are those attributes, and the other
// exported ones are Extra, in order. A field is a number, or an array or struct of up to four of one type:
// float32, float64, or uint8, int8, uint16 or int16, which are normalized. A tag changes that:
//
//	Tex   [2]uint16   `vertex:"uv"`      // another name; "extra" makes any field an Extra
//	Color color.NRGBA `vertex:",srgb"`   // decoded to linear light
//	Layer float32     `vertex:",flat"`   // or "linear": the interpolation of an Extra
//	Label string      `vertex:"-"`       // left out
func VerticesOf[T any](list []T) (Vertices, error) {
	t := reflect.TypeFor[T]()
	if t.Kind() != reflect.Struct {
		return Vertices{}, fmt.Errorf("a vertex is a struct, not %v", t)
	}
	layout := Layout{Stride: int(t.Size())}
	for field := range t.Fields() {
		if field.IsExported() && field.Tag.Get("vertex") != "-" {
			if err := layout.addField(field); err != nil {
				return Vertices{}, fmt.Errorf("field %s of %v: %w", field.Name, t, err)
			}
		}
	}
	return layout.Vertices(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(list))), len(list)*layout.Stride))
}

func (l *Layout) addField(field reflect.StructField) error {
	kind, size := components(field.Type)
	format, ok := formatOf(kind)
	if !ok {
		return fmt.Errorf(`%v is no attribute: leave it out with the tag vertex:"-"`, field.Type)
	}
	e := Element{Offset: int(field.Offset), Size: size, Format: format}
	words := strings.Split(field.Tag.Get("vertex"), ",")
	for _, option := range words[1:] {
		switch {
		case option == "flat":
			e.Interpolation = Flat
		case option == "linear":
			e.Interpolation = Linear
		case option == "srgb" && format == Unorm8:
			e.Format = SRGB8
		default:
			return fmt.Errorf("the option %q is not flat, linear or, for bytes, srgb", option)
		}
	}
	for _, s := range l.slots() {
		switch {
		case !strings.EqualFold(s.name, cmp.Or(words[0], field.Name)):
		case s.element.Size != 0:
			return fmt.Errorf("another field is already the %s", s.name)
		case e.Interpolation != Perspective:
			return errors.New("only an Extra can be flat or linear")
		default:
			*s.element = e
			return nil
		}
	}
	if words[0] != "" && !strings.EqualFold(words[0], "extra") {
		return fmt.Errorf("%q is not position, normal, tangent, color, uv, uv1 or extra", words[0])
	}
	l.Extra = append(l.Extra, e)
	return nil
}

// components returns what a type is made of, and how many. The kind is invalid for a mixed struct.
func components(t reflect.Type) (reflect.Kind, int) {
	switch {
	case t.Kind() == reflect.Array && t.Len() > 0:
		return t.Elem().Kind(), t.Len()
	case t.Kind() != reflect.Struct || t.NumField() == 0:
		return t.Kind(), 1
	}
	kind := t.Field(0).Type.Kind()
	for field := range t.Fields() {
		if field.Type.Kind() != kind {
			return reflect.Invalid, 0
		}
	}
	return kind, t.NumField()
}

func formatOf(kind reflect.Kind) (Format, bool) {
	format, ok := map[reflect.Kind]Format{
		reflect.Float32: Float32, reflect.Float64: Float64,
		reflect.Uint8: Unorm8, reflect.Int8: Snorm8, reflect.Uint16: Unorm16, reflect.Int16: Snorm16,
	}[kind]
	return format, ok
}
