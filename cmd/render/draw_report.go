package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/trigon/trigon/batch"
	"github.com/trigon/trigon/thumbnail"
)

// A batchReport tells of models as they are drawn.
type batchReport struct {
	out                 *streams
	progress            progress
	many, asJSON, stats bool
	start               time.Time

	drawn, skipped, unsupported int
	failures                    []batch.Result
	writeErr                    error
}

func newBatchReport(out *streams, models int, many, asJSON, stats bool) *batchReport {
	return &batchReport{out: out, progress: newProgress(out.stderr, models), many: many, asJSON: asJSON, stats: stats, start: time.Now()}
}

type drawRecord struct {
	Model    string         `json:"model"`
	Status   string         `json:"status"`
	Error    string         `json:"error,omitempty"`
	Outputs  []outputRecord `json:"outputs,omitempty"`
	Warnings []string       `json:"warnings,omitempty"`
	MS       float64        `json:"ms"`
}

type outputRecord struct {
	Path   string           `json:"path"`
	Camera thumbnail.Camera `json:"camera"`
	Stats  *statsRecord     `json:"stats,omitempty"`
}

func (r *batchReport) add(result batch.Result) {
	record := drawRecord{Model: result.Input.Path, Status: "ok", Warnings: result.Warnings, MS: milliseconds(result.Elapsed)}
	switch {
	case result.Err != nil:
		record.Status, record.Error = "failed", result.Err.Error()
		r.failures = append(r.failures, result)
	case result.Skipped:
		record.Status = "skipped"
		r.skipped++
	case result.Unsupported:
		record.Status = "unsupported"
		r.unsupported++
	default:
		r.drawn++
	}
	for _, warning := range result.Warnings {
		r.progress.println(r.out.stderr, warningLine(result.Input.Path, warning))
	}
	for _, output := range result.Outputs {
		entry := outputRecord{Path: output.Path, Camera: output.Camera}
		if r.stats {
			entry.Stats = newStatsRecord(output.Stats, stageTime{"load", result.Load}, stageTime{"draw", output.Draw}, stageTime{"encode", output.Encode})
		}
		if r.stats && !r.asJSON {
			r.progress.println(r.out.stderr, quoteControls(output.Path)+"\n"+entry.Stats.String())
		}
		record.Outputs = append(record.Outputs, entry)
	}
	r.record(record)
	r.progress.step()
}

func (r *batchReport) record(record drawRecord) {
	if r.asJSON {
		r.progress.clear()
		r.writeErr = cmp.Or(r.writeErr, json.NewEncoder(r.out.stdout).Encode(record))
	}
}

// passOver tells of the files whose format is not read. A library may have thousands, so only JSON names each.
func (r *batchReport) passOver(unread []batch.Input) {
	for _, input := range unread {
		r.record(drawRecord{Model: input.Path, Status: "unsupported"})
	}
	if r.unsupported += len(unread); len(unread) > 0 {
		r.progress.println(r.out.stderr, unreadWarning(unread))
	}
}

// unreadWarning counts files by their extensions, the commonest first.
func unreadWarning(unread []batch.Input) string {
	counts := map[string]int{}
	for _, input := range unread {
		counts[strings.ToLower(filepath.Ext(input.Path))]++
	}
	kinds := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	for i, extension := range kinds {
		kinds[i] = fmt.Sprintf("%d %s", counts[extension], extension)
	}
	return fmt.Sprintf("render: warning: passed over formats that are not read: %s (%s%s)",
		strings.Join(kinds, ", "), when(len(unread) > 1, "such as "), quoteControls(unread[0].Path))
}

func warningLine(model, warning string) string {
	if model != "-" && !strings.HasPrefix(warning, model) {
		warning = model + ": " + warning
	}
	return "render: warning: " + quoteControls(warning)
}

// finish lists the failures, and returns the command's error, given the batch's.
func (r *batchReport) finish(err error) error {
	r.progress.clear()
	if !r.many && len(r.failures) == 1 {
		return singleLine{r.failures[0].Err}
	}
	slices.SortFunc(r.failures, func(a, b batch.Result) int { return strings.Compare(a.Input.Name, b.Input.Name) })
	for _, failure := range r.failures {
		fmt.Fprintln(r.out.stderr, "render:", singleLine{failure.Err})
	}
	if r.many && (err == nil || errors.Is(err, context.Canceled)) {
		fmt.Fprintf(r.out.stderr, "%d drawn, %d skipped, %s%d failed in %v\n",
			r.drawn, r.skipped, when(r.unsupported > 0, fmt.Sprintf("%d unsupported, ", r.unsupported)), len(r.failures), time.Since(r.start).Round(time.Millisecond))
	}
	if err = cmp.Or(err, r.writeErr); err == nil && r.failures != nil {
		return exitError{code: exitFailure}
	}
	return err
}

// A singleLine is an error whose message stays one line, whatever a file is called.
type singleLine struct{ error }

func (e singleLine) Error() string { return quoteControls(e.error.Error()) }
func (e singleLine) Unwrap() error { return e.error }

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }
