package ktx2

import (
	"os"
	"testing"

	"github.com/trigon/trigon/model/internal/codectest"
)

func decodeFixture(_ string, data []byte, limit int) ([][]byte, error) {
	img, err := Decode(data, limit/4)
	if err != nil {
		return nil, err
	}
	return [][]byte{img.Pix}, nil
}

func TestEqualsReference(t *testing.T) { codectest.EqualsReference(t, decodeFixture) }
func TestTruncations(t *testing.T)     { codectest.RefusesTruncations(t, decodeFixture) }
func TestLimit(t *testing.T)           { codectest.KeepsLimit(t, decodeFixture) }
func BenchmarkDecode(b *testing.B)     { codectest.Benchmark(b, decodeFixture) }

func TestRefusals(t *testing.T) {
	const format, width, height, faces, scheme, levelStart = 12, 20, 24, 36, 44, 80
	huge := map[int]uint32{width: 16000, height: 16000}
	for _, c := range []struct {
		file    string
		changes map[int]uint32
		want    string
	}{
		{"uastc", map[int]uint32{4: 0}, "not a KTX 2.0 file"},
		{"uastc", map[int]uint32{width: 0}, "size 0x"},
		{"uastc", map[int]uint32{faces: 6}, "cube maps"},
		{"uastc", map[int]uint32{format: 145}, "format 145"},
		{"uastc", map[int]uint32{scheme: 3}, "supercompression 3"},
		{"uastc", map[int]uint32{levelStart + 4: 1 << 31}, "ends too early"},
		{"uastc", map[int]uint32{width: 1 << 30, height: 1 << 30}, "limit"},
		{"uastc", huge, "needs 256000000"},
		{"uastc-zstd", huge, "ends too early"},
		{"uastc-zstd", map[int]uint32{width: 4}, "zstd"},
		{"rgb", huge, "needs 768000000"},
		{"etc1s", huge, "blocks are damaged"},
	} {
		data, err := os.ReadFile("testdata/" + c.file + ".ktx2")
		if err != nil {
			t.Fatal(err)
		}
		for at, v := range c.changes {
			le.PutUint32(data[at:], v)
		}
		codectest.RefusesCheaply(t, c.want, func() error {
			_, err := Decode(data, 1<<28)
			return err
		})
	}
}

func TestInvalidUASTCBlocks(t *testing.T) {
	const reservedMode, mode3Pattern11 = 0x45, 0x03 | 11<<20
	for _, start := range []uint32{reservedMode, mode3Pattern11} {
		data := make([]byte, uastcBlockSize)
		le.PutUint32(data, start)
		if _, err := decodeUASTC(blockGrid{4, 4}, data); err == nil {
			t.Errorf("no error for a block that starts %#x", start)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, fixture := range codectest.Fixtures(f) {
		f.Add(fixture.Data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		img, err := Decode(data, 1<<16)
		if err != nil {
			return
		}
		if config, err := DecodeConfig(data); err != nil || config.Width != img.Rect.Dx() || config.Height != img.Rect.Dy() {
			t.Errorf("DecodeConfig gives %+v and %v for an image of %v", config, err, img.Rect)
		}
	})
}
