package meshopt

import "sync"

// How a plane is stored. The first four are version 1's control modes.
const (
	controlNarrow = iota
	controlWide
	controlZero
	controlLiteral
	controlVersion0
)

// groupWidths gives the bits a delta, by control mode and a group's header bits.
var groupWidths = [...][4]byte{
	controlNarrow:   {0, 1, 2, 4},
	controlWide:     {1, 2, 4, 8},
	controlVersion0: {0, 2, 4, 8},
}

// maxGroupSize bounds a group's bytes. The stream's tail is at least as long,
// so that many can be read wherever a group starts.
const maxGroupSize = 24

// groupTables let a group be unpacked with no branch for each delta, as
// which deltas are escaped is too random to predict.
type groupTables struct {
	twoBits [256]uint32 // a byte's four deltas, a byte each
	escapes [256]escapePlan
}

// An escapePlan moves consecutive bytes to the escaped places among eight.
type escapePlan struct {
	by4, by2, by1 uint64 // where the bytes land that each shift moves
	places        uint64
	count         uint8
}

var sharedGroupTables = sync.OnceValue(func() *groupTables {
	t := new(groupTables)
	for b := range uint32(256) {
		t.twoBits[b] = b>>6 | b>>4&3<<8 | b>>2&3<<16 | b&3<<24
		plan := &t.escapes[b]
		for place := range uint8(8) {
			if b>>place&1 == 0 {
				continue
			}
			at, distance := plan.count, place-plan.count
			for i, mask := range []*uint64{&plan.by4, &plan.by2, &plan.by1} {
				if step := uint8(4) >> i; distance&step != 0 {
					at += step
					*mask |= 0xff << (8 * at)
				}
			}
			plan.places |= 0xff << (8 * place)
			plan.count++
		}
	}
	return t
})

// fill puts the first bytes of extra in the escaped places of deltas.
func (p *escapePlan) fill(deltas, extra uint64) uint64 {
	extra ^= (extra ^ extra<<32) & p.by4
	extra ^= (extra ^ extra<<16) & p.by2
	extra ^= (extra ^ extra<<8) & p.by1
	return deltas ^ (deltas^extra)&p.places
}

type planeReader struct {
	data     []byte
	pos, end int // end is where the tail starts
	tables   *groupTables
}

func (r *planeReader) take(n int) ([]byte, bool) {
	if n > r.end-r.pos {
		return nil, false
	}
	r.pos += n
	return r.data[r.pos-n : r.pos], true
}

// read unpacks n deltas, and reports whether the data held them.
func (r *planeReader) read(dst *plane, n int, control byte) bool {
	switch control {
	case controlZero:
		clear(dst[:])
		return true
	case controlLiteral:
		literal, ok := r.take(n)
		copy(dst[:], literal)
		return ok
	}
	groups := (n + 15) / 16
	headerBytes, ok := r.take((groups + 3) / 4)
	if !ok {
		return false
	}
	header := le.Uint32(headerBytes[:4])
	widths, t, pos := &groupWidths[control], r.tables, r.pos
	for g := range groups {
		in := (*[maxGroupSize]byte)(r.data[pos : pos+maxGroupSize : pos+maxGroupSize])
		var low, high uint64
		var lowPlan, highPlan *escapePlan
		width := widths[header&3]
		header >>= 2
		switch width {
		case 1:
			lowPlan, highPlan = &t.escapes[in[0]], &t.escapes[in[1]]
		case 2:
			low = uint64(t.twoBits[in[0]]) | uint64(t.twoBits[in[1]])<<32
			high = uint64(t.twoBits[in[2]]) | uint64(t.twoBits[in[3]])<<32
			lowPlan, highPlan = &t.escapes[lowBits(low&(low>>1))], &t.escapes[lowBits(high&(high>>1))]
		case 4:
			low, high = spreadNibbles(le.Uint32(in[:])), spreadNibbles(le.Uint32(in[4:]))
			lowPlan, highPlan = &t.escapes[lowBits((low+eachByte)>>4)], &t.escapes[lowBits((high+eachByte)>>4)]
		case 8:
			low, high = le.Uint64(in[:]), le.Uint64(in[8:])
		}
		size := 2 * int(width)
		if lowPlan != nil {
			low = lowPlan.fill(low, le.Uint64(in[size:size+8]))
			size += int(lowPlan.count)
			high = highPlan.fill(high, le.Uint64(in[size:size+8]))
			size += int(highPlan.count)
		}
		out := dst[g&15*16:][:16]
		le.PutUint64(out, low)
		le.PutUint64(out[8:], high)
		if pos += size; pos > r.end {
			return false
		}
	}
	r.pos = pos
	return true
}

// lowBits gathers the lowest bit of each byte.
func lowBits(v uint64) byte {
	return byte(v & eachByte * 0x0102040810204080 >> 56)
}

// spreadNibbles gives each nibble a byte, the high nibble first.
func spreadNibbles(packed uint32) uint64 {
	v := uint64(packed)
	v = (v | v<<16) & 0x0000ffff0000ffff
	v = (v | v<<8) & evenBytes
	return (v>>4 | v<<8) & (15 * eachByte)
}
