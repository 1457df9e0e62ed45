// Package lane is the vocabulary of kernels: short functions that kernelgen
// turns into portable Go and into AVX2, AVX-512 and NEON assembly.
//
// A kernel is ordinary Go in a file with the build tag "kernel", marked with
// a //trigon:kernel line. Every function that it calls is inlined.
//
//   - Values of type float32, int32 and uint32 have one value for each lane.
//     Those of type int, and of 8- and 16-bit types, are shared by all lanes.
//   - "for i := range lane.Range(n)" runs its body a vector at a time. Indexing
//     by i, or by an int plus i, reads or writes consecutive elements. Indexing
//     by an int32 or uint32 gathers, with the index clamped to the slice. Any
//     other index out of range makes the kernel panic.
//   - A gather is fastest by indices that an earlier loop has stored.
//   - && and || always evaluate both sides.
//   - A loop must not store to memory that it also reads as a shared value.
//   - An if on a lane condition runs both arms and selects. An if or for on
//     shared values branches. A range over a constant up to 4 is unrolled.
//   - No operations are fused. min(a, b) and max(a, b) give b if either is NaN,
//     so max(x, 0) also removes NaN. int32(x) truncates after clamping.
//   - Shifts are by constants. A function returns only in its last statement.
//     A kernel returns nothing, or an int that is not negative.
//
// Any, All, First, Start, Width and Shuffle see as many lanes as the machine has. Use them only to
// choose between computations that give the same result.
package lane
