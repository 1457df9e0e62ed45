package server

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/trigon/trigon/server/internal/load"
	"github.com/trigon/trigon/thumbnail"
)

func (f fixture) awaitJobs(what string, count interface{ Load() int64 }, want int64) {
	f.t.Helper()
	eventually(f.t, what, func() bool { return count.Load() == want })
}

func readStatus(t *testing.T, conn net.Conn) int {
	t.Helper()
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	check(t, err)
	response.Body.Close()
	return response.StatusCode
}

const uploadStart = "POST /render?size=16 HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s"

func TestQueueThenRefusal(t *testing.T) {
	f := start(t, Config{Queue: 2, Models: write(t, t.TempDir(), "ring.stl", string(ring))})
	free := f.occupy(f.small)
	first, second := f.later(t.Context(), "/render?size=16", ring), f.later(t.Context(), "/render?size=17", ring)
	f.awaitJobs("two wait", &f.small.waiting, 2)
	f.post("/render?size=18", ring).isProblem(http.StatusTooManyRequests, "try again").has("Retry-After", "1")
	f.get("/render/ring.stl?size=18").isProblem(http.StatusTooManyRequests, "try again")
	f.get("/healthz").is(http.StatusOK)
	free()
	(<-first).isPictureOf(ring, "size=16")
	(<-second).isPictureOf(ring, "size=17")
}

const askingStart = "POST /render?size=16 HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n"

// ask announces uploads and never sends them. It returns how many the server asks for.
func (s site) ask(t *testing.T, uploads, size int) (wanted int) {
	t.Helper()
	for range uploads {
		switch status := readStatus(t, s.dial(askingStart, size)); status {
		case http.StatusContinue:
			wanted++
		case http.StatusTooManyRequests:
		default:
			t.Fatalf("status %d", status)
		}
	}
	return wanted
}

func TestAFreePlaceDrawsOneUpload(t *testing.T) {
	f := start(t, Config{Queue: 4})
	defer f.occupy(f.small)()
	for i := range 3 {
		f.later(t.Context(), fmt.Sprint("/render?size=", 16+i), ring)
	}
	f.awaitJobs("three wait", &f.small.waiting, 3)
	if wanted := f.ask(t, 10, len(ring)); wanted != 1 {
		t.Errorf("%d uploads are read for one place in the queue", wanted)
	}
}

func TestFreeMemoryDrawsTheUploadsThatFit(t *testing.T) {
	f := start(t, Config{})
	f.transfers.small.take(f.transfers.small.limit - 2<<20)
	f.transfers.large.take(f.transfers.large.limit - 1<<20)
	if wanted := f.ask(t, 10, 1_000_000); wanted != 3 {
		t.Errorf("%d uploads of 1 MB are read into 3 MiB", wanted)
	}
	f.transfers.small.take(2<<20 - f.transfers.small.limit)
	f.transfers.large.take(1<<20 - f.transfers.large.limit)
}

func TestSilentClientsTakeNoPlaces(t *testing.T) {
	f := start(t, Config{Memory: leastMemory, Queue: 2})
	f.ask(t, 20, 1<<20)
	f.ask(t, 5, int(f.maxUpload))
	f.post("/render?size=16", ring).isPictureOf(ring, "size=16")
}

func TestRefusalReachesAClientThatSendsFirst(t *testing.T) {
	f := start(t, Config{Settings: thumbnail.Settings{MaxFileSize: 1 << 20}})
	conn := f.dial(uploadStart, 32<<20, make([]byte, 32<<20))
	if status := readStatus(t, conn); status != http.StatusRequestEntityTooLarge {
		t.Errorf("status %d", status)
	}
}

