package pipeline

// scratch holds the meshes that last for one picture: those of single draws, and what vertex shaders give.
type scratch struct {
	meshes     arena[Mesh]
	attributes arena[Attribute]
	floats     arena[float32]
	indices    arena[uint32]
}

func (s *scratch) reset() {
	// These two point into the caller's meshes.
	s.meshes.clear()
	s.attributes.clear()
	s.floats.reset()
	s.indices.reset()
}

// numbers returns n numbers of any value, with the spare capacity that kernels need.
func (s *scratch) numbers(n int) []float32 { return s.floats.take(n + 4*overreach)[:n] }

func takeVectors[T vector](s *scratch, n int) []T {
	var v T
	return vectors[T](s.numbers(n * len(v)))
}

// like returns a mesh that shares m's vertices and indices, but has the given bounds.
func (s *scratch) like(m *Mesh, b bounds) *Mesh {
	twin := &s.meshes.take(1)[0]
	twin.topology, twin.vertices, twin.indices, twin.shape = m.topology, m.vertices, m.indices, m.shape
	twin.measured.Do(func() { twin.bounds = b })
	return twin
}

// An arena hands out slices until it is reset. The same requests again allocate nothing.
type arena[T any] struct {
	blocks  [][]T // as long as their part in use
	current int
	size    int // of all blocks
	kept    int // the size at the last reset
}

func (a *arena[T]) take(n int) []T {
	for ; ; a.current++ {
		if a.current == len(a.blocks) {
			size := max(n, a.size/4)
			a.blocks, a.size = append(a.blocks, make([]T, 0, size)), a.size+size
		}
		if block := a.blocks[a.current]; n <= cap(block)-len(block) {
			end := len(block) + n
			a.blocks[a.current] = block[:end]
			return block[len(block):end:end]
		}
	}
}

func (a *arena[T]) reset() {
	used := 0
	for i, block := range a.blocks {
		a.blocks[i], used = block[:0], used+len(block)
	}
	// Requests that keep growing leave blocks behind that are too small for any of them.
	if grew := a.size > a.kept; grew && a.size > 4*used {
		a.blocks, a.size = nil, 0
	}
	a.current, a.kept = 0, a.size
}

// clear is reset, and zeroes what was handed out.
func (a *arena[T]) clear() {
	for _, block := range a.blocks {
		clear(block)
	}
	a.reset()
}
