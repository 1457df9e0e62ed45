package thumbnail

import (
	"encoding"
	"errors"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A Field describes one of the Options, for help pages, forms and schemas.
type Field struct {
	Name        string // as the command's flag has it, without the dashes
	Group       string
	Help        string
	Type        string // as in JSON Schema: "boolean", "integer", "number" or "string"
	Placeholder string // what the value looks like, such as "WxH"
	Default     string // empty if the help explains it
	Choices     []string
	Min, Max    float64 // of a number; both 0 if it has choices

	index int
	typ   reflect.Type
}

// Fields lists the options, in the order of a help page.
func Fields() []Field { return slices.Clone(fields()) }

var fields = sync.OnceValue(func() (all []Field) {
	for f := range reflect.TypeFor[Options]().Fields() {
		field := Field{
			Name: f.Tag.Get("name"), Group: f.Tag.Get("group"), Help: f.Tag.Get("help"), Type: schemaType(f.Type),
			Placeholder: f.Tag.Get("placeholder"), Default: f.Tag.Get("unset"), index: f.Index[0], typ: f.Type,
		}
		if choices := f.Tag.Get("choices"); choices != "" {
			field.Choices = strings.Split(choices, ",")
		}
		low, high, _ := strings.Cut(f.Tag.Get("range"), ",")
		field.Min, _ = strconv.ParseFloat(low, 64)
		field.Max, _ = strconv.ParseFloat(high, 64)
		all = append(all, field)
	}
	return all
})

// defaults returns the options with each "unset" tag applied.
var defaults = sync.OnceValue(func() (o Options) {
	for _, field := range fields() {
		if err := field.set(&o, field.Default); err != nil {
			panic(err)
		}
	}
	return o
})

func schemaType(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Pointer:
		return schemaType(t.Elem())
	case reflect.Bool:
		return "boolean"
	case reflect.Int:
		return "integer"
	case reflect.Float64:
		return "number"
	}
	return "string"
}

// Set gives the named option a value, written as on the command line. A switch
// takes true or false, and an empty value unsets any option. The error is an ErrOption.
func (o *Options) Set(name, value string) error {
	for _, field := range fields() {
		if field.Name == name {
			return field.set(o, value)
		}
	}
	return errorOf(ErrOption, "there is no option %q", name)
}

// With returns o with every option that is set in other taken from there.
func (o Options) With(other Options) Options {
	for field, value := range other.given() {
		reflect.ValueOf(&o).Elem().Field(field.index).Set(value)
	}
	return o
}

// All yields the name and canonical value of each option that is not at its default, in the order of Fields.
func (o Options) All() iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for field, value := range o.given() {
			if canonical, err := field.parse(format(value)); err == nil {
				value = canonical
			}
			if text := format(value); text != field.Default && !yield(field.Name, text) {
				return
			}
		}
	}
}

// String returns the flags that ask the command for these options, quoted for a
// POSIX shell. Two spellings of the same options give one string.
func (o Options) String() string {
	var flags []string
	for name, value := range o.All() {
		isSwitch := slices.ContainsFunc(fields(), func(f Field) bool { return f.Name == name && f.Type == "boolean" })
		if isSwitch {
			flags = append(flags, "--"+name)
		} else {
			flags = append(flags, "--"+name+"="+shellQuote(value))
		}
	}
	return strings.Join(flags, " ")
}

func shellQuote(word string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+,-._"
	if strings.Trim(word, plain) == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// given yields the options that are set.
func (o Options) given() iter.Seq2[Field, reflect.Value] {
	return func(yield func(Field, reflect.Value) bool) {
		values := reflect.ValueOf(o)
		for _, field := range fields() {
			if value := values.Field(field.index); !value.IsZero() && !yield(field, value) {
				return
			}
		}
	}
}

func format(value reflect.Value) string { return fmt.Sprint(reflect.Indirect(value)) }

func (f Field) set(o *Options, text string) error {
	value, err := f.parse(text)
	if err == nil {
		reflect.ValueOf(o).Elem().Field(f.index).Set(value)
	}
	return err
}

// parse returns a value of the field's type.
func (f Field) parse(text string) (reflect.Value, error) {
	value := reflect.New(f.typ).Elem()
	if text == "" {
		return value, nil
	}
	if f.typ.Kind() == reflect.Pointer {
		value.Set(reflect.New(f.typ.Elem()))
	}
	if err := f.parseInto(reflect.Indirect(value), text); err != nil {
		return value, errorOf(ErrOption, "%s must be %v, not %q", f.Name, err, text)
	}
	return value, nil
}

// parseInto's error says what was expected.
func (f Field) parseInto(value reflect.Value, text string) error {
	if f.Choices != nil {
		text = strings.TrimPrefix(strings.ToLower(strings.TrimSpace(text)), "+")
		if text == "jpg" {
			text = string(JPEG)
		}
		if !slices.Contains(f.Choices, text) {
			return errors.New(anyOf(f.Choices))
		}
	}
	if custom, ok := value.Addr().Interface().(encoding.TextUnmarshaler); ok {
		return custom.UnmarshalText([]byte(text))
	}
	switch value.Kind() {
	case reflect.Bool:
		on, err := strconv.ParseBool(text)
		if err != nil {
			return errors.New("true or false")
		}
		value.SetBool(on)
	case reflect.Int:
		n, err := strconv.Atoi(strings.TrimSpace(text))
		if err != nil || f.Choices == nil && (float64(n) < f.Min || float64(n) > f.Max) {
			return fmt.Errorf("a whole number from %v to %v", f.Min, f.Max)
		}
		value.SetInt(int64(n))
	case reflect.Float64:
		x, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if err != nil || !(x >= f.Min && x <= f.Max) {
			return fmt.Errorf("a number from %v to %v", f.Min, f.Max)
		}
		value.SetFloat(x)
	default:
		value.SetString(text)
	}
	return nil
}

// anyOf joins words as in "a, b or c".
func anyOf(words []string) string {
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " or " + words[last]
}
