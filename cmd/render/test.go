package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/trigon/trigon/batch"
	"github.com/trigon/trigon/golden"
	"github.com/trigon/trigon/internal/atomicfile"
	"github.com/trigon/trigon/model"
	"github.com/trigon/trigon/suite"
	"github.com/trigon/trigon/thumbnail"
)

type testCommand struct {
	Dir    string `arg:"" help:"The folder of models. Its goldens are in DIR/golden, and DIR/suite.toml may add cases."`
	Update bool   `help:"Write the goldens that are missing or fail, and leave the rest untouched."`
	Prune  bool   `help:"Remove the goldens that belong to no case."`
	List   bool   `help:"Name the cases, and draw nothing."`
	Report string `placeholder:"REPORT.html" help:"Write the HTML report here, even if all is well. Default: DIR/golden-failures/report.html."`
	JUnit  string `name:"junit" placeholder:"FILE.xml" help:"Write the results as JUnit XML."`
	JSON   bool   `help:"Print a line of JSON for each case."`

	Only    []string        `group:"Many models" sep:"none" placeholder:"GLOB" help:"Run only these cases, models or folders, named from DIR. May be repeated."`
	Shard   batch.Shard     `group:"Many models" placeholder:"I/N" help:"Run only the Ith of N parts of the models."`
	Timeout time.Duration   `group:"Many models" placeholder:"30s" help:"Give up on a model after this long."`
	Memory  thumbnail.Bytes `group:"Many models" placeholder:"BYTES" help:"About how much the models in hand may take together. Default: 1GiB."`

	// These two are parsed for their help and messages, and reach the suite as overrides.
	Tolerance suite.Tolerance   `embed:"" group:"Tolerances"`
	Options   thumbnail.Options `embed:""`

	Settings thumbnail.Settings `embed:""`

	overrides []suite.Setting
}

func (*testCommand) Help() string {
	return `Examples:

  render test models --update    write models/golden: look at it, then commit it
  render test models             compare, exactly
  render test models --shard 2/4 --junit junit.xml

A model also fails if it was moved, rescaled or turned inside out, or lacks a texture. Flags override the suite file. ` +
		"The exit status is 0 if all is well, 1 if not, and 2 if the tests cannot be run."
}

// BeforeReset fits the help on the flags that all commands share to what they do here.
func (*testCommand) BeforeReset(k *kong.Kong) error {
	for _, flag := range k.Model.Flags {
		switch {
		case flag.Name == "views":
			flag.Help = "Make a case of each of these views, such as front,top,iso or all."
		case flag.Name == "root":
			flag.Help = "Let side files lie anywhere in this folder, not only in the suite's."
		case flag.Name == "strict", suite.Refuses(flag.Name):
			flag.Hidden = true
		}
	}
	return nil
}

// AfterApply collects the flags that were given, since one that has its zero value overrides the suite file too.
func (c *testCommand) AfterApply(ctx *kong.Context) error {
	for _, flag := range ctx.Flags() {
		switch value := reflect.Indirect(flag.Target); {
		case !slices.ContainsFunc(ctx.Path, func(p *kong.Path) bool { return p.Flag == flag }):
		case flag.Name == "strict" && !c.Settings.Strict:
			return errors.New("tests are always strict")
		case value.Type() == reflect.TypeFor[[]golden.Region]():
			for _, region := range c.Tolerance.IgnoreRegion {
				c.overrides = append(c.overrides, suite.Setting{Name: flag.Name, Value: region.String()})
			}
		case suite.Takes(flag.Name), suite.Refuses(flag.Name):
			c.overrides = append(c.overrides, suite.Setting{Name: flag.Name, Value: fmt.Sprint(value)})
		}
	}
	return nil
}

func (c *testCommand) Run(ctx context.Context, out *streams) error {
	passed, err := c.test(ctx, out)
	switch {
	case errors.Is(err, context.Canceled):
		return err
	case err != nil:
		return exitError{exitUsage, singleLine{err}}
	case !passed:
		return exitError{code: exitFailure}
	}
	return nil
}

