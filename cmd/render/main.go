// Command render draws 3D models without a GPU, and compares pictures.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/trigon/trigon/thumbnail"
)

const (
	exitFailure = 1
	exitUsage   = 2
)

// commands has one field a subcommand, each with the method Run(ctx context.Context, out *streams) error.
// Arguments that name none of them go to drawCommand.
type commands struct {
	Demo  demoCommand  `cmd:"" help:"Draw a built-in scene, with no file."`
	Info  infoCommand  `cmd:"" help:"Say what a model holds."`
	Bench benchCommand `cmd:"" help:"Time the frames of a model."`
	Test  testCommand  `cmd:"" help:"Test a folder of models against its golden images."`
	Diff  diffCommand  `cmd:"" help:"Compare two images, or two folders of images."`
	Serve serveCommand `cmd:"" help:"Draw models over HTTP."`

	Completions completionsCommand `cmd:"" help:"Print the completion script of a shell."`
}

type streams struct {
	stdin          io.Reader
	stdout, stderr io.Writer
}

// An exitError chooses the exit status. With a nil err, nothing is printed.
type exitError struct {
	code int
	err  error
}

func (e exitError) Error() string {
	if e.err == nil {
		return fmt.Sprintf("exit status %d", e.code)
	}
	return e.err.Error()
}

func (e exitError) Unwrap() error { return e.err }

func main() {
	paceCollector()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second signal ends the process at once.
	out := &streams{os.Stdin, os.Stdout, os.Stderr}
	if err := run(ctx, os.Args[1:], out); err != nil {
		exit := exitError{exitFailure, err}
		switch {
		case errors.As(err, &exit):
		case errors.Is(err, thumbnail.ErrOption):
			exit.code = exitUsage
		case errors.Is(err, context.Canceled):
			err = errors.New("interrupted")
		}
		if exit.err != nil {
			for line := range strings.SplitSeq(err.Error(), "\n") {
				fmt.Fprintln(out.stderr, "render:", quoteControls(line))
			}
		}
		os.Exit(exit.code)
	}
}

func usageErrorf(format string, args ...any) error {
	return exitError{exitUsage, fmt.Errorf(format, args...)}
}
