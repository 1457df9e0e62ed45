// Package bulk makes large slices that are quick to fill. Faulting memory in a page at a
// time costs as much as parsing a binary file does, and twice that where a page is read first.
package bulk

import "unsafe"

const (
	page     = 4 << 10
	hugePage = 2 << 20
)

// Make is the built-in make, for a slice whose length is about to be written.
func Make[T any](length, capacity int) []T {
	list := make([]T, length, capacity)
	var element T
	first, size := uintptr(unsafe.Pointer(unsafe.SliceData(list))), unsafe.Sizeof(element)
	switch filled, whole := uintptr(length)*size, uintptr(capacity)*size; {
	case whole > hugePage*5/8:
		// The range is rounded outwards, or its ends would get small pages. The advice is harmless to the neighbours.
		preferHugePages(first&^(hugePage-1), (first+whole+hugePage-1)&^(hugePage-1))
	case filled >= 16*page:
		populate(first&^(page-1), first+filled)
	}
	return list
}

// New is the built-in new, for a large value that is about to be written.
func New[T any]() *T { return &Make[T](1, 1)[0] }
