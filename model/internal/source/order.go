package source

import (
	"sync"

	"github.com/trigon/trigon/internal/parallel"
)

// InOrder calls work for each number below n on the job's threads, each of
// which has a T of its own. After each call, finish gets that T and work's
// error: one call at a time, in the order of the numbers. The first error of
// finish or of the context ends the loop.
func InOrder[T any](j *Job, n int, work func(int, *T) error, finish func(*T, error) error) (err error) {
	var mutex sync.Mutex
	turned := sync.NewCond(&mutex)
	var taken, turn int
	var stopped bool
	// locked runs change and wakes those that wait for it.
	locked := func(change func()) {
		mutex.Lock()
		defer mutex.Unlock()
		change()
		turned.Broadcast()
	}
	parallel.For(min(j.Threads, n), func(int) {
		var state T
		done := false
		defer locked(func() { stopped = stopped || !done }) // also on a panic, lest the others wait for ever
		for {
			var i int
			locked(func() { i, taken, done = taken, taken+1, stopped || taken >= n })
			if done {
				return
			}
			failure := j.Context.Err()
			if failure == nil {
				failure = work(i, &state)
			}
			locked(func() {
				for turn != i && !stopped {
					turned.Wait()
				}
				done = stopped
			})
			if done {
				return
			}
			if err = finish(&state, failure); err != nil {
				return
			}
			locked(func() { turn++ })
		}
	})
	return err
}

// Each calls work for each number below n, as InOrder does, and returns the error of the lowest number.
func Each[T any](j *Job, n int, work func(int, *T) error) error {
	return InOrder(j, n, work, func(_ *T, err error) error { return err })
}
