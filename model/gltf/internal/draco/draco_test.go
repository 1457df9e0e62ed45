package draco

import (
	"encoding/binary"
	"math"
	"slices"
	"testing"

	"github.com/trigon/trigon/model/internal/codectest"
)

func decodeFixture(_ string, data []byte, limit int) ([][]byte, error) {
	mesh, err := Decode(data, limit)
	if err != nil {
		return nil, err
	}
	parts := make([][]byte, 1+len(mesh.Attributes))
	parts[0] = mesh.Indices
	for _, a := range mesh.Attributes {
		parts[1+a.ID] = a.Data
	}
	return parts, nil
}

func TestEqualsReference(t *testing.T) { codectest.EqualsReference(t, decodeFixture) }
func TestTruncations(t *testing.T)     { codectest.RefusesTruncations(t, decodeFixture) }
func TestLimit(t *testing.T)           { codectest.KeepsLimit(t, decodeFixture) }
func BenchmarkDecode(b *testing.B)     { codectest.Benchmark(b, decodeFixture) }

func TestRefusals(t *testing.T) {
	const sequential, edgebreaker = "DRACO\x02\x02\x01\x00\x00\x00", "DRACO\x02\x02\x01\x01\x00\x00"
	const flags = "\x80\x01\x00" // a stream of flags
	many := string(binary.AppendUvarint(nil, 50_000_000))
	tooMany := string(binary.AppendUvarint(nil, 2_000_000_000))
	for _, c := range []struct{ data, want string }{
		{"glTF\x02\x00\x00\x00\x00\x00\x00", "does not start with DRACO"},
		{"DRACO\x02\x01\x01\x01\x00\x00", "version 2.1"},
		{"DRACO\x02\x03\x00\x00\x00\x00", "point cloud"},
		{"DRACO\x02\x02\x01\x07\x00\x00", "connectivity method 7"},
		{sequential + tooMany + "\x03\x01", "limit"},
		{sequential + many + "\x03\x01", "ends too early"},
		{sequential + many + "\x03\x00\x01\x01\x02\x01\x20\x01\x20\x01\x00", "ends too early"}, // two even symbols
		{sequential + "\x01\x03\x01\x00\x01\x03", "index 3 is outside the 3 vertices"},
		{sequential + "\x00" + many + "\x01\x01\x01\x00\x09\x03\x00\x00\x00", "ends too early"},
		{sequential + "\x00" + tooMany + "\x01\x01\x01\x00\x09\x03\x00\x00\x00", "limit"},
		{sequential + "\x00\x00\x01\x01\x01\x00\x09\x02\x00\x00\x03", "cannot have 2 components"},
		{sequential + "\x00\x00\x01\x01" + many, "limit of 255 attributes"},
		{edgebreaker + "\x01\x03\x01\x00\x01\x00\x00", "traversal 1"},
		{edgebreaker + "\x00\x03" + many + "\x00" + many + "\x00\x00\x01\x07" + flags, "ends too early"},
		{edgebreaker + "\x02\x03" + many + "\x00" + many + "\x00\x00" + flags + "\x00\x00\x00\x00\x00\x00", "count is damaged"},
		{edgebreaker + "\x00" + many + "\x01\x00\x01\x00\x00\x01\x07" + flags, "count is damaged"},
		{edgebreaker + "\x00\x03\x01\x00\x01\x00\x00\x01\x00" + flags, "connectivity is damaged"},
	} {
		codectest.RefusesCheaply(t, c.want, func() error {
			_, err := Decode([]byte(c.data), 1<<30)
			return err
		})
	}
}

func TestFloorSqrt(t *testing.T) {
	for _, root := range []uint64{1, 2, 1000, 1<<26 + 1, 1<<27 - 1, 1<<31 + 12345, math.MaxUint32} {
		for n, want := range map[uint64]uint64{root*root - 1: root - 1, root * root: root, root*root + 2*root: root} {
			if got := floorSqrt(n); uint64(got) != want {
				t.Errorf("floorSqrt(%d) = %d, want %d", n, got, want)
			}
		}
	}
}

// checkSound fails if data decodes to a mesh that a caller could not index safely.
func checkSound(t *testing.T, data []byte) {
	mesh, err := Decode(data, 1<<20)
	if err != nil {
		return
	}
	for index := range slices.Chunk(mesh.Indices, 4) {
		if int64(le.Uint32(index)) >= int64(mesh.Vertices) {
			t.Fatalf("index %d with %d vertices", le.Uint32(index), mesh.Vertices)
		}
	}
	for _, a := range mesh.Attributes {
		if len(a.Data) != mesh.Vertices*a.Components*a.Type.size() {
			t.Fatalf("attribute %d has %d bytes for %d vertices", a.ID, len(a.Data), mesh.Vertices)
		}
	}
}

func TestDamagedBytes(t *testing.T) {
	for _, fixture := range codectest.Fixtures(t) {
		data := fixture.Data
		for i := range min(len(data), 400) {
			data[i] ^= 1 << (i % 8)
			checkSound(t, data)
			data[i] ^= 1 << (i % 8)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, fixture := range codectest.Fixtures(f) {
		f.Add(fixture.Data)
	}
	f.Fuzz(checkSound)
}
