package main

import "testing"

func TestCollectorGoal(t *testing.T) {
	const mb = 1 << 20
	for live, want := range map[uint64]uint64{4 * mb: 64, 16 * mb: 64, 100 * mb: 133} {
		if goal := live * uint64(100+collectorPercent(live)) / 100 / mb; goal != want {
			t.Errorf("with %d MB live, the next collection is at %d MB, want %d", live/mb, goal, want)
		}
	}
}
