package text

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
	"strings"
)

// maxDigits is how many decimal digits always fit an int64.
const maxDigits = 18

// powers are those of ten that float64 holds exactly.
var powers = [...]float64{
	1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
	1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
}

var shifts = [...]int64{1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8}

// leadingDigits returns the number that up to eight digits at the start of data spell, and their count.
// It handles all eight at once, since a loop would mispredict its end in every number.
func leadingDigits(data []byte) (value int64, count int) {
	const ones = 0x0101010101010101
	word := binary.LittleEndian.Uint64(data) ^ '0'*ones
	count = bits.TrailingZeros64((word+0x76*ones|word)&(0x80*ones)) >> 3
	word <<= uint(64 - 8*count)
	word = word * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	word = word * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return int64(word * (10000<<32 + 1) >> 32), count
}

// Float reads the line's next word as a number, or stays before it and returns
// false. Up to 15 digits are rounded correctly, and more to within two units
// of float64's last place.
func (s *Scanner) Float() (float64, bool) {
	data, i := s.Data, s.At
	for i < len(data) && data[i] == ' ' {
		i++
	}
	if i >= len(data) {
		return s.unusualFloat()
	}
	var sign uint64
	if data[i] == '-' {
		sign = 1
	}
	i += int(sign)

	var mantissa int64
	start := i
	for ; i < len(data) && data[i]-'0' <= 9; i++ {
		mantissa = mantissa*10 + int64(data[i]-'0')
	}
	digits, exponent := i-start, 0
	if i < len(data) && data[i] == '.' {
		i++
		for count := 8; count == 8; i += count {
			if i+8 > len(data) {
				return s.unusualFloat()
			}
			var value int64
			value, count = leadingDigits(data[i:])
			mantissa = mantissa*shifts[count] + value
			exponent -= count
		}
		digits -= exponent
	}
	if i+4 < len(data) && data[i]|0x20 == 'e' && (data[i+1]-'+')&^2 == 0 && data[i+2]-'0' <= 9 && data[i+3]-'0' <= 9 {
		power, direction := int(data[i+2]-'0')*10+int(data[i+3]-'0'), ','-int(data[i+1]) // the comma lies between + and -
		if i += 4; data[i]-'0' <= 9 {
			power = power*10 + int(data[i]-'0')
			i++
		}
		exponent += direction * power
	}
	if i >= len(data) || data[i] > ' ' || digits == 0 || digits > maxDigits || exponent <= -len(powers) || exponent >= len(powers) {
		return s.unusualFloat()
	}
	s.At = i
	value := float64(mantissa)
	if exponent <= 0 {
		value /= powers[-exponent]
	} else {
		value *= powers[exponent]
	}
	return math.Float64frombits(math.Float64bits(value) | sign<<63), true
}

// unusualFloat reads what Float's fast path does not: long numbers, decimal
// commas, commas between numbers, Fortran's exponents and each C library's NaN.
func (s *Scanner) unusualFloat() (float64, bool) {
	if !s.More() {
		return 0, false
	}
	start := s.At
	word := s.Word()
	if comma := bytes.IndexByte(word, ','); comma >= 0 && (comma == len(word)-1 || bytes.IndexByte(word[:comma], '.') >= 0 && bytes.IndexByte(word[comma:], '.') >= 0) {
		word, s.At = word[:comma], start+comma+1
	} else if hash := bytes.IndexByte(word, '#'); hash > 0 && !isNaN(word) {
		word, s.At = word[:hash], start+hash
	}
	var buffer [64]byte
	plain := append(buffer[:0], word...)
	for i, c := range plain {
		switch c {
		case ',':
			plain[i] = '.'
		case 'd', 'D':
			plain[i] = 'e'
		}
	}
	if value, err := strconv.ParseFloat(string(plain), 64); err == nil || math.IsInf(value, 0) {
		return value, true
	}
	if isNaN(word) {
		return math.NaN(), true
	}
	s.At = start
	return 0, false
}

func isNaN(word []byte) bool {
	spelling := strings.ToLower(strings.TrimLeft(string(word[:min(len(word), 8)]), "+-"))
	return strings.HasPrefix(spelling, "nan") || strings.HasPrefix(spelling, "1.#") || strings.HasPrefix(spelling, "1,#")
}

// Floats reads as many numbers as the line has and values holds, and returns their count.
func (s *Scanner) Floats(values []float64) int {
	for i := range values {
		if s.At < len(s.Data) && isLineEnd(s.Data[s.At]) {
			return i
		}
		value, ok := s.Float()
		if !ok {
			return i
		}
		values[i] = value
	}
	return len(values)
}

// Digits reads the whole number that starts exactly at the scanner's place, whatever follows it.
func (s *Scanner) Digits() (int64, bool) {
	data, i := s.Data, s.At
	if i+8 <= len(data) {
		if value, count := leadingDigits(data[i:]); 0 < count && count < 8 {
			s.At = i + count
			return value, true
		}
	}
	sign := int64(1)
	if i < len(data) && (data[i] == '-' || data[i] == '+') {
		sign = ',' - int64(data[i])
		i++
	}
	var value int64
	start := i
	for ; i < len(data) && data[i]-'0' <= 9; i++ {
		value = value*10 + int64(data[i]-'0')
	}
	if i == start || i-start > maxDigits {
		return 0, false
	}
	s.At = i
	return sign * value, true
}

// Int reads the line's next word as a whole number, or stays before it and returns false.
func (s *Scanner) Int() (int64, bool) {
	s.More()
	start := s.At
	if value, ok := s.Digits(); ok && (s.At == len(s.Data) || s.Data[s.At] <= ' ' || s.Data[s.At] == '#') {
		return value, true
	}
	s.At = start
	return 0, false
}
