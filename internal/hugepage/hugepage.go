// Package hugepage makes large slices that are quick to fill and to read at random.
package hugepage

import "unsafe"

const size = 2 << 20

// Make is the built-in make, but asks for a large slice to be backed by 2 MiB pages. Faulting
// it in 4 KiB at a time costs as much as parsing a binary file does, and so do the misses in the TLB.
func Make[T any](length, capacity int) []T {
	list := make([]T, length, capacity)
	var element T
	if bytes := uintptr(capacity) * unsafe.Sizeof(element); bytes >= size/2 {
		// The range is rounded outwards, or its ends would get small pages. The advice is harmless to the neighbours.
		first := uintptr(unsafe.Pointer(unsafe.SliceData(list)))
		advise(first&^(size-1), (first+bytes+size-1)&^(size-1))
	}
	return list
}
