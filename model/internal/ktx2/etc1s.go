package ktx2

import (
	"encoding/binary"
	"errors"
	"image"
)

var (
	errCodebook = errors.New("the ETC1S codebooks are damaged")
	errSlice    = errors.New("the ETC1S blocks are damaged")
)

// A globalHeader starts BasisLZ's global data, up to the description of the first image.
type globalHeader struct {
	Endpoints, Selectors                        uint16
	EndpointsSize, SelectorsSize, TablesSize, _ uint32
	_                                           uint32 // flags for video
	ColorStart, ColorSize                       uint32
	AlphaStart, AlphaSize                       uint32
}

const globalHeaderSize, imageDescriptionSize = 20, 20

// A codebook is what all the slices of a file share.
type codebook struct {
	palettes  [][4]uint32 // by endpoint, the colours that a selector picks from
	selectors []uint32    // two bits a texel

	predictions, endpointDeltas, selectorCodes, selectorRuns huffman
	historySize                                              uint32
}

func decodeETC1S(grid blockGrid, global, level []byte, images uint32) (*image.NRGBA, error) {
	var h globalHeader
	if _, err := binary.Decode(global, le, &h); err != nil {
		return nil, errShort
	}
	start := globalHeaderSize + imageDescriptionSize*uint64(images)
	endpoints, _ := section(global, start, uint64(h.EndpointsSize))
	start += uint64(h.EndpointsSize)
	selectors, _ := section(global, start, uint64(h.SelectorsSize))
	tables, hasCodebook := section(global, start+uint64(h.SelectorsSize), uint64(h.TablesSize))
	colorData, hasColor := section(level, uint64(h.ColorStart), uint64(h.ColorSize))
	alphaData, hasAlpha := section(level, uint64(h.AlphaStart), uint64(h.AlphaSize))
	if !hasCodebook || !hasColor || !hasAlpha {
		return nil, errShort
	}
	var book codebook
	if !book.readEndpoints(endpoints, h.Endpoints) || !book.readSelectors(selectors, h.Selectors) || !book.readTables(tables) {
		return nil, errCodebook
	}

	// Runs let a few bytes stand for any number of blocks, so only reading them
	// shows whether the image, which is 16 times their size, is worth allocating.
	colors, err := book.readSlice(colorData, grid)
	if err != nil {
		return nil, err
	}
	var alphas []etc1sBlock
	if len(alphaData) > 0 {
		if alphas, err = book.readSlice(alphaData, grid); err != nil {
			return nil, err
		}
	}
	return grid.assemble(func(column, row int, texels *block) error {
		i := row*grid.columns() + column
		palette, selector := &book.palettes[colors[i].endpoint], book.selectors[colors[i].selector]
		for t := range texels {
			texels[t] = palette[selector&3]
			selector >>= 2
		}
		if alphas != nil {
			palette, selector = &book.palettes[alphas[i].endpoint], book.selectors[alphas[i].selector]
			for t := range texels {
				texels[t] &= palette[selector&3]<<16 | 0xffffff // green holds the alpha
				selector >>= 2
			}
		}
		return nil
	})
}

// intensities gives ETC1's offsets from a block's base colour.
var intensities = [8][4]int{
	{-8, -2, 2, 8}, {-17, -5, 5, 17}, {-29, -9, 9, 29}, {-42, -13, 13, 42},
	{-60, -18, 18, 60}, {-80, -24, 24, 80}, {-106, -33, 33, 106}, {-183, -47, 47, 183},
}

func (b *codebook) readEndpoints(data []byte, count uint16) bool {
	r := newCodeReader(data)
	colorDeltas, intensityDeltas := [...]huffman{r.table(), r.table(), r.table()}, r.table()
	grey := r.Read(1) == 1
	base, intensity := [3]int{16, 16, 16}, 0
	for len(b.palettes) < int(count) && !r.failed() {
		intensity = (intensity + r.symbol(intensityDeltas)) & 7
		palette := [4]uint32{0xff << 24, 0xff << 24, 0xff << 24, 0xff << 24}
		for c, last := range base {
			if grey && c > 0 {
				base[c] = base[0]
			} else {
				// The tables are for values after 0 to 9, 10 to 21, and 22 to 31.
				base[c] = (last + r.symbol(colorDeltas[(last+2)/12])) & 31
			}
			for i, offset := range intensities[intensity] {
				palette[i] |= uint32(min(max((base[c]<<3|base[c]>>2)+offset, 0), 255)) << (8 * c)
			}
		}
		b.palettes = append(b.palettes, palette)
	}
	return !r.failed()
}

func (b *codebook) readSelectors(data []byte, count uint16) bool {
	r := newCodeReader(data)
	reserved, raw := r.Read(2), r.Read(1) == 1
	var deltas huffman
	if !raw {
		deltas = r.table()
	}
	var selector uint32
	for len(b.selectors) < int(count) && !r.failed() {
		if raw || len(b.selectors) == 0 {
			selector = r.Read(32)
		} else {
			for row := range 4 {
				selector ^= uint32(uint8(r.symbol(deltas))) << (8 * row)
			}
		}
		b.selectors = append(b.selectors, selector)
	}
	return reserved == 0 && !r.failed()
}

func (b *codebook) readTables(data []byte) bool {
	r := newCodeReader(data)
	b.predictions, b.endpointDeltas, b.selectorCodes, b.selectorRuns = r.table(), r.table(), r.table(), r.table()
	b.historySize = r.Read(13)
	return !r.failed()
}
