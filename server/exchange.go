package server

import (
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"time"
)

const (
	// paces is how many client timeouts a whole upload or answer may take.
	paces = 30
	// lingerPause lets a client that listens as it sends see a refusal, and keep the rest of its upload.
	lingerPause = 100 * time.Millisecond
)

// An exchange is one request and its response.
type exchange struct {
	writer  http.ResponseWriter
	control *http.ResponseController
	request *http.Request
	body    *pacedBody
	timeout time.Duration // the client's

	// For the log.
	status, sent int
	model        string
	cache        outcome
}

func newExchange(w http.ResponseWriter, r *http.Request, timeout time.Duration) *exchange {
	x := &exchange{writer: w, control: http.NewResponseController(w), request: r, timeout: timeout}
	x.body = &pacedBody{ReadCloser: r.Body, pace: newPace(x.control.SetReadDeadline, timeout)}
	if r.ContentLength == 0 && (r.Body == nil || r.Body == http.NoBody) {
		x.body.ReadCloser, x.body.err = http.NoBody, io.EOF
	}
	return x
}

// A pace holds a client to a chunk for each timeout, and to a time for the whole.
type pace struct {
	// A handler's wrapper may hide the connection. The deadlines are then those of its http.Server.
	setDeadline func(time.Time) error
	timeout     time.Duration
	end         time.Time
}

func newPace(setDeadline func(time.Time) error, timeout time.Duration) pace {
	return pace{setDeadline, timeout, time.Now().Add(paces * timeout)}
}

// allow gives the client the time for so many bytes.
func (p pace) allow(bytes int) {
	chunks := max((bytes+chunkSize-1)/chunkSize, 1)
	_ = p.setDeadline(time.Now().Add(min(time.Duration(chunks)*p.timeout, time.Until(p.end))))
}

type pacedBody struct {
	io.ReadCloser
	pace
	count, allowed int64
	err            error // which ended the reading
}

func (b *pacedBody) Read(p []byte) (n int, err error) {
	if b.err != nil {
		return 0, b.err
	}
	if b.count >= b.allowed {
		b.allow(chunkSize)
		b.allowed = b.count + chunkSize
	}
	n, b.err = b.ReadCloser.Read(p)
	b.count += int64(n)
	if b.ended() {
		_ = b.setDeadline(time.Time{}) // or its passing would look like a hang-up
	}
	return n, b.err
}

func (b *pacedBody) ended() bool { return b.err == io.EOF } //nolint:errorlint // a reader returns it bare

func (x *exchange) sendAnswer(a *answer) {
	header := x.writer.Header()
	header.Set("Cache-Control", "no-cache") // keep it, but ask each time
	if a.knownTo(x.request) {
		header.Set("Etag", a.header.Get("Etag"))
		x.send(http.StatusNotModified, nil)
		return
	}
	maps.Copy(header, a.header.Clone())
	x.send(http.StatusOK, a.body)
}

func (x *exchange) sendProblem(p problem) {
	header := x.writer.Header()
	header.Set("Content-Type", "application/problem+json")
	header.Set("Cache-Control", "no-store")
	switch p.Status {
	case http.StatusUnauthorized:
		header.Set("WWW-Authenticate", "Bearer")
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		header.Set("Retry-After", "1")
	}
	text, _ := json.Marshal(p) // strings and a number cannot fail
	x.send(p.Status, append(text, '\n'))
}

// send writes the response. An error there means that the client is gone, and needs no handling.
func (x *exchange) send(status int, body []byte) {
	x.status, x.sent = status, len(body)
	if status != http.StatusNotModified {
		x.writer.Header().Set("Content-Length", strconv.Itoa(len(body)))
	}
	if !x.body.ended() {
		if x.request.ProtoMajor == 1 {
			x.writer.Header().Set("Connection", "close")
		}
		_ = x.control.EnableFullDuplex()
	}
	p := newPace(x.control.SetWriteDeadline, x.timeout)
	if c, ok := x.request.Context().Value(connectionKey{}).(*connection); ok && len(body) <= wholeResponse {
		c.hold()
		p.allow(len(body))
		x.writer.WriteHeader(status)
		_, _ = x.writer.Write(body)
		_ = x.control.Flush()
		c.flush()
		return
	}
	p.allow(0)
	x.writer.WriteHeader(status)
	for chunk := range slices.Chunk(body, chunkSize) {
		p.allow(len(chunk))
		if _, err := x.writer.Write(chunk); err != nil {
			return
		}
	}
	_ = x.control.Flush()
}

// linger reads on after an early refusal. Many clients send all before they
// listen, and would see a broken connection in place of the answer.
func (x *exchange) linger() {
	if x.body.err != nil {
		return
	}
	time.Sleep(lingerPause)
	x.body.end, x.body.allowed = time.Now().Add(x.timeout), 0
	chunk := chunks.Get().(*[chunkSize]byte) // io.Discard would take eight times the system calls
	defer chunks.Put(chunk)
	for x.body.err == nil {
		_, _ = x.body.Read(chunk[:])
	}
}
