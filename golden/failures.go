package golden

import (
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/trigon/trigon/golden/internal/claims"
	"github.com/trigon/trigon/golden/report"
)

const (
	reportName       = "report.html"
	actualSuffix     = ".actual.png"
	differenceSuffix = ".diff.png"
)

// A failureFolder holds what the failures of the latest run left to look at.
type failureFolder struct {
	path    string
	cleared sync.Once
	lock    sync.Mutex
	report  *report.Writer
}

var failureFolders sync.Map

// currentFailureFolder clears the folder of the last run's files when it is first asked for.
func currentFailureFolder() *failureFolder {
	path := filepath.FromSlash(claims.Folder + "-failures")
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute // For a terminal to link, wherever go test was started.
	}
	value, _ := failureFolders.LoadOrStore(path, &failureFolder{path: path})
	folder := value.(*failureFolder)
	folder.cleared.Do(func() { removeOwnFiles(path) })
	return folder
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

// record saves a failure's pictures, adds it to the report, and returns lines that say where.
func (f *failureFolder) record(entry report.Entry) string {
	var lines strings.Builder
	note := func(label, path string, err error) {
		if err != nil {
			path = "not saved: " + err.Error()
		}
		fmt.Fprintf(&lines, "\n%-11s %s", label+":", path)
	}
	save := func(label, suffix string, img image.Image) {
		if path := filepath.Join(f.path, entry.Name+suffix); img != nil {
			note(label, path, WriteFile(path, img, nil))
		}
	}
	save("actual", actualSuffix, entry.Got)
	save("difference", differenceSuffix, entry.Difference)
	note("report", filepath.Join(f.path, reportName), f.addToReport(entry))
	return lines.String()
}

func (f *failureFolder) addToReport(entry report.Entry) error {
	f.lock.Lock()
	defer f.lock.Unlock()
	if f.report == nil {
		if err := os.WriteFile(filepath.Join(f.path, ".gitignore"), []byte("*\n"), 0o666); err != nil {
			return err
		}
		packageFolder := filepath.Base(filepath.Dir(filepath.Dir(f.path)))
		f.report = report.NewWriter(appender(filepath.Join(f.path, reportName)), "Golden images of "+packageFolder)
	}
	return f.report.Add(entry)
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
