package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/trigon/trigon/batch"
	"github.com/trigon/trigon/golden/report"
	"github.com/trigon/trigon/internal/failures"
	"github.com/trigon/trigon/thumbnail"
)

// A Mode says which cases to run, and how. The zero value checks them all.
type Mode struct {
	Update bool // write the goldens that are missing or fail
	Prune  bool // remove the goldens that no case has

	Shard batch.Shard // of the models
	Only  []string    // names, folders or globs, of cases or their models

	// Report is the HTML report's path. If it is empty, one is written beside the failures' pictures,
	// unless nothing failed and no golden was replaced.
	Report string

	// Settings are always strict, and their Root is the suite's folder unless set. Each case has its own Environment.
	Settings thumbnail.Settings
	Timeout  time.Duration   // for each model with all its cases; 0 is none
	Memory   thumbnail.Bytes // as in a batch.Batch

	// Progress, unless nil, is called as each case ends, one call at a time.
	Progress func()
}

// Status is what became of a case.
type Status string

// The statuses.
const (
	Passed  = Status(report.Passed)
	Updated = Status(report.Updated)
	Failed  = Status(report.Failed)
	Missing = Status(report.Missing) // there is no golden
	Unused  = Status("unused")       // a golden has no case
	Pruned  = Status("pruned")       // and so was removed
	Broken  = Status("broken")       // there is no verdict, as the model or the golden cannot be had
	Skipped = Status("skipped")      // a zip holds no model, or the run was interrupted
)

// Bad reports whether the status fails a run.
func (s Status) Bad() bool { return s == Failed || s == Missing || s == Unused || s == Broken }

// A Result is the outcome of a case, or an unused golden.
type Result struct {
	Name            string        `json:"name"`
	Status          Status        `json:"status"`
	Summary         string        `json:"summary"`
	Notes           []string      `json:"notes,omitempty"`
	Warnings        []string      `json:"warnings,omitempty"`
	DifferingPixels int           `json:"differing_pixels"`
	Saved           []string      `json:"-"` // lines that say where its pictures are
	Elapsed         time.Duration `json:"-"`

	reported bool
}

// Details returns the lines that follow the summary.
func (r Result) Details() []string { return slices.Concat(r.Notes, r.Saved) }

// An Outcome is that of a run.
type Outcome struct {
	Results []Result // in the order of the cases, and then the unused goldens
	Report  string   // its path, if one was written
	Elapsed time.Duration
}

// Count returns how many results have the status.
func (o *Outcome) Count(status Status) (count int) {
	for _, result := range o.Results {
		if result.Status == status {
			count++
		}
	}
	return count
}

// Passed reports whether no result is bad.
func (o *Outcome) Passed() bool {
	return !slices.ContainsFunc(o.Results, func(r Result) bool { return r.Status.Bad() })
}

func (m Mode) partial() bool { return m.Shard.Count > 1 || m.Only != nil }

// Select returns the cases that a mode runs, or why it cannot be run.
func (s *Suite) Select(m Mode) ([]Case, error) {
	switch {
	case m.Prune && m.partial():
		return nil, errors.New("pruning needs a whole run, without --shard or --only")
	case m.Timeout < 0:
		return nil, errors.New("the timeout cannot be negative")
	}
	only := newPatterns(m.Only)
	wants := func(p pattern, c Case) bool { return p.match(c.Name) || p.match(c.Model.Name) }
	for _, p := range only {
		if !slices.ContainsFunc(s.Cases, func(c Case) bool { return wants(p, c) }) {
			return nil, fmt.Errorf("no case matches %q (--list names them)", p)
		}
	}
	var cases []Case
	for _, c := range s.Cases {
		if err := m.Settings.Check(c.options); err != nil {
			return nil, fmt.Errorf("%s: %w", c.Name, err)
		}
		if m.Shard.Has(c.Model.Name) && (len(only) == 0 || slices.ContainsFunc(only, func(p pattern) bool { return wants(p, c) })) {
			cases = append(cases, c)
		}
	}
	return cases, nil
}

// A run is a Suite in a Mode.
type run struct {
	*Suite
	Mode
	folder *failures.Folder

	mutex     sync.Mutex
	reporting bool // the report has begun, or was asked for
	reportErr error
}

