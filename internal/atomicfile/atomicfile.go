// Package atomicfile writes files so that a reader sees the old content or the new, never a part.
//
// It does not sync: the promise holds against errors and a killed process, not against power loss.
package atomicfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// Write replaces the file at path with what fill writes. On any error the old file stays as it was,
// and nothing new is left behind. The folder must exist.
//
// An existing file keeps its permissions, and a link to one stays a link. A device or a pipe, such
// as /dev/stdout, cannot be replaced and is written to directly.
func Write(path string, fill func(io.Writer) error) error {
	old, err := os.Stat(path)
	if err != nil {
		return replace(path, nil, fill)
	}
	if !old.Mode().IsRegular() {
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return fillAndClose(file, fill)
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	return replace(target, old, fill)
}

// WriteBytes is [Write] for content that is already in memory.
func WriteBytes(path string, data []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

func replace(path string, old fs.FileInfo, fill func(io.Writer) error) error {
	// The name does not include the target's, which may already be as long as names get.
	// os.CreateTemp is no use here: its mode 0600 ignores the umask.
	dir, _ := filepath.Split(path)
	temp := fmt.Sprintf("%s.%016x.tmp", dir, rand.Uint64())
	file, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return blame(path, temp, err)
	}
	renamed := false
	defer func() { // Deferred, so that a panic in fill cleans up too.
		if !renamed {
			file.Close()
			os.Remove(temp)
		}
	}()
	if old != nil {
		_ = file.Chmod(old.Mode().Perm()) // Some file systems have no permissions to keep.
	}
	if err := fillAndClose(file, fill); err != nil {
		return blame(path, temp, err)
	}
	if err := rename(temp, path); err != nil {
		return &fs.PathError{Op: "write", Path: path, Err: errors.Unwrap(err)}
	}
	renamed = true
	return nil
}

func fillAndClose(file *os.File, fill func(io.Writer) error) error {
	buffered := bufio.NewWriterSize(file, 64<<10)
	err := fill(buffered)
	if err == nil {
		err = buffered.Flush()
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	return err
}

// blame makes an error about the temporary file name the file that the user asked for.
func blame(path, temp string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok && pathErr.Path == temp {
		return &fs.PathError{Op: "write", Path: path, Err: pathErr.Err}
	}
	return err
}
