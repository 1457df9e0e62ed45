// Package filediff compares image files, and folders of them: PNG, JPEG, WebP, GIF, BMP and TIFF.
package filediff

import (
	"cmp"
	"image"
	"os"

	"github.com/trigon/trigon/golden"
	"github.com/trigon/trigon/golden/report"
	"github.com/trigon/trigon/internal/parallel"
)

// A Pair is two files to compare. Within folders, the path of one that is not there is empty.
type Pair struct {
	Name string // Relative to the folders, with slashes.
	A, B string
}

// An Outcome is what comparing a pair gave. It holds on to both pictures.
type Outcome struct {
	Pair
	// Result is nil if there is an error or a file has no partner.
	Result *golden.Result
	Err    error

	a, b image.Image
}

// Compare takes A as the expected picture and B as the actual one.
func (p Pair) Compare(options ...golden.Option) Outcome {
	o := Outcome{Pair: p}
	var dataA, dataB []byte
	var errA, errB error
	both(func() { dataA, errA = read(p.A) }, func() { dataB, errB = read(p.B) })
	if o.Err = cmp.Or(errA, errB); o.Err != nil {
		return o
	}
	decodeA, decodeB := func() { o.a, errA = decode(p.A, dataA) }, func() { o.b, errB = decode(p.B, dataB) }
	switch {
	case p.A == "":
		decodeB()
	case p.B == "":
		decodeA()
	default:
		if o.a = standInForTwins(dataA, dataB); o.a != nil {
			o.b = o.a
		} else {
			both(decodeA, decodeB)
		}
	}
	if o.Err = cmp.Or(errA, errB); o.Err == nil && p.A != "" && p.B != "" {
		o.Result, o.Err = golden.Compare(o.a, o.b, options...)
	}
	return o
}

func read(path string) ([]byte, error) {
	if path == "" {
		return nil, nil
	}
	return os.ReadFile(path)
}

func both(first, second func()) {
	parallel.For(2, func(i int) { [...]func(){first, second}[i]() })
}

// String sums the outcome up in a line.
func (o Outcome) String() string {
	switch {
	case o.Err != nil:
		return o.Err.Error()
	case o.A == "":
		return "only in the second folder"
	case o.B == "":
		return "only in the first folder"
	}
	return o.Result.String()
}

// Entry is the outcome as an entry of a report.
func (o Outcome) Entry() report.Entry {
	if o.Result != nil {
		return o.Result.Entry(o.Name)
	}
	entry := report.Entry{Name: o.Name, Status: report.Missing, Summary: o.String(), Want: o.a, Got: o.b}
	if o.Err != nil {
		entry.Status = report.Failed
	}
	return entry
}
