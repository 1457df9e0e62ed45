package thumbnail

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"io"
	"time"

	"github.com/HugoSmits86/nativewebp"

	"github.com/trigon/trigon/internal/parallel"
)

func (p *Picture) encodeWebP(w io.Writer, delay time.Duration) (err error) {
	var file []byte
	if p.Frames == nil {
		var still bytes.Buffer
		err = nativewebp.Encode(&still, p.Image, nil)
		file = still.Bytes()
	} else {
		file, err = animateWebP(p.Frames, delay)
	}
	if err != nil {
		return err
	}
	if text := p.comment(); text != nil { // in RIFF's comment chunk, which readers of WebP pass over
		file = append(binary.LittleEndian.AppendUint32(append(file, "ICMT"...), uint32(len(text))), text...)
		file = append(file, make([]byte, len(text)%2)...)
	}
	binary.LittleEndian.PutUint32(file[len("RIFF"):], uint32(len(file)-8))
	_, err = w.Write(file)
	return err
}

// animateWebP encodes the frames in parallel, each as an animation of its own,
// and appends their frame chunks to the first. It leaves the file's length to be set.
func animateWebP(frames []*image.NRGBA, delay time.Duration) ([]byte, error) {
	const dispose = 1 // or each frame would show through the next
	milliseconds := uint(max(delay.Round(time.Millisecond).Milliseconds(), 1))
	files, errs := make([]bytes.Buffer, len(frames)), make([]error, len(frames))
	parallel.For(len(frames), func(i int) {
		one := nativewebp.Animation{Images: []image.Image{frames[i]}, Durations: []uint{milliseconds}, Disposals: []uint{dispose}}
		errs[i] = nativewebp.EncodeAll(&files[i], &one, nil)
	})
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	const headers = 12 + (8 + 10) + (8 + 6) // RIFF, VP8X and ANIM
	for i := 1; i < len(files); i++ {
		files[0].Write(files[i].Bytes()[headers:])
	}
	return files[0].Bytes(), nil
}
