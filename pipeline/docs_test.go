package pipeline_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/trigon/trigon/golden"
)

// TestExamplesDrawTheDocsPictures runs the examples that write files.
func TestExamplesDrawTheDocsPictures(t *testing.T) {
	folder := t.TempDir()
	t.Run("draw", func(t *testing.T) {
		t.Chdir(folder)
		for _, example := range []func(){
			Example_triangle, Example_cube, Example_strips, Example_culling, Example_texture, ExampleCutoutFunc, ExampleShaderFunc,
			Example_terrain, ExampleVertexShader, ExampleDepthMap,
		} {
			example()
		}
	})
	for name := range strings.FieldsSeq("triangle cube strips culling texture rings glow terrain toon shadow") {
		img, _, err := golden.ReadFile(filepath.Join(folder, name+".png"))
		if err != nil {
			t.Fatal(err)
		}
		golden.Assert(t, "guide/"+name, img)
	}
}

func readText(path string) string {
	return strings.ReplaceAll(string(checked(os.ReadFile(path))), "\r\n", "\n")
}

// snippet returns a test function, or the body of an example.
func snippet(t *testing.T, file, name string) string {
	source := readText(filepath.Join("..", file))
	match := regexp.MustCompile(`(?ms)^func ` + name + `\([^\n]*\n(.*?)^}\n`).FindStringSubmatch(source)
	if match == nil {
		t.Fatalf("%s has no function %s", file, name)
	}
	if strings.HasPrefix(name, "Test") {
		return match[0]
	}
	return regexp.MustCompile(`(?m)^\t`).ReplaceAllString(match[1], "")
}

// TestDocsQuoteTheExamples keeps each block of Go equal to the function that the comment above it names. GOLDEN=update rewrites them.
func TestDocsQuoteTheExamples(t *testing.T) {
	block := regexp.MustCompile("(?s)(<!-- (\\S+) (\\w+) -->\n```go\n).*?```\n")
	for _, path := range []string{"../docs/guide.md", "../docs/library.md", "../docs/fauxgl.md"} {
		page := readText(path)
		want := block.ReplaceAllStringFunc(page, func(quote string) string {
			parts := block.FindStringSubmatch(quote)
			return parts[1] + snippet(t, parts[2], parts[3]) + "```\n"
		})
		switch {
		case strings.Count(page, "```go") != len(block.FindAllString(page, -1)):
			t.Errorf("%s has Go code that names no example", path)
		case page == want:
		case os.Getenv("GOLDEN") == "update":
			if err := os.WriteFile(path, []byte(want), 0o666); err != nil {
				t.Fatal(err)
			}
		default:
			t.Errorf("the code in %s is out of date: run GOLDEN=update go test ./pipeline", path)
		}
	}
}

func TestCubeExampleStaysShort(t *testing.T) {
	if lines := strings.Count(snippet(t, "pipeline/example_test.go", "Example_cube"), "\n") + 2; lines > 25 {
		t.Errorf("main would have %d lines, and may have 25", lines)
	}
}
