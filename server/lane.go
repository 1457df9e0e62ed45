package server

import (
	"context"
	"sync/atomic"

	"golang.org/x/sync/semaphore"
)

// A lane admits jobs in the order of their arrival, as far as its memory and
// the cores go, and lets a bounded number wait.
type lane struct {
	name       string
	memory     *semaphore.Weighted
	leastGrant int64 // a core's share of the memory, so that the one semaphore counts cores too
	queue      int64

	arriving                  atomic.Int64 // uploads that are being read
	waiting, running, granted atomic.Int64
}

func newLane(name string, memory int64, cores, queue int) *lane {
	return &lane{name: name, memory: semaphore.NewWeighted(memory), leastGrant: memory / int64(cores), queue: int64(queue)}
}

// enter waits for at least so much memory, and returns what leave must be given.
func (l *lane) enter(ctx context.Context, memory int64) (grant int64, err error) {
	grant = max(memory, l.leastGrant)
	if !l.memory.TryAcquire(grant) {
		defer l.waiting.Add(-1)
		if l.waiting.Add(1) > l.queue {
			return 0, errBusy
		}
		if err := l.memory.Acquire(ctx, grant); err != nil {
			return 0, err
		}
	}
	l.running.Add(1)
	l.granted.Add(grant)
	return grant, nil
}

func (l *lane) leave(grant int64) {
	l.running.Add(-1)
	l.granted.Add(-grant)
	l.memory.Release(grant)
}

// full reports whether one more upload would be likely to find no place in the queue.
func (l *lane) full() bool { return expected(l.waiting.Load(), l.arriving.Load()) >= l.queue }

// expected returns how much to reckon with, of what is here and what is on its way.
//
// If only the first counted, each place that came free would draw a crowd of uploads, and the cores would
// go to reading those that are refused after all. If all counted, clients that send nothing could take every place.
func expected(here, onItsWay int64) int64 { return here + min(onItsWay, here) }
