package threemf

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unsafe"

	"github.com/orisano/gosax"
	"github.com/valyala/fastjson/fastfloat"
)

const mostAttributes = 1024

// A tag opens or closes an element. Its strings are valid only until the next tag is read.
type tag struct {
	name       string // without its prefix
	closing    bool
	attributes []attribute
	err        error // the first value that could not be read
}

type attribute struct{ name, value string }

func (t *tag) parse(text []byte) error {
	name, rest := gosax.Name(text)
	t.name, t.attributes = borrow(name[bytes.IndexByte(name, ':')+1:]), t.attributes[:0]
	for len(rest) > 0 {
		a, after, err := gosax.NextAttribute(rest)
		if err != nil || len(a.Key) > 0 && len(a.Value) < 2 || len(after) == len(rest) {
			return fmt.Errorf("an attribute of %.40q is not of the form name=\"value\"", t.name)
		}
		if len(t.attributes) > mostAttributes {
			return fmt.Errorf("a tag has more than %d attributes", mostAttributes)
		}
		if rest = after; len(a.Key) > 0 {
			t.attributes = append(t.attributes, attribute{borrow(a.Key), borrow(a.Value[1 : len(a.Value)-1])})
		}
	}
	return nil
}

func borrow(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// raw returns an attribute as it is written, whatever its prefix, or "".
func (t *tag) raw(name string) string {
	for i := range t.attributes {
		a := &t.attributes[i]
		if extra := len(a.name) - len(name); extra >= 0 && a.name[extra:] == name && (extra == 0 || a.name[extra-1] == ':') {
			return a.value
		}
	}
	return ""
}

// text returns a copy of an attribute, with its entities resolved.
func (t *tag) text(name string) string {
	value, err := gosax.Unescape([]byte(t.raw(name)))
	if err != nil { // a bare ampersand in a name
		return strings.Clone(t.raw(name))
	}
	return strings.TrimSpace(string(value))
}

func (t *tag) fail(name, want string) {
	if t.err == nil {
		t.err = fmt.Errorf("the %s of a <%s> is %.40q, which is not %s", name, t.name, t.raw(name), want)
	}
}

// absent stands for an id or index that is not given.
const absent = math.MaxUint32

// optional returns an id or index, or absent.
func (t *tag) optional(name string) uint32 {
	text := t.raw(name)
	if text == "" {
		return absent
	}
	n, err := strconv.Atoi(text)
	if err != nil {
		n, err = strconv.Atoi(strings.TrimSpace(text))
	}
	if err != nil || n < -1 || n > math.MaxInt32 {
		t.fail(name, "a whole number in range")
	}
	return uint32(n) // Some exporters write -1 for none.
}

func (t *tag) index(name string) uint32 {
	n := t.optional(name)
	if n == absent {
		t.fail(name, "a whole number in range")
	}
	return n
}

func (t *tag) number(name string) float64 {
	value, ok := parseNumber(t.raw(name))
	if !ok {
		t.fail(name, "a number")
	}
	return value
}

func (t *tag) numbers(name string) (values []float64) {
	for field := range strings.FieldsSeq(t.raw(name)) {
		value, ok := parseNumber(field)
		if !ok {
			t.fail(name, "a list of numbers")
		}
		values = append(values, value)
	}
	return values
}

func (t *tag) indices(name string) (values []uint32) {
	for field := range strings.FieldsSeq(t.raw(name)) {
		value, err := strconv.ParseUint(field, 10, 31)
		if err != nil {
			t.fail(name, "a list of whole numbers")
		}
		values = append(values, uint32(value))
	}
	return values
}

// parseNumber also takes the decimal comma of exporters that follow their locale.
func parseNumber(text string) (float64, bool) {
	value, err := fastfloat.Parse(text)
	if err != nil {
		value, err = strconv.ParseFloat(strings.Replace(strings.TrimSpace(text), ",", ".", 1), 64)
	}
	return value, err == nil
}
