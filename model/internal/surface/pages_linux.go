package surface

import (
	"syscall"
	"unsafe"
)

// preferHugePages spares a long, fresh list most of its page faults, which cost as much as parsing a binary file does.
func preferHugePages[T any](list []T) {
	const hugePage = 2 << 20
	memory := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(list))), uintptr(len(list))*unsafe.Sizeof(list[0]))
	if len(memory) >= 2*hugePage {
		aligned := memory[-uintptr(unsafe.Pointer(&memory[0]))%hugePage:]
		_ = syscall.Madvise(aligned[:len(aligned)&^(hugePage-1)], syscall.MADV_HUGEPAGE) // only a hint
	}
}
