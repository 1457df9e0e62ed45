// Package parallel spreads the passes of a loop over the processors.
package parallel

import (
	"runtime"
	"sync/atomic"
)

// For calls do with each number from 0 to n-1, starting them in that order,
// and returns when all have finished. A panic in one is raised in the caller.
func For(n int, do func(i int)) { Limited(0, n, do) }

// Limited is For on at most so many threads. A limit below 1 is none.
func Limited(threads, n int, do func(i int)) {
	if cores := runtime.GOMAXPROCS(0); threads < 1 || threads > cores {
		threads = cores
	}
	var next atomic.Int64
	var failure atomic.Pointer[any]
	work := func(int) {
		defer func() {
			if cause := recover(); cause != nil {
				failure.CompareAndSwap(nil, &cause)
			}
		}()
		for i := next.Add(1) - 1; i < int64(n) && failure.Load() == nil; i = next.Add(1) - 1 {
			do(int(i))
		}
	}
	var others Team
	others.Start(min(n, threads)-1, work)
	work(0)
	others.Wait()
	if cause := failure.Load(); cause != nil {
		panic(*cause)
	}
}

// Spans cuts the numbers from 0 to n-1 into spans of the given size, and calls do with each as For does.
func Spans(n, size int, do func(start, end int)) {
	For((n+size-1)/size, func(i int) { do(i*size, min(n, (i+1)*size)) })
}
