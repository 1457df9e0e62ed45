package gltf

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/trigon/trigon/model/internal/source"
)

const glbMagic = "glTF"

// Sniff says whether f is a GLB, or JSON that may be glTF.
func Sniff(f *source.File) source.Match {
	if bytes.HasPrefix(f.Head(), []byte(glbMagic)) {
		return source.Yes
	}
	head := bytes.TrimSpace(toUTF8(f.Head()))
	if !bytes.HasPrefix(head, []byte("{")) {
		return source.No
	}
	for _, key := range []string{`"asset"`, `"accessors"`, `"bufferViews"`, `"extensionsUsed"`} {
		if bytes.Contains(head, []byte(key)) {
			return source.Yes
		}
	}
	return source.Maybe
}

func toUTF8(text []byte) []byte {
	text, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), text) // what cannot be decoded is replaced
	return text
}

// parse reads the document, and finds the buffer of a GLB.
func (l *loader) parse() error {
	if bytes.HasPrefix(l.Head(), []byte(glbMagic)) {
		return l.parseGLB()
	}
	text, err := l.Bytes()
	if err != nil {
		return err
	}
	return l.parseJSON(toUTF8(text), false)
}

func (l *loader) parseGLB() error {
	const fileHeader, chunkHeader = 12, 8
	var header [fileHeader]byte
	if err := l.Fill(header[:], 0); err != nil {
		return err
	}
	if version := binary.LittleEndian.Uint32(header[4:]); version != 2 {
		return l.Unsupported("this is version %d of binary glTF; only version 2 is supported", version)
	}
	// Some exporters miscount the total, so the chunks' own lengths decide.
	total := int64(binary.LittleEndian.Uint32(header[8:]))
	var text *source.File
	for at := int64(fileHeader); text == nil || (l.binary == nil && at < total); {
		if at+chunkHeader > l.Size() {
			return l.CutOff("its header states %d", total)
		}
		if err := l.Fill(header[:chunkHeader], at); err != nil {
			return err
		}
		start, size, kind := at+chunkHeader, int64(binary.LittleEndian.Uint32(header[:])), string(header[4:8])
		switch {
		case text == nil && kind != "JSON":
			return l.BrokenAt(at, "the first chunk is not JSON")
		case start+size > l.Size():
			return l.CutOff("the chunk at offset %d ends at %d", at, start+size)
		case text == nil:
			text = l.Section(l.Name, start, size)
		case kind == "BIN\x00":
			l.binary = l.Section(l.Name, start, size)
		default: // The buffer can only be the second chunk.
			total = 0
		}
		at = start + size
	}
	data, err := text.Bytes()
	if err != nil {
		return err
	}
	return l.parseJSON(toUTF8(bytes.TrimRight(data, "\x00")), true)
}

// lenient accepts what other readers do: Latin-1 in names, and repeated keys.
func lenient() json.Options {
	return json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

func (l *loader) parseJSON(text []byte, inGLB bool) error {
	// Each object takes some hundred bytes, however short it is in the file.
	objects := bytes.Count(text, []byte("{")) + bytes.Count(text, []byte("null"))
	if int64(objects-100_000)/8 > l.Limits.Nodes {
		return l.OverLimit("the file has %d JSON objects, too many for the limit of %d nodes", objects, l.Limits.Nodes)
	}
	l.doc = new(document)
	err := json.Unmarshal(text, l.doc, lenient())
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

// misfit describes a value of the wrong type by its place, without the names of Go types.
func misfit(err error) error {
	var meaning *json.SemanticError
	if !errors.As(err, &meaning) {
		return err
	}
	return errors.New("the value of " + source.Printable(string(meaning.JSONPointer)) + " has the wrong type, length or range")
}
