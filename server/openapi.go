package server

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"reflect"
	"strconv"
	"strings"
	"sync"

	"github.com/trigon/trigon/thumbnail"
)

// outline is the OpenAPI document, with a "$name" for each part that comes from the code.
//
//go:embed openapi.json
var outline []byte

type parameter struct {
	Name        string `json:"name"`
	In          string `json:"in"`
	Description string `json:"description"`
	Schema      schema `json:"schema"`
	Group       string `json:"x-group"`
	Placeholder string `json:"x-placeholder,omitempty"`
}

type schema struct {
	Type       string            `json:"type"`
	Enum       []json.RawMessage `json:"enum,omitempty"`
	Default    json.RawMessage   `json:"default,omitempty"`
	Minimum    *float64          `json:"minimum,omitempty"`
	Maximum    *float64          `json:"maximum,omitempty"`
	Items      *schema           `json:"items,omitempty"`
	Properties map[string]schema `json:"properties,omitempty"`
	Required   []string          `json:"required,omitempty"`
}

var openAPI = sync.OnceValues(func() ([]byte, error) {
	filled := outline
	for name, part := range map[string]any{
		"version":        thumbnail.Version(),
		"pictureOptions": describeParameters(parameters(false)),
		"infoOptions":    describeParameters(parameters(true)),
		"Info":           schemaOf(reflect.TypeFor[thumbnail.Info]()),
		"Problem":        schemaOf(reflect.TypeFor[problem]()),
	} {
		text, err := json.Marshal(part)
		if err != nil {
			return nil, err
		}
		filled = bytes.ReplaceAll(filled, []byte(`"$`+name+`"`), text)
	}
	var document bytes.Buffer
	err := json.Indent(&document, filled, "", "  ")
	return document.Bytes(), err
})

func describeParameters(fields []thumbnail.Field) (all []parameter) {
	for _, f := range fields {
		literal := func(text string) json.RawMessage {
			if f.Type == "string" {
				text = strconv.Quote(text)
			}
			return json.RawMessage(text)
		}
		s := schema{Type: f.Type}
		for _, choice := range f.Choices {
			s.Enum = append(s.Enum, literal(choice))
		}
		if f.Default != "" {
			s.Default = literal(f.Default)
		}
		if f.Min < f.Max {
			s.Minimum, s.Maximum = &f.Min, &f.Max
		}
		all = append(all, parameter{f.Name, "query", f.Help, s, f.Group, f.Placeholder})
	}
	return all
}

// schemaOf describes the JSON of a type whose fields all have tags.
func schemaOf(t reflect.Type) schema {
	switch t.Kind() {
	case reflect.Struct:
		s := schema{Type: "object", Properties: map[string]schema{}}
		for field := range t.Fields() {
			name, omission, _ := strings.Cut(field.Tag.Get("json"), ",")
			if s.Properties[name] = schemaOf(field.Type); omission == "" {
				s.Required = append(s.Required, name)
			}
		}
		return s
	case reflect.Slice, reflect.Array:
		return schema{Type: "array", Items: new(schemaOf(t.Elem()))}
	case reflect.String:
		return schema{Type: "string"}
	case reflect.Bool:
		return schema{Type: "boolean"}
	case reflect.Float32, reflect.Float64:
		return schema{Type: "number"}
	}
	return schema{Type: "integer"}
}
