package server

import (
	"net/http"
	"testing"

	"github.com/trigon/trigon/server/internal/load"
)

// BenchmarkThumbnail uploads 20,000-triangle STLs that no cache has, from four clients.
func BenchmarkThumbnail(b *testing.B) {
	f := start(b, Config{})
	uploads, err := load.Sound(b.Context(), 4, 20_000, "size=256")
	check(b, err)
	b.ReportAllocs()
	b.ResetTimer()
	report := load.Run(b.Context(), load.Plan{URL: "http://" + f.address + "/render?size=256", Uploads: uploads, Requests: b.N, Clients: 4})
	if len(report.Faults) > 0 || len(report.Times[http.StatusOK]) != b.N {
		b.Error(report)
	}
}
