package meshopt

import (
	"strconv"
	"strings"
	"testing"

	"github.com/trigon/trigon/model/internal/codectest"
)

// formatOf reads a fixture's name, which starts MODE-FILTER-count-stride.
func formatOf(name string) Format {
	parts := strings.Split(name, "-")
	count, _ := strconv.Atoi(parts[2])
	stride, _ := strconv.Atoi(parts[3])
	return Format{Mode: parts[0], Filter: parts[1], Count: count, Stride: stride}
}

func decodeFixture(name string, data []byte, limit int) ([][]byte, error) {
	out, err := Decode(data, formatOf(name), limit)
	return [][]byte{out}, err
}

func TestEqualsReference(t *testing.T) { codectest.EqualsReference(t, decodeFixture) }
func TestTruncations(t *testing.T)     { codectest.RefusesTruncations(t, decodeFixture) }
func TestLimit(t *testing.T)           { codectest.KeepsLimit(t, decodeFixture) }
func BenchmarkDecode(b *testing.B)     { codectest.Benchmark(b, decodeFixture) }

func TestRefusals(t *testing.T) {
	stream := func(header, last byte) []byte {
		data := make([]byte, 64)
		data[0], data[63] = header, last
		return data
	}
	for _, c := range []struct {
		data   []byte
		format Format
		want   string
	}{
		{stream(0xa0, 0), Format{-1, 4, "ATTRIBUTES", ""}, "count -1"},
		{stream(0xa0, 0), Format{1, 0, "ATTRIBUTES", ""}, "byteStride 0"},
		{stream(0xa0, 0), Format{1, 6, "ATTRIBUTES", ""}, "byteStride 6"},
		{stream(0xa0, 0), Format{1, 260, "ATTRIBUTES", ""}, "byteStride 260"},
		{stream(0xa0, 0), Format{1, 4, "ATTRIBUTES", "QUATERNION"}, `filter "QUATERNION"`},
		{stream(0xa0, 0), Format{1, 4, "QUADS", ""}, `mode "QUADS"`},
		{stream(0xa2, 0), Format{1, 4, "ATTRIBUTES", ""}, "0xa2"},
		{stream(0xa1, 3), Format{1, 4, "ATTRIBUTES", ""}, "channel mode 0x3"},
		{stream(0xe1, 0), Format{4, 4, "TRIANGLES", ""}, "count 4"},
		{stream(0xd1, 0), Format{4, 4, "INDICES", "COLOR"}, `filter "COLOR"`},
		{stream(0xa1, 0), Format{3 << 26, 4, "ATTRIBUTES", ""}, "ends too early"},
		{stream(0xe1, 0), Format{3 << 26, 4, "TRIANGLES", ""}, "ends too early"},
		{stream(0xd1, 0), Format{3 << 26, 4, "INDICES", ""}, "ends too early"},
	} {
		codectest.RefusesCheaply(t, c.want, func() error {
			_, err := Decode(c.data, c.format, 1<<30)
			return err
		})
	}
}

func FuzzDecode(f *testing.F) {
	for _, fixture := range codectest.Fixtures(f) {
		format := formatOf(fixture.Name)
		f.Add(fixture.Data, format.Count, format.Stride, format.Mode, format.Filter)
	}
	f.Fuzz(func(t *testing.T, data []byte, count, stride int, mode, filter string) {
		out, err := Decode(data, Format{count, stride, mode, filter}, 1<<20)
		if err == nil && len(out) != count*stride {
			t.Errorf("got %d bytes for %d elements of %d", len(out), count, stride)
		}
	})
}
