// Package simd chooses which of a kernel's generated back ends runs.
package simd

import (
	"errors"
	"os"
	"runtime"

	"golang.org/x/sys/cpu"
)

// A Path is a back end. All give the same results to the bit.
type Path uint8

// The paths.
const (
	Portable Path = iota
	NEON
	AVX2
	AVX512
)

// Lanes is the widest vector, in 32-bit values. Kernels work on multiples of it.
const Lanes = 16

// Active is the path in use: the best that the processor has, unless RENDER_SIMD caps it.
var Active = choose(os.Getenv("RENDER_SIMD"))

// ErrBounds is what a kernel panics with instead of touching memory outside its arguments.
var ErrBounds = errors.New("kernel index out of range")

// String returns the path's name in RENDER_SIMD.
func (p Path) String() string { return [...]string{"off", "neon", "avx2", "avx512"}[p] }

// Available lists the paths that this processor can run, the best last.
func Available() []Path {
	paths := []Path{Portable}
	if runtime.GOARCH == "arm64" {
		paths = append(paths, NEON)
	}
	if runtime.GOARCH == "amd64" && cpu.X86.HasAVX2 && cpu.X86.HasPOPCNT {
		paths = append(paths, AVX2)
		if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VL && cpu.X86.HasAVX512BW {
			paths = append(paths, AVX512)
		}
	}
	return paths
}

func choose(limit string) Path {
	paths := Available()
	for _, path := range paths {
		if path.String() == limit {
			return path
		}
	}
	return paths[len(paths)-1]
}

// Pad rounds n up to a whole number of the widest vectors.
func Pad(n int) int { return (n + Lanes - 1) &^ (Lanes - 1) }
