// Package load sends a bounded stream of uploads to a server, and checks every answer.
package load

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// patience is how long a request may go unanswered.
const patience = time.Minute

// A Plan says what to send.
type Plan struct {
	URL      string   // with its query
	Uploads  []Upload // in turn; each sound one is altered so that no cache has it
	Requests int
	Clients  int     // the most requests under way at once
	Rate     float64 // a second; 0 sends as fast as the answers come
	Ask      bool    // send Expect: 100-continue, as curl does with a large body
}

// A Report says what came of a plan.
type Report struct {
	Sending, Elapsed time.Duration           // until the last request began, and until it ended
	Times            map[int][]time.Duration // by status, sorted
	Faults           map[string]int          // missing and wrong answers, counted by kind
}

// Run carries out a plan, or the part of it before the context ends.
func Run(ctx context.Context, plan Plan) Report {
	client := &http.Client{Timeout: patience, Transport: &http.Transport{MaxIdleConnsPerHost: plan.Clients, ExpectContinueTimeout: patience}}
	defer client.CloseIdleConnections()
	report := Report{Times: map[int][]time.Duration{}, Faults: map[string]int{}}
	var mutex sync.Mutex
	var next atomic.Int64
	var clients sync.WaitGroup
	start := time.Now()
	for range plan.Clients {
		clients.Go(func() {
			for i := int(next.Add(1) - 1); i < plan.Requests && ctx.Err() == nil; i = int(next.Add(1) - 1) {
				if plan.Rate > 0 {
					time.Sleep(time.Until(start.Add(time.Duration(float64(i) / plan.Rate * float64(time.Second)))))
				}
				began := time.Now()
				status, err := plan.send(client, plan.Uploads[i%len(plan.Uploads)])
				took := time.Since(began)
				mutex.Lock()
				report.Sending, report.Times[status] = max(report.Sending, began.Sub(start)), append(report.Times[status], took)
				if err != nil {
					report.Faults[err.Error()]++
				}
				mutex.Unlock()
			}
		})
	}
	clients.Wait()
	report.Elapsed = time.Since(start)
	for _, times := range report.Times {
		slices.Sort(times)
	}
	return report
}

// send returns the status, or 0 for none, and what is wrong with the answer.
func (p Plan) send(client *http.Client, upload Upload) (int, error) {
	var body io.Reader = bytes.NewReader(upload.Body)
	if upload.Status == http.StatusOK { // an STL's header means nothing
		nonce := "ring " + rand.Text()
		body = io.MultiReader(strings.NewReader(nonce), bytes.NewReader(upload.Body[len(nonce):]))
	}
	request, err := http.NewRequest(http.MethodPost, p.URL, body)
	if err != nil {
		return 0, err
	}
	request.ContentLength = int64(len(upload.Body))
	if p.Ask {
		request.Header.Set("Expect", "100-continue")
	}
	response, err := client.Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	if err != nil {
		return 0, err
	}
	return response.StatusCode, upload.check(response, content)
}

func (u Upload) check(response *http.Response, content []byte) error {
	var problem struct{ Detail string }
	status := response.StatusCode
	busy := status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable
	switch {
	case status != u.Status && !busy:
		return fmt.Errorf("status %d, want %d: %.200q", status, u.Status, content)
	case status == http.StatusOK && !bytes.Equal(content, u.Picture):
		return fmt.Errorf("a wrong picture of %d bytes", len(content))
	case status == http.StatusOK && response.Header.Get("Render-Cache") != "miss":
		return fmt.Errorf("a picture that the cache had: %s", response.Header.Get("Render-Cache"))
	case status != http.StatusOK && (json.Unmarshal(content, &problem) != nil || problem.Detail == ""):
		return fmt.Errorf("status %d without a cause", status)
	case busy && response.Header.Get("Retry-After") == "":
		return fmt.Errorf("status %d without Retry-After", status)
	}
	return nil
}

func (r Report) String() string {
	var text strings.Builder
	total := 0
	for _, status := range slices.Sorted(maps.Keys(r.Times)) {
		times := r.Times[status]
		ms := func(percent int) float64 { return float64(times[(len(times)-1)*percent/100]) / 1e6 }
		fmt.Fprintf(&text, "status %3d: %6d, %6.1f a second, p50 %7.1f ms, p99 %7.1f ms\n", status, len(times), float64(len(times))/r.Elapsed.Seconds(), ms(50), ms(99))
		total += len(times)
	}
	faults := 0
	for _, fault := range slices.Sorted(maps.Keys(r.Faults)) {
		fmt.Fprintf(&text, "fault: %d times %s\n", r.Faults[fault], fault)
		faults += r.Faults[fault]
	}
	fmt.Fprintf(&text, "%d requests, sent at %.0f a second; %d missing or wrong answers", total, float64(total)/r.Sending.Seconds(), faults)
	return text.String()
}
