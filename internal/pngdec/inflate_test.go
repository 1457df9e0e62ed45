package pngdec

import (
	"bytes"
	"compress/flate"
	"compress/zlib"
	"io"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"
)

func inflate(parts ...[]byte) ([]byte, error) {
	stream, err := openZlib(parts)
	if err != nil {
		return nil, err
	}
	defer stream.close()
	return io.ReadAll(stream)
}

// mixedData has skewed bytes, which get long codes, stretches of noise, and repeats near and far.
func mixedData(random *rand.Rand, size int) []byte {
	data := []byte{0}
	for len(data) < size {
		switch kind := random.IntN(2000); {
		case kind == 0:
			for range random.IntN(size/4 + 1) {
				data = append(data, byte(random.Uint32()))
			}
		case kind < 200:
			distance := 1 + random.IntN(min(len(data), 1<<random.IntN(16)))
			for range random.IntN(1 << random.IntN(10)) {
				data = append(data, data[len(data)-distance])
			}
		default:
			data = append(data, byte(bits.TrailingZeros32(random.Uint32())*7+random.IntN(2)))
		}
	}
	return data[:size]
}

func TestInflateRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, size := range []int{0, 1, 30, 3000, outputSize, 500_000} {
		for _, level := range []int{zlib.HuffmanOnly, zlib.NoCompression, 1, 6} {
			data := mixedData(random, size)
			stream := deflate(data, level)
			for _, partSize := range []int{1, 8192, len(stream)} {
				got, err := inflate(slices.Collect(slices.Chunk(stream, partSize))...)
				if err != nil || !bytes.Equal(got, data) {
					t.Errorf("%d bytes at level %d in parts of %d: got %d bytes, %v", size, level, partSize, len(got), err)
				}
			}
		}
	}
}

func TestInflateEveryTruncation(t *testing.T) {
	data := mixedData(rand.New(rand.NewPCG(5, 6)), 1500)
	for _, level := range []int{zlib.NoCompression, 6} {
		stream := deflate(data, level)
		for n := range len(stream) - 4 {
			if got, err := inflate(stream[:n]); err == nil || !bytes.HasPrefix(data, got) {
				t.Errorf("level %d, %d of %d bytes: got %d bytes, %v", level, n, len(stream), len(got), err)
			}
		}
	}
}

func FuzzInflate(f *testing.F) {
	for _, size := range []int{0, 20, 600} {
		for _, level := range []int{zlib.HuffmanOnly, zlib.NoCompression, 6} {
			f.Add(deflate(mixedData(rand.New(rand.NewPCG(7, 8)), size), level)[2:])
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		got, err := inflate([]byte{0x78, 0x01}, data)
		want, wantErr := io.ReadAll(flate.NewReader(bytes.NewReader(data)))
		if wantErr == nil && (err != nil || !bytes.Equal(got, want)) {
			t.Errorf("got %d bytes and %v, want %d bytes", len(got), err, len(want))
		}
	})
}
