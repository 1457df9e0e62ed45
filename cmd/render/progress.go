package main

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// A progress is a bar that shows only on a terminal, and only for more than one step.
type progress struct {
	bar *progressbar.ProgressBar
}

func newProgress(w io.Writer, steps int) progress {
	if steps < 2 || !isTerminal(w) {
		return progress{}
	}
	return progress{progressbar.NewOptions(steps,
		progressbar.OptionSetWriter(w),
		progressbar.OptionShowCount(),
		progressbar.OptionThrottle(50*time.Millisecond),
		progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionClearOnFinish(),
	)}
}

func (p progress) step() {
	if p.bar != nil {
		_ = p.bar.Add(1) // a terminal that has gone is no reason to stop
	}
}

// clear takes the bar off the screen until the next step.
func (p progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}

// println writes a line above the bar.
func (p progress) println(w io.Writer, args ...any) {
	p.clear()
	fmt.Fprintln(w, args...)
}
