// Package server draws models for HTTP clients, within a budget of memory and cores.
//
//	thumbnails, err := server.New(server.Config{NoAuth: true}) // behind the application's own login
//	mux.Handle("/thumbnails/", http.StripPrefix("/thumbnails", thumbnails))
//
// The handler serves its own description at /openapi.json, and a page to try it at /.
package server

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/trigon/trigon/thumbnail"
)

// ErrExposed is what Serve gives for a listener that others can reach, if neither Token nor NoAuth is set.
var ErrExposed = errors.New("set --token, or --no-auth to serve whoever can connect")

// knownFiles is how many digests of files in the folder of models are remembered.
const knownFiles = 1 << 13

// A Server is an http.Handler. It holds no file and runs no goroutine between requests, so it needs no closing.
type Server struct {
	config       Config
	shares       shares
	maxUpload    int64
	smallJobTime time.Duration
	settleTime   time.Duration

	mux          *http.ServeMux
	origins      http.CrossOriginProtection
	transfers    transfers
	small, large *lane
	renderers    sync.Pool // those of small pictures
	cache        *cache
	digests      *lru.Cache[stamp, digest]
	metrics      *measures
}

// New returns a server, or says what is wrong with the configuration.
func New(config Config) (*Server, error) {
	config, err := config.complete()
	if err != nil {
		return nil, err
	}
	if config.Models != "" {
		root, err := os.OpenRoot(config.Models)
		if err != nil {
			return nil, fmt.Errorf("the folder of models cannot be opened: %w", err)
		}
		root.Close()
	}
	s := &Server{config: config, shares: config.shares(), smallJobTime: smallJobTime, settleTime: settleTime}
	s.mux, s.cache = http.NewServeMux(), newCache(int64(config.Cache))
	s.maxUpload = s.limits(s.shares.largestModel).FileBytes
	s.transfers.small.limit, s.transfers.large.limit = s.shares.smallTransfers, s.shares.largeTransfers
	s.small = newLane("small", s.shares.smallJobs, config.Settings.Threads, config.Queue)
	s.large = newLane("large", s.shares.largestModel+s.shares.largestPicture, config.Settings.Threads, max(config.Queue/4, 1))
	s.renderers.New = func() any { return new(thumbnail.Renderer) }
	if s.digests, err = lru.New[stamp, digest](knownFiles); err != nil {
		return nil, err
	}
	s.metrics = newMeasures()
	for _, rt := range s.routes() {
		s.mux.HandleFunc(rt.pattern, func(w http.ResponseWriter, r *http.Request) { s.handle(rt, w, r) })
	}
	return s, nil
}

// Memory returns the budget in bytes. A program that does nothing else should give it to debug.SetMemoryLimit.
func (s *Server) Memory() int64 { return int64(s.config.Memory) }

// ServeHTTP implements http.Handler.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.mux.ServeHTTP(w, r) }

type route struct {
	name    string // in logs and metrics
	method  string // any if empty; GET includes HEAD
	pattern string
	private bool
	answer  func(*exchange) (*answer, error)
}

//go:embed page
var page embed.FS

