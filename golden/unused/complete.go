package unused

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// runEveryTest runs the tests, and returns the reason if any did not run to a good end.
func runEveryTest(m *testing.M, packageFolder string) error {
	if !flag.Parsed() {
		flag.Parse()
	}
	output, err := runVerbosely(m)
	if err != nil {
		return err
	}
	for _, name := range []string{"run", "skip", "short", "list"} {
		if f := flag.Lookup("test." + name); f.Value.String() != f.DefValue {
			return fmt.Errorf("-%s was given", name)
		}
	}
	passed := map[string]bool{}
	for _, match := range regexp.MustCompile(`--- (PASS|SKIP): (\S+)`).FindAllStringSubmatch(output, -1) {
		if match[1] == "SKIP" {
			return fmt.Errorf("%s was skipped", match[2])
		}
		passed[match[2]] = true
	}
	return checkAllPassed(packageFolder, passed)
}

// runVerbosely listens in on the output of -v, the only place where package testing tells of a skip.
func runVerbosely(m *testing.M) (string, error) {
	if !testing.Verbose() {
		if err := flag.Set("test.v", "true"); err != nil {
			return "", err
		}
	}
	reader, writer, err := os.Pipe()
	if err != nil {
		return "", err
	}
	defer reader.Close()
	stdout := os.Stdout
	var output bytes.Buffer
	copied := make(chan error)
	go func() {
		_, err := io.Copy(io.MultiWriter(&output, stdout), reader)
		copied <- err
	}()
	os.Stdout = writer
	status := m.Run()
	os.Stdout = stdout
	if err := errors.Join(writer.Close(), <-copied); err != nil {
		return "", err
	}
	if status != 0 {
		return "", errors.New("a test failed")
	}
	return output.String(), nil
}

// checkAllPassed finds the tests that build tags, the platform or a list of files left out.
func checkAllPassed(packageFolder string, passed map[string]bool) error {
	entries, err := os.ReadDir(packageFolder)
	if err != nil {
		return err
	}
	sawTests := false
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasSuffix(name, "_test.go") || name[0] == '.' || name[0] == '_' {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(packageFolder, name), nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for _, declaration := range file.Decls {
			if test, ok := declaration.(*ast.FuncDecl); ok && isTest(test) {
				if sawTests = true; !passed[test.Name.Name] {
					return fmt.Errorf("%s in %s did not run", test.Name.Name, name)
				}
			}
		}
	}
	if !sawTests {
		return fmt.Errorf("the tests' source is not in %s", packageFolder)
	}
	return nil
}

func isTest(f *ast.FuncDecl) bool {
	rest, ok := strings.CutPrefix(f.Name.Name, "Test")
	return ok && f.Recv == nil && rest != "Main" && (rest == "" || rest[0] < 'a' || rest[0] > 'z')
}
