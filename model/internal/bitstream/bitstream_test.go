package bitstream

import "testing"

func TestEveryWidthAtEveryOffset(t *testing.T) {
	data := []byte{0x9d, 0x31, 0xfe, 0x07, 0xc4, 0x5a, 0x80, 0x6b, 0x12, 0xe7, 0xff}
	size := uint32(8 * len(data))
	for start := range size + 16 {
		for width := range uint32(33) {
			var want uint32
			for i := start; i < min(start+width, size); i++ {
				want |= uint32(data[i/8]>>(i%8)&1) << (i - start)
			}
			r := New(data)
			r.Skip(start)
			if got := r.Read(width); got != want || r.Overrun() != (start+width > size) {
				t.Fatalf("%d bits at %d: got %#x and overrun %t, want %#x", width, start, got, r.Overrun(), want)
			}
		}
	}
}
