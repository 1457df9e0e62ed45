package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/trigon/trigon/golden"
	"github.com/trigon/trigon/golden/filediff"
	"github.com/trigon/trigon/golden/report"
	"github.com/trigon/trigon/internal/atomicfile"
)

// The exit statuses of diff(1).
const (
	exitDiffDifferent = 1
	exitDiffTrouble   = 2
)

type diffCommand struct {
	A      string `arg:"" help:"The expected image, or a folder of them."`
	B      string `arg:"" help:"The actual image, or a folder of them."`
	Output string `short:"o" placeholder:"DIFF.png" help:"Draw the difference. For two folders, a folder that gets NAME.diff.png for each pair that differs."`
	Report string `placeholder:"REPORT.html" help:"Write an HTML report."`
	JSON   bool   `help:"Print the result as JSON."`

	Tolerance golden.Tolerance `embed:"" group:"Tolerances"`

	folders bool
}

func (*diffCommand) Help() string {
	return "Decoded pixels are compared, alpha included, and exactly unless a tolerance is given. " +
		"The exit status is 0 if they match, 1 if they differ and 2 on trouble."
}

func (c *diffCommand) Run(ctx context.Context, out *streams) error {
	match, err := c.diff(ctx, out.stdout)
	switch {
	case err != nil:
		return exitError{code: exitDiffTrouble, err: err}
	case !match:
		return exitError{code: exitDiffDifferent}
	}
	return nil
}

func (c *diffCommand) diff(ctx context.Context, stdout io.Writer) (match bool, err error) {
	pairs, err := c.plan()
	if err != nil {
		return false, err
	}
	if !c.folders { // One pair leaves no garbage worth the time that collecting takes.
		defer debug.SetGCPercent(debug.SetGCPercent(-1))
	}
	var records []diffRecord
	if c.Report == "" {
		records, err = c.compareAll(ctx, pairs, nil)
	} else if err = os.MkdirAll(filepath.Dir(c.Report), 0o777); err == nil {
		err = atomicfile.Write(c.Report, func(w io.Writer) (err error) {
			records, err = c.compareAll(ctx, pairs, report.NewWriter(w, c.A+" against "+c.B))
			return err
		})
	}
	if err != nil {
		return false, err
	}
	summary := summarizeDiff(records)
	return summary.Match, errors.Join(summary.print(stdout, c.folders, c.JSON), summary.trouble)
}

// plan checks the arguments and lists what to compare.
func (c *diffCommand) plan() ([]filediff.Pair, error) {
	a, errA := os.Stat(c.A)
	b, errB := os.Stat(c.B)
	if err := cmp.Or(c.Tolerance.Validate(), errA, errB); err != nil {
		return nil, err
	}
	for _, output := range []string{c.Output, c.Report} {
		if output == "-" {
			return nil, errors.New("standard output carries the result; name a file instead of -")
		}
		if info, err := os.Stat(output); err == nil && (os.SameFile(info, a) || os.SameFile(info, b)) {
			return nil, fmt.Errorf("%s is an input, so it cannot be written to", output)
		}
	}
	c.folders = a.IsDir()
	switch extension := strings.ToLower(filepath.Ext(c.Output)); {
	case a.IsDir() != b.IsDir():
		return nil, fmt.Errorf("%s and %s must be two images or two folders, not one of each", c.A, c.B)
	case c.folders && extension == ".png":
		return nil, fmt.Errorf("for two folders, -o names a folder, not %s", c.Output)
	case c.folders:
		return filediff.Pairs(c.A, c.B, c.Output)
	case extension != "" && extension != ".png":
		return nil, fmt.Errorf("the difference is a PNG, so it cannot be named %s", c.Output)
	}
	return []filediff.Pair{{Name: filepath.Base(c.B), A: c.A, B: c.B}}, nil
}

// compareAll goes on past a pair that cannot be read, and stops if an output cannot be written.
func (c *diffCommand) compareAll(ctx context.Context, pairs []filediff.Pair, page *report.Writer) ([]diffRecord, error) {
	records := make([]diffRecord, len(pairs))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, pair := range pairs {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			outcome := pair.Compare(golden.Within(c.Tolerance))
			records[i] = newDiffRecord(outcome)
			if err := c.drawDifference(outcome); err != nil || page == nil {
				return err
			}
			return page.Add(outcome.Entry())
		})
	}
	return records, group.Wait()
}

func (c *diffCommand) drawDifference(outcome filediff.Outcome) error {
	if c.Output == "" || outcome.Result == nil {
		return nil
	}
	path := c.Output
	if c.folders {
		path = filepath.Join(path, strings.TrimSuffix(outcome.Name, ".png")+".diff.png")
		if outcome.Result.Match {
			os.Remove(path) // An earlier run's would mislead.
			return nil
		}
	}
	return golden.WriteFile(path, outcome.Result.Difference(), nil)
}
