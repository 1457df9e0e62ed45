// Command loadgen measures a `render serve` of the same version on this machine.
// It uploads STLs that no cache has, and checks each answer against the library's picture.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/trigon/trigon/server/internal/load"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "loadgen:", err)
		os.Exit(1)
	}
}

func run() error {
	var plan load.Plan
	port := flag.Int("port", 8080, "the server's port on 127.0.0.1")
	query := flag.String("query", "size=256x256", "the picture's options")
	triangles := flag.Int("triangles", 20000, "in each model")
	limit := flag.Duration("time", time.Minute, "stop after this long, with requests left or not")
	faulty := flag.Int("faulty", 0, "the server's max_upload in `bytes`, to make a third of the uploads broken or oversized")
	flag.IntVar(&plan.Requests, "requests", 2000, "how many to send")
	flag.IntVar(&plan.Clients, "clients", 4, "the most requests under way at once")
	flag.Float64Var(&plan.Rate, "rate", 0, "requests a second; 0 sends as fast as the answers come")
	flag.BoolVar(&plan.Ask, "ask", false, "send Expect: 100-continue before each body")
	flag.Parse()
	if min(plan.Requests, plan.Clients) < 1 || *triangles < 100 || *faulty < 0 {
		return errors.New("it takes at least one request, one client and 100 triangles")
	}

	var err error
	plan.URL = fmt.Sprintf("http://127.0.0.1:%d/render?%s", *port, *query)
	if plan.Uploads, err = load.Sound(context.Background(), 10, *triangles, *query); err != nil {
		return err
	}
	if *faulty > 0 {
		for i, upload := range load.Faulty(*triangles, *faulty) {
			plan.Uploads = slices.Insert(plan.Uploads, 3*i, upload)
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), *limit)
	defer cancel()
	report := load.Run(ctx, plan)
	fmt.Println(report)
	if len(report.Faults) > 0 {
		return errors.New("some answers were missing or wrong")
	}
	return nil
}
