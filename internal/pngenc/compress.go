package pngenc

import (
	"bytes"
	"encoding/binary"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/klauspost/compress/flate"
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
func compress(pictures []rowSource, threads int) [][][]byte {
	var bands []band
	for _, rows := range pictures {
		step := max(8, bandBytes/rows.fileRowBytes())
		for top := 0; top < rows.height; top += step {
			bands = append(bands, band{rows: rows, top: top, bottom: min(top+step, rows.height)})
		}
	}
	compressBands(bands, threads)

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
	return streams
}

func compressBands(bands []band, threads int) {
	if threads <= 0 {
		threads = runtime.GOMAXPROCS(0)
	}
	var next atomic.Int64
	work := func() {
		c, ok := compressors.Get().(*compressor)
		if !ok {
			c = new(compressor)
			c.deflate, _ = flate.NewWriter(nil, level) // Only a bad level fails.
		}
		defer compressors.Put(c)
		for i := next.Add(1) - 1; i < int64(len(bands)); i = next.Add(1) - 1 {
			c.compress(&bands[i])
		}
	}
	var others sync.WaitGroup
	for range min(threads, len(bands)) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
}

type compressor struct {
	deflate *flate.Writer
	row     []byte
	out     bytes.Buffer
}

var compressors sync.Pool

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
