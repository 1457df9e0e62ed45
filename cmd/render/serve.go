package main

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"os"
	"runtime/debug"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/trigon/trigon/server"
)

type serveCommand struct {
	Listen   string     `default:"127.0.0.1:8080" placeholder:"HOST:PORT" help:"The address. Beyond loopback it needs --token or --no-auth. Default: ${default}."`
	LogLevel slog.Level `default:"info" placeholder:"LEVEL" help:"The least that is logged: debug, info, warn or error. Default: ${default}."`

	Config server.Config `embed:""`
}

func (*serveCommand) Help() string {
	return `Open the address in a browser, or:

  curl --data-binary @part.stl 'localhost:8080/render?size=256' -o part.png

Parameters are named as render's own flags are; /openapi.json lists them.`
}

// BeforeReset makes every flag an environment variable too.
func (*serveCommand) BeforeReset(k *kong.Kong) error {
	for _, flag := range k.Model.Flags {
		if flag != k.Model.HelpFlag {
			flag.Envs = []string{"RENDER_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))}
			flag.Tag.Envs = flag.Envs
		}
	}
	return nil
}

func (c *serveCommand) Run(ctx context.Context, out *streams) error {
	limitThreads(c.Config.Settings)
	c.Config.Log = slog.New(slog.NewJSONHandler(out.stderr, &slog.HandlerOptions{Level: c.LogLevel}))
	s, err := server.New(c.Config)
	if err != nil {
		return exitError{exitUsage, err}
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		const unmanaged = 24 << 20 // the program's code, which the runtime does not count
		debug.SetMemoryLimit(s.Memory() - s.Memory()/16 - unmanaged)
	}
	listener, err := net.Listen("tcp", c.Listen)
	if err != nil {
		return err
	}
	if err = s.Serve(ctx, listener); errors.Is(err, server.ErrExposed) {
		return exitError{exitUsage, err}
	}
	return err
}
