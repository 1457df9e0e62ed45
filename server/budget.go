package server

import (
	"cmp"

	"github.com/trigon/trigon/model"
	"github.com/trigon/trigon/thumbnail"
)

// What each thing takes at its peak, in bytes, from loading to encoding.
const (
	triangleBytes     = 112
	texturePixelBytes = 8
	nodeBytes         = 2048
	drawnPixelBytes   = 32
	framePixelBytes   = 14 // of a turntable's finished frames
	sheetPixelBytes   = 24 // of a sheet's views, which are encoded together
	rendererBytes     = 4 << 20
	connectionBytes   = 32 << 10
)

// shares are the parts of the memory that the cache leaves. Small and large
// things have separate ones, so that the large can never crowd the small out.
type shares struct {
	smallTransfers, largeTransfers int64 // uploads and answers, on their way or waiting
	smallJobs                      int64
	largestModel, largestPicture   int64 // together, the share of large jobs
	connections                    int64
}

func (c Config) shares() shares {
	part := int64(c.Memory-c.Cache) / 30
	return shares{
		smallTransfers: 2 * part, largeTransfers: 4 * part,
		smallJobs:    3 * part,
		largestModel: 16 * part, largestPicture: 3 * part,
		connections: 2 * part,
	}
}

// limits returns those under which a model fits in so much memory, even if it
// reaches them all at once. A file's size says little of what it unpacks to, so
// a job is held to its grant by these, and one that breaks them asks for more.
//
// The operator's own limits stand where the memory is all that a model may have.
func (s *Server) limits(memory int64) model.Limits {
	limits := s.config.Settings.Loader().Limits
	fit := func(limit *int64, sixteenths, each int64) {
		fits := max(memory/16*sixteenths/each, 1) // 0 would be the loader's default
		if *limit = cmp.Or(*limit, fits); memory < s.shares.largestModel {
			*limit = min(*limit, fits)
		}
	}
	fit(&limits.FileBytes, 2, 1)
	fit(&limits.UnpackedBytes, 2, 1)
	fit(&limits.Triangles, 5, triangleBytes)
	fit(&limits.TexturePixels, 6, texturePixelBytes)
	fit(&limits.Nodes, 1, nodeBytes)
	return limits
}

// likelyMemory returns a grant that is enough for an uncompressed model of a size.
func (s *Server) likelyMemory(fileBytes int64) int64 {
	return min(2<<20+8*fileBytes, s.shares.largestModel)
}

func pictureMemory(options thumbnail.Options) int64 {
	frame := options
	frame.Turntable, frame.Views = 0, ""
	kept := int64(framePixelBytes)
	if options.Views != "" {
		kept = sheetPixelBytes
	}
	return rendererBytes + drawnPixelBytes*frame.Pixels() + kept*(options.Pixels()-frame.Pixels())
}
