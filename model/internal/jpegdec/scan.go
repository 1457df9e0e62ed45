package jpegdec

import (
	"bytes"
	"image"
	"slices"
)

// maxScans bounds the passes over the picture that a small file can ask for. Encoders write about ten.
const maxScans = 128

// A scan carries some bits of a band of coefficients, for each block of some channels.
type scan struct {
	channels    []channel
	first, last uint // the band, in zigzag order
	shift       uint // of the lowest bit
	refines     bool // whether it adds one bit to what earlier scans gave

	data          []byte
	restarts      []int // where in data the intervals to come start
	restartLength int

	at           uint // the next bit
	untilRestart int  // units
	emptyBands   uint // blocks to come that have no new coefficients
}

// A channel is a component's part in a scan.
type channel struct {
	*component
	dc, ac    *huffman
	predictor int32
}

// readScan reads the data that follows a scan's header, and returns the marker that ends it.
func (d *decoder) readScan(header []byte) (marker byte, err error) {
	s, err := d.newScan(header)
	if err != nil {
		return 0, err
	}
	var data bytes.Buffer
	keep := func(run []byte) { data.Write(run) }
	for {
		if marker, err = d.nextMarker(keep); err != nil || marker < markerFirstRestart || marker > markerLastRestart {
			break
		}
		s.restarts = append(s.restarts, data.Len())
	}
	data.Write(make([]byte, padding))
	s.data, d.scans = data.Bytes(), append(d.scans, s)
	return marker, err
}

func (d *decoder) newScan(header []byte) (_ *scan, err error) {
	switch {
	case len(d.scans) == maxScans:
		return nil, damaged("it has too many scans")
	case len(header) < 6 || len(header) != 4+2*int(header[0]) || int(header[0]) > len(d.components):
		return nil, damaged("a scan's header is invalid")
	}
	s := &scan{channels: make([]channel, header[0]), last: 63, restartLength: d.restartLength, untilRestart: d.restartLength}
	if band := header[len(header)-3:]; d.progressive {
		s.first, s.last, s.refines, s.shift = uint(band[0]), uint(band[1]), band[2]>>4 != 0, uint(band[2]&15)
		if s.first > s.last || s.last > 63 || (s.first == 0 && s.last != 0) || (s.first > 0 && len(s.channels) > 1) {
			return nil, damaged("a scan's band is invalid")
		}
	}
	next := 0 // Channels come in order, which tells them apart where a file gives them all one id.
	for i := range s.channels {
		c, id, tables := &s.channels[i], header[1+2*i], header[2+2*i]
		skip := slices.IndexFunc(d.components[next:], func(c component) bool { return c.id == id })
		if skip < 0 {
			return nil, damaged("a scan names an unknown channel")
		}
		c.component, next = &d.components[next+skip], next+skip+1
		if s.first == 0 && !s.refines {
			c.steps = scaledSteps(&d.quantization[c.table])
			c.dc, err = newHuffman(d.huffman[0][tables>>4&3])
		}
		if s.last > 0 && err == nil {
			c.ac, err = newHuffman(d.huffman[1][tables&3])
		}
		if err != nil {
			return nil, err
		}
	}
	return s, nil
}

// decodeStripe adds the scan's share to the coefficients of one row of units.
func (s *scan) decodeStripe(d *decoder, stripe int) error {
	valid := true
	if len(s.channels) == 1 { // Its units are single blocks, and none lies outside the picture.
		c := &s.channels[0]
		size := d.blocks(c.unit)
		for _, row := range c.rows[:min(c.unit.Y, size.Y-stripe*c.unit.Y)] {
			for x := 0; x < size.X && valid; x++ {
				valid = s.startUnit() && s.decodeBlock(c, row, x)
			}
		}
	} else {
		for x := 0; x < d.units.X && valid; x++ {
			valid = s.startUnit() && s.decodeUnit(x)
		}
	}
	switch {
	case s.at > 8*uint(len(s.data)-padding):
		return errCutShort
	case !valid:
		return damaged("its compressed data is invalid")
	}
	return nil
}

func (s *scan) decodeUnit(x int) bool {
	for i := range s.channels {
		c := &s.channels[i]
		for _, row := range c.rows {
			for across := range c.unit.X {
				if !s.decodeBlock(c, row, x*c.unit.X+across) {
					return false
				}
			}
		}
	}
	return true
}

func (s *scan) startUnit() bool {
	s.untilRestart--
	return s.restartLength == 0 || s.untilRestart >= 0 || s.restart()
}

// restart moves to the next interval, and reports whether there is one.
func (s *scan) restart() bool {
	if len(s.restarts) == 0 {
		return false
	}
	s.at, s.restarts = 8*uint(s.restarts[0]), s.restarts[1:]
	s.untilRestart, s.emptyBands = s.restartLength-1, 0
	for i := range s.channels {
		s.channels[i].predictor = 0
	}
	return true
}

// backs reports whether the scans have the one bit that each block takes at the least.
func (d *decoder) backs(blocks image.Point) bool {
	bits := 0
	for _, s := range d.scans {
		bits += 8 * len(s.data)
	}
	return bits >= blocks.X*blocks.Y
}
