package gltf

import (
	"bytes"
	"encoding/binary"

	"github.com/trigon/trigon/model/internal/source"
	"github.com/trigon/trigon/model/internal/text"
)

const glbMagic = "glTF"

// Sniff says whether f is a GLB, or JSON that may be glTF.
func Sniff(f *source.File) source.Match {
	if bytes.HasPrefix(f.Head(), []byte(glbMagic)) {
		return source.Yes
	}
	head := bytes.TrimSpace(text.Head(f))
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

// parse reads the document, and finds the buffer of a GLB.
func (l *loader) parse() error {
	if bytes.HasPrefix(l.Head(), []byte(glbMagic)) {
		return l.parseGLB()
	}
	data, err := l.Bytes()
	if err != nil {
		return err
	}
	return l.parseJSON(text.UTF8(data), false)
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
	var description *source.File
	for at := int64(fileHeader); description == nil || (l.binary == nil && at < total); {
		if at+chunkHeader > l.Size() {
			return l.CutOff("its header states %d", total)
		}
		if err := l.Fill(header[:chunkHeader], at); err != nil {
			return err
		}
		start, size, kind := at+chunkHeader, int64(binary.LittleEndian.Uint32(header[:])), string(header[4:8])
		switch {
		case description == nil && kind != "JSON":
			return l.BrokenAt(at, "the first chunk is not JSON")
		case start+size > l.Size():
			return l.CutOff("the chunk at offset %d ends at %d", at, start+size)
		case description == nil:
			description = l.Section(l.Name, start, size)
		case kind == "BIN\x00":
			l.binary = l.Section(l.Name, start, size)
		default: // The buffer can only be the second chunk.
			total = 0
		}
		at = start + size
	}
	data, err := description.Bytes()
	if err != nil {
		return err
	}
	return l.parseJSON(text.UTF8(bytes.TrimRight(data, "\x00")), true)
}
