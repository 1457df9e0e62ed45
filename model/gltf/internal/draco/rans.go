package draco

import "github.com/trigon/trigon/model/internal/bitstream"

// A ransStream is the state of a range asymmetric numeral system, and the
// bytes that refill it, last first.
type ransStream struct {
	data  []byte
	state uint32
}

// ransStream reads a stream whose state is refilled whenever it falls below floor.
func (r *reader) ransStream(floor uint32) ransStream {
	data := r.take(r.count())
	if len(data) == 0 || int(data[len(data)-1]>>6) >= len(data) {
		r.fail(errEntropy)
		return ransStream{}
	}
	// The last two bits give the length of the first state.
	size := int(data[len(data)-1]>>6) + 1
	start := len(data) - size
	return ransStream{data[:start], littleEndian(data[start:])&(1<<(8*size-2)-1) + floor}
}

func (s *ransStream) refill(floor uint32) {
	for s.state < floor && len(s.data) > 0 {
		last := len(s.data) - 1
		s.state, s.data = s.state<<8|uint32(s.data[last]), s.data[:last]
	}
}

// A flagStream yields bits that all have the same probability.
type flagStream struct {
	ransStream
	ones uint32 // in 256
}

const flagFloor = 4096

func (r *reader) flagStream() flagStream {
	ones := -r.uint8()
	return flagStream{r.ransStream(flagFloor), uint32(ones)}
}

func (s *flagStream) next() bool {
	s.refill(flagFloor)
	scaled, rest := s.state>>8*s.ones, s.state&0xff
	if rest < s.ones {
		s.state = scaled + rest
		return true
	}
	s.state -= scaled + s.ones
	return false
}

// A symbolStream yields symbols by a table of their probabilities.
type symbolStream struct {
	ransStream
	precision uint32   // in bits
	slots     []uint32 // for each unit of probability, its place in ranges
	ranges    []symbolRange
}

type symbolRange struct {
	symbol      int32
	start, size uint32
}

// symbolStream reads a stream of length symbols, about 1<<symbolBits of them different.
func (r *reader) symbolStream(length int, symbolBits uint8) symbolStream {
	s := symbolStream{precision: min(max(3*uint32(symbolBits)/2, 12), 20)}
	var total, likeliest uint32
	for symbol, n := 0, r.count(); symbol < n && total <= 1<<s.precision && r.err == nil; symbol++ {
		first := r.uint8()
		if first&3 == 3 { // a run of unused symbols
			symbol += int(first >> 2)
		} else if size := uint32(first>>2) | r.fixed(int(first&3))<<6; size > 0 {
			s.ranges = append(s.ranges, symbolRange{int32(symbol), total, size})
			total, likeliest = total+size, max(likeliest, size)
		}
	}
	if total != 1<<s.precision {
		r.fail(errEntropy)
	}
	s.ransStream = r.ransStream(4 << s.precision)
	// A symbol of probability p uses up at least 1-p bits.
	if leastBits := uint64(length) * uint64(total-likeliest) >> s.precision; leastBits > 8*uint64(len(s.data))+32 {
		r.fail(errShort)
	}
	if r.err != nil {
		return s
	}
	s.slots = make([]uint32, total)
	for i, span := range s.ranges {
		for slot := range span.size {
			s.slots[span.start+slot] = uint32(i)
		}
	}
	return s
}

func (s *symbolStream) read(out []int32) {
	stream, precision := s.ransStream, s.precision&31
	state, pos := stream.state, len(stream.data)
	floor, mask := uint32(4)<<precision, uint32(1)<<precision-1
	for i := range out {
		for state < floor && pos > 0 {
			pos--
			state = state<<8 | uint32(stream.data[pos])
		}
		slot := state & mask
		span := &s.ranges[s.slots[slot]]
		state = state>>precision*span.size + slot - span.start
		out[i] = span.symbol
	}
}

const (
	schemeTagged = 0
	schemeRaw    = 1
)

// symbols reads n tuples of unsigned numbers. It returns nil after an error.
func (r *reader) symbols(n, components int) []int32 {
	if n == 0 {
		return nil
	}
	scheme, symbolBits, length := r.uint8(), uint8(5), n
	if scheme == schemeRaw {
		symbolBits, length = r.uint8(), n*components
	} else if scheme != schemeTagged {
		r.unsupported("symbol coding", scheme)
	}
	stream := r.symbolStream(length, symbolBits)
	if r.err != nil {
		return nil
	}
	values := make([]int32, n*components)
	if scheme == schemeRaw {
		stream.read(values)
		return values
	}

	// The stream gives each tuple's width in bits, and the bits follow it. The
	// widths wait at the end of values, where none is overwritten before its turn.
	widths := values[len(values)-n:]
	stream.read(widths)
	bits := bitstream.New(r.data)
	for i, width := range widths {
		if width > 32 {
			r.fail(errEntropy)
			return nil
		}
		for c := range components {
			values[i*components+c] = int32(bits.Read(uint32(width)))
		}
	}
	if bits.Overrun() {
		r.fail(errShort)
		return nil
	}
	r.take(int(bits.BytesUsed()))
	return values
}
