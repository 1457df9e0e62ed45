package server

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"golang.org/x/net/netutil"
)

const (
	maxHeaderBytes = 16 << 10
	idleTimeout    = 75 * time.Second // longer than a proxy's usual minute, so that the proxy closes first
	// wholeResponse is the largest body that goes out in one write with its headers.
	wholeResponse = 256 << 10
)

// Serve answers on a listener until the context ends. It then closes the
// listener, finishes the requests in hand and returns nil.
func (s *Server) Serve(ctx context.Context, l net.Listener) error {
	defer l.Close()
	if address, ok := l.Addr().(*net.TCPAddr); ok && !address.IP.IsLoopback() && s.config.Token == "" && !s.config.NoAuth {
		return fmt.Errorf("%v is beyond loopback: %w", address, ErrExposed)
	}
	server := &http.Server{
		Handler:           s,
		ReadHeaderTimeout: s.config.ClientTimeout,
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    maxHeaderBytes,
		ErrorLog:          slog.NewLogLogger(s.config.Log.Handler(), slog.LevelWarn),
		ConnContext: func(ctx context.Context, c net.Conn) context.Context {
			return context.WithValue(ctx, connectionKey{}, c)
		},
	}
	s.config.Log.Info("listening", "address", l.Addr().String(), "url", "http://"+l.Addr().String()+"/",
		"cores", s.config.Settings.Threads, "memory", int64(s.config.Memory), "max_upload", s.maxUpload)
	failed := make(chan error, 1)
	go func() {
		failed <- server.Serve(listener{netutil.LimitListener(l, int(s.shares.connections/connectionBytes))})
	}()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	s.config.Log.Info("finishing the work in hand")
	return server.Shutdown(context.WithoutCancel(ctx)) // every request has deadlines of its own
}

type listener struct{ net.Listener }

func (l listener) Accept() (net.Conn, error) {
	c, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return &connection{Conn: c}, nil
}

type connectionKey struct{}

// A connection can send a response in a single write. A proxy can retry one that
// never began, but not one that a replica's death cut off after the headers.
type connection struct {
	net.Conn
	mutex sync.Mutex
	held  []byte // nil unless holding
}

func (c *connection) hold() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.held = []byte{}
}

func (c *connection) Write(p []byte) (int, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.held == nil {
		return c.Conn.Write(p)
	}
	c.held = append(c.held, p...)
	return len(p), nil
}

func (c *connection) flush() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if _, err := c.Conn.Write(c.held); err != nil {
		c.Close() // net/http believes that all was sent, and would use it again
	}
	c.held = nil
}
