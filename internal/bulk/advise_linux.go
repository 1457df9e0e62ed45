package bulk

import "golang.org/x/sys/unix"

func preferHugePages(start, end uintptr) { advise(start, end, unix.MADV_HUGEPAGE) }

func populate(start, end uintptr) { advise(start, end, unix.MADV_POPULATE_WRITE) }

func advise(start, end, advice uintptr) {
	_, _, _ = unix.Syscall(unix.SYS_MADVISE, start, end-start, advice) // only a hint
}
