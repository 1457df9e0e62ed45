package thumbnail

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// TestManualListsEveryOption keeps the manual's table equal to the tags. GOLDEN=update rewrites it.
func TestManualListsEveryOption(t *testing.T) {
	const path, start, end = "../docs/command.md", "<!-- options -->\n", "<!-- end -->\n"
	var table strings.Builder
	table.WriteString("| option | values | default | meaning |\n|---|---|---|---|\n")
	for _, f := range Fields() {
		values := strings.Join(f.Choices, ", ")
		if f.Min < f.Max {
			values = fmt.Sprintf("%v to %v", f.Min, f.Max)
		}
		fmt.Fprintf(&table, "| `%s` | %s | %s | %s |\n", strings.TrimSpace("--"+f.Name+" "+f.Placeholder), values, f.Default, f.Help)
	}
	before, rest, _ := strings.Cut(strings.ReplaceAll(string(must(os.ReadFile(path))), "\r\n", "\n"), start)
	listed, after, _ := strings.Cut(rest, end)
	switch {
	case listed == table.String():
	case os.Getenv("GOLDEN") == "update":
		if err := os.WriteFile(path, []byte(before+start+table.String()+end+after), 0o666); err != nil {
			t.Fatal(err)
		}
	default:
		t.Errorf("the options in %s are out of date: run GOLDEN=update go test ./thumbnail", path)
	}
}
