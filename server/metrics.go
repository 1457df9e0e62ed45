package server

import (
	"bytes"
	"fmt"
	"runtime"
	runtimemetrics "runtime/metrics"
	"time"

	"github.com/VictoriaMetrics/metrics"
)

// measures are one server's metrics. Their labels come from the code, never from a request.
type measures struct {
	set      *metrics.Set
	seconds  []float64 // the bounds of the histograms
	work     *metrics.PrometheusHistogram
	restarts *metrics.Counter
}

func (s *Server) newMeasures() measures {
	m := measures{set: metrics.NewSet(), seconds: []float64{.001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10, 30}}
	m.work = m.set.NewPrometheusHistogramExt("render_job_duration_seconds", m.seconds)
	m.restarts = m.set.NewCounter("render_job_restarts_total")
	gauge := func(name string, value func() int64) {
		m.set.NewGauge(name, func() float64 { return float64(value()) })
	}
	for _, l := range []*lane{s.small, s.large} {
		gauge(fmt.Sprintf("render_jobs_running{lane=%q}", l.name), l.running.Load)
		gauge(fmt.Sprintf("render_jobs_waiting{lane=%q}", l.name), l.waiting.Load)
	}
	gauge(`render_memory_bytes{use="jobs"}`, func() int64 { return s.small.granted.Load() + s.large.granted.Load() })
	gauge(`render_memory_bytes{use="transfers"}`, func() int64 { return s.transfers.small.used.Load() + s.transfers.large.used.Load() })
	gauge(`render_memory_bytes{use="cache"}`, s.cache.bytes)
	gauge("render_memory_budget_bytes", func() int64 { return int64(s.config.Memory) })
	gauge("go_goroutines", func() int64 { return int64(runtime.NumGoroutine()) })
	gauge("go_memory_bytes", func() int64 {
		samples := []runtimemetrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
		runtimemetrics.Read(samples)
		return int64(samples[0].Value.Uint64() - samples[1].Value.Uint64())
	})
	return m
}

func (m measures) record(route string, x *exchange, took time.Duration) {
	m.set.GetOrCreateCounter(fmt.Sprintf(`render_requests_total{route=%q,status="%d"}`, route, x.status)).Inc()
	m.set.GetOrCreatePrometheusHistogramExt(fmt.Sprintf("render_request_duration_seconds{route=%q}", route), m.seconds).Update(took.Seconds())
	if x.cache != "" {
		m.set.GetOrCreateCounter(fmt.Sprintf("render_cache_lookups_total{result=%q}", x.cache)).Inc()
	}
}

func (s *Server) answerMetrics(*exchange) (*answer, error) {
	var text bytes.Buffer
	s.metrics.set.WritePrometheus(&text)
	return newAnswer("text/plain; version=0.0.4; charset=utf-8", text.Bytes()), nil
}
