package atomicfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect(t *testing.T, path, content string, filesInFolder int) {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	entries, err := os.ReadDir(filepath.Dir(path))
	must(t, err)
	if string(data) != content || len(entries) != filesInFolder {
		t.Errorf("got %q among %v, want %q among %d files", data, entries, content, filesInFolder)
	}
}

func TestCreatesAndReplaces(t *testing.T) {
	path := filepath.Join(t.TempDir(), strings.Repeat("n", 250))
	for _, content := range []string{"the first", "second"} {
		must(t, WriteBytes(path, []byte(content)))
		expect(t, path, content, 1)
	}
}

func TestFailureKeepsTheOldFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a")
	must(t, WriteBytes(path, []byte("old")))
	err := Write(path, func(w io.Writer) error {
		_, err := w.Write(make([]byte, 1<<20))
		must(t, err)
		return io.ErrNoProgress
	})
	if !errors.Is(err, io.ErrNoProgress) {
		t.Errorf("got %v", err)
	}
	expect(t, path, "old", 1)
}

func TestErrorNamesTheTarget(t *testing.T) {
	path := filepath.Join(t.TempDir(), "missing", "a.png")
	if err := WriteBytes(path, nil); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), path) {
		t.Errorf("got %v", err)
	}
	if err := WriteBytes(t.TempDir(), nil); err == nil {
		t.Error("a folder was replaced")
	}
}

func TestKeepsLinksAndPermissions(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs Unix links and permissions")
	}
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	must(t, os.WriteFile(target, nil, 0o600))
	must(t, os.Symlink("target", link))
	must(t, WriteBytes(link, []byte("new")))
	expect(t, target, "new", 2)
	info, err := os.Stat(target)
	must(t, err)
	if info.Mode().Perm() != 0o600 {
		t.Errorf("mode %v", info.Mode())
	}
}
