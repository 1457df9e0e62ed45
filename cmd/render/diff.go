package main

import (
	"context"
	"fmt"

	"github.com/trigon/trigon/golden"
)

type diffCommand struct {
	A string `arg:"" help:"The expected image."`
	B string `arg:"" help:"The actual image."`
}

func (c *diffCommand) Run(_ context.Context, out *streams) error {
	want, _, err := golden.ReadFile(c.A)
	if err != nil {
		return exitError{exitUsage, err}
	}
	got, _, err := golden.ReadFile(c.B)
	if err != nil {
		return exitError{exitUsage, err}
	}
	result, err := golden.Compare(want, got)
	if err != nil {
		return exitError{exitUsage, err}
	}
	fmt.Fprintln(out.stdout, result)
	if !result.Match {
		return exitError{code: exitFailure}
	}
	return nil
}