func (s *Server) routes() []route {
	ordered := func(info bool, answerOrder func(*exchange, order) (*answer, error)) func(*exchange) (*answer, error) {
		return func(x *exchange) (*answer, error) {
			o, err := s.parseOrder(x.request.URL.RawQuery, info)
			if err != nil {
				return nil, err
			}
			return answerOrder(x, o)
		}
	}
	fixed := func(mediaType string, body func() ([]byte, error)) func(*exchange) (*answer, error) {
		return func(*exchange) (*answer, error) {
			content, err := body()
			return newAnswer(mediaType, content), err
		}
	}
	asset := func(name, mediaType string) func(*exchange) (*answer, error) {
		return fixed(mediaType+"; charset=utf-8", func() ([]byte, error) { return page.ReadFile("page/" + name) })
	}
	const get, post = http.MethodGet, http.MethodPost
	return []route{
		{"render", post, "/render", true, ordered(false, s.answerUpload)},
		{"render", get, "/render/{path...}", true, ordered(false, s.answerFile)},
		{"info", post, "/info", true, ordered(true, s.answerUpload)},
		{"info", get, "/info/{path...}", true, ordered(true, s.answerFile)},
		{"metrics", get, "/metrics", true, s.answerMetrics},
		{"healthz", get, "/healthz", false, fixed("text/plain; charset=utf-8", func() ([]byte, error) { return []byte("ok\n"), nil })},
		{"openapi", get, "/openapi.json", false, fixed("application/json", openAPI)},
		{"page", get, "/{$}", false, asset("index.html", "text/html")},
		{"page", get, "/page.css", false, asset("page.css", "text/css")},
		{"page", get, "/page.js", false, asset("page.js", "text/javascript")},
		{"unknown", "", "/", false, func(x *exchange) (*answer, error) {
			return nil, problemf(http.StatusNotFound, "there is nothing at %q: openapi.json lists the paths", x.request.URL.Path)
		}},
	}
}

func (s *Server) handle(rt route, w http.ResponseWriter, r *http.Request) {
	start, x := time.Now(), newExchange(w, r, s.config.ClientTimeout)
	defer x.linger()
	s.protect(w.Header())
	a, err := s.answer(rt, x)
	if x.cache != "" {
		w.Header().Set("Render-Cache", string(x.cache))
	}
	// A slow client keeps its answer alive after the cache has let go of it.
	sending := transfer{from: &s.transfers}
	defer sending.release()
	if err == nil && len(a.body) > chunkSize && !sending.grow(int64(len(a.body))) {
		err = errBusy
	}
	if err != nil {
		x.sendProblem(s.problemOf(err))
	} else {
		x.sendAnswer(a)
	}
	s.metrics.recordRequest(rt.name, x, time.Since(start))
	s.log(rt, x, time.Since(start), err)
}

func (s *Server) answer(rt route, x *exchange) (_ *answer, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	if err := s.checkReach(x.request); err != nil {
		return nil, err
	}
	if method := x.request.Method; rt.method != "" && method != rt.method && (method != http.MethodHead || rt.method != http.MethodGet) {
		x.writer.Header().Set("Allow", strings.Replace(rt.method, "GET", "GET, HEAD", 1))
		return nil, problemf(http.StatusMethodNotAllowed, "%s takes %s, not %s", x.request.URL.Path, rt.method, method)
	}
	if rt.private {
		if err := s.authorize(x.request); err != nil {
			return nil, err
		}
	}
	return rt.answer(x)
}

func (s *Server) cached(ctx context.Context, x *exchange, key digest, produce func() (*answer, error)) (a *answer, err error) {
	a, x.cache, err = s.cache.get(ctx, key, produce)
	return a, err
}

func (s *Server) log(rt route, x *exchange, took time.Duration, err error) {
	r, level := x.request, slog.LevelInfo
	switch {
	case x.status == http.StatusInternalServerError:
		level = slog.LevelError
	case err == nil && (rt.name == "healthz" || rt.name == "metrics"):
		level = slog.LevelDebug
	}
	attrs := []slog.Attr{
		slog.String("method", r.Method), slog.String("path", r.URL.Path), slog.Int("status", x.status),
		slog.Float64("ms", float64(took.Microseconds())/1000), slog.Int64("received", x.body.count), slog.Int("sent", x.sent),
		slog.String("client", r.RemoteAddr),
	}
	for _, optional := range [][2]string{{"query", r.URL.RawQuery}, {"model", x.model}, {"cache", string(x.cache)}, {"request_id", r.Header.Get("X-Request-Id")}} {
		if optional[1] != "" {
			attrs = append(attrs, slog.String(optional[0], optional[1]))
		}
	}
	if err != nil {
		attrs = append(attrs, slog.String("error", err.Error()))
	}
	s.config.Log.LogAttrs(r.Context(), level, "request", attrs...)
}
