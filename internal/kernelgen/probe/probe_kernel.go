//go:build kernel

package probe

import "github.com/trigon/trigon/internal/lane"

func bit(c bool, value int32) int32 { return lane.Select(c, value, 0) }

// arithmetic applies each operator.
//
//trigon:kernel
func arithmetic(r *record) {
	for k := range lane.Range(count) {
		a, b, i, j, f, w := r.a[k], r.b[k], r.i[k], r.j[k], &r.floats, &r.words
		f[0][k], f[1][k], f[2][k], f[3][k], f[4][k], f[5][k] = a+b, a-b, a*b, a/b, min(a, b), max(a, b)
		f[6][k], f[7][k], f[8][k], f[9][k], f[10][k], f[11][k] = lane.Sqrt(a), lane.Floor(a), -a, lane.Abs(a), float32(i), a*b+a
		w[0][k], w[1][k], w[2][k], w[3][k], w[4][k], w[5][k], w[6][k] = i+j, i-j, i*j, i&j, i|j, i^j, i&^j
		w[7][k], w[8][k], w[9][k], w[10][k], w[11][k] = i<<5, i>>7, int32(uint32(i)>>9), min(i, j), max(i, j)
		w[12][k], w[13][k], w[14][k] = int32(min(uint32(i), uint32(j))), int32(a), ^i+int32(k)
		w[15][k] = bit(a < b, 1) | bit(a <= b, 2) | bit(a == b, 4) | bit(a != b, 8) | bit(a > b, 16) | bit(a >= b, 32) |
			bit(i < j, 64) | bit(i <= j, 128) | bit(i == j, 256) | bit(i >= j, 512) | bit(uint32(i) < uint32(j), 1024) |
			bit(a < b && i < j, 2048) | bit(a < b || !(i < j), 4096) | bit(a < b != (i < j), 8192)
	}
}

// functions applies the approximations.
//
//trigon:kernel
func functions(r *record) {
	for k := range lane.Range(count) {
		a := r.a[k]
		r.floats[0][k], r.floats[1][k], r.floats[2][k], r.floats[3][k] = lane.Log2(a), lane.Exp2(r.b[k]), lane.DecodeSRGB(a), lane.EncodeSRGB(lane.DecodeSRGB(a))
		r.words[0][k] = lane.Round(r.b[k])
	}
}

// gathers reads list at each i, by ones, twos and fours.
//
//trigon:kernel
func gathers(r *record, list []int32) {
	for k := range lane.Range(count) {
		w := &r.words
		w[0][k] = list[r.i[k]]
		w[1][k], w[2][k] = lane.Load2(list, r.i[k])
		w[3][k], w[4][k], w[5][k], w[6][k] = lane.Load4(list, r.i[k])
		w[7][k], w[8][k] = lane.Load2(list, r.j[k]&7+1)
		w[9][k] = list[r.j[k]]
	}
}

// packs lists the positive i, spreads their doubles out again, tallies and marks them, and returns their number.
//
//trigon:kernel
func packs(r *record, list []int32) int {
	n := 0
	for k := range lane.Range(count) {
		keep := r.i[k] > 0
		lane.Pack(list, n, keep, r.i[k])
		r.words[0][k] = bit(keep, 2*lane.Unpack(list, n, keep))
		r.words[1][k] = int32(n) + lane.Tally(keep, lane.Number(k))
		if keep {
			r.words[2][k] = 1
		}
		n += lane.Count(keep)
	}
	return n
}

// collatz counts each i's steps to 1, up to a limit.
//
//trigon:kernel
func collatz(r *record, limit int, increment int32) {
	for k := range lane.Range(count) {
		x, steps := r.i[k], int32(0)
		for round := 0; lane.Any(x != 1); round++ {
			if round >= limit {
				break
			}
			if x != 1 {
				steps += increment
				if x&1 == 0 {
					x >>= 1
				} else {
					x = 3*x + 1
				}
			}
		}
		r.words[0][k] = steps
	}
}

// crowded keeps more values at once than any machine has registers.
//
//trigon:kernel
func crowded(r *record) {
	for k := range lane.Range(count) {
		var values [4][4][4]int32
		x := r.i[k]
		for a := range 4 {
			for b := range 4 {
				for c := range 4 {
					x = x*5 + r.j[k]
					values[a][b][c] = x
				}
			}
		}
		for a := range 4 {
			for b := range 4 {
				for c := range 4 {
					x = x*3 ^ values[3-a][3-b][3-c]
				}
			}
		}
		r.words[0][k] = x
	}
}

// shifted copies n values of list, from an offset on.
//
//trigon:kernel
func shifted(r *record, list []int32, offset, n int) {
	for k := range lane.Range(n) {
		r.words[0][k] = list[offset+k]
	}
}