func TestLargeJobsLeaveRoomForSmall(t *testing.T) {
	s := newServer(t, Config{})
	s.smallJobTime = 500 * time.Millisecond
	f := serve(t, s)
	defer f.occupy(f.large)()
	ctx, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	f.later(ctx, "/render?size=1500", ring)                                                    // by its picture
	f.later(ctx, "/render", append(bytes.Repeat([]byte("#\n"), 5<<20), square...))             // by its file
	f.later(ctx, "/render", load.Gzip(append(bytes.Repeat([]byte("#\n"), 10<<20), square...))) // by what it unpacks to
	f.later(ctx, "/render?"+slowQuery, endless)                                                // by its time
	f.awaitJobs("all are among the large", &f.large.waiting, 4)
	if f.small.running.Load() != 0 {
		t.Error("a large job holds on to the small ones' memory")
	}
	f.post("/info", []byte(square)).is(http.StatusOK)
}

func TestJobsGetTheMemoryThatTheyProveToNeed(t *testing.T) {
	f := start(t, Config{Memory: 256 << 20})
	// The opacity map is one that the loader would leave out, and not fail, over a limit.
	for _, material := range []string{skin("a.png"), "newmtl skin\nKd 1 0 0\nmap_d b.png\nmap_Pr b.png\n"} {
		model := zipped("square.obj", square, "square.mtl", material, "a.png", plain(red, 800), "b.png", plain(green, 500))
		before := f.metrics.restarts.Load()
		f.post("/render?size=16", model).isPictureOf(model, "size=16").has("Render-Warning", "")
		if f.metrics.restarts.Load() == before {
			t.Errorf("the first grant was enough for %q", material)
		}
	}
	f.post("/render", load.Gzip(make([]byte, 17<<20))).isProblem(http.StatusRequestEntityTooLarge, "limit of 16777216 bytes")
}

func TestUploadsShareBoundedMemory(t *testing.T) {
	f := start(t, Config{Memory: leastMemory})
	f.dial(uploadStart, f.maxUpload, "")
	var stalled []net.Conn
	for range 3 {
		stalled = append(stalled, f.dial(uploadStart, f.maxUpload, make([]byte, 7<<20)))
	}
	eventually(t, "the uploads are in", func() bool { return f.transfers.small.used.Load()+f.transfers.large.used.Load() >= 21<<20 })
	f.post("/render?size=16", make([]byte, 7<<20)).isProblem(http.StatusTooManyRequests, "try again")
	f.post("/render?size=16", ring).is(http.StatusOK)
	for _, conn := range stalled {
		conn.Close()
	}
}

func TestDeadline(t *testing.T) {
	f := start(t, Config{Timeout: 100 * time.Millisecond})
	f.post("/render?"+slowQuery, endless).isProblem(http.StatusServiceUnavailable, "deadline of 100ms").has("Retry-After", "1")
	defer f.occupy(f.small)()
	f.post("/render?size=16", ring).isProblem(http.StatusServiceUnavailable, "deadline of 100ms")
}

func TestHangingUpStopsTheWork(t *testing.T) {
	s := newServer(t, Config{Timeout: time.Hour})
	s.smallJobTime = time.Hour
	f := serve(t, s)
	asForm, contentType := form("endless.obj", string(endless))
	for contentType, body := range map[string][]byte{"": endless, contentType: append(asForm, make([]byte, 10_000)...)} {
		ctx, hangUp := context.WithCancel(t.Context())
		go f.do(ctx, http.MethodPost, "/render?"+slowQuery, bytes.NewReader(body), "Content-Type", contentType)
		f.awaitJobs("it is drawing", &f.small.running, 1)
		hangUp()
		f.awaitJobs("it has stopped", &f.small.running, 0)
	}
	if f.cache.bytes() != 0 {
		t.Error("the picture was finished")
	}
}

// An interruptedFile ends a context as soon as it is read beyond its start.
type interruptedFile struct {
	io.ReaderAt
	interrupt func()
	read      atomic.Int64
}

func (f *interruptedFile) ReadAt(p []byte, offset int64) (int, error) {
	if f.read.Add(int64(len(p))) > 1<<20 {
		f.interrupt()
	}
	return f.ReaderAt.ReadAt(p, offset)
}