func (c *testCommand) test(ctx context.Context, out *streams) (passed bool, err error) {
	limitThreads(c.Settings)
	s, err := suite.Open(c.Dir, c.overrides...)
	if err != nil {
		return false, err
	}
	mode := suite.Mode{
		Update: c.Update, Prune: c.Prune, Shard: c.Shard, Only: c.Only, Report: c.Report,
		Settings: c.Settings, Timeout: c.Timeout, Memory: c.Memory,
	}
	cases, err := s.Select(mode)
	if err != nil {
		return false, err
	}
	if len(s.Unread) > 0 {
		fmt.Fprintln(out.stderr, unreadWarning(s.Unread))
	}
	stdout := bufio.NewWriter(out.stdout)
	if c.List {
		for _, listed := range cases {
			fmt.Fprintln(stdout, quoteControls(listed.Name))
		}
		return true, stdout.Flush()
	}
	if err := cmp.Or(checkOutput(c.Report), checkOutput(c.JUnit)); err != nil {
		return false, err
	}
	bar := newProgress(out.stderr, len(cases))
	mode.Progress = bar.step
	outcome, err := s.Run(ctx, mode)
	bar.clear()
	if outcome == nil {
		return false, err
	}
	if c.JSON {
		for _, result := range outcome.Results {
			err = cmp.Or(err, json.NewEncoder(stdout).Encode(result))
		}
	} else {
		printOutcome(stdout, out.stderr, outcome)
	}
	return outcome.Passed(), cmp.Or(stdout.Flush(), c.writeJUnit(outcome, s.Dir), err)
}

// checkOutput catches a flag that has taken a model, or the suite file, for its value.
func checkOutput(path string) error {
	switch {
	case path == "-":
		return errors.New("standard output carries the results; name a file instead of -")
	case isFolder(path), model.HasExtension(path), thumbnail.FormatOf(path) != "", filepath.Base(path) == suite.FileName:
		return fmt.Errorf("a report cannot replace %s: name an .html or .xml file", path)
	}
	return nil
}

func (c *testCommand) writeJUnit(outcome *suite.Outcome, dir string) error {
	if c.JUnit == "" {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(c.JUnit), 0o777); err != nil {
		return err
	}
	return atomicfile.Write(c.JUnit, func(w io.Writer) error { return outcome.WriteJUnit(w, filepath.ToSlash(filepath.Clean(dir))) })
}

func printOutcome(w, stderr io.Writer, outcome *suite.Outcome) {
	for _, result := range outcome.Results {
		for _, warning := range result.Warnings {
			fmt.Fprintln(stderr, warningLine(result.Name, warning))
		}
		if result.Status == suite.Passed {
			continue
		}
		label := string(result.Status)
		if result.Status.Bad() {
			label = "FAIL"
		}
		fmt.Fprintf(w, "%s %s: %s\n", label, quoteControls(result.Name), quoteControls(result.Summary))
		for _, line := range result.Details() {
			fmt.Fprintln(w, "    "+quoteControls(line))
		}
	}
	counts := []string{fmt.Sprintf("%d passed", outcome.Count(suite.Passed))}
	for _, status := range []suite.Status{suite.Updated, suite.Pruned, suite.Skipped, suite.Failed, suite.Missing, suite.Broken, suite.Unused} {
		if count := outcome.Count(status); count > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", count, status))
		}
	}
	fmt.Fprintf(w, "%s in %v\n", strings.Join(counts, ", "), outcome.Elapsed.Round(time.Millisecond))
	if outcome.Report != "" {
		fmt.Fprintln(w, "report:", quoteControls(outcome.Report))
	}
	if outcome.Count(suite.Failed)+outcome.Count(suite.Missing) > 0 {
		fmt.Fprintln(w, "To accept the actual pictures, run again with --update.")
	}
	if outcome.Count(suite.Unused) > 0 {
		fmt.Fprintln(w, "To remove the unused goldens, run again with --prune.")
	}
}
