// Package vox reads MagicaVoxel's VOX files, with their scene graph and materials.
package vox

import (
	"bytes"
	"encoding/binary"
	"strconv"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/model/internal/source"
	"github.com/trigon/trigon/scene"
)

const (
	fileHeaderSize  = 8
	chunkHeaderSize = 12
)

// Sniff looks for the signature and the main chunk.
func Sniff(f *source.File) source.Match {
	switch head := f.Head(); {
	case !bytes.HasPrefix(head, []byte("VOX ")):
		return source.No
	case bytes.HasPrefix(head[min(len(head), fileHeaderSize):], []byte("MAIN")):
		return source.Yes
	}
	return source.Maybe
}

// A document is what the chunks of a file say.
type document struct {
	*source.File
	size         [3]int32 // of the next model
	models       []*model
	palette      palette
	nodes        map[int32]*node
	hiddenLayers map[int32]bool
	mesher       mesher
}

type model struct {
	size   [3]int32
	voxels []byte // x, y, z and colour index of each
	built  *scene.Node
}

// Decode reads a model. Of an animation, it takes the first frame.
func Decode(f *source.File) (*scene.Scene, error) {
	data, err := f.Bytes()
	if err != nil {
		return nil, err
	}
	d := &document{File: f, palette: defaultPalette(), nodes: map[int32]*node{}, hiddenLayers: map[int32]bool{}}
	if err := d.parse(data); err != nil {
		return nil, err
	}
	if len(d.models) == 0 {
		return nil, f.Broken("there is nothing to draw: the file has no voxels, and may be only a palette")
	}
	var root *scene.Node
	if d.nodes[0] != nil {
		root, err = d.build(0, 1)
	} else {
		root, err = d.buildModel(d.models[0])
	}
	return &scene.Scene{Roots: []*scene.Node{root}, Up: geom.Vec3{0, 0, 1}}, err
}

func (d *document) parse(data []byte) error {
	at := fileHeaderSize + chunkHeaderSize
	if len(data) < at {
		return d.CutOff("the header takes %d", at)
	}
	if string(data[fileHeaderSize:][:4]) != "MAIN" {
		return d.BrokenAt(fileHeaderSize, "the MAIN chunk is missing")
	}
	// Some exporters leave the length at zero.
	if end := int64(at) + int64(binary.LittleEndian.Uint32(data[at-4:])); end > int64(len(data)) {
		return d.CutOff("its header states %d", end)
	} else if end > int64(at) {
		data = data[:end]
	}
	for at < len(data) {
		outer := reader{data: data[at:]}
		id, size, _ := string(outer.take(4)), outer.int(), outer.int()
		content := reader{data: outer.take(int64(size))}
		if outer.short {
			return d.BrokenAt(int64(at), "the chunk %q runs past the end of the file", id)
		}
		if d.readChunk(id, &content); content.short {
			return d.BrokenAt(int64(at), "the chunk %q is too short for what it states", id)
		}
		at = len(data) - len(outer.data)
	}
	return nil
}

func (d *document) readChunk(id string, r *reader) {
	switch id {
	case "SIZE":
		d.size = [3]int32{r.int(), r.int(), r.int()}
	case "XYZI":
		d.models = append(d.models, &model{size: d.size, voxels: r.take(4 * int64(r.int()))})
	case "RGBA":
		d.palette.readColors(r)
	case "MATL":
		d.palette.readMaterial(r)
	case "MATT":
		d.palette.readOldMaterial(r)
	case "nTRN", "nGRP", "nSHP":
		d.readNode(id, r)
	case "LAYR":
		layer := r.int()
		d.hiddenLayers[layer] = r.dictionary()["_hidden"] == "1"
	}
}

// A reader gives zeros once it has run short.
type reader struct {
	data  []byte
	short bool
}

func (r *reader) take(n int64) (taken []byte) {
	if r.short = r.short || n < 0 || n > int64(len(r.data)); !r.short {
		taken, r.data = r.data[:n], r.data[n:]
	}
	return taken
}

func (r *reader) int() int32 {
	if b := r.take(4); !r.short {
		return int32(binary.LittleEndian.Uint32(b))
	}
	return 0
}

func (r *reader) string() string { return string(r.take(int64(r.int()))) }

type dictionary map[string]string

func (r *reader) dictionary() dictionary {
	d := dictionary{}
	for n := r.int(); n > 0 && !r.short; n-- {
		key := r.string()
		d[key] = r.string()
	}
	return d
}

// number returns the first of the keys that has one, or else the fallback.
func (d dictionary) number(fallback float32, keys ...string) float32 {
	for _, key := range keys {
		if value, err := strconv.ParseFloat(d[key], 32); err == nil {
			return float32(value)
		}
	}
	return fallback
}
