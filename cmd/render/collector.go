package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// paceCollector lets the heap reach 64 MB between collections, so that most models see none.
// A larger heap may grow by only a third: it is mostly vertices and pixels, which cost nothing to mark.
func paceCollector() {
	if os.Getenv("GOGC") == "" {
		setPace(0)
	}
}

// setPace holds until the next collection.
func setPace(live uint64) {
	percent := collectorPercent(live)
	if debug.SetGCPercent(percent) < 0 { // a command has turned the collector off
		debug.SetGCPercent(-1)
	}
	runtime.AddCleanup(new([32]byte), func(struct{}) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		setPace(sample[0].Value.Uint64())
	}, struct{}{})
}

func collectorPercent(live uint64) int {
	const (
		floor     = 64 << 20
		leastHeap = 4 << 20 // the runtime's, which the percentage scales too
	)
	return max(int(100*floor/max(live, leastHeap))-100, 33)
}
