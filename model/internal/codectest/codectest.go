// Package codectest holds the checks that the Draco, meshopt and KTX2 decoders
// share. Their fixtures come from the reference encoders: see testdata/fixtures.mjs.
package codectest

import (
	"crypto/sha256"
	"encoding/hex"
	"flag"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

var folder = flag.String("fixtures", "testdata", "a folder that the package's make.mjs has filled")

const ampleLimit = 1 << 30

// A Decoder decodes a fixture to the arrays that its make.mjs hashes.
type Decoder func(name string, data []byte, limit int) ([][]byte, error)

// A Fixture is a compressed file.
type Fixture struct {
	Name string
	Data []byte
	hash string // of the reference decoder's output
}

// Fixtures returns the fixtures of the package under test.
func Fixtures(t testing.TB) []Fixture {
	t.Helper()
	read := func(name string) []byte {
		data, err := os.ReadFile(filepath.Join(*folder, name))
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	var fixtures []Fixture
	for line := range strings.Lines(string(read("decoded.txt"))) {
		hash, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		fixtures = append(fixtures, Fixture{name, read(name), hash})
	}
	if len(fixtures) == 0 {
		t.Fatal("no fixtures are listed")
	}
	return fixtures
}

// EqualsReference checks that every fixture decodes to the reference decoder's bytes.
func EqualsReference(t *testing.T, decode Decoder) {
	for _, f := range Fixtures(t) {
		parts, err := decode(f.Name, f.Data, ampleLimit)
		if err != nil {
			t.Errorf("%s: %v", f.Name, err)
			continue
		}
		hash := sha256.New()
		for _, part := range parts {
			hash.Write(part)
		}
		if hex.EncodeToString(hash.Sum(nil)) != f.hash {
			t.Errorf("%s: the result differs from the reference decoder's", f.Name)
		}
	}
}

// RefusesTruncations checks that every shortened form of the small fixtures is an error.
func RefusesTruncations(t *testing.T, decode Decoder) {
	for _, f := range Fixtures(t) {
		if len(f.Data) > 8<<10 {
			continue
		}
		for n := range f.Data {
			if _, err := decode(f.Name, f.Data[:n:n], ampleLimit); err == nil {
				t.Errorf("%s: no error for the first %d of %d bytes", f.Name, n, len(f.Data))
			}
		}
	}
}

// KeepsLimit checks that every fixture is refused under a limit just below its decoded size.
func KeepsLimit(t *testing.T, decode Decoder) {
	for _, f := range Fixtures(t) {
		parts, _ := decode(f.Name, f.Data, ampleLimit)
		size := 0
		for _, part := range parts {
			size += len(part)
		}
		if _, err := decode(f.Name, f.Data, size-1); err == nil || !strings.Contains(err.Error(), "limit") {
			t.Errorf("%s: got %v, want an error that names the limit", f.Name, err)
		}
	}
}

// RefusesCheaply checks that decode fails, says want, and allocates under a megabyte.
func RefusesCheaply(t *testing.T, want string, decode func() error) {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	err := decode()
	runtime.ReadMemStats(&after)
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
	if used := after.TotalAlloc - before.TotalAlloc; used > 1<<20 {
		t.Errorf("%q: allocated %d bytes", want, used)
	}
}

// Benchmark times every fixture. It also reports the best run, as make.mjs does.
func Benchmark(b *testing.B, decode Decoder) {
	for _, f := range Fixtures(b) {
		b.Run(f.Name, func(b *testing.B) {
			b.ReportAllocs()
			best := time.Duration(math.MaxInt64)
			for b.Loop() {
				start := time.Now()
				if _, err := decode(f.Name, f.Data, ampleLimit); err != nil {
					b.Fatal(err)
				}
				best = min(best, time.Since(start))
			}
			b.ReportMetric(best.Seconds()*1e3, "best-ms")
		})
	}
}
