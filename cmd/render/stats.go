package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/trigon/trigon/thumbnail"
)

type stageTime struct {
	name string
	time time.Duration
}

// A statsRecord is what --stats says of a picture.
type statsRecord struct {
	Counts       map[string]int64   `json:"primitives"`
	Milliseconds map[string]float64 `json:"ms"`

	text strings.Builder
}

func newStatsRecord(stats thumbnail.Stats, times ...stageTime) *statsRecord {
	r := &statsRecord{Counts: map[string]int64{}, Milliseconds: map[string]float64{}}
	for _, stage := range times {
		r.Milliseconds[stage.name] = milliseconds(stage.time)
		fmt.Fprintf(&r.text, "  %-22s %12.2f ms\n", stage.name, milliseconds(stage.time))
	}
	return r
}

func (r *statsRecord) String() string { return strings.TrimSuffix(r.text.String(), "\n") }
