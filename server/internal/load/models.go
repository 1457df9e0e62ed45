package load

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/binary"
	"math"
	"net/http"
	"net/url"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/thumbnail"
)

const stlHeader = 80

// Ring returns a binary STL of about so many triangles: a ring with a number of bulges.
func Ring(triangles, bulges int) []byte {
	across := max(int(math.Sqrt(float64(triangles)/8)), 3)
	along := triangles / 2 / across
	at := func(i, j int) [3]float32 {
		u, v := 2*math.Pi*float64(i%along)/float64(along), 2*math.Pi*float64(j%across)/float64(across)
		tube := .35 + float64(.1*geom.Sin(float64(bulges)*u))
		radius := 1 + float64(tube*geom.Cos(v))
		return [3]float32{float32(radius * geom.Cos(u)), float32(radius * geom.Sin(u)), float32(tube * geom.Sin(v))}
	}
	file := binary.LittleEndian.AppendUint32(make([]byte, stlHeader), uint32(2*along*across))
	for i := range along {
		for j := range across {
			for _, facet := range [][4][3]float32{{{}, at(i, j), at(i+1, j), at(i+1, j+1)}, {{}, at(i, j), at(i+1, j+1), at(i, j+1)}} {
				file, _ = binary.Append(file, binary.LittleEndian, facet) // its size is fixed
				file = append(file, 0, 0)
			}
		}
	}
	return file
}

// An Upload is a body with the answer that it must get, unless the server is too busy.
type Upload struct {
	Body    []byte
	Status  int
	Picture []byte // for status 200
}

// Sound returns models with the pictures that the library draws of them for a query.
func Sound(ctx context.Context, count, triangles int, query string) (uploads []Upload, _ error) {
	for i := range count {
		stl := Ring(triangles, 2+i)
		picture, err := Draw(ctx, stl, query)
		if err != nil {
			return nil, err
		}
		uploads = append(uploads, Upload{stl, http.StatusOK, picture})
	}
	return uploads, nil
}

// Draw returns the file that the library makes of a model, with no server.
func Draw(ctx context.Context, model []byte, query string) ([]byte, error) {
	values, err := url.ParseQuery(query)
	if err != nil {
		return nil, err
	}
	var options thumbnail.Options
	for name := range values {
		if err := options.Set(name, values.Get(name)); err != nil {
			return nil, err
		}
	}
	var renderer thumbnail.Renderer
	loaded, err := renderer.Settings.Loader().Read(ctx, bytes.NewReader(model), "", options.Pose())
	if err != nil {
		return nil, err
	}
	picture, err := renderer.Draw(ctx, loaded.Scene, options)
	if err != nil {
		return nil, err
	}
	var file bytes.Buffer
	err = picture.Encode(&file)
	return file.Bytes(), err
}

// Faulty returns broken and oversized uploads, for a server that takes maxUpload bytes and unpacks no more than that.
func Faulty(triangles, maxUpload int) []Upload {
	stl := Ring(triangles, 1)
	return []Upload{
		{Body: stl[:len(stl)*2/3], Status: http.StatusUnprocessableEntity},
		{Body: []byte(`{"asset": {"version": "2.0"}, "nodes": [{"children": [0]}], "scenes": [{"nodes": [0]}]}`), Status: http.StatusUnprocessableEntity},
		{Body: []byte("%PDF-1.7\n"), Status: http.StatusUnsupportedMediaType},
		{Body: make([]byte, maxUpload+1), Status: http.StatusRequestEntityTooLarge},
		{Body: Gzip(make([]byte, maxUpload+1)), Status: http.StatusRequestEntityTooLarge},
	}
}

// Gzip packs data.
func Gzip(data []byte) []byte {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // neither the level nor a buffer can fail
	_, _ = w.Write(data)
	w.Close()
	return packed.Bytes()
}
