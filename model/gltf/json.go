package gltf

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"io"
	"strings"

	"github.com/trigon/trigon/model/internal/source"
)

// lenient accepts what other readers do: Latin-1 in names, and repeated keys.
func lenient() json.Options {
	return json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

func (l *loader) parseJSON(text []byte, inGLB bool) error {
	// Each object takes some hundred bytes, however short it is in the file.
	nulls := bytes.Count(text, []byte("null"))
	objects := bytes.Count(text, []byte("{")) + nulls
	if int64(objects-100_000)/8 > l.Limits.Nodes {
		return l.OverLimit("the file has %d JSON objects, too many for the limit of %d nodes", objects, l.Limits.Nodes)
	}
	l.doc = new(document)
	options := lenient()
	if nulls > 0 {
		options = json.JoinOptions(options, json.WithUnmarshalers(json.JoinUnmarshalers(
			json.UnmarshalFromFunc(warnOfNull[float32](l.File)), json.UnmarshalFromFunc(warnOfNull[float64](l.File)))))
	}
	err := json.Unmarshal(text, l.doc, options)
	if err != nil { // Version 1 has objects for lists, so it fails before its version is reached.
		_ = json.Unmarshal(text, &struct {
			Asset *asset `json:"asset"`
		}{&l.doc.Asset}, lenient())
	}
	if major, _, _ := strings.Cut(strings.Trim(string(l.doc.Asset.Version), `"`), "."); major != "2" && major != "" {
		return l.Unsupported("this is glTF %s; only version 2 is supported", source.Printable(major))
	}

	var syntax *jsontext.SyntacticError
	var meaning *json.SemanticError
	line := func(offset int64) int { return 1 + bytes.Count(text[:min(offset, int64(len(text)))], []byte("\n")) }
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF) && !inGLB:
		return l.CutOff("the JSON does not end")
	case errors.As(err, &syntax):
		return l.BrokenLine(line(syntax.ByteOffset), "invalid JSON: %w", syntax.Err)
	case errors.As(err, &meaning):
		return l.BrokenLine(line(meaning.ByteOffset), "%w", misfit(err))
	case err == nil && l.doc.Asset.Version == nil && l.doc.Meshes == nil:
		return l.Unsupported("this is JSON, but not glTF: it has no asset version and no meshes")
	}
	return l.Wrap(err)
}

// warnOfNull watches lists of numbers for null, which JavaScript writes for NaN. It leaves all decoding to the library.
func warnOfNull[T float32 | float64](f *source.File) func(*jsontext.Decoder, *T) error {
	return func(d *jsontext.Decoder, _ *T) error {
		if kind, _ := d.StackIndex(d.StackDepth()); kind == '[' && d.PeekKind() == 'n' {
			f.Warn("%s: a list of numbers holds null, which is taken as 0", f.Name)
		}
		return errors.ErrUnsupported
	}
}

// misfit describes a value of the wrong type by its place, without the names of Go types.
func misfit(err error) error {
	meaning, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		return err
	}
	return errors.New("the value of " + source.Printable(string(meaning.JSONPointer)) + " has the wrong type, length or range")
}
