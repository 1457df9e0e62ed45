//go:build unix

package projecttest

import (
	"flag"
	"fmt"
	"image"
	"image/png"
	"log/slog"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/props"
	"github.com/trigon/trigon/server"
)

var install = flag.Bool("install", false, "run the manual's commands that build and install, too")

// prelude keeps the manual's commands inside the test's folder and ports.
const prelude = `set -euxo pipefail
# A server only has to start.
render() {
	[[ $1 == serve && $* != *--help* ]] || { command render "$@"; return; }
	(exec render "$@" --listen 127.0.0.1:0) 2>serve.log &
	until command grep -qs '"listening"' serve.log; do kill -0 $! || { cat serve.log; return 1; }; sleep 0.02; done
	kill $!
	wait $!
}
curl() { command curl --disable --fail-with-body --no-progress-meter --noproxy '*' "$@"; }
sudo() {
	[[ $1 == install || $1 == update-mime-database ]]
	mkdir -p ~/local/bin
	"${@/#\/usr\/local/$HOME/local}"
}
# The manual searches only for what must not be there.
grep() { ! command grep "$@"; }
`

var (
	usesGo    = regexp.MustCompile(`(?m)^(\w+=\S+ )*go `)
	usesClone = regexp.MustCompile(`\./(cmd|internal|server)/`)
)

// TestManualsCommands runs each block of shell in a folder of its own, unless CI runs it.
func TestManualsCommands(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip(err)
	}
	bin := t.TempDir()
	goTool(t, "build", "-buildvcs=false", "-ldflags=-s", "-o", bin, "./cmd/render")
	thumbnails := must(server.New(server.Config{Log: slog.New(slog.DiscardHandler)}))
	listening := httptest.NewServer(thumbnails)
	t.Cleanup(listening.Close)
	address := listening.Listener.Addr().String()
	confined := strings.NewReplacer("localhost:8080", address, "127.0.0.1:8080", address, " /srv/", " ./")

	for _, page := range pages() {
		for i, block := range append(blocks(page, "sh"), workflowSteps(page)...) {
			t.Run(fmt.Sprint(page, "/", i+1), func(t *testing.T) {
				if runByCI(block) {
					t.Skip("CI runs this")
				}
				if _, err := exec.LookPath("curl"); err != nil && strings.Contains(block, "curl ") {
					t.Skip(err)
				}
				t.Parallel()
				home := t.TempDir()
				command := exec.CommandContext(t.Context(), "bash", "-c", prelude+confined.Replace(block))
				command.Dir, command.Env = filepath.Join(home, "chart"), os.Environ()
				usersFiles(t, command.Dir, block)
				path := bin
				if usesGo.MatchString(block) {
					if !*install {
						t.Skip("needs -install")
					}
					command.Env, path = append(command.Env, goWorkspace(t, home)...), filepath.Join(home, "go", "bin")
					if usesClone.MatchString(block) {
						command.Dir = filepath.Join(home, "trigon")
					}
				}
				command.Env = append(command.Env, "HOME="+home, "XDG_CONFIG_HOME=", "GOLDEN=", "PATH="+path+":"+os.Getenv("PATH"))
				if out, err := command.CombinedOutput(); err != nil {
					t.Errorf("%v:\n%s", err, out)
				}
			})
		}
	}
}

// workflowSteps returns the calls of render in a page's workflows, after the update that gives them goldens.
func workflowSteps(page string) (steps []string) {
	for _, step := range regexp.MustCompile(`run: (render .*)`).FindAllStringSubmatch(strings.Join(blocks(page, "yaml"), ""), -1) {
		steps = append(steps, "render test models --update\n"+strings.ReplaceAll(step[1], "${{ matrix.shard }}", "1"))
	}
	return steps
}

// runByCI reports whether a workflow, or a script of one, has every line of a block.
func runByCI(block string) bool {
	var scripts string
	for _, name := range glob(".github/workflows/*.yml", ".ci/run", "packaging/*.sh") {
		scripts += regexp.MustCompile(`(?m)^\s*#.*`).ReplaceAllString(read(name), "")
	}
	for line := range strings.Lines(block) {
		if line, _, _ = strings.Cut(line, " #"); !strings.Contains(scripts, strings.TrimSpace(line)) {
			return false
		}
	}
	return true
}

func write(t *testing.T, path, content string) {
	check(t, os.MkdirAll(filepath.Dir(path), 0o777))
	check(t, os.WriteFile(path, []byte(content), 0o666))
}

// usersFiles writes the inputs that a block names. Content decides a model's format, so one will do under any name.
func usersFiles(t *testing.T, dir, block string) {
	for _, name := range append(regexp.MustCompile(`\w+\.(stl|glb|obj|ply|3mf)\b`).FindAllString(block, -1), "models/cad/nut.stl") {
		write(t, filepath.Join(dir, name), tetrahedron)
	}
	var picture strings.Builder
	check(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 4, 4))))
	for name := range strings.FieldsSeq("expected.png actual.png expected/a.png actual/a.png maps/wood.png") {
		write(t, filepath.Join(dir, name), picture.String())
	}
	write(t, filepath.Join(dir, "toy.mtl"), "newmtl wood\nmap_Kd maps/wood.png\n")
	write(t, filepath.Join(dir, "street.hdr"), string(props.Panorama(8, func(geom.Vec3) geom.Vec3 { return geom.Vec3{1, 1, 1} })))
}

const chartTest = `package chart

import (
	"image"
	"testing"

	"` + module + `/golden"
)

func TestChart(t *testing.T) { golden.Assert(t, "chart", image.NewGray(image.Rect(0, 0, 8, 8))) }
`

// goWorkspace makes home/chart a module, beside a clone of the last commit. It returns settings
// under which Go fetches only from this machine's module cache, and adds nothing to it.
func goWorkspace(t *testing.T, home string) (environment []string) {
	chart, clone := filepath.Join(home, "chart"), filepath.Join(home, "trigon")
	write(t, filepath.Join(chart, "chart_test.go"), chartTest)
	output(t, chart, "go", "mod", "init", "example.com/chart")
	write(t, filepath.Join(chart, "chart.go"), "package chart\n")
	output(t, home, "git", "clone", "--quiet", root, clone)
	return []string{
		"GOCACHE=" + output(t, root, "go", "env", "GOCACHE"),
		"GOPROXY=file://" + filepath.Join(output(t, root, "go", "env", "GOMODCACHE"), "cache", "download"),
		"GOPATH=" + filepath.Join(home, "go"), "GOMODCACHE=", "GOBIN=", "GOSUMDB=off", "GOFLAGS=-trimpath -modcacherw",
	}
}
