// Command render draws 3D models without a GPU, and compares pictures.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
)

const (
	exitFailure = 1
	exitUsage   = 2
)

// commands has one field a subcommand, each with the method Run(ctx context.Context, out *streams) error.
type commands struct {
	Diff diffCommand `cmd:"" help:"Compare two images, or two folders of images."`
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
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second signal ends the process at once.
	out := &streams{os.Stdin, os.Stdout, os.Stderr}
	if err := run(ctx, os.Args[1:], out); err != nil {
		exit := exitError{exitFailure, err}
		errors.As(err, &exit)
		if exit.err != nil {
			fmt.Fprintln(out.stderr, "render:", err)
		}
		os.Exit(exit.code)
	}
}

func run(ctx context.Context, args []string, out *streams) error {
	parser := kong.Must(&commands{},
		kong.Name("render"),
		kong.Description("Draw 3D models without a GPU, and compare pictures."),
		kong.Writers(out.stdout, out.stderr),
		kong.BindTo(ctx, (*context.Context)(nil)),
		kong.Bind(out),
	)
	command, err := parser.Parse(args)
	if err != nil {
		return exitError{exitUsage, fmt.Errorf("%w (see render --help)", err)}
	}
	return command.Run()
}
