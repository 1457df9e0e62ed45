package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/trigon/trigon/pipeline"
)

type stageTime struct {
	name string
	time time.Duration
}

// A statsRecord is what --stats says of a picture.
type statsRecord struct {
	Counts       map[string]int     `json:"counts"`
	Milliseconds map[string]float64 `json:"ms"`

	lines []string
}

// newStatsRecord describes a picture's main pass, and any stages around it.
func newStatsRecord(stats pipeline.Stats, others ...stageTime) *statsRecord {
	r := &statsRecord{Counts: map[string]int{}, Milliseconds: map[string]float64{}}
	count := func(key, label string, n int) {
		r.Counts[key] = n
		r.lines = append(r.lines, fmt.Sprintf("  %-24s %10d", label, n))
	}
	count("draws", "draws", stats.Draws)
	count("triangles", "triangles submitted", stats.Triangles)
	count("outside", "  outside the view", stats.Outside)
	count("culled", "  culled by winding", stats.Culled)
	count("empty", "  covering no sample", stats.Empty)
	count("drawn", "  drawn", stats.Drawn)
	count("clipped", "    after clipping", stats.Clipped)
	count("fragments", "fragments shaded", stats.Fragments)
	// The main pass is the last part of drawing, so its two stages are listed under that.
	main := []stageTime{{"  geometry", stats.Geometry}, {"  pixels", stats.Pixels}}
	at := slices.IndexFunc(others, func(s stageTime) bool { return s.name == "draw" })
	for _, stage := range slices.Insert(others, at+1, main...) {
		r.Milliseconds[strings.TrimSpace(stage.name)] = milliseconds(stage.time)
		r.lines = append(r.lines, fmt.Sprintf("  %-24s %10.2f ms", stage.name, milliseconds(stage.time)))
	}
	return r
}

func (r *statsRecord) String() string { return strings.Join(r.lines, "\n") }
