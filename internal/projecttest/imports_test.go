package projecttest

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

func within(folder, pkg string) bool { return strings.HasPrefix(pkg+"/", folder+"/") }

func TestImportsPointDownTheTable(t *testing.T) {
	table, _, _ := strings.Cut(read("docs/architecture.md"), "\n## ")
	rows := regexp.MustCompile("(?m)^\\| `([^`]+)` \\|").FindAllStringSubmatch(table, -1)
	rowOf := func(pkg string) int {
		return slices.IndexFunc(rows, func(row []string) bool { return within(module+"/"+row[1], pkg) })
	}
	// These build models and pictures for the tests and the manual, and are in no user's program.
	isTool := func(pkg string) bool { return pkg == module+"/internal/gallery" || pkg == module+"/internal/props" }
	// This keeps failed pictures, for golden and for suite.
	const failures = module + "/internal/failures"

	for line := range strings.Lines(goTool(t, "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")) {
		fields := strings.Fields(line)
		pkg := fields[0]
		if rowOf(pkg) < 0 {
			t.Errorf("%s has no row in docs/architecture.md", pkg)
		}
		for _, imported := range fields[1:] {
			switch {
			case !within(module, imported), isTool(pkg), pkg == failures && imported == module+"/golden/report":
			case rowOf(imported) < rowOf(pkg), isTool(imported):
				t.Errorf("%s imports %s, which stands above it", pkg, imported)
			}
		}
	}
}

func TestLibrariesBringLittle(t *testing.T) {
	for pkg, want := range map[string]string{
		"golden":   "github.com/klauspost/compress golang.org/x/sys golang.org/x/text",
		"pipeline": "github.com/klauspost/compress golang.org/x/sys",
	} {
		var modules []string
		for line := range strings.Lines(goTool(t, "list", "-deps", "-f", "{{.ImportPath}} {{with .Module}}{{.Path}}{{end}}", "./"+pkg)) {
			imported, from, _ := strings.Cut(strings.TrimSpace(line), " ")
			if imported == "net/http" {
				t.Errorf("%s brings net/http", pkg)
			}
			if from != "" && from != module {
				modules = append(modules, from)
			}
		}
		slices.Sort(modules)
		if got := strings.Join(slices.Compact(modules), " "); got != want {
			t.Errorf("%s brings %s, and docs/install.md promises %s", pkg, got, want)
		}
	}
}
