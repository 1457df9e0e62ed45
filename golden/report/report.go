// Package report writes the results of picture comparisons as one HTML file that works offline.
//
// The page lists failures first, and shows each side by side, under a slider, blinking or as a
// difference, with zoom down to pixel values.
package report

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"html"
	"image"
	"io"
	"strings"
	"sync"

	"github.com/trigon/trigon/internal/pngenc"
)

// Status is the outcome of a case. The page lists cases in the order of these constants, then by name.
type Status string

// The statuses.
const (
	Failed  Status = "failed"
	Missing Status = "missing" // There is nothing to compare with.
	Updated Status = "updated"
	Passed  Status = "passed"
)

// An Entry is one case. Its strings are shown as plain text, and any picture may be nil.
type Entry struct {
	Name    string
	Status  Status
	Summary string
	Notes   []string

	Want, Got, Difference image.Image
	// Changed is outlined in the difference, and can be zoomed to. 0,0 is the top left pixel.
	Changed image.Rectangle
}

var (
	//go:embed page.html
	page string
	//go:embed page.css
	style string
	//go:embed pixels.js
	pixelsScript string
	//go:embed page.js
	pageScript string
)

// A Writer streams a report, and keeps no entry in memory. What it has written is a whole page
// after every entry, so a run that is killed still leaves a report. It is safe for concurrent use.
type Writer struct {
	lock    sync.Mutex
	w       io.Writer
	title   string
	started bool
}

// NewWriter returns a Writer that starts its page on w with the first entry.
func NewWriter(w io.Writer, title string) *Writer { return &Writer{w: w, title: title} }

// Add appends an entry to the report.
func (r *Writer) Add(entry Entry) error {
	pictures := map[string][]byte{}
	for role, img := range map[string]image.Image{"want": entry.Want, "got": entry.Got, "difference": entry.Difference} {
		if img == nil {
			continue
		}
		var file bytes.Buffer
		if err := pngenc.Encode(&file, img, pngenc.Options{}); err != nil {
			return fmt.Errorf("report entry %q: %w", entry.Name, err)
		}
		pictures[role] = file.Bytes()
	}
	// JSON has its < escaped, so no text can end the script. The pictures are apart from the facts
	// so that the page parses only those that it shows.
	facts, err := json.Marshal(struct {
		Name    string          `json:"name"`
		Status  Status          `json:"status"`
		Summary string          `json:"summary"`
		Notes   []string        `json:"notes"`
		Changed image.Rectangle `json:"changed"`
	}{entry.Name, entry.Status, entry.Summary, entry.Notes, entry.Changed})
	if err != nil {
		return err
	}
	encoded, err := json.Marshal(pictures)
	if err != nil {
		return err
	}

	r.lock.Lock()
	defer r.lock.Unlock()
	if !r.started {
		fill := strings.NewReplacer("{{title}}", html.EscapeString(r.title), "/*style*/", style, "/*script*/", pixelsScript+pageScript)
		if _, err := io.WriteString(r.w, fill.Replace(page)); err != nil {
			return err
		}
		r.started = true
	}
	_, err = fmt.Fprintf(r.w, `<script type="application/json" class="entry">%s</script><script type="application/json">%s</script>`+"\n", facts, encoded)
	return err
}
