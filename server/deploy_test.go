//go:build linux

package server

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/trigon/trigon/server/internal/load"
)

// lack skips a test for want of something on this machine, or fails it where all must run.
func lack(t *testing.T, advice string) {
	t.Helper()
	if os.Getenv("TRIGON_REQUIRE_ALL") == "1" {
		t.Fatal(advice)
	}
	t.Skip(advice)
}

// TestDeployment runs the command as the Dockerfile builds it.
func TestDeployment(t *testing.T) {
	t.Parallel()
	binary := filepath.Join(t.TempDir(), "render")
	build := exec.Command("go", "build", "-ldflags=-s", "-o", binary, "../cmd/render")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	for name, test := range map[string]func(*testing.T, string){
		"same pixels as the command": testSameAsCommand, "SIGTERM": testSIGTERM, "second signal": testSecondSignal,
		"empty root": testEmptyRoot, "memory": testMemory, "nginx": testNginx,
	} {
		t.Run(name, func(t *testing.T) { test(t, binary) })
	}
}

type replica struct {
	site
	*exec.Cmd
}

// startReplica runs a command that serves, on a port that it learns from the log.
func startReplica(t *testing.T, command *exec.Cmd, environment ...string) (replica, error) {
	log, logWriter, err := os.Pipe()
	check(t, err)
	command.Env, command.Stderr = append(environment, "RENDER_LISTEN=127.0.0.1:0"), logWriter
	err = command.Start()
	logWriter.Close()
	t.Cleanup(func() { log.Close() })
	if err != nil {
		return replica{}, err
	}
	t.Cleanup(func() { _, _ = command.Process.Kill(), command.Wait() })
	var first struct{ Address string }
	if line, _ := bufio.NewReader(log).ReadBytes('\n'); json.Unmarshal(line, &first) != nil {
		t.Fatalf("the log begins with %q", line)
	}
	go func() { _, _ = io.Copy(io.Discard, log) }()
	return replica{site{t, first.Address}, command}, nil
}

func testSameAsCommand(t *testing.T, binary string) {
	models := write(t, t.TempDir(), "a/square.obj", square, "a/square.mtl", skin("a.png"), "a/a.png", plain(red, 2), "ring.stl", string(ring))
	r, err := startReplica(t, exec.Command(binary, "serve"), "RENDER_MODELS="+models, "RENDER_TOKEN=secret")
	check(t, err)
	r.get("/render/ring.stl").is(http.StatusUnauthorized)
	for _, name := range []string{"a/square.obj", "ring.stl"} {
		for route, args := range map[string][]string{
			"/render/%s?size=64x48&view=iso&ground-shadow": {"-o", "-", "--size=64x48", "--view=iso", "--ground-shadow"},
			"/info/%s": {"info", "--json"},
		} {
			want, err := exec.Command(binary, append(args, filepath.Join(models, name))...).Output()
			check(t, err)
			if target := fmt.Sprintf(route, name); !bytes.Equal(r.get(target, "Authorization", "Bearer secret").is(http.StatusOK).body, want) {
				t.Errorf("%s differs from what the command writes", target)
			}
		}
	}
}

func testSIGTERM(t *testing.T, binary string) {
	r, err := startReplica(t, exec.Command(binary, "serve"))
	check(t, err)
	conn := r.dial(askingStart, len(ring))
	if status := readStatus(t, conn); status != http.StatusContinue {
		t.Fatalf("status %d", status)
	}
	check(t, r.Process.Signal(syscall.SIGTERM))
	eventually(t, "the port is closed", func() bool { return r.get("/healthz").status == 0 })
	_, err = conn.Write(ring)
	check(t, err)
	if status := readStatus(t, conn); status != http.StatusOK {
		t.Errorf("the request in hand gets status %d", status)
	}
	check(t, r.Wait())
}

func testSecondSignal(t *testing.T, binary string) {
	r, err := startReplica(t, exec.Command(binary, "serve", "--client-timeout=1h"))
	check(t, err)
	r.ask(t, 1, len(ring))
	ended := make(chan *os.ProcessState, 1)
	go func() {
		state, _ := r.Process.Wait()
		ended <- state
	}()
	eventually(t, "it has ended", func() bool { return r.Process.Signal(syscall.SIGTERM) != nil })
	if state := <-ended; state.Sys().(syscall.WaitStatus).Signal() != syscall.SIGTERM {
		t.Errorf("it ends with %v", state)
	}
}

// testMemory offers several times the budget at once, in small models and in those near the limit of triangles.
func testMemory(t *testing.T, binary string) {
	const budget, maxUpload = leastMemory, 8 << 20
	r, err := startReplica(t, exec.Command(binary, "serve", "--threads=2", fmt.Sprint("--memory=", budget)))
	check(t, err)
	uploads := load.Faulty(2000, maxUpload)
	for triangles, count := range map[int]int{20_000: 8, 160_000: 2} {
		sound, err := load.Sound(t.Context(), count, triangles, "size=256")
		check(t, err)
		uploads = append(uploads, sound...)
	}
	report := load.Run(t.Context(), load.Plan{URL: "http://" + r.address + "/render?size=256", Uploads: uploads, Requests: 600, Clients: 100, Rate: 600, Ask: true})
	if len(report.Faults) > 0 || len(report.Times[http.StatusOK]) == 0 {
		t.Error(report)
	}
	// A child's rusage would count the memory of the test that started it.
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", r.Process.Pid))
	check(t, err)
	_, line, _ := strings.Cut(string(status), "VmHWM:")
	var peak int
	if _, err := fmt.Sscan(line, &peak); err != nil || peak<<10 > budget {
		t.Errorf("the process took %d MiB of a budget of %d: %v", peak>>10, budget>>20, err)
	}
}

