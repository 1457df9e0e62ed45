package pngdec

import (
	"os"
	"syscall"
	"unsafe"
)

// preferHugePages asks for a fresh buffer to be backed by 2 MiB pages. Faulting it in 4 KiB at a
// time costs as much as decoding a simple picture does.
func preferHugePages(buffer []byte) {
	if len(buffer) < 3<<20 {
		return
	}
	toPageStart := -uintptr(unsafe.Pointer(&buffer[0])) % uintptr(os.Getpagesize())
	_ = syscall.Madvise(buffer[toPageStart:], syscall.MADV_HUGEPAGE) // Only a hint.
}