func TestEndingStopsTheLoading(t *testing.T) {
	s := newServer(t, Config{})
	ctx, end := context.WithCancel(t.Context())
	defer end()
	long := append([]byte(square), bytes.Repeat([]byte("v 0 0 0\n"), 4<<20)...)
	file, files, size := &interruptedFile{ReaderAt: bytes.NewReader(long), interrupt: end}, memoryFS{}, int64(len(long))
	files.add("long.obj", io.NewSectionReader(file, 0, size))
	_, err := s.work(ctx, job{order{info: true}, files, "long.obj", size})
	if !errors.Is(err, context.Canceled) || file.read.Load() > size/2 {
		t.Errorf("%d of %d bytes were read, and the error is %v", file.read.Load(), size, err)
	}
}

func TestSlowClients(t *testing.T) {
	t.Parallel()
	f := start(t, Config{ClientTimeout: 300 * time.Millisecond})
	inHeaders, inBody := f.dial("POST /render HTTP/1.1\r\nHost:"), f.dial(uploadStart, 1<<20, "solid")
	go func() { // a trickle does not keep it open
		for _, err := inBody.Write(nil); err == nil; _, err = inBody.Write([]byte(" ")) {
			time.Sleep(20 * time.Millisecond)
		}
	}()
	if status := readStatus(t, inBody); status != http.StatusRequestTimeout {
		t.Errorf("a slow upload gets status %d", status)
	}
	_, err := io.ReadAll(inHeaders)
	check(t, err)

	// An answer too large for the sockets' buffers, to a client that never reads.
	key := order{}.key("file ring.stl")
	f = start(t, Config{ClientTimeout: 300 * time.Millisecond, Models: write(t, t.TempDir(), "ring.stl", string(ring))})
	_, _, err = f.cache.get(t.Context(), key, func() (*answer, error) { return newAnswer("image/png", make([]byte, 24<<20)), nil })
	check(t, err)
	f.dial("GET /render/ring.stl HTTP/1.1\r\nHost: localhost\r\n\r\n")
	f.awaitJobs("it is sending", &f.transfers.large.used, 24<<20)
	f.awaitJobs("it has given up", &f.transfers.large.used, 0)
}

func TestWorkOutlastsTheClientTimeout(t *testing.T) {
	t.Parallel()
	f := start(t, Config{ClientTimeout: 500 * time.Millisecond})
	free := f.occupy(f.small)
	waiting := f.later(t.Context(), "/render?size=16", ring)
	time.Sleep(time.Second)
	free()
	(<-waiting).isPictureOf(ring, "size=16")
}

func TestStoppingFinishesTheWorkInHand(t *testing.T) {
	f := start(t, Config{})
	free := f.occupy(f.small)
	waiting := f.later(t.Context(), "/render?size=16", ring)
	f.awaitJobs("it waits", &f.small.waiting, 1)
	go f.stop()
	eventually(t, "the port is closed", func() bool { return strings.Contains(string(f.get("/healthz").body), "refused") })
	free()
	(<-waiting).isPictureOf(ring, "size=16")
}

func TestOverload(t *testing.T) {
	f := start(t, Config{Memory: leastMemory, Queue: 8})
	f.get("/healthz").is(http.StatusOK)
	before := runtime.NumGoroutine()
	sound, err := load.Sound(t.Context(), 10, 2000, "size=64")
	check(t, err)
	uploads := slices.Concat(sound, load.Faulty(2000, int(f.maxUpload)))
	report := load.Run(t.Context(), load.Plan{URL: "http://" + f.address + "/render?size=64", Uploads: uploads, Requests: 600, Clients: 100})
	if len(report.Faults) > 0 || len(report.Times[http.StatusOK]) == 0 {
		t.Error(report)
	}
	eventually(t, "the goroutines have ended", func() bool { return runtime.NumGoroutine() <= before })
}