// Run tests the selected cases in parallel, and goes on after a failure. The error is about the run as a
// whole: the mode, the report or the context. The outcome is nil only if nothing was run.
func (s *Suite) Run(ctx context.Context, m Mode) (*Outcome, error) {
	start := time.Now()
	cases, err := s.Select(m)
	if err != nil {
		return nil, err
	}
	r, err := s.newRun(m)
	if err != nil {
		return nil, err
	}
	outcome := new(Outcome)
	if outcome.Results, err = r.testAll(ctx, cases); err == nil && !m.partial() {
		var unused []Result
		unused, err = s.sweep(m.Prune, outcome.Passed())
		outcome.Results = append(outcome.Results, unused...)
	}
	if r.reporting || !outcome.Passed() { // Results without pictures come last: passes alone make no report.
		for i := range outcome.Results {
			r.addToReport(&outcome.Results[i], report.Entry{})
		}
		if r.reportErr == nil {
			outcome.Report = r.folder.Report
		}
	}
	outcome.Elapsed = time.Since(start)
	return outcome, cmp.Or(err, r.reportErr)
}

func (s *Suite) newRun(m Mode) (*run, error) {
	m.Settings.Strict, m.Settings.Root = true, cmp.Or(m.Settings.Root, s.Dir)
	folder := filepath.Join(s.Dir, failureFolder)
	if m.Shard.Count > 1 { // Shards may run side by side.
		folder = filepath.Join(folder, fmt.Sprintf("shard-%d-of-%d", m.Shard.Index, m.Shard.Count))
	}
	r := &run{Suite: s, Mode: m, folder: failures.Open(folder, m.Report, "Golden images of "+s.Dir), reporting: m.Report != ""}
	if m.Report == "" {
		return r, nil
	}
	if err := os.MkdirAll(filepath.Dir(m.Report), 0o777); err != nil {
		return nil, err
	}
	return r, os.WriteFile(m.Report, nil, 0o666)
}

// testAll hands each model to a worker, with all its cases.
func (r *run) testAll(ctx context.Context, cases []Case) ([]Result, error) {
	pool := batch.Pool{Settings: r.Settings, Timeout: r.Timeout, Memory: r.Memory}
	results := make([]Result, len(cases))
	var models []batch.Input
	var starts []int
	for i, c := range cases {
		results[i].Name = c.Name
		pool.Pixels = max(pool.Pixels, 2*c.options.Pixels()) // The golden and a second picture are held too.
		if i == 0 || c.Model.Name != cases[i-1].Model.Name {
			models, starts = append(models, c.Model), append(starts, i)
		}
	}
	starts = append(starts, len(cases))
	err := pool.Run(ctx, models, func(ctx context.Context, renderer *thumbnail.Renderer, m int) error {
		return r.testModel(ctx, renderer, cases[starts[m]:starts[m+1]], results[starts[m]:starts[m+1]])
	}, func(m int, _ time.Duration, err error) {
		for i := starts[m]; i < starts[m+1]; i++ {
			if results[i].Status == "" {
				results[i].stop(Broken, cases[i], err)
			}
			if r.Progress != nil {
				r.Progress()
			}
		}
	})
	for i := range results {
		if results[i].Status == "" {
			results[i].Status, results[i].Summary = Skipped, "the run was interrupted"
		}
	}
	return results, err
}

// publish takes a verdict as the case's result, and saves its pictures while they last.
func (r *run) publish(result *Result, entry report.Entry) {
	entry.Name = result.Name
	result.Status, result.Summary, result.Notes = Status(entry.Status), entry.Summary, entry.Notes
	if result.Status.Bad() {
		result.Saved = r.folder.Save(entry)
	}
	if entry.Got != nil {
		r.addToReport(result, entry)
	}
}

// addToReport adds a result once, with the entry's pictures.
func (r *run) addToReport(result *Result, entry report.Entry) {
	if result.reported || result.Status == Skipped {
		return
	}
	result.reported = true
	entry.Name, entry.Status, entry.Summary = result.Name, report.Status(result.Status), result.Summary
	entry.Notes = slices.Concat(result.Notes, result.Warnings)
	switch result.Status {
	case Broken, Unused:
		entry.Status = report.Failed
	case Pruned:
		entry.Status = report.Updated
	}
	err := r.folder.Add(entry)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.reporting, r.reportErr = true, cmp.Or(r.reportErr, err)
}
