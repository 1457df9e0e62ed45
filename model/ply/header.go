package ply

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"github.com/trigon/trigon/model/internal/source"
	"github.com/trigon/trigon/model/internal/text"
)

// maxProperties is far above the 62 of a Gaussian splat.
const maxProperties = 1024

type encoding uint8

const (
	unstated encoding = iota
	ascii
	littleEndian
	bigEndian
)

// A scalar is a type of number.
type scalar struct {
	size          int
	signed, float bool
}

func scalarNamed(name string) (_ scalar, ok bool) {
	switch name {
	case "float", "float32":
		return scalar{4, true, true}, true
	case "double", "float64":
		return scalar{8, true, true}, true
	}
	name, unsigned := strings.CutPrefix(name, "u")
	for i, names := range [][2]string{{"char", "int8"}, {"short", "int16"}, {"int", "int32"}, {"long", "int64"}} {
		if name == names[0] || name == names[1] {
			return scalar{size: 1 << i, signed: !unsigned}, true
		}
	}
	return scalar{}, false
}

// A property is a number, or a list of them after its length.
type property struct {
	name         string
	length, item scalar
}

func (p *property) isList() bool { return p.length.size > 0 }

// An element is a table of the file.
type element struct {
	name       string
	count      int64
	properties []property
}

// find returns the number of the first property with one of the names, or -1.
func (e *element) find(list bool, names ...string) int {
	return slices.IndexFunc(e.properties, func(p property) bool { return p.isList() == list && slices.Contains(names, p.name) })
}

// findAll returns the numbers of the properties in the first group of names that is complete, or nil.
func (e *element) findAll(groups ...string) []int {
	for _, group := range groups {
		var found []int
		for name := range strings.FieldsSeq(group) {
			found = append(found, e.find(false, name))
		}
		if !slices.Contains(found, -1) {
			return found
		}
	}
	return nil
}

// leastSize returns the bytes of a binary record whose lists are empty.
func (e *element) leastSize() (size int) {
	for _, p := range e.properties {
		if size += p.length.size; !p.isList() {
			size += p.item.size
		}
	}
	return size
}

type header struct {
	encoding encoding
	elements []*element
	textures []string
	size     int64
}

func readHeader(f *source.File) (*header, error) {
	s, err := text.Start(f)
	if err != nil {
		return nil, err
	}
	h := &header{}
	if err := h.parse(s); err != nil {
		return nil, text.Locate(f, 0, err)
	}
	if slices.ContainsFunc(h.elements, func(e *element) bool { return e.name == "face" && e.count > 0 && e.properties == nil }) {
		return nil, f.Broken(`the element "face" has no properties`)
	}
	h.elements = slices.DeleteFunc(h.elements, func(e *element) bool { return e.count == 0 || len(e.properties) == 0 })
	left := f.Size() - h.size + 1 // text needs no last line end
	for _, e := range h.elements {
		least := e.leastSize()
		if h.encoding == ascii {
			least = 2 * len(e.properties)
		}
		if left -= e.count * int64(least); left < 0 {
			return nil, f.CutOff("its header counts %d of the element %q", e.count, e.name)
		}
	}
	return h, nil
}

func (h *header) parse(s *text.Scanner) (err error) {
	s.SkipSpace()
	s.Rest()
	returnsOnly := bytes.HasPrefix(s.Data[s.At:], []byte("\r")) && !bytes.HasPrefix(s.Data[s.At:], []byte("\r\n"))
	for err == nil && s.SkipSpace() {
		switch keyword := s.Keyword(); keyword {
		case "format":
			err = h.parseFormat(s)
		case "element":
			err = h.parseElement(s)
		case "property":
			err = h.parseProperty(s)
		case "comment":
			if s.Keyword() == "texturefile" {
				h.textures = append(h.textures, strings.Trim(string(s.Rest()), `"`))
			}
		case "end_header":
			if h.encoding == unstated {
				return s.Errorf("the header has no format line")
			}
			// Exactly one line end follows: binary data may begin with the bytes of another.
			rest := bytes.TrimLeft(s.Data[s.At:], " \t")
			rest, _ = bytes.CutPrefix(rest, []byte("\r"))
			if !returnsOnly {
				rest, _ = bytes.CutPrefix(rest, []byte("\n"))
			}
			h.size = int64(len(s.Data) - len(rest))
			return nil
		default:
			// Some exporters write bare remarks, but passing over a damaged declaration would misread the data.
			if strings.Contains(keyword, "property") || strings.Contains(keyword, "element") {
				return s.Errorf("expected element or property and a space, found %s", text.Quote([]byte(keyword)))
			}
		}
		s.Rest()
	}
	if err != nil {
		return err
	}
	return s.Errorf("the header lacks end_header")
}

func (h *header) parseFormat(s *text.Scanner) error {
	ahead := *s
	switch ahead.Keyword() {
	case "ascii":
		h.encoding = ascii
	case "binary_little_endian":
		h.encoding = littleEndian
	case "binary_big_endian":
		h.encoding = bigEndian
	default:
		return s.Expected("ascii, binary_little_endian or binary_big_endian")
	}
	return nil
}

func (h *header) parseElement(s *text.Scanner) error {
	name := s.Keyword()
	count, ok := s.Int()
	switch {
	case !ok:
		return s.Expected("the element's count")
	case count < 0 || count > math.MaxUint32:
		return s.Errorf("the count %d is out of range", count)
	}
	h.elements = append(h.elements, &element{name: name, count: count})
	return nil
}

func (h *header) parseProperty(s *text.Scanner) error {
	if len(h.elements) == 0 {
		return s.Errorf("a property comes before any element")
	}
	var p property
	types := []*scalar{&p.item}
	if ahead := *s; ahead.Keyword() == "list" {
		*s, types = ahead, []*scalar{&p.length, &p.item}
	}
	for _, t := range types {
		before := *s
		var ok bool
		if *t, ok = scalarNamed(s.Keyword()); !ok {
			return before.Expected("a type such as float or uchar")
		}
	}
	p.name = s.Keyword()
	e := h.elements[len(h.elements)-1]
	if e.properties = append(e.properties, p); len(e.properties) > maxProperties {
		return s.Errorf("an element has more than %d properties", maxProperties)
	}
	return nil
}
