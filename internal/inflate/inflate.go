// Package inflate decompresses deflate streams, for PNG files and zip archives. It loads 64 bits
// at a time, and is two to three times as fast as the libraries, which take bytes one by one.
package inflate

import (
	"encoding/binary"
	"errors"
	"io"
	"sync"
)

const (
	// MaxExpansion is deflate's best: a 258-byte match in two bits.
	MaxExpansion = 1032
	historySize  = 32 << 10

	// Input is staged and output is made in fixed arrays, with slack at their ends. The inner loop
	// then needs no slow twin for the last bytes, and masked indices need no bounds checks.
	inputSize  = 32 << 10
	outputSize = 128 << 10
	inputSlack = 1024 // More than the longest block header.
	outputRoom = 512  // More than one turn of the inner loop writes.
)

// An Error says how a stream is damaged. One that is cut short gives io.ErrUnexpectedEOF.
type Error string

func (e Error) Error() string { return string(e) }

// A Reader decompresses a stream. It reads past the stream's end.
type Reader struct {
	state
	literals, distances table
	input               [inputSize + 8]byte
	output              [outputSize + outputRoom]byte
}

type state struct {
	source        io.Reader // Nil once all of it is staged.
	inPos, inEnd  int
	bits          uint64
	bitCount      uint
	readPos       int // output[readPos:outPos] is ready for Read.
	outPos        int
	inBlock, last bool
	stored        int // Bytes left of a stored block; -1 in a Huffman block.
	fixedTables   bool
	err           error
}

var spare = sync.Pool{New: func() any { return new(Reader) }}

// NewReader starts on a bare deflate stream.
func NewReader(source io.Reader) *Reader {
	z := spare.Get().(*Reader)
	z.source = source
	return z
}

// NewZlibReader starts on a zlib stream. It skips the Adler-32 sum, as a PNG file's CRCs cover the same data.
func NewZlibReader(source io.Reader) *Reader {
	z := NewReader(source)
	if z.err = z.stage(); z.err != nil {
		return z
	}
	method, flags := z.take(8), z.take(8)
	const deflate, presetDictionary = 8, 0x20
	if method&15 != deflate || (method<<8|flags)%31 != 0 || flags&presetDictionary != 0 {
		z.err = Error("its data is not a zlib stream")
	}
	return z
}

// Close gives the buffers to the next stream. Call it only once.
func (z *Reader) Close() error {
	z.state = state{}
	spare.Put(z)
	return nil
}

func (z *Reader) Read(p []byte) (int, error) {
	for z.readPos == z.outPos {
		if z.err != nil {
			return 0, z.err
		}
		if z.outPos >= outputSize {
			z.outPos = copy(z.output[:], z.output[z.outPos-historySize:z.outPos])
			z.readPos = z.outPos
		}
		z.err = z.advance()
		if z.inPos-int(z.bitCount/8) > z.inEnd { // It has decoded the padding.
			z.outPos, z.err = z.readPos, io.ErrUnexpectedEOF
		}
	}
	n := copy(p, z.output[z.readPos:z.outPos])
	z.readPos += n
	return n, nil
}

// advance does a step of the work, which ends with a block or when a buffer needs attention.
func (z *Reader) advance() error {
	if err := z.stage(); err != nil {
		return err
	}
	switch {
	case !z.inBlock && z.last:
		return io.EOF
	case !z.inBlock:
		return z.startBlock()
	case z.stored < 0:
		return z.decodeSymbols()
	case z.stored > 0 && z.inPos == z.inEnd:
		return io.ErrUnexpectedEOF
	}
	z.unloadBytes()
	n := copy(z.output[z.outPos:outputSize], z.input[z.inPos:min(z.inPos+z.stored, z.inEnd)])
	z.inPos, z.outPos, z.stored = z.inPos+n, z.outPos+n, z.stored-n
	z.inBlock = z.stored > 0
	return nil
}

// unloadBytes hands the whole bytes in the bit buffer back to the input.
func (z *Reader) unloadBytes() {
	z.inPos -= int(z.bitCount / 8)
	z.bitCount %= 8
	z.bits &= 1<<z.bitCount - 1
}

