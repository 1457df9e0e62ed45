package server

import (
	"bytes"
	"fmt"
	"maps"
	"math"
	"runtime"
	"runtime/metrics"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// The text format is written here because Prometheus's client libraries work at
// package init, which would slow every run of the command.

// bounds are those of the histograms' buckets, in seconds.
var bounds = [...]float64{.001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10, 30, math.Inf(1)}

// samples are a metric's values by their labels, which come from the code and never from a request.
type samples map[string]int64

type histogram struct {
	atMost [len(bounds)]int64
	sum    float64
}

// histograms are by their labels too.
type histograms map[string]histogram

func (all histograms) observe(labels string, took time.Duration) {
	h, seconds := all[labels], float64(took)/float64(time.Second)
	h.sum += seconds
	for i, bound := range bounds {
		if seconds <= bound {
			h.atMost[i]++
		}
	}
	all[labels] = h
}

type measures struct {
	restarts atomic.Int64

	mutex                  sync.Mutex
	requests, lookups      samples
	requestTimes, jobTimes histograms
}

func newMeasures() *measures {
	return &measures{requests: samples{}, lookups: samples{}, requestTimes: histograms{}, jobTimes: histograms{}}
}

func (m *measures) recordRequest(route string, x *exchange, took time.Duration) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.requests[fmt.Sprintf(`{route=%q,status="%d"}`, route, x.status)]++
	m.requestTimes.observe(fmt.Sprintf("route=%q", route), took)
	if x.cache != "" {
		m.lookups[fmt.Sprintf("{result=%q}", x.cache)]++
	}
}

func (m *measures) recordJob(l *lane, start time.Time) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.jobTimes.observe(fmt.Sprintf("lane=%q", l.name), time.Since(start))
}

type exposition struct{ bytes.Buffer }

func (e *exposition) add(kind, name, help string, values samples) {
	fmt.Fprintf(e, "# HELP %s %s\n# TYPE %[1]s %[3]s\n", name, help, kind)
	for _, labels := range slices.Sorted(maps.Keys(values)) {
		fmt.Fprintf(e, "%s%s %d\n", name, labels, values[labels])
	}
}

func (e *exposition) addHistograms(name, help string, all histograms) {
	e.add("histogram", name, help, nil)
	for _, labels := range slices.Sorted(maps.Keys(all)) {
		h := all[labels]
		for i, bound := range bounds {
			fmt.Fprintf(e, "%s_bucket{%s,le=\"%v\"} %d\n", name, labels, bound, h.atMost[i])
		}
		fmt.Fprintf(e, "%s_sum{%s} %v\n%[1]s_count{%[2]s} %[4]d\n", name, labels, h.sum, h.atMost[len(bounds)-1])
	}
}

func (s *Server) answerMetrics(*exchange) (*answer, error) {
	memory := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(memory)
	byLane := func(small, large *atomic.Int64) samples {
		return samples{`{lane="small"}`: small.Load(), `{lane="large"}`: large.Load()}
	}
	m := s.metrics
	m.mutex.Lock()
	defer m.mutex.Unlock()
	var e exposition
	e.add("counter", "render_requests_total", "Requests that have been answered.", m.requests)
	e.addHistograms("render_request_duration_seconds", "From a request's headers to the end of its answer.", m.requestTimes)
	e.add("counter", "render_cache_lookups_total", "How the cache came by each answer.", m.lookups)
	e.addHistograms("render_job_duration_seconds", "Loading, drawing and encoding, without the wait.", m.jobTimes)
	e.add("counter", "render_job_restarts_total", "Jobs begun again with more memory or time.", samples{"": m.restarts.Load()})
	e.add("gauge", "render_jobs_running", "Jobs under way.", byLane(&s.small.running, &s.large.running))
	e.add("gauge", "render_jobs_waiting", "Jobs in the queue.", byLane(&s.small.waiting, &s.large.waiting))
	e.add("gauge", "render_memory_reserved_bytes", "What is set aside of the budget.", samples{
		`{use="jobs"}`:      s.small.granted.Load() + s.large.granted.Load(),
		`{use="transfers"}`: s.transfers.small.used.Load() + s.transfers.large.used.Load(),
		`{use="cache"}`:     s.cache.bytes(),
	})
	e.add("gauge", "render_memory_budget_bytes", "The budget.", samples{"": s.Memory()})
	e.add("gauge", "render_memory_held_bytes", "What the Go runtime holds of the system's memory.", samples{"": int64(memory[0].Value.Uint64() - memory[1].Value.Uint64())})
	e.add("gauge", "go_goroutines", "Goroutines that exist.", samples{"": int64(runtime.NumGoroutine())})
	return newAnswer("text/plain; version=0.0.4; charset=utf-8", e.Bytes()), nil
}
