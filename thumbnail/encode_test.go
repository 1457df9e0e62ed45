package thumbnail

import (
	"bytes"
	"encoding/binary"
	"image"
	_ "image/png"
	"testing"

	"github.com/trigon/trigon/golden"
)

func encoded(t *testing.T, p *Picture) []byte {
	t.Helper()
	var file bytes.Buffer
	p.Text["Title"] = "a chair"
	if err := p.Encode(&file); err != nil {
		t.Fatal(err)
	}
	if !bytes.Contains(file.Bytes(), []byte("a chair")) {
		t.Errorf("the %s lacks its text", p.options.Format)
	}
	return file.Bytes()
}

func TestFormatsReadBack(t *testing.T) {
	for _, format := range []Format{PNG, WebP, JPEG} {
		img, name, err := image.Decode(bytes.NewReader(encoded(t, drawn(t, chair(), "jpeg-quality=100 format="+string(format)))))
		if err != nil || "image/"+name != format.MediaType() || FormatOf("a"+format.Extension()) != format {
			t.Fatalf("%s reads back as %s: %v", format, name, err)
		}
		if format == JPEG {
			wantSame(t, name, drawn(t, chair(), "background=white").Image, img, golden.MaxChannelStep(32))
		} else {
			wantSame(t, name, drawn(t, chair(), "").Image, img)
		}
	}
}

func TestAnimations(t *testing.T) {
	if got := bytes.Count(encoded(t, drawn(t, chair(), "turntable=5")), []byte("fcTL")); got != 5 {
		t.Errorf("the PNG has %d frames", got)
	}
	file := encoded(t, drawn(t, chair(), "turntable=5 turn-seconds=1 format=webp"))
	frames := bytes.Split(file, []byte("ANMF"))[1:]
	if len(frames) != 5 || int(binary.LittleEndian.Uint32(file[4:])) != len(file)-8 {
		t.Fatalf("the WebP has %d frames, or a wrong length", len(frames))
	}
	const durationAt = 4 + 12 // after the chunk's length, and the frame's place and size
	if milliseconds, flags := frames[0][durationAt], frames[0][durationAt+3]; milliseconds != 200 || flags&1 == 0 {
		t.Errorf("a frame lasts %d ms, with the flags %b", milliseconds, flags)
	}
}
