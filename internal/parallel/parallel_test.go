package parallel

import "testing"

func TestSpansCoverEachNumberOnce(t *testing.T) {
	for n := range 40 {
		visits := make([]int, n)
		Spans(n, 7, func(start, end int) {
			for i := start; i < end; i++ {
				visits[i]++
			}
		})
		for i, count := range visits {
			if count != 1 {
				t.Fatalf("%d of %d was visited %d times", i, n, count)
			}
		}
	}
}

func TestPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if cause := recover(); cause != "fault" {
			t.Errorf("recovered %v", cause)
		}
	}()
	For(100, func(int) { panic("fault") })
}
