package draco

// The prediction schemes that version 2.2's encoder chooses from.
const (
	predictNone           = 0xfe
	predictDifference     = 0
	predictParallelogram  = 1
	predictParallelograms = 4 // "constrained multi-parallelogram"
	predictTexCoords      = 5
	predictNormals        = 6
)

// The ways in which a correction applies to a prediction.
const (
	transformWrap       = 1
	transformOctahedron = 3
)

// readValues reads an attribute's corrections, and adds its predictions to them in place.
func (d *decoder) readValues(a *attribute, entries int, positions *attribute) {
	scheme, octahedral := d.uint8(), a.storage == storedOctahedral
	if scheme != predictNone {
		if t := d.uint8(); octahedral && t != transformOctahedron || !octahedral && t != transformWrap {
			d.unsupported("prediction transform", t)
		}
		if a.order == nil {
			scheme = predictDifference // the others need connectivity
		}
	}
	if compressed := d.uint8() != 0; compressed {
		a.values = d.symbols(entries, a.width())
	} else if size := d.uint8(); size >= 1 && size <= 4 {
		a.values = d.integers(entries*a.width(), int(size))
	} else {
		d.unsupported("integer size", size)
	}
	if scheme == predictTexCoords || scheme == predictNormals {
		if positions == nil || positions.values == nil || positions.width() != 3 || a.width() != 2 {
			d.fail(errPrediction)
		}
	}
	if d.err != nil {
		return
	}
	if scheme == predictNone || !octahedral {
		for i, v := range a.values {
			a.values[i] = int32(uint32(v)>>1) ^ -(v & 1)
		}
	}
	switch {
	case scheme == predictNone:
	case scheme == predictDifference && octahedral:
		d.predictNormalsFromPrevious(a)
	case scheme == predictNormals && octahedral:
		d.predictNormalsFromFaces(a, positions)
	case scheme == predictDifference:
		a.predictFromPrevious(d.readWrap())
	case scheme == predictParallelogram && !octahedral:
		a.predictFromParallelogram(d.readWrap())
	case scheme == predictParallelograms && !octahedral:
		d.predictFromParallelograms(a)
	case scheme == predictTexCoords && !octahedral:
		d.predictTexCoords(a, positions)
	default:
		d.unsupported("prediction scheme", scheme)
	}
}

// A wrap is the range within which corrections wrap around.
type wrap struct{ low, high int32 }

func (d *decoder) readWrap() wrap {
	w := wrap{d.int32(), d.int32()}
	if w.low > w.high {
		d.fail(errPrediction)
	}
	return w
}

func (w wrap) correct(prediction, correction int32) int32 {
	v := min(max(prediction, w.low), w.high) + correction
	if v > w.high {
		return v - (w.high - w.low + 1)
	}
	if v < w.low {
		return v + (w.high - w.low + 1)
	}
	return v
}

// followPrevious predicts an entry by the one before it, and the first by zero.
func (a *attribute) followPrevious(entry int, w wrap) {
	n := a.Components
	for i := entry * n; i < (entry+1)*n; i++ {
		var prediction int32
		if entry > 0 {
			prediction = a.values[i-n]
		}
		a.values[i] = w.correct(prediction, a.values[i])
	}
}

func (a *attribute) predictFromPrevious(w wrap) {
	for entry := range len(a.values) / a.Components {
		a.followPrevious(entry, w)
	}
}

// A parallelogram is the entries of a neighbouring face, which predict left+right-far.
type parallelogram struct{ left, right, far int32 }

// parallelogram returns the face opposite c, if all its entries come before the given one.
func (o *order) parallelogram(c int32, before int) (parallelogram, bool) {
	if c = o.opposite[c]; c == none {
		return parallelogram{}, false
	}
	p := parallelogram{o.entry(next(c)), o.entry(previous(c)), o.entry(c)}
	return p, int(max(p.left, p.right, p.far)) < before
}

func (p parallelogram) predict(values []int32, width, component int) int32 {
	return values[int(p.left)*width+component] + values[int(p.right)*width+component] - values[int(p.far)*width+component]
}

func (a *attribute) predictFromParallelogram(w wrap) {
	n, values := a.Components, a.values
	for entry, corner := range a.order.corners {
		p, ok := a.order.parallelogram(corner, entry)
		if !ok {
			a.followPrevious(entry, w)
			continue
		}
		for c := range n {
			values[entry*n+c] = w.correct(p.predict(values, n, c), values[entry*n+c])
		}
	}
}

const maxParallelograms = 4

// predictFromParallelograms averages the parallelograms around each vertex that
// the encoder has not flagged as lying across a crease.
func (d *decoder) predictFromParallelograms(a *attribute) {
	// There is a stream of flags for each number of parallelograms.
	var creases [maxParallelograms]flagStream
	var flagsLeft [maxParallelograms]int
	for i := range creases {
		if flagsLeft[i] = d.count(); flagsLeft[i] > 0 {
			creases[i] = d.flagStream()
		}
	}
	w, n, values := d.readWrap(), a.Components, a.values
	var found [maxParallelograms]parallelogram
	for entry := range a.order.corners {
		count, used := a.order.parallelogramsAround(entry, &found), 0
		if count > 0 {
			if flagsLeft[count-1] -= count; flagsLeft[count-1] < 0 {
				d.fail(errPrediction)
				return
			}
		}
		for _, p := range found[:count] {
			if !creases[count-1].next() {
				found[used] = p
				used++
			}
		}
		if used == 0 {
			a.followPrevious(entry, w)
			continue
		}
		for c := range n {
			var sum int32
			for _, p := range found[:used] {
				sum += p.predict(values, n, c)
			}
			values[entry*n+c] = w.correct(sum/int32(used), values[entry*n+c])
		}
	}
}

// parallelogramsAround looks to the left of an entry's corner, then to its right.
func (o *order) parallelogramsAround(entry int, found *[maxParallelograms]parallelogram) (count int) {
	start, leftwards := o.corners[entry], true
	// Staying on one vertex keeps the work linear on damaged data too.
	for c := start; c != none && o.vertex[c] == o.vertex[start] && count < len(found); {
		if p, ok := o.parallelogram(c, entry); ok {
			found[count] = p
			count++
		}
		if !leftwards {
			c = o.swingRight(c)
		} else if c = o.swingLeft(c); c == start {
			break
		} else if c == none {
			c, leftwards = o.swingRight(start), false
		}
	}
	return count
}
