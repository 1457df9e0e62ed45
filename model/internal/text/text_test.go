package text

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/trigon/trigon/model/internal/source"
)

// padding takes a number through the fast path, which needs room after it.
const padding = " 1 2 3 4 5 6 7 8"

func TestFloatAgreesWithStrconv(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		value := random.NormFloat64() * math.Pow(10, float64(random.IntN(40)-20))
		digits := random.IntN(20)
		word := strconv.FormatFloat(value, "efEg"[random.IntN(4)], digits, 64)
		want, _ := strconv.ParseFloat(word, 64)
		slack := math.Abs(want) * 0x1p-51
		if len(word) <= 15 {
			slack = 0
		}
		for _, data := range []string{word, word + padding} {
			s := Scanner{Data: []byte(data)}
			if got, ok := s.Float(); !ok || math.Abs(got-want) > slack || s.At != len(word) {
				t.Fatalf("%q: got %v, %v at %d", data, got, ok, s.At)
			}
		}
	}
}

func TestFloatSpellings(t *testing.T) {
	nan := math.NaN()
	for word, want := range map[string]float64{
		"+1.5": 1.5, ".5": .5, "-.5": -.5, "5.": 5, "1e3": 1000, "1E+003": 1000, "2.5D-01": .25, "-2,5e+01": -25, "1.5,": 1.5,
		"1.5,2.5": 1.5, "2#two": 2, "\t7": 7, "1e999": math.Inf(1), "-inf": math.Inf(-1), "-nan(ind)": nan, "-1.#IND00": nan, "1.#QNAN": nan,
	} {
		s := Scanner{Data: []byte(word + padding)}
		if got, ok := s.Float(); !ok || got != want && !(math.IsNaN(got) && math.IsNaN(want)) {
			t.Errorf("%q: got %v, %v", word, got, ok)
		}
	}
	for _, word := range []string{"-", ".", "1.2.3", "1,2,3", "1.234,5", "1,234.5", "1x", "1e", "--1", "\n1", "#1"} {
		s := Scanner{Data: []byte(word + padding)}
		if got, ok := s.Float(); ok || s.At != 0 {
			t.Errorf("%q: got %v, %v at %d", word, got, ok, s.At)
		}
	}
}

func TestRowsComeInOrderAcrossPieces(t *testing.T) {
	const rows = 120_000
	for _, end := range []string{"\n", "\r\n", "\r"} {
		var data strings.Builder
		for i := range rows {
			if i == rows/2 {
				data.WriteString(strings.Repeat(" ", 3*pieceSize))
			}
			fmt.Fprintf(&data, "%d 0.5%s", i, end)
		}
		data.WriteString("oops" + end)
		f, next := source.FromBytes("rows", []byte(data.String())), 0
		f.Threads = 4
		err := Rows(f, 0, func(row []float64) error {
			if next++; len(row) != 2 || row[0] != float64(next-1) || row[1] != .5 {
				return fmt.Errorf("got %v", row)
			}
			return nil
		})
		want := fmt.Sprintf(`rows: line %d: expected a number, found "oops"`, rows+1)
		if next != rows || !errors.Is(err, source.ErrBroken) || err.Error() != want {
			t.Errorf("%q: after %d rows got %v", end, next, err)
		}
	}
}

func TestALineMayEndAnywhereAroundACut(t *testing.T) {
	for shift := -3; shift <= 3; shift++ {
		sum := 0.0
		f := source.FromBytes("rows", []byte(strings.Repeat(" ", pieceSize+shift-2)+"1\r\n2\n4\r8"))
		if err := Rows(f, 0, func(row []float64) error { sum += row[0]; return nil }); err != nil || sum != 15 {
			t.Errorf("shifted by %d: got %v, %v", shift, sum, err)
		}
	}
}

func FuzzFloat(f *testing.F) {
	f.Add("-12.3456789012e-05")
	f.Fuzz(func(t *testing.T, word string) {
		want, err := strconv.ParseFloat(word, 64)
		s := Scanner{Data: []byte(word + padding)}
		if got, ok := s.Float(); err == nil && !strings.ContainsAny(word, "xX") && (!ok || math.Abs(got-want) > math.Abs(want)*0x1p-51) {
			t.Errorf("got %v, %v, want %v", got, ok, want)
		}
	})
}
