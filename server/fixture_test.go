package server

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"log/slog"
	"mime"
	"mime/multipart"
	"net"
	"net/http"
	"net/textproto"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/trigon/trigon/server/internal/load"
)

// patience only ends a test that would otherwise hang.
const patience = time.Minute

var (
	red, green, blue = color.NRGBA{255, 0, 0, 255}, color.NRGBA{0, 255, 0, 255}, color.NRGBA{0, 0, 255, 255}

	ring = load.Ring(400, 3)
	// slowQuery makes endless a matter of minutes.
	slowQuery = "size=128&quality=4&turntable=200&mode=overdraw"
	endless   = []byte("v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n" + strings.Repeat("f 1 2 3\nf 1 3 4\n", 5000))
)

// square is an OBJ model that wears the texture of square.mtl.
const square = "mtllib square.mtl\nusemtl skin\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 1\nf 1/1 2/1 3/2 4/2\n"

func skin(texture string) string { return "newmtl skin\nKd 1 1 1\nmap_Kd " + texture + "\n" }

// plain returns a PNG of one colour, whose length depends only on its side.
func plain(c color.NRGBA, side int) string {
	img := image.NewNRGBA(image.Rect(0, 0, side, side))
	copy(img.Pix, bytes.Repeat([]byte{c.R, c.G, c.B, c.A}, side*side))
	var file bytes.Buffer
	_ = (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&file, img)
	return file.String()
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t testing.TB, what string, condition func() bool) {
	t.Helper()
	for start := time.Now(); !condition(); time.Sleep(time.Millisecond) {
		if time.Since(start) > patience {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// write makes files under dir from names and contents in turn, and returns dir.
func write(t testing.TB, dir string, files ...string) string {
	t.Helper()
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(dir, files[i])
		check(t, os.MkdirAll(filepath.Dir(path), 0o777))
		check(t, os.WriteFile(path, []byte(files[i+1]), 0o666))
	}
	return dir
}

// A site is a server's address, for a test to send requests to.
type site struct {
	t       testing.TB
	address string
}

// A fixture is a server on loopback, for the length of a test.
type fixture struct {
	*Server
	site
	stop func() // returns when Serve has
}

func newServer(t testing.TB, config Config) *Server {
	t.Helper()
	config.Log = cmp.Or(config.Log, slog.New(slog.DiscardHandler))
	config.Settings.Threads = cmp.Or(config.Settings.Threads, 2)
	s, err := New(config)
	check(t, err)
	return s
}

func start(t testing.TB, config Config) fixture { return serve(t, newServer(t, config)) }

func serve(t testing.TB, s *Server) fixture {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err := s.Serve(ctx, l); err != nil {
			t.Error(err)
		}
	}()
	f := fixture{s, site{t, l.Addr().String()}, func() { cancel(); <-done }}
	t.Cleanup(func() {
		f.stop()
		for name, left := range map[string]int64{
			"job memory": s.small.granted.Load() + s.large.granted.Load(), "transfer memory": s.transfers.small.used.Load() + s.transfers.large.used.Load(),
			"waiting jobs": s.small.waiting.Load() + s.large.waiting.Load(), "flights": int64(len(s.cache.flights)),
			"arriving jobs": s.small.arriving.Load() + s.large.arriving.Load(), "awaited bytes": s.transfers.small.awaited.Load() + s.transfers.large.awaited.Load(),
		} {
			if left != 0 {
				t.Errorf("the server has stopped, with %s at %d", name, left)
			}
		}
	})
	return f
}

// occupy takes all of a lane's memory until the result is called.
func (f fixture) occupy(l *lane) (free func()) {
	all := f.shares.smallJobs
	if l == f.large {
		all = f.shares.largestModel + f.shares.largestPicture
	}
	grant, err := l.enter(context.Background(), all)
	check(f.t, err)
	return func() { l.leave(grant) }
}

type reply struct {
	t      testing.TB
	status int
	header http.Header
	body   []byte
}

var client = &http.Client{Timeout: patience, Transport: &http.Transport{DisableKeepAlives: true}}

// do sends a request with headers as names and values in turn. A failure gives status 0, and the error as the body.
func (s site) do(ctx context.Context, method, target string, body io.Reader, headers ...string) reply {
	request, err := http.NewRequestWithContext(ctx, method, "http://"+s.address+target, body)
	if err != nil {
		return reply{t: s.t, body: []byte(err.Error())}
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = cmp.Or(request.Header.Get("Host"), request.Host)
	response, err := client.Do(request)
	if err != nil {
		return reply{t: s.t, body: []byte(err.Error())}
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	if err != nil {
		return reply{t: s.t, body: []byte(err.Error())}
	}
	return reply{s.t, response.StatusCode, response.Header, content}
}

func (s site) get(target string, headers ...string) reply {
	return s.do(context.Background(), http.MethodGet, target, nil, headers...)
}

func (s site) post(target string, body []byte, headers ...string) reply {
	return s.do(context.Background(), http.MethodPost, target, bytes.NewReader(body), headers...)
}

// later posts in the background.
func (s site) later(ctx context.Context, target string, body []byte) <-chan reply {
	result := make(chan reply, 1)
	go func() { result <- s.do(ctx, http.MethodPost, target, bytes.NewReader(body)) }()
	return result
}

// form returns a multipart body and its type, from names and contents in turn. A name may start with "FIELD=".
func form(files ...string) (body []byte, contentType string) {
	var buffer bytes.Buffer
	w := multipart.NewWriter(&buffer)
	for i := 0; i < len(files); i += 2 {
		field, name, ok := strings.Cut(files[i], "=")
		if !ok {
			field, name = "files", files[i]
		}
		part, _ := w.CreatePart(textproto.MIMEHeader{"Content-Disposition": {mime.FormatMediaType("form-data", map[string]string{"name": field, "filename": name})}})
		_, _ = io.WriteString(part, files[i+1])
	}
	w.Close()
	return buffer.Bytes(), w.FormDataContentType()
}

func (s site) postForm(target string, files ...string) reply {
	body, contentType := form(files...)
	return s.post(target, body, "Content-Type", contentType)
}

func zipped(files ...string) []byte {
	var buffer bytes.Buffer
	w := zip.NewWriter(&buffer)
	for i := 0; i < len(files); i += 2 {
		entry, _ := w.Create(files[i])
		_, _ = io.WriteString(entry, files[i+1])
	}
	w.Close()
	return buffer.Bytes()
}

// dial sends the start of a request by hand.
func (s site) dial(format string, args ...any) net.Conn {
	conn, err := net.Dial("tcp", s.address)
	check(s.t, err)
	s.t.Cleanup(func() { conn.Close() })
	check(s.t, conn.SetDeadline(time.Now().Add(patience)))
	_, err = fmt.Fprintf(conn, format, args...)
	check(s.t, err)
	return conn
}

func (r reply) is(status int) reply {
	r.t.Helper()
	if r.status != status {
		r.t.Fatalf("status %d, want %d: %.300q", r.status, status, r.body)
	}
	return r
}

func (r reply) has(header, want string) reply {
	r.t.Helper()
	if got := r.header.Get(header); got != want {
		r.t.Errorf("%s is %q, want %q", header, got, want)
	}
	return r
}

func (r reply) isProblem(status int, cause string) reply {
	r.t.Helper()
	r.is(status).has("Content-Type", "application/problem+json")
	var p problem
	check(r.t, json.Unmarshal(r.body, &p))
	if p.Status != status || p.Title != http.StatusText(status) || !strings.Contains(p.Detail, cause) {
		r.t.Errorf("the problem is %#v, want status %d and %q", p, status, cause)
	}
	return r
}

// isPictureOf compares the reply with what the library draws.
func (r reply) isPictureOf(model []byte, query string) reply {
	r.t.Helper()
	want, err := load.Draw(context.Background(), model, query)
	check(r.t, err)
	if r.is(http.StatusOK); !bytes.Equal(r.body, want) {
		r.t.Errorf("the picture for %q is not the library's", query)
	}
	return r
}

// hue returns the primary colour that rules the middle of the picture, or else the zero colour.
func (r reply) hue() color.NRGBA {
	r.t.Helper()
	img, err := png.Decode(bytes.NewReader(r.is(http.StatusOK).body))
	check(r.t, err)
	c := color.NRGBAModel.Convert(img.At(img.Bounds().Dx()/2, img.Bounds().Dy()/2)).(color.NRGBA)
	switch {
	case c.R/2 > max(c.G, c.B):
		return red
	case c.G/2 > max(c.R, c.B):
		return green
	case c.B/2 > max(c.R, c.G):
		return blue
	}
	return color.NRGBA{}
}

func (r reply) shows(want color.NRGBA) reply {
	r.t.Helper()
	if got := r.hue(); got != want {
		r.t.Errorf("the picture shows %v, want %v; warnings: %q", got, want, r.header.Values("Render-Warning"))
	}
	return r
}
