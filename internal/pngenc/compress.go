package pngenc

import (
	"bytes"
	"context"
	"encoding/binary"
	"slices"
	"sync"

	"github.com/klauspost/compress/flate"

	"github.com/trigon/trigon/internal/parallel"
)

const (
	// bandBytes is about how much one thread compresses at a time. Each band starts with an empty
	// dictionary, so smaller bands share the work better and compress worse.
	bandBytes = 128 << 10
	// level 4 is the knee: on renders, level 3 is 12% larger, and level 6 is 5% smaller in 50% more time.
	level = 4
	// zlibHeader announces deflate with a 32 KiB window.
	zlibHeader = "\x78\x5e"
)

// A band is some rows of a picture, compressed on their own so that the results can be joined.
type band struct {
	rows        rowSource
	top, bottom int
	data        []byte
	sum         adler
}

// compress returns the zlib stream of each picture, in parts.
func compress(ctx context.Context, pictures []rowSource, threads int) ([][][]byte, error) {
	var bands []band
	for _, rows := range pictures {
		step := max(8, bandBytes/rows.fileRowBytes())
		for top := 0; top < rows.height; top += step {
			bands = append(bands, band{rows: rows, top: top, bottom: min(top+step, rows.height)})
		}
	}
	parallel.Limited(threads, len(bands), func(i int) {
		if ctx.Err() != nil {
			return
		}
		c := compressors.Get().(*compressor)
		defer compressors.Put(c)
		c.compress(&bands[i])
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}

	var streams [][][]byte
	var parts [][]byte
	var sum adler
	for _, b := range bands {
		sum.join(b.sum)
		parts = append(parts, b.data)
		if b.bottom == b.rows.height {
			parts[len(parts)-1] = binary.BigEndian.AppendUint32(b.data, sum.value())
			streams = append(streams, parts)
			parts, sum = nil, adler{}
		}
	}
	return streams, nil
}

type compressor struct {
	deflate *flate.Writer
	row     []byte
	out     bytes.Buffer
}

var compressors = sync.Pool{New: func() any {
	deflate, _ := flate.NewWriter(nil, level) // Only a bad level fails.
	return &compressor{deflate: deflate}
}}

// compress ignores the errors of writing, as a bytes.Buffer has none.
func (c *compressor) compress(b *band) {
	c.out.Reset()
	if b.top == 0 {
		c.out.WriteString(zlibHeader)
	}
	c.deflate.Reset(&c.out)
	c.row = slices.Grow(c.row[:0], 1+b.rows.memoryRowBytes())
	filtered := c.row[:b.rows.fileRowBytes()]
	for y := b.top; y < b.bottom; y++ {
		b.rows.filterRow(c.row[:cap(c.row)], y)
		b.sum.join(adlerOf(filtered))
		_, _ = c.deflate.Write(filtered)
	}
	if b.bottom == b.rows.height {
		_ = c.deflate.Close()
	} else {
		_ = c.deflate.Flush() // Ends on a byte, and leaves the stream open.
	}
	b.data = bytes.Clone(c.out.Bytes())
}
