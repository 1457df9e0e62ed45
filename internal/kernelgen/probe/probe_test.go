package probe

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/internal/simd"
	"github.com/trigon/trigon/internal/simd/simdtest"
)

func awkward(seed uint64) *record {
	random, r := rand.New(rand.NewPCG(seed, 0)), new(record)
	inf := float32(math.Inf(1))
	floats := []float32{0, float32(math.Copysign(0, -1)), 1, -1.5, inf, -inf, inf - inf, 1e-42, 3e38, 1 << 31}
	words := []int32{0, 1, -1, math.MaxInt32, math.MinInt32}
	for k := range count {
		r.a[k], r.b[k], r.i[k], r.j[k] = float32(random.NormFloat64()*100), float32(random.NormFloat64()), int32(random.Uint32()), int32(random.Uint32())
		if k%2 == 0 {
			r.a[k], r.b[k] = floats[random.IntN(len(floats))], floats[random.IntN(len(floats))]
			r.i[k], r.j[k] = words[random.IntN(len(words))], words[random.IntN(len(words))]
		}
	}
	return r
}

func TestArithmeticEqualsGo(t *testing.T) {
	simdtest.Each(t, func(t *testing.T) {
		for seed := range uint64(40) {
			r := awkward(seed)
			arithmetic(r)
			for k := range count {
				a, b, i, j := r.a[k], r.b[k], r.i[k], r.j[k]
				for n, want := range []float32{
					a + b, a - b, a * b, a / b, simd.Select(a < b, a, b), simd.Select(a > b, a, b),
					float32(math.Sqrt(float64(a))), float32(math.Floor(float64(a))), -a, float32(math.Abs(float64(a))), float32(i), float32(a*b) + a,
				} {
					got := r.floats[n][k]
					if bothNaN := math.IsNaN(float64(got)) && math.IsNaN(float64(want)); !bothNaN && math.Float32bits(got) != math.Float32bits(want) {
						t.Fatalf("float operation %d of %g and %g gave %g, want %g", n, a, b, got, want)
					}
				}
				var conditions int32
				for n, c := range []bool{
					a < b, a <= b, a == b, a != b, a > b, a >= b, i < j, i <= j, i == j, i >= j, uint32(i) < uint32(j),
					a < b && i < j, a < b || i >= j, a < b != (i < j),
				} {
					conditions |= int32(simd.Bit(c)) << n
				}
				for n, want := range []int32{
					i + j, i - j, i * j, i & j, i | j, i ^ j, i &^ j, i << 5, i >> 7, int32(uint32(i) >> 9), min(i, j), max(i, j),
					int32(min(uint32(i), uint32(j))), int32(min(simd.Select(a > -1<<30, a, -1<<30), 1<<30)), ^i + int32(k), conditions,
				} {
					if got := r.words[n][k]; got != want {
						t.Fatalf("word operation %d of %d, %d, %g and %g gave %d, want %d", n, i, j, a, b, got, want)
					}
				}
			}
		}
	})
}

func TestFunctionsKeepTheirBounds(t *testing.T) {
	simdtest.Each(t, func(t *testing.T) {
		r := new(record)
		for start := 0; start < 256; start += count {
			for k := range count {
				r.a[k], r.b[k] = float32(start+k), float32(start+k-128)/10
			}
			functions(r)
			for k := range count {
				a, b := float64(r.a[k]), float64(r.b[k])
				within := func(name string, got, want, limit float64) {
					if !(math.Abs(got-want) <= limit) {
						t.Errorf("%s gave %g for %g or %g, want %g", name, got, a, b, want)
					}
				}
				if a > 0 {
					within("Log2", float64(r.floats[0][k]), math.Log2(a), 2e-4)
				}
				within("Exp2", float64(r.floats[1][k])/math.Exp2(b), 1, 1e-5)
				within("DecodeSRGB", 255*geom.EncodeSRGB(float64(r.floats[2][k])), a, .06)
				within("the sRGB round trip", float64(r.floats[3][k]), a, .15)
				within("Round", float64(r.words[0][k]), math.RoundToEven(b), 0)
			}
		}
	})
}

func TestGathersStayInside(t *testing.T) {
	simdtest.Each(t, func(t *testing.T) {
		r, list := awkward(1), []int32{10, 11, 12, 13, 14, 15, 16, 17, 18}
		for k := range 12 {
			r.i[3*k] = int32(k)
		}
		for k := range r.j {
			r.j[k] = int32(k * 5 % 7) // in range, so that they are read in place
		}
		gathers(r, list)
		for k, j := range r.j {
			at := func(size uint32) int32 { return 10 + int32(min(uint32(r.i[k]), 9-size)) }
			for n, want := range []int32{at(1), at(2), at(2) + 1, at(4), at(4) + 1, at(4) + 2, at(4) + 3, 11 + j, 12 + j, 10 + j} {
				if got := r.words[n][k]; got != want {
					t.Fatalf("load %d at %d gave %d, want %d", n, r.i[k], got, want)
				}
			}
		}
	})
}

func TestPackAndUnpack(t *testing.T) {
	simdtest.Each(t, func(t *testing.T) {
		for seed := range uint64(50) {
			r, list := awkward(seed), make([]int32, count+simd.Lanes)
			got := list[:packs(r, list)]
			if want := slices.DeleteFunc(slices.Clone(r.i[:]), func(i int32) bool { return i <= 0 }); !slices.Equal(got, want) {
				t.Fatalf("packed %v, want %v", got, want)
			}
			tally := int32(0)
			for k, i := range r.i {
				kept := int32(simd.Bit(i > 0))
				if tally += kept; r.words[0][k] != 2*max(i, 0) || r.words[1][k] != tally || r.words[2][k] != kept {
					t.Fatalf("lane %d of %d unpacked %d, tallied %d and marked %d", k, i, r.words[0][k], r.words[1][k], r.words[2][k])
				}
			}
		}
	})
}

func TestLoopsAndSpills(t *testing.T) {
	simdtest.Each(t, func(t *testing.T) {
		r := awkward(2)
		crowded(r)
		for k, x := range r.i {
			var values [64]int32
			for n := range values {
				x = x*5 + r.j[k]
				values[n] = x
			}
			for _, v := range slices.Backward(values[:]) {
				x = x*3 ^ v
			}
			if r.words[0][k] != x {
				t.Fatalf("lane %d of the crowded kernel is %d, want %d", k, r.words[0][k], x)
			}
			r.i[k] = int32(k + 1)
		}
		collatz(r, 100, 2)
		for start, steps := range map[int]int32{1: 0, 2: 1, 6: 8, 7: 16, 27: 100, 64: 6} {
			if got := r.words[0][start-1]; got != 2*steps {
				t.Errorf("%d took %d half steps, want %d", start, got, 2*steps)
			}
		}
	})
}

func TestOutOfRangePanics(t *testing.T) {
	simdtest.Each(t, func(t *testing.T) {
		r, list := new(record), make([]int32, 32)
		list[16] = 7
		if shifted(r, list, 16, 16); r.words[0][0] != 7 {
			t.Error("a read that just fits gave", r.words[0][0])
		}
		for name, call := range map[string]func(){
			"past the slice":   func() { shifted(r, list, 17, 16) },
			"before the slice": func() { shifted(r, list, -1, 16) },
			"past the array":   func() { shifted(r, make([]int32, 200), 0, count+1) },
			"a short gather":   func() { gathers(r, list[:3]) },
		} {
			func() {
				defer func() {
					if recover() != any(simd.ErrBounds) {
						t.Error("no panic for", name)
					}
				}()
				call()
			}()
		}
	})
}
