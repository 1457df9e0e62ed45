package ktx2

// An etc1sBlock is a pair of places in the codebook.
type etc1sBlock struct{ endpoint, selector uint16 }

// Where a block's endpoint comes from.
const (
	fromLeft = iota
	fromAbove
	fromAboveLeft
	fromDelta
)

const (
	repeatPrediction = 256 // the symbol that starts a run of the last prediction
	longRun          = 63  // the selector run length that says a varint follows
	shortestRun      = 3
)

// A sliceReader reads the blocks of an image's colour or alpha.
type sliceReader struct {
	codeReader
	*codebook

	prediction    uint8 // the last one read
	predictionRun int64

	history     []uint16 // recent selectors, the more used nearer the front
	rover       int      // where the next goes, in the back half
	selectorRun int64
}

func (b *codebook) readSlice(data []byte, grid blockGrid) ([]etc1sBlock, error) {
	r := sliceReader{codeReader: newCodeReader(data), codebook: b, history: make([]uint16, b.historySize), rover: int(b.historySize / 2)}
	columns := grid.columns()
	var blocks []etc1sBlock
	var predictions []uint8 // a row of 2x2 groups, with two bits a block
	endpoint := 0
	for row := range grid.rows() {
		if row%2 == 0 {
			predictions = predictions[:0]
		}
		for column := range columns {
			if (row|column)%2 == 0 {
				predictions = append(predictions, r.nextPrediction())
			}
			switch from := predictions[column/2] >> (row&1*4 + column&1*2) & 3; {
			case from == fromDelta:
				if endpoint += r.symbol(r.endpointDeltas); endpoint >= len(b.palettes) {
					endpoint -= len(b.palettes)
				}
			case from == fromLeft && column > 0:
			case from == fromAbove && row > 0:
				endpoint = int(blocks[len(blocks)-columns].endpoint)
			case from == fromAboveLeft && row > 0 && column > 0:
				endpoint = int(blocks[len(blocks)-columns-1].endpoint)
			default:
				return nil, errSlice
			}
			selector := r.nextSelector()
			if r.failed() || endpoint >= len(b.palettes) || int(selector) >= len(b.selectors) {
				return nil, errSlice
			}
			blocks = append(blocks, etc1sBlock{uint16(endpoint), selector})
		}
	}
	return blocks, nil
}

func (r *sliceReader) nextPrediction() uint8 {
	if r.predictionRun > 0 {
		r.predictionRun--
	} else if symbol := r.symbol(r.predictions); symbol == repeatPrediction {
		r.predictionRun = r.varint(4) + shortestRun - 1
	} else {
		r.prediction = uint8(symbol)
	}
	return r.prediction
}

// nextSelector reads a symbol that is a selector, a place in the history, or
// the start of a run of the history's first.
func (r *sliceReader) nextSelector() uint16 {
	place := 0
	if r.selectorRun > 0 {
		r.selectorRun--
	} else if symbol := r.symbol(r.selectorCodes); symbol < len(r.selectors) {
		r.remember(uint16(symbol))
		return uint16(symbol)
	} else if place = symbol - len(r.selectors); place == len(r.history) {
		run := int64(r.symbol(r.selectorRuns))
		if run == longRun {
			run = r.varint(7)
		}
		place, r.selectorRun = 0, run+shortestRun-1
	}
	if place >= len(r.history) {
		r.damaged = true
		return 0
	}
	selector := r.history[place]
	r.history[place], r.history[place/2] = r.history[place/2], selector
	return selector
}

func (r *sliceReader) remember(selector uint16) {
	if len(r.history) == 0 {
		return
	}
	r.history[r.rover] = selector
	if r.rover++; r.rover == len(r.history) {
		r.rover = len(r.history) / 2
	}
}
