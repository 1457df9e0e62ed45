package pngdec

import (
	"syscall"
	"unsafe"
)

// preferHugePages asks for a fresh buffer to be backed by 2 MiB pages. Faulting it in 4 KiB at a
// time costs as much as decoding a simple picture does. The range is rounded outwards, or its ends
// would get small pages; the advice is only a hint, and harmless to the neighbours.
func preferHugePages(buffer []byte) {
	const page = 2 << 20
	if len(buffer) < page {
		return
	}
	first := uintptr(unsafe.Pointer(&buffer[0]))
	start, end := first&^(page-1), (first+uintptr(len(buffer))+page-1)&^(page-1)
	_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, start, end-start, syscall.MADV_HUGEPAGE)
}
