package server

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/trigon/trigon/thumbnail"
)

type documentedResponse struct {
	Ref     string `json:"$ref"`
	Headers map[string]json.RawMessage
	Content map[string]struct {
		Schema struct {
			Ref string `json:"$ref"`
		}
	}
}

type operation struct {
	Parameters []parameter
	Responses  map[string]documentedResponse
}

type document struct {
	Paths      map[string]struct{ Get, Post *operation }
	Components struct {
		Responses map[string]documentedResponse
		Schemas   map[string]schema
	}
}

func readDocument(f fixture) (d document) {
	check(f.t, json.Unmarshal(f.get("/openapi.json").is(http.StatusOK).body, &d))
	return d
}

func (d document) operation(path string) (*operation, string) {
	if item := d.Paths[path]; item.Post != nil {
		return item.Post, http.MethodPost
	}
	return d.Paths[path].Get, http.MethodGet
}

// allows fails the test unless the document describes the reply.
func (d document) allows(t *testing.T, path string, r reply) {
	t.Helper()
	op, _ := d.operation(path)
	response, ok := op.Responses[strconv.Itoa(r.status)]
	if !ok {
		t.Fatalf("%s gives status %d, which is not documented: %s", path, r.status, r.body)
	}
	if response.Ref != "" {
		response = d.Components.Responses[strings.TrimPrefix(response.Ref, "#/components/responses/")]
	}
	for name := range r.header {
		if r.status == http.StatusOK && strings.HasPrefix(name, "Render-") && response.Headers[name] == nil {
			t.Errorf("%s gives the header %s, which is not documented", path, name)
		}
	}
	mediaType, _, _ := strings.Cut(r.header.Get("Content-Type"), ";")
	content, ok := response.Content[mediaType]
	if !ok && len(r.body) > 0 {
		t.Errorf("%s gives %s with status %d, which is not documented", path, mediaType, r.status)
	}
	if ref := content.Schema.Ref; ref != "" && !conforms(r.body, d.Components.Schemas[strings.TrimPrefix(ref, "#/components/schemas/")]) {
		t.Errorf("%s gives what is not a %s: %s", path, ref, r.body)
	}
}

func parses[T any](text []byte) (value T, ok bool) {
	err := json.Unmarshal(text, &value)
	return value, err == nil && string(text) != "null"
}

func conforms(text json.RawMessage, s schema) (ok bool) {
	switch s.Type {
	case "object":
		members, ok := parses[map[string]json.RawMessage](text)
		for name, member := range members {
			ok = ok && conforms(member, s.Properties[name])
		}
		return ok && !slices.ContainsFunc(s.Required, func(name string) bool { return members[name] == nil })
	case "array":
		items, ok := parses[[]json.RawMessage](text)
		return ok && !slices.ContainsFunc(items, func(item json.RawMessage) bool { return !conforms(item, *s.Items) })
	case "string":
		_, ok = parses[string](text)
	case "boolean":
		_, ok = parses[bool](text)
	case "number":
		_, ok = parses[float64](text)
	case "integer":
		_, ok = parses[int64](text)
	}
	return ok
}

func TestOpenAPIHasEveryRoute(t *testing.T) {
	f := start(t, Config{})
	d, served := readDocument(f), map[string]string{}
	for _, rt := range f.routes() {
		if rt.name != "unknown" && !strings.HasPrefix(rt.pattern, "/page.") {
			served[strings.NewReplacer("...", "", "{$}", "").Replace(rt.pattern)] = rt.method
		}
	}
	documented := map[string]string{}
	for path := range d.Paths {
		_, documented[path] = d.operation(path)
	}
	if !maps.Equal(served, documented) {
		t.Errorf("served: %v\ndocumented: %v", served, documented)
	}
}

func TestOpenAPIDescribesTheAnswers(t *testing.T) {
	models := map[string][]byte{"ring.stl": ring, "square.obj": []byte(square), "cut.stl": ring[:999], "words": []byte("words"), "large": make([]byte, 1<<17)}
	config := Config{Models: t.TempDir(), Settings: thumbnail.Settings{MaxFileSize: 1 << 16}, Queue: 1}
	for name, content := range models {
		write(t, config.Models, name, string(content))
	}
	f, closed := start(t, config), start(t, Config{Token: "secret"})
	full := start(t, config)
	full.small.queue = 0
	defer full.occupy(full.small)()
	config.Timeout = time.Nanosecond
	late := start(t, config)

	d := readDocument(f)
	for path := range d.Paths {
		op, method := d.operation(path)
		unseen := maps.Clone(op.Responses)
		try := func(f fixture, name, query string, headers ...string) {
			var r reply
			if target := strings.Replace(path, "{path}", name, 1) + query; method == http.MethodGet {
				r = f.get(target, headers...)
			} else {
				r = f.post(target, models[name], headers...)
			}
			d.allows(t, path, r)
			delete(unseen, strconv.Itoa(r.status))
		}
		try(closed, "ring.stl", "")
		try(f, "ring.stl", "")
		if op.Parameters != nil {
			for _, name := range []string{"square.obj", "cut.stl", "words", "large", "missing"} {
				try(f, name, "")
			}
			for _, query := range []string{"?size=16&format=jpeg", "?size=16&format=webp", "?unknown=1"} {
				try(f, "ring.stl", query)
			}
			try(f, "ring.stl", "", "If-None-Match", "*")
			try(f, "ring.stl", "", "Sec-Fetch-Site", "cross-site")
			try(full, "ring.stl", "")
			try(late, "ring.stl", "")
		}
		if delete(unseen, "408"); len(unseen) > 0 { // TestSlowClients has that one
			t.Errorf("%s never gave %v", path, slices.Sorted(maps.Keys(unseen)))
		}
	}
}

func TestOpenAPIParametersAreTheHandlers(t *testing.T) {
	f := start(t, Config{})
	d := readDocument(f)
	if got, want := len(d.Paths["/render"].Post.Parameters), len(thumbnail.Fields()); got != want {
		t.Errorf("%d parameters for %d options", got, want)
	}
	for _, path := range []string{"/render", "/info"} {
		accepts := func(name, value string) bool {
			_, err := parseOptions(name+"="+strings.Trim(value, `"`), parameters(path == "/info"))
			return err == nil
		}
		for _, p := range d.Paths[path].Post.Parameters {
			literals := slices.Clone(p.Schema.Enum)
			if p.Schema.Default != nil {
				literals = append(literals, p.Schema.Default)
			}
			if low, high := p.Schema.Minimum, p.Schema.Maximum; low != nil {
				number := func(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }
				literals = append(literals, []byte(number(*low)), []byte(number(*high)))
				if accepts(p.Name, number(*low-1)) || accepts(p.Name, number(*high+1)) {
					t.Errorf("%s takes more than its documented range", p.Name)
				}
			}
			for _, literal := range literals {
				if !conforms(literal, p.Schema) || !accepts(p.Name, string(literal)) {
					t.Errorf("%s=%s is documented, but is no %s or is refused", p.Name, literal, p.Schema.Type)
				}
			}
		}
	}
}
