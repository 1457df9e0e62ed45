//go:build kernel

package lane

import (
	"iter"
	"math"
)

// The generator replaces these functions with instructions. Their bodies say what one lane does.

// A Word is what one lane holds.
type Word interface{ float32 | int32 | uint32 }

// Range yields 0 to n-1. It rounds n up to whole vectors, so arrays need that much room.
func Range(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 0; i < n && yield(i); i++ {
		}
	}
}

// Sqrt returns the correctly rounded square root.
func Sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// Floor rounds down.
func Floor(x float32) float32 { return float32(math.Floor(float64(x))) }

// Bits returns the representation of x. That of a NaN differs between machines.
func Bits(x float32) int32 { return int32(math.Float32bits(x)) }

// FromBits is the inverse of Bits.
func FromBits(x int32) float32 { return math.Float32frombits(uint32(x)) }

// Select returns a where c holds, and b elsewhere.
func Select[T any](c bool, a, b T) T {
	if c {
		return a
	}
	return b
}

// Any reports whether c holds in some lane.
func Any(c bool) bool { return c }

// All reports whether c holds in every lane.
func All(c bool) bool { return c }

// First returns the first lane's value.
func First(x int32) int { return int(x) }

// Start returns the first lane's value of an index from Range.
func Start(i int) int { return i }

// Width returns the number of lanes.
func Width() int { return 1 }

// Count returns the number of lanes in which c holds.
func Count(c bool) int { return Select(c, 1, 0) }

// Pack writes the values of the lanes that keep to consecutive elements from
// list[at]. It may overwrite a whole vector's worth.
func Pack[T Word](list []T, at int, keep bool, x T) { list[at] = x }

// Unpack undoes Pack. The lanes that do not keep get unspecified values.
func Unpack[T Word](list []T, at int, keep bool) T { return list[at] }

// Shuffle returns, in each lane, x's value in the lane of a number from 0 to Width()-1.
func Shuffle[T Word](x T, from int32) T { return x }

// Prefetch starts to bring list[at] into the cache. at may be out of range.
func Prefetch[T Word](list []T, at int) {}

// Load2 gathers two consecutive elements, for little more than the cost of one.
func Load2[T Word](list []T, at int32) (a, b T) {
	list = list[min(uint32(at), uint32(len(list)-2)):]
	return list[0], list[1]
}

// Load4 gathers four consecutive elements, for little more than the cost of one.
func Load4[T Word](list []T, at int32) (a, b, c, d T) {
	list = list[min(uint32(at), uint32(len(list)-4)):]
	return list[0], list[1], list[2], list[3]
}
