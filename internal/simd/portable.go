package simd

import "unsafe"

// Generated code has the field offsets of 64-bit targets built in, so this stops a 32-bit build.
const _ = unsafe.Sizeof(uintptr(0)) - 8

// Bit returns 1 if c holds, or else 0.
func Bit(c bool) int {
	if c {
		return 1
	}
	return 0
}

// Select returns a if c holds, or else b.
func Select[T int32 | float32](c bool, a, b T) T {
	if c {
		return a
	}
	return b
}
