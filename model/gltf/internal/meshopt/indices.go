package meshopt

// varint reads at most five bytes at pos, and returns the position after them.
func varint(data []byte, pos int) (uint32, int) {
	var v uint32
	for shift := 0; shift < 35; shift += 7 {
		b := data[pos]
		pos++
		v |= uint32(b&0x7f) << shift
		if b < 0x80 {
			break
		}
	}
	return v, pos
}

func unzigzag(v uint32) uint32 { return v>>1 ^ -(v & 1) }

func decodeIndices(data []byte, count, stride int) ([]byte, error) {
	if data[0]&^1 != 0xd0 {
		return nil, headerError(data[0])
	}
	// The four bytes of padding cover the longest varint that starts before them.
	pos, end := 1, len(data)-4
	if count > end-pos {
		return nil, errShort
	}
	out := make([]byte, count*stride)
	var last [2]uint32
	for i := range count {
		if pos >= end {
			return nil, errShort
		}
		var v uint32
		v, pos = varint(data, pos)
		last[v&1] += unzigzag(v >> 1)
		if stride == 4 {
			put32(out, 4*i, last[v&1])
		} else {
			le.PutUint16(out[2*i:], uint16(last[v&1]))
		}
	}
	if pos != end {
		return nil, errLeftOver
	}
	return out, nil
}

// triangleTail is the size of the table that ends a triangle stream. No
// triangle reads more than that, so one check a triangle is enough.
const triangleTail = 16

// triangleState is what the codes refer to. The queues are rings of 256, so
// that a byte indexes them with neither a mask nor a bounds check.
type triangleState struct {
	edges      [256][2]uint32
	vertices   [256]uint32
	data       []byte
	pos        int
	next, last uint32
	newest     uint8 // in vertices
}

func decodeTriangles(data []byte, count, stride int) ([]byte, error) {
	if data[0] != 0xe1 {
		return nil, headerError(data[0])
	}
	end := len(data) - triangleTail
	if count > end-1 {
		return nil, errShort
	}
	out := make([]byte, 3*count*stride)
	s := triangleState{data: data, pos: 1 + count}
	var edge uint8 // the newest
	for i, code := range data[1 : 1+count] {
		var a, b, c uint32
		if code < 0xf0 {
			shared := &s.edges[edge-code>>4]
			a, b = shared[0], shared[1]
			if third := code & 15; third < 13 {
				// A new vertex or a recent one, chosen without a branch.
				isNew := (uint32(third) - 1) >> 31
				s.vertices[s.newest+1] = s.next
				c = s.vertices[s.newest-third+uint8(isNew)]
				s.next += isNew
				s.newest += uint8(isNew)
			} else {
				if s.pos > end {
					return nil, errShort
				}
				if third == 15 {
					s.readIndex()
				} else {
					s.last += 2*uint32(third) - 27
				}
				c = s.push(s.last)
			}
		} else {
			if s.pos > end {
				return nil, errShort
			}
			a, b, c = s.readLoneTriangle(code)
			edge++
			s.edges[edge] = [2]uint32{b, a}
		}
		s.edges[edge+1][0], s.edges[edge+1][1] = c, b
		edge += 2
		s.edges[edge][0], s.edges[edge][1] = a, c

		if stride == 4 {
			dst := out[12*i : 12*i+12 : 12*i+12]
			le.PutUint32(dst, a)
			le.PutUint32(dst[4:], b)
			le.PutUint32(dst[8:], c)
		} else {
			dst := out[6*i : 6*i+6 : 6*i+6]
			le.PutUint16(dst, uint16(a))
			le.PutUint16(dst[2:], uint16(b))
			le.PutUint16(dst[4:], uint16(c))
		}
	}
	if s.pos != end {
		return nil, errLeftOver
	}
	return out, nil
}

// readLoneTriangle reads a triangle that shares no recent edge.
func (s *triangleState) readLoneTriangle(code byte) (a, b, c uint32) {
	var first, others byte
	if code < 0xfe {
		others = s.data[len(s.data)-triangleTail+int(code&15)]
	} else {
		others = s.data[s.pos]
		s.pos++
		if others == 0 {
			s.next = 0
		}
		first = code & 1 * 15
	}
	newest := s.newest // all three refer to the queue as it was
	return s.readVertex(first, newest), s.readVertex(others>>4, newest), s.readVertex(others&15, newest)
}

func (s *triangleState) readVertex(code, newest uint8) uint32 {
	switch code {
	case 0:
		s.next++
		return s.push(s.next - 1)
	case 15:
		s.readIndex()
		return s.push(s.last)
	}
	return s.vertices[newest-code+1]
}

func (s *triangleState) readIndex() {
	var v uint32
	v, s.pos = varint(s.data, s.pos)
	s.last += unzigzag(v)
}

func (s *triangleState) push(vertex uint32) uint32 {
	s.newest++
	s.vertices[s.newest] = vertex
	return vertex
}
