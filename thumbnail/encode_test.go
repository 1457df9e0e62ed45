package thumbnail

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"image"
	"image/draw"
	"image/jpeg"
	_ "image/png"
	"os"
	"path/filepath"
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

func TestJPEGStripsEqualOneScan(t *testing.T) {
	for _, size := range []string{"1x1", "333x1001", "2100x170"} {
		p := drawn(t, chair(), "format=jpeg background=#08f8 size="+size)
		page := image.NewRGBA(p.Image.Bounds())
		draw.Draw(page, page.Rect, image.White, image.Point{}, draw.Src)
		draw.Draw(page, page.Rect, p.Image, image.Point{}, draw.Over)
		var whole bytes.Buffer
		if err := jpeg.Encode(&whole, page, &jpeg.Options{Quality: 90}); err != nil {
			t.Fatal(err)
		}
		wantSame(t, size, must(jpeg.Decode(&whole)), must(jpeg.Decode(bytes.NewReader(encoded(t, p)))))
	}
}

func TestEncodingEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, words := range []string{"", "format=jpeg", "format=webp", "turntable=2", "turntable=2 format=webp"} {
		folder := t.TempDir()
		err := drawn(t, chair(), words).WriteFileContext(ctx, filepath.Join(folder, "a"))
		if left := must(os.ReadDir(folder)); !errors.Is(err, context.Canceled) || len(left) > 0 {
			t.Errorf("%q gave %v, and left %v", words, err, left)
		}
	}
}
