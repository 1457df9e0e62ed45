// Package failures keeps what the failures of the latest run of golden tests left to look at.
package failures

import (
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/trigon/trigon/golden/report"
	"github.com/trigon/trigon/internal/atomicfile"
	"github.com/trigon/trigon/internal/pngenc"
)

const (
	reportName       = "report.html"
	actualSuffix     = ".actual.png"
	differenceSuffix = ".diff.png"
)

// A Folder holds pictures and a report. It is made when the first is written, and is safe for concurrent use.
type Folder struct {
	Report string // the report's path

	path   string
	create func() error
	page   *report.Writer
}

// Open clears a folder of the last run's files. The report goes to reportPath, or if that is empty into the folder.
func Open(path, reportPath, title string) *Folder {
	removeOwnFiles(path)
	f := &Folder{Report: reportPath, path: path}
	f.create = sync.OnceValue(func() error {
		if err := os.MkdirAll(path, 0o777); err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(path, ".gitignore"), []byte("*\n"), 0o666)
	})
	if reportPath == "" {
		f.Report = filepath.Join(path, reportName)
	}
	f.page = report.NewWriter(appender(f.Report), title)
	return f
}

// removeOwnFiles leaves any file that this package would not have written, and so its folders.
func removeOwnFiles(folder string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		switch name := entry.Name(); {
		case entry.IsDir():
			removeOwnFiles(filepath.Join(folder, name))
		case name == reportName, name == ".gitignore", strings.HasSuffix(name, actualSuffix), strings.HasSuffix(name, differenceSuffix):
			os.Remove(filepath.Join(folder, name))
		}
	}
	if len(entries) > 0 {
		os.Remove(folder)
	}
}

// Save writes an entry's actual picture and difference, and returns lines that say where.
func (f *Folder) Save(entry report.Entry) (lines []string) {
	save := func(label, suffix string, img image.Image) {
		if path := filepath.Join(f.path, entry.Name+suffix); img != nil {
			lines = append(lines, Line(label, path, f.write(path, img)))
		}
	}
	save("actual", actualSuffix, entry.Got)
	save("difference", differenceSuffix, entry.Difference)
	return lines
}

func (f *Folder) write(path string, img image.Image) error {
	if err := f.create(); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return atomicfile.Write(path, func(w io.Writer) error { return pngenc.Encode(w, img, pngenc.Options{}) })
}

// Add appends an entry to the report.
func (f *Folder) Add(entry report.Entry) error {
	if f.Report == filepath.Join(f.path, reportName) {
		if err := f.create(); err != nil {
			return err
		}
	}
	return f.page.Add(entry)
}

// Line says where a file was saved, or why it was not.
func Line(label, path string, err error) string {
	if err != nil {
		path = "not saved: " + err.Error()
	}
	return fmt.Sprintf("%-11s %s", label+":", path)
}

// An appender opens its file for each write, since nothing tells it when the tests are over.
type appender string

func (path appender) Write(data []byte) (int, error) {
	file, err := os.OpenFile(string(path), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return 0, err
	}
	n, err := file.Write(data)
	return n, errors.Join(err, file.Close())
}
