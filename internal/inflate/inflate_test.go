package inflate

import (
	"bytes"
	"compress/flate"
	"compress/zlib"
	"errors"
	"io"
	"math/bits"
	"math/rand/v2"
	"testing"
	"testing/iotest"
)

func inflate(source io.Reader) ([]byte, error) {
	stream := NewZlibReader(source)
	defer stream.Close()
	return io.ReadAll(stream)
}

func deflate(data []byte, level int) []byte {
	var out bytes.Buffer
	w, _ := zlib.NewWriterLevel(&out, level)
	_, _ = w.Write(data)
	w.Close()
	return out.Bytes()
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
			got, err := inflate(iotest.HalfReader(bytes.NewReader(stream)))
			if err != nil || !bytes.Equal(got, data) {
				t.Errorf("%d bytes at level %d: got %d bytes, %v", size, level, len(got), err)
			}
		}
	}
}

func TestInflateEveryTruncation(t *testing.T) {
	data := mixedData(rand.New(rand.NewPCG(5, 6)), 1500)
	for _, level := range []int{zlib.NoCompression, 6} {
		stream := deflate(data, level)
		for n := range len(stream) - 4 {
			if got, err := inflate(bytes.NewReader(stream[:n])); err == nil || !bytes.HasPrefix(data, got) {
				t.Errorf("level %d, %d of %d bytes: got %d bytes, %v", level, n, len(stream), len(got), err)
			}
		}
	}
}

func TestAFailedReadIsPassedOn(t *testing.T) {
	stream := deflate(mixedData(rand.New(rand.NewPCG(1, 2)), 500_000), zlib.HuffmanOnly)
	for _, n := range []int{0, len(stream) / 2} {
		if _, err := inflate(io.MultiReader(bytes.NewReader(stream[:n]), iotest.ErrReader(io.ErrClosedPipe))); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("after %d bytes: got %v", n, err)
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
		got, err := inflate(bytes.NewReader(append([]byte{0x78, 0x01}, data...)))
		want, wantErr := io.ReadAll(flate.NewReader(bytes.NewReader(data)))
		if wantErr == nil && (err != nil || !bytes.Equal(got, want)) {
			t.Errorf("got %d bytes and %v, want %d bytes", len(got), err, len(want))
		}
	})
}
