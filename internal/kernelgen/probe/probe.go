// Package probe has kernels that use every construct of the language, for the tests to hold against plain Go.
package probe

//go:generate go run ..

const count = 64

type record struct {
	a, b   [count]float32
	i, j   [count]int32
	floats [16][count]float32
	words  [16][count]int32
}
