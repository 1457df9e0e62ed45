package projecttest

import (
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/trigon/trigon"

var (
	root = must(filepath.Abs("../.."))
	tree = os.DirFS(root)
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(name string) string { return string(must(fs.ReadFile(tree, name))) }

func glob(patterns ...string) (names []string) {
	for _, pattern := range patterns {
		names = append(names, must(fs.Glob(tree, pattern))...)
	}
	return names
}

// output runs a program in a folder.
func output(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	command := exec.Command(program, args...)
	command.Dir, command.Stderr = dir, &stderr
	out, err := command.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s", command, err, &stderr)
	}
	return strings.TrimSpace(string(out))
}

// goTool runs Go on the project. It first lists every folder, since the test cache cannot see what another program reads.
func goTool(t *testing.T, args ...string) string {
	t.Helper()
	check(t, fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, _ error) error {
		if name == ".git" && entry.IsDir() {
			return fs.SkipDir
		}
		return nil // Other tests' folders of failures come and go.
	}))
	return output(t, root, "go", args...)
}

func pages() []string { return glob("*.md", "docs/*.md") }

var fence = regexp.MustCompile("(?ms)^ *```(\\w*)\n(.*?)^ *```$")

// blocks returns a page's blocks of code in one language.
func blocks(page, language string) (found []string) {
	for _, match := range fence.FindAllStringSubmatch(read(page), -1) {
		if match[1] == language {
			found = append(found, match[2])
		}
	}
	return found
}

func prose(page string) string { return fence.ReplaceAllString(read(page), "") }

// links returns the files that a page links to or shows, from the root and with any #anchor.
func links(page string) (targets []string) {
	for _, match := range regexp.MustCompile(`\]\(([^)\s]+)\)`).FindAllStringSubmatch(prose(page), -1) {
		switch target := match[1]; {
		case strings.Contains(target, "://"):
		case target[0] == '#':
			targets = append(targets, page+target)
		default:
			targets = append(targets, path.Join(path.Dir(page), target))
		}
	}
	return targets
}

// anchors returns the names that GitHub gives a page's headings.
func anchors(page string) (names []string) {
	dropped := regexp.MustCompile(`[^\pL\pN _-]`)
	for _, match := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(prose(page), -1) {
		names = append(names, strings.ReplaceAll(dropped.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return names
}

func TestLinksAndPicturesExist(t *testing.T) {
	for _, page := range pages() {
		for _, link := range links(page) {
			file, anchor, _ := strings.Cut(link, "#")
			if _, err := fs.Stat(tree, file); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !slices.Contains(anchors(file), anchor) {
				t.Errorf("%s: %s has no heading for #%s", page, file, anchor)
			}
		}
	}
}

func TestReadmeListsEveryPage(t *testing.T) {
	listed := append(links("README.md"), "README.md")
	for _, page := range pages() {
		if !slices.Contains(listed, page) {
			t.Errorf("README.md has no link to %s", page)
		}
	}
}

func TestGoBlocksAreQuotedFromTests(t *testing.T) {
	words := func(code string) string { return strings.Join(strings.Fields(code), " ") }
	var tests []string
	for _, name := range glob("*/*_test.go", "*/*/*_test.go") {
		tests = append(tests, words(strings.ReplaceAll(read(name), "check(t, err)", ""))) // The manual leaves these out.
	}
	imports := regexp.MustCompile(`(?m)^import ".*"$`)
	for _, page := range pages() {
		for _, block := range blocks(page, "go") {
			code := words(imports.ReplaceAllString(block, ""))
			if !slices.ContainsFunc(tests, func(test string) bool { return strings.Contains(test, code) }) {
				t.Errorf("%s: no test has this code:\n%s", page, block)
			}
		}
	}
}