func testEmptyRoot(t *testing.T, binary string) {
	command := exec.Command("/render", "serve")
	command.Dir, command.SysProcAttr = "/", &syscall.SysProcAttr{Chroot: filepath.Dir(binary)}
	if os.Getuid() == 0 {
		check(t, os.Chmod(filepath.Dir(binary), 0o755))
		command.SysProcAttr.Credential = &syscall.Credential{Uid: 65534, Gid: 65534}
	} else {
		command.SysProcAttr.Cloneflags = syscall.CLONE_NEWUSER
		command.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}}
	}
	r, err := startReplica(t, command)
	if errors.Is(err, os.ErrPermission) {
		lack(t, "this test needs root or user namespaces, to change the root folder")
	}
	check(t, err)
	r.post("/render?size=64&views=top,front", ring).isPictureOf(ring, "size=64&views=top,front") // with labels, and so a font
	// This would go to a temporary file if there were a place for one.
	r.post("/render?size=16", load.Gzip(append(bytes.Repeat([]byte("# a comment\n"), 2<<20), square...))).is(http.StatusOK)
	r.get("/").is(http.StatusOK)
	r.get("/metrics").is(http.StatusOK)
}

// startNginx runs the shipped configuration with nothing changed but its addresses.
func startNginx(t *testing.T, replicas []replica) site {
	found, _ := exec.LookPath("nginx")
	inSbin, _ := exec.LookPath("/usr/sbin/nginx")
	if found = cmp.Or(found, inSbin); found == "" {
		lack(t, "this test needs nginx (on Debian: apt-get install nginx-light)")
	}
	l, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	l.Close()
	front := site{t, l.Addr().String()}
	addresses := []string{"127.0.0.1:8080", front.address}
	for i, r := range replicas {
		addresses = append(addresses, fmt.Sprintf("127.0.0.1:%d", 8081+i), r.address)
	}
	shipped, err := os.ReadFile("../deploy/nginx.conf")
	check(t, err)
	dir := write(t, t.TempDir(), "trigon.conf", strings.NewReplacer(addresses...).Replace(string(shipped)), "nginx.conf", `
		daemon off; master_process off; pid pid; error_log stderr crit; events {}
		http {
			access_log off; client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
			include trigon.conf;
		}`)
	nginx := exec.Command(found, "-p", dir, "-c", "nginx.conf", "-e", "stderr")
	nginx.Stderr = t.Output()
	check(t, nginx.Start())
	t.Cleanup(func() { _, _ = nginx.Process.Kill(), nginx.Wait() })
	eventually(t, "nginx answers", func() bool { return front.get("/healthz").status == http.StatusOK })
	return front
}

func TestNginxTriesAnotherReplicaWhenOneIsFull(t *testing.T) {
	t.Parallel()
	var replicas []replica
	for i := range 3 {
		s := newServer(t, Config{})
		if i > 0 {
			s.small.queue = 0
		}
		replicas = append(replicas, replica{site: serve(t, s).site})
	}
	front := startNginx(t, replicas)
	for range 6 {
		front.post("/render?size=16", ring).isPictureOf(ring, "size=16")
	}
	if !bytes.Contains(replicas[1].get("/metrics").body, []byte(`status="429"`)) {
		t.Error("a full replica was never asked")
	}
	front.get("/metrics").is(http.StatusNotFound)
	replicas[0].site = replicas[1].site
	startNginx(t, replicas).post("/render?size=16", ring).isProblem(http.StatusTooManyRequests, "try again").has("Retry-After", "1")
}

func testNginx(t *testing.T, binary string) {
	var replicas []replica
	for range 3 {
		r, err := startReplica(t, exec.Command(binary, "serve", "--threads=1"))
		check(t, err)
		replicas = append(replicas, r)
	}
	front := startNginx(t, replicas)
	uploads, err := load.Sound(t.Context(), 3, 2000, "size=96")
	check(t, err)
	const requests = 300
	done := make(chan load.Report, 1)
	go func() {
		done <- load.Run(t.Context(), load.Plan{URL: "http://" + front.address + "/render?size=96", Uploads: uploads, Requests: requests, Clients: 12})
	}()

	// Stopped first, so that it is sure to have requests when it dies.
	victim := replicas[1]
	eventually(t, "the replica has drawn", func() bool {
		return bytes.Contains(victim.get("/metrics").body, []byte(`route="render",status="200"`))
	})
	check(t, victim.Process.Signal(syscall.SIGSTOP))
	time.Sleep(100 * time.Millisecond)
	if len(done) > 0 {
		t.Error("the load ended before the replica did")
	}
	check(t, victim.Process.Kill())
	if report := <-done; len(report.Faults) > 0 || len(report.Times[http.StatusOK]) != requests {
		t.Error(report)
	}

	front.post("/render", ring[:999]).isProblem(http.StatusUnprocessableEntity, "cut off")
	front.get("/", "Host", "rebound.example").isProblem(http.StatusForbidden, "rebound.example")
	if status := readStatus(t, front.dial(uploadStart, 1<<30, "")); status != http.StatusRequestEntityTooLarge {
		t.Errorf("an oversized upload gets status %d", status)
	}
	for _, r := range replicas {
		_, _ = r.Process.Kill(), r.Wait()
	}
	front.post("/render", ring).isProblem(http.StatusServiceUnavailable, "no replica").has("Retry-After", "1")
}
