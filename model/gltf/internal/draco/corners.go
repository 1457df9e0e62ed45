package draco

// none stands for a missing corner or vertex.
const none = -1

// A cornerTable is a triangle mesh's connectivity. Face f has corners 3f to 3f+2.
// Even on damaged data opposite is symmetric, so swinging around a vertex either
// ends or returns to where it began.
type cornerTable struct {
	vertex   []int32 // by corner
	opposite []int32 // by corner, the one across the edge that it faces, or none
	boundary []bool  // by vertex, whether it touches an edge with no opposite
}

func next(c int32) int32 {
	if uint32(c)%3 == 2 {
		return c - 2
	}
	return c + 1
}

func previous(c int32) int32 {
	if uint32(c)%3 == 0 {
		return c + 2
	}
	return c - 1
}

func face(c int32) uint32 { return uint32(c) / 3 }

// swingLeft returns the corner of the same vertex in the face to the left, or none.
func (t *cornerTable) swingLeft(c int32) int32 {
	if c = t.opposite[next(c)]; c == none {
		return none
	}
	return next(c)
}

// swingRight undoes swingLeft.
func (t *cornerTable) swingRight(c int32) int32 {
	if c = t.opposite[previous(c)]; c == none {
		return none
	}
	return previous(c)
}

// markBoundary notes the ends of the edge that c faces.
func (t *cornerTable) markBoundary(c int32) {
	t.boundary[t.vertex[next(c)]] = true
	t.boundary[t.vertex[previous(c)]] = true
}
