package server

import (
	"context"
	"errors"
	"math"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// A cache keeps the answers that were used last, and makes each only once at a time.
type cache struct {
	mutex          sync.Mutex
	answers        *simplelru.LRU[digest, *answer]
	size, capacity int64
	flights        map[digest]*flight
}

// A flight is an answer in the making. The rest may be read once done is closed.
type flight struct {
	done   chan struct{}
	answer *answer
	err    error
}

// An outcome says how the cache came by an answer.
type outcome string

const (
	hit    outcome = "hit"
	shared outcome = "shared" // with an equal request that was under way
	miss   outcome = "miss"
)

func newCache(capacity int64) *cache {
	c := &cache{capacity: capacity, flights: map[digest]*flight{}}
	// The bound is on bytes, not on entries; only a count below 1 is an error.
	c.answers, _ = simplelru.NewLRU(math.MaxInt, func(_ digest, a *answer) { c.size -= a.size() })
	return c
}

// get returns the answer of a key, from produce if no other request has it or is making it.
// Each request produces under its own context: if that ends, one of those waiting takes over.
func (c *cache) get(ctx context.Context, key digest, produce func() (*answer, error)) (*answer, outcome, error) {
	for {
		a, f, leads := c.join(key)
		switch {
		case a != nil:
			return a, hit, nil
		case leads:
			defer c.land(key, f)
			f.answer, f.err = produce()
			return f.answer, miss, f.err
		}
		select {
		case <-ctx.Done():
			return nil, shared, ctx.Err()
		case <-f.done:
		}
		if !errors.Is(f.err, context.Canceled) && !errors.Is(f.err, context.DeadlineExceeded) {
			return f.answer, shared, f.err
		}
	}
}

func (c *cache) join(key digest) (_ *answer, _ *flight, leads bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if a, ok := c.answers.Get(key); ok {
		return a, nil, false
	}
	if f := c.flights[key]; f != nil {
		return nil, f, false
	}
	f := &flight{done: make(chan struct{}), err: errInternal} // which stays if producing panics
	c.flights[key] = f
	return nil, f, true
}

func (c *cache) land(key digest, f *flight) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	delete(c.flights, key)
	close(f.done)
	if f.err != nil || f.answer.size() > c.capacity/4 { // one animation should not push out every thumbnail
		return
	}
	c.answers.Add(key, f.answer)
	for c.size += f.answer.size(); c.size > c.capacity; {
		c.answers.RemoveOldest()
	}
}

// forget drops a stale answer, unless another has replaced it already.
func (c *cache) forget(key digest, stale *answer) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if a, _ := c.answers.Peek(key); a == stale {
		c.answers.Remove(key)
	}
}

func (c *cache) bytes() int64 {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.size
}
