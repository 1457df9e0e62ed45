package tds

import (
	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/material"
	"github.com/trigon/trigon/model/internal/surface"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/scene"
)

const (
	chunkVertices      = 0x4110
	chunkFaces         = 0x4120
	chunkFaceMaterials = 0x4130
	chunkUVs           = 0x4140
	chunkSmoothing     = 0x4150
	chunkAxes          = 0x4160
)

// An object is a mesh, stored where it stood in the world when the file was saved.
type object struct {
	name      string
	positions [][3]float32
	uvs       [][2]float32
	faces     []face
	materials []string
	axes      geom.Mat4 // its own, in the world

	parts  []scene.Part
	frame  geom.Mat4 // from the parts' positions to the stored ones
	placed bool
}

type face struct {
	corners   [3]uint16
	smoothing uint32 // a bit for each group
	material  int32  // in object.materials, counted from 1
}

func (o *object) read(mesh *chunk) {
	for c := range mesh.children() {
		switch c.id {
		case chunkVertices:
			o.positions = list(c, 12, func() [3]float32 { return [3]float32{c.float(), c.float(), c.float()} })
		case chunkUVs:
			o.uvs = list(c, 8, func() [2]float32 { return [2]float32{c.float(), 1 - c.float()} })
		case chunkAxes:
			o.axes = geom.FromAxes(c.vector(), c.vector(), c.vector(), c.vector())
		case chunkFaces:
			o.readFaces(c)
		}
	}
	for _, f := range o.faces {
		if last := max(f.corners[0], f.corners[1], f.corners[2]); int(last) >= len(o.positions) {
			mesh.fail("index %d is out of range: %q has %d vertices", last, o.name, len(o.positions))
			return
		}
	}
}

func (o *object) readFaces(faces *chunk) {
	o.faces = list(faces, 8, func() face {
		corners := [3]uint16{faces.uint16(), faces.uint16(), faces.uint16()}
		faces.uint16() // which edges the editor shows
		return face{corners: corners}
	})
	for c := range faces.children() {
		switch c.id {
		case chunkFaceMaterials:
			o.materials = append(o.materials, c.string())
			for _, i := range list(c, 2, c.uint16) {
				if int(i) < len(o.faces) {
					o.faces[i].material = int32(len(o.materials))
				}
			}
		case chunkSmoothing:
			for i := range min(len(o.faces), len(c.data)/4) {
				o.faces[i].smoothing = c.uint32()
			}
		}
	}
}

// shade makes an object's parts, one for each material.
func (d *document) shade(o *object) error {
	o.frame = surface.Reframe(o.positions)
	members := map[*material.PBR][]int{}
	for i, f := range o.faces {
		var m *material.PBR
		if f.material > 0 {
			m = d.materials[o.materials[f.material-1]]
		}
		if members[m] == nil {
			o.parts = append(o.parts, scene.Part{Material: m})
		}
		members[m] = append(members[m], i)
	}

	normals := smooth(o)
	// A corner shares the latest copy of its vertex if their normals agree.
	copies := make([]struct{ part, vertex int }, len(o.positions))
	for i := range o.parts {
		var v pipeline.Vertices
		faces := members[o.parts[i].Material]
		indices := make([]uint32, 0, 3*len(faces)+1)
		for _, f := range faces {
			for corner, index := range o.faces[f].corners {
				latest := &copies[index]
				if latest.part != i+1 || normals != nil && v.Normals[latest.vertex] != normals[f][corner] {
					latest.part, latest.vertex = i+1, len(v.Positions)
					v.Positions = append(v.Positions, o.positions[index])
					if normals != nil {
						v.Normals = append(v.Normals, normals[f][corner])
					}
					if len(o.uvs) > 0 {
						v.UVs = append(v.UVs, o.uvs[min(int(index), len(o.uvs)-1)])
					}
				}
				indices = append(indices, uint32(latest.vertex))
			}
		}
		var err error
		if o.parts[i].Mesh, err = pipeline.NewMesh(pipeline.Triangles, v, indices); err != nil {
			return err
		}
	}
	o.positions, o.uvs, o.faces = nil, nil, nil
	return d.Context.Err()
}
