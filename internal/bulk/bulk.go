// Package bulk makes large slices that are quick to fill. Faulting memory in a page at a
// time costs as much as parsing a binary file does, and twice that where a page is read first.
package bulk

import "unsafe"

const (
	page     = 4 << 10
	hugePage = 2 << 20
	heapStep = 4 << 20 // Go maps its heap in such steps
)

// Make is the built-in make, for a slice whose length is about to be written.
func Make[T any](length, capacity int) []T {
	list := make([]T, length, capacity)
	var element T
	first, size := uintptr(unsafe.Pointer(unsafe.SliceData(list))), unsafe.Sizeof(element)
	filled, whole := uintptr(length)*size, uintptr(capacity)*size
	if whole >= 16*page {
		// The advice covers the neighbours too: it is harmless to them, and most are about to be written as well.
		preferHugePages(first&^(heapStep-1), (first+whole+heapStep-1)&^(heapStep-1))
	}
	if filled >= 16*page && whole < hugePage { // it may lie beside small pages, and get no huge one
		populate(first&^(page-1), first+filled)
	}
	return list
}

// New is the built-in new, for a large value that is about to be written.
func New[T any]() *T { return &Make[T](1, 1)[0] }