// stage makes sure of inputSlack bytes of input, which are zeros past the end of the stream.
func (z *Reader) stage() error {
	if z.inEnd-z.inPos >= inputSlack || z.source == nil {
		return nil
	}
	z.unloadBytes()
	z.inPos, z.inEnd = 0, copy(z.input[:], z.input[z.inPos:z.inEnd])
	n, err := io.ReadFull(z.source, z.input[z.inEnd:inputSize-inputSlack])
	z.inEnd += n
	clear(z.input[z.inEnd:][:inputSlack])
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		z.source, err = nil, nil
	}
	return err
}

// refill tops the bit buffer up to at least 56 bits, with no branch. The bits above the count are
// real input too, so loading them again changes nothing.
func (z *Reader) refill(bits uint64, count uint, pos int) (uint64, uint, int) {
	at := pos & (inputSize - 1)
	return bits | binary.LittleEndian.Uint64(z.input[at:at+8])<<(count&63), count | 56, pos + int(^count>>3&7)
}

func (z *Reader) take(n uint) int {
	z.bits, z.bitCount, z.inPos = z.refill(z.bits, z.bitCount, z.inPos)
	value := z.bits & (1<<n - 1)
	z.bits, z.bitCount = z.bits>>n, z.bitCount-n
	return int(value)
}

func (z *Reader) startBlock() error {
	z.last, z.inBlock, z.stored = z.take(1) == 1, true, -1
	var lengths [288 + 32]uint8
	switch z.take(2) {
	case 0:
		z.take(z.bitCount % 8)
		if z.stored = z.take(16); z.stored != z.take(16)^0xffff {
			return Error("a stored block has two lengths")
		}
		z.unloadBytes()
		return nil
	case 1:
		if z.fixedTables {
			return nil
		}
		symbol := 0
		for _, run := range [...]struct{ end, length int }{{144, 8}, {256, 9}, {280, 7}, {288, 8}, {320, 5}} {
			for ; symbol < run.end; symbol++ {
				lengths[symbol] = uint8(run.length)
			}
		}
		z.fixedTables = true
		return z.buildTables(lengths[:288], lengths[288:])
	case 2:
		z.fixedTables = false
		literals, distances := 257+z.take(5), 1+z.take(5)
		if !z.readLengths(lengths[:literals+distances]) {
			return Error("a block's code lengths are invalid")
		}
		return z.buildTables(lengths[:literals], lengths[literals:][:distances])
	}
	return Error("a block is of no known type")
}

// readLengths reads the code lengths of a block, which have a Huffman code of their own.
func (z *Reader) readLengths(lengths []uint8) bool {
	const rootBits = 7
	order := [...]uint8{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}
	var metaLengths [len(order)]uint8
	for _, symbol := range order[:4+z.take(4)] {
		metaLengths[symbol] = uint8(z.take(3))
	}
	meta := &z.distances // Free until the real one is built.
	if !meta.build(metaLengths[:], rootBits, plainEntry) {
		return false
	}
	for i := 0; i < len(lengths); {
		e := meta[z.bits%(1<<rootBits)] // The last take left more than enough bits.
		z.take(uint(e & 63))
		length, repeat := uint8(0), 1
		switch symbol := e >> 16; {
		case e == badCode, symbol == 16 && i == 0:
			return false
		case symbol == 16:
			length, repeat = lengths[i-1], 3+z.take(2)
		case symbol == 17:
			repeat = 3 + z.take(3)
		case symbol == 18:
			repeat = 11 + z.take(7)
		default:
			length = uint8(symbol)
		}
		if i+repeat > len(lengths) {
			return false
		}
		for end := i + repeat; i < end; i++ {
			lengths[i] = length
		}
	}
	return true
}

func (z *Reader) buildTables(literals, distances []uint8) error {
	if !z.literals.build(literals, literalBits, literalEntry) || !z.distances.build(distances, distanceBits, distanceEntry) {
		return Error("a block's Huffman code is invalid")
	}
	z.literals.pairLiterals()
	return nil
}
