package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// A Team is a sync.WaitGroup for jobs so short that waking a thread, at about 50 µs, is much of their time.
// The zero value is ready.
type Team struct {
	running sync.WaitGroup
	busy    atomic.Int32
}

// Start calls work on n goroutines, with the numbers from 1 to n.
func (t *Team) Start(n int, work func(number int)) {
	if n < 1 {
		return
	}
	t.busy.Add(int32(n))
	for i := range n {
		t.running.Go(func() {
			defer t.busy.Add(-1)
			work(i + 1)
		})
	}
	// The scheduler keeps the newest goroutine for this thread, and an idle one naps before it takes that one.
	go func() {}()
}

// Wait returns when all work has. It polls for a moment before it sleeps.
func (t *Team) Wait() {
	const patience = 100 * time.Microsecond
	if t.busy.Load() > 0 {
		for start := time.Now(); t.busy.Load() > 0 && time.Since(start) < patience; {
			runtime.Gosched()
		}
	}
	if t.busy.Load() > 0 {
		t.running.Wait()
	}
}
