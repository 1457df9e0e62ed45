//go:build unix

package server

import (
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

func stampOf(file fs.File) (_ stamp, ok bool) {
	var st unix.Stat_t
	if handle, ok := file.(*os.File); !ok || unix.Fstat(int(handle.Fd()), &st) != nil {
		return stamp{}, false
	}
	return stamp{uint64(st.Dev), st.Ino, st.Size, st.Mtim.Nano(), st.Ctim.Nano()}, true //nolint:unconvert // Dev's type varies
}
