package server

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/trigon/trigon/thumbnail"
)

const (
	defaultMemory = 2 << 30
	leastMemory   = 128 << 20
)

// Config is the operator's: no request can change it. The zero value serves
// uploads on loopback. The tags make its fields the flags of `render serve`.
type Config struct {
	Models string `name:"models" group:"Access" placeholder:"DIR" help:"Draw the files under this folder too, at /render/PATH."`
	Token  string `name:"token" group:"Access" placeholder:"SECRET" help:"Require this bearer token. In the environment it stays out of process lists."`
	NoAuth bool   `name:"no-auth" group:"Access" help:"Serve whoever can connect, under any host name and with no token."`

	Memory        thumbnail.Bytes `name:"memory" group:"Load" placeholder:"BYTES" help:"The budget for uploads, work and the cache together. Limits that are not set follow from it. Default: 2GiB."`
	Cache         thumbnail.Bytes `name:"cache" group:"Load" placeholder:"BYTES" help:"How much of the memory keeps finished pictures. Default: a sixteenth."`
	Queue         int             `name:"queue" group:"Load" placeholder:"N" help:"How many small jobs may wait; a quarter as many large ones may. Default: 32 for each core."`
	Timeout       time.Duration   `name:"timeout" group:"Load" placeholder:"30s" help:"The deadline for waiting, loading and drawing, once the upload is in."`
	ClientTimeout time.Duration   `name:"client-timeout" group:"Load" placeholder:"10s" help:"How long a client may take over its headers, and over each 64 KiB that it sends or takes."`

	// Settings.Threads is the budget of cores. Settings.Root, if set, must be
	// Models: side files may then lie anywhere in it.
	Settings thumbnail.Settings `embed:""`

	// Log gets a record of each request. If nil, slog.Default does.
	Log *slog.Logger `kong:"-"`
}

// complete returns the configuration with its defaults filled in.
func (c Config) complete() (Config, error) {
	c.Settings.Threads = cmp.Or(c.Settings.Threads, runtime.GOMAXPROCS(0))
	c.Memory = cmp.Or(c.Memory, defaultMemory)
	c.Cache = cmp.Or(c.Cache, c.Memory/16)
	c.Queue = cmp.Or(c.Queue, 32*c.Settings.Threads)
	c.Timeout = cmp.Or(c.Timeout, 30*time.Second)
	c.ClientTimeout = cmp.Or(c.ClientTimeout, 10*time.Second)
	c.Log = cmp.Or(c.Log, slog.Default())
	c.Token = strings.TrimSpace(c.Token) // a secret's file usually ends in a newline, which no header can
	if err := c.Settings.Validate(); err != nil {
		return c, err
	}
	switch {
	case c.Memory < leastMemory:
		return c, fmt.Errorf("memory must be at least %dMiB", leastMemory>>20)
	case c.Cache < 0 || c.Cache > c.Memory/2:
		return c, errors.New("cache must be at most half of the memory")
	case c.Queue < 0 || c.Timeout < 0 || c.ClientTimeout < 0:
		return c, errors.New("queue and timeouts cannot be negative")
	case c.Token != "" && c.NoAuth:
		return c, errors.New("token and no-auth exclude each other")
	case c.Settings.Root != "" && !sameFile(c.Settings.Root, c.Models):
		return c, errors.New("root must be the folder of models: the server reads no other")
	}
	if upload, room := int64(c.Settings.MaxFileSize), c.shares().largeTransfers; upload > room {
		return c, fmt.Errorf("max-file-size is %d bytes, and uploads have room for %d: raise memory", upload, room)
	}
	_, err := c.environmentStamp()
	return c, err
}

func (c Config) environmentStamp() (string, error) {
	if c.Settings.Environment == "" {
		return "", nil
	}
	info, err := os.Stat(c.Settings.Environment)
	if err != nil {
		return "", fmt.Errorf("environment: %w", err)
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano()), nil
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
