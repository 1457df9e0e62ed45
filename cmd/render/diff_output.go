package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/trigon/trigon/golden/filediff"
)

// A diffRecord is what is kept of a pair once its pictures are let go.
type diffRecord struct {
	Name   string `json:"name"`
	Match  bool   `json:"match"`
	OnlyIn string `json:"only_in,omitempty"`
	Error  string `json:"error,omitempty"`
	*diffCounts

	line string
}

type diffCounts struct {
	DifferingPixels  int      `json:"differing_pixels"`
	DifferingPercent float64  `json:"differing_percent"`
	ToleratedPixels  int      `json:"tolerated_pixels"`
	ComparedPixels   int      `json:"compared_pixels"`
	LargestStep      float64  `json:"largest_step"`
	Bounds           *diffBox `json:"bounds"`
	SizeA            [2]int   `json:"size_a"`
	SizeB            [2]int   `json:"size_b"`
}

type diffBox struct {
	X      int `json:"x"`
	Y      int `json:"y"`
	Width  int `json:"width"`
	Height int `json:"height"`
}

func newDiffRecord(outcome filediff.Outcome) diffRecord {
	record := diffRecord{Name: outcome.Name, line: outcome.String()}
	switch r := outcome.Result; {
	case outcome.Err != nil:
		record.Error = outcome.Err.Error()
	case outcome.A == "":
		record.OnlyIn = "b"
	case outcome.B == "":
		record.OnlyIn = "a"
	default:
		record.Match = r.Match
		record.diffCounts = &diffCounts{
			DifferingPixels: r.DifferingPixels, DifferingPercent: r.DifferingPercent(),
			ToleratedPixels: r.ToleratedPixels, ComparedPixels: r.ComparedPixels, LargestStep: r.LargestStep,
			SizeA: [2]int{r.WantSize.X, r.WantSize.Y}, SizeB: [2]int{r.GotSize.X, r.GotSize.Y},
		}
		if !r.Bounds.Empty() {
			record.Bounds = &diffBox{r.Bounds.Min.X, r.Bounds.Min.Y, r.Bounds.Dx(), r.Bounds.Dy()}
		}
	}
	return record
}

type diffSummary struct {
	Match           bool         `json:"match"`
	DifferingPixels int          `json:"differing_pixels"`
	Files           []diffRecord `json:"files"`

	matching int
	trouble  error
}

func summarizeDiff(records []diffRecord) diffSummary {
	s := diffSummary{Files: records}
	var troubles []error
	for _, record := range records {
		if record.Match {
			s.matching++
		}
		if record.diffCounts != nil {
			s.DifferingPixels += record.DifferingPixels
		}
		if record.Error != "" {
			troubles = append(troubles, errors.New(quoteControls(record.Error)))
		}
	}
	s.Match, s.trouble = s.matching == len(records), errors.Join(troubles...)
	return s
}

// print leaves the troubles to standard error.
func (s diffSummary) print(w io.Writer, folders, asJSON bool) error {
	switch {
	case asJSON && folders:
		return json.NewEncoder(w).Encode(s)
	case asJSON:
		return json.NewEncoder(w).Encode(s.Files[0])
	}
	var text strings.Builder
	for _, record := range s.Files {
		switch {
		case record.Error != "":
		case !folders:
			fmt.Fprintln(&text, record.line)
		case !record.Match:
			fmt.Fprintf(&text, "%s: %s\n", quoteControls(record.Name), record.line)
		}
	}
	if folders {
		fmt.Fprintf(&text, "%d of %d images match\n", s.matching, len(s.Files))
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// quoteControls keeps a file's name from driving the terminal, or forging a line of a CI log.
func quoteControls(text string) string {
	if strings.ContainsFunc(text, unicode.IsControl) {
		return strconv.Quote(text)
	}
	return text
}
