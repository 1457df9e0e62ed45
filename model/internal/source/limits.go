package source

import (
	"bytes"
	"context"
)

// Limits mirrors model.Limits, with the defaults filled in.
type Limits struct {
	FileBytes, UnpackedBytes int64
	Triangles, Nodes         int64
	TextureSide              int
	TexturePixels            int64
	Depth                    int
}

// DefaultLimits returns the limits that apply where the caller sets none.
func DefaultLimits() Limits {
	return Limits{
		FileBytes: 4 << 30, UnpackedBytes: 4 << 30,
		Triangles: 100_000_000, Nodes: 2_000_000,
		TextureSide: 16384, TexturePixels: 1 << 30,
		Depth: 1000,
	}
}

// FromBytes returns a file in a job of its own with the default limits, for tests.
func FromBytes(name string, data []byte) *File {
	job := &Job{Context: context.Background(), Limits: DefaultLimits(), Threads: 2}
	return job.NewFile(name, bytes.NewReader(data), int64(len(data)))
}

// AddPrimitives counts n more triangles, lines or points against the limit.
// Call it before allocating them. Package model counts instances afterwards.
func (f *File) AddPrimitives(n int64) error {
	if !f.spend(&f.primitives, n, f.Limits.Triangles) {
		return f.TooManyPrimitives()
	}
	return nil
}

// TooManyPrimitives returns the error for exceeding Limits.Triangles.
func (f *File) TooManyPrimitives() error {
	return f.OverLimit("the model has more than the limit of %d triangles, lines and points", f.Limits.Triangles)
}

// TooManyNodes returns the error for exceeding Limits.Nodes.
func (f *File) TooManyNodes() error {
	return f.OverLimit("the model has more than the limit of %d nodes and parts, counting every instance", f.Limits.Nodes)
}

// AddUnpacked counts n more decompressed bytes against the limit. Call it before allocating them.
func (f *File) AddUnpacked(n int64) error {
	if !f.spend(&f.unpacked, n, f.Limits.UnpackedBytes) {
		return f.OverLimit("the model unpacks to more than the limit of %d bytes", f.Limits.UnpackedBytes)
	}
	return nil
}

func (j *Job) spend(spent *int64, n, limit int64) bool {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if n < 0 || n > limit-*spent {
		return false
	}
	*spent += n
	return true
}

// CheckDepth refuses nesting beyond the limit.
func (f *File) CheckDepth(depth int) error {
	if depth > f.Limits.Depth {
		return f.OverLimit("the model is nested deeper than the limit of %d levels", f.Limits.Depth)
	}
	return nil
}

func (f *File) checkSize(size int64) error {
	if size > f.Limits.FileBytes {
		return f.OverLimit("the file is larger than the limit of %d bytes", f.Limits.FileBytes)
	}
	return nil
}
