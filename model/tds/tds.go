// Package tds reads 3D Studio's 3DS files: meshes with their smoothing groups
// and materials, placed as in the keyframer's first frame.
package tds

import (
	"bytes"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/model/internal/images"
	"github.com/trigon/trigon/model/internal/source"
	"github.com/trigon/trigon/scene"
)

const (
	chunkVersion   = 0x0002
	chunkEditor    = 0x3d3d
	chunkObject    = 0x4000
	chunkHidden    = 0x4010
	chunkMesh      = 0x4100
	chunkMaterial  = 0xafff
	chunkKeyframer = 0xb000
)

// Sniff looks for the main chunk and its first child, since "MM" alone also starts a TIFF.
func Sniff(f *source.File) source.Match {
	head := f.Head()
	if !bytes.HasPrefix(head, []byte("MM")) {
		return source.No
	}
	if len(head) >= headerSize+2 {
		switch le.Uint16(head[headerSize:]) {
		case chunkVersion, chunkEditor, chunkKeyframer:
			return source.Yes
		}
	}
	if f.Extension() == ".3ds" {
		return source.Maybe
	}
	return source.No
}

// A document is what the chunks of a file say.
type document struct {
	*stream
	objects   []*object
	materials map[string]*material.PBR
	packer    *images.Packer
	nodes     []*node
}

// Decode reads a model.
func Decode(f *source.File) (*scene.Scene, error) {
	data, err := f.Bytes()
	if err != nil {
		return nil, err
	}
	if len(data) < 2*headerSize {
		return nil, f.CutOff("the headers take %d", 2*headerSize)
	}
	d := &document{stream: &stream{File: f}, materials: map[string]*material.PBR{}, packer: images.NewPacker(f)}
	stated := int64(le.Uint32(data[2:]))
	if d.readMain(&chunk{stream: d.stream, data: data[headerSize:], end: f.Size()}, stated); d.err != nil {
		return nil, d.err
	}
	if stated > f.Size() {
		cutOff := f.CutOff("its header states %d", stated)
		if len(d.objects) == 0 || f.Tolerate(cutOff) != nil {
			return nil, cutOff
		}
	}
	for _, o := range d.objects {
		if err := d.shade(o); err != nil {
			return nil, err
		}
	}
	roots, err := d.place()
	return &scene.Scene{Roots: roots, Up: geom.Vec3{0, 0, 1}}, err
}

// readMain stops at the stated end, unless that would leave it with nothing.
func (d *document) readMain(main *chunk, stated int64) {
	for section := range main.children() {
		switch section.id {
		case chunkEditor:
			for c := range section.children() {
				switch c.id {
				case chunkObject:
					d.readObject(c)
				case chunkMaterial:
					m := readMaterial(c, d.packer)
					d.materials[m.Name] = m
				}
			}
		case chunkKeyframer:
			d.readKeyframer(section)
		}
		if main.offset() >= stated && len(d.objects) > 0 {
			return
		}
	}
}

func (d *document) readObject(c *chunk) {
	o := &object{name: c.string()}
	hidden := false
	for child := range c.children() {
		switch child.id {
		case chunkHidden:
			hidden = true
		case chunkMesh:
			o.read(child)
		}
	}
	if !hidden && len(o.faces) > 0 && d.err == nil {
		d.objects, d.err = append(d.objects, o), d.AddPrimitives(int64(len(o.faces)))
	}
}
