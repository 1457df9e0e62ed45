package meshopt

import (
	"fmt"
	"math"
	"math/bits"
)

// chooseFilter returns the function that undoes f's filter in place, or nil for none.
// The filters round as the reference decoder does, and convert each product so
// that no CPU fuses it with a sum.
func chooseFilter(f Format) (func([]byte), error) {
	switch {
	case f.Filter == "" || f.Filter == "NONE":
		return nil, nil
	case f.Filter == "OCTAHEDRAL" && f.Stride == 4:
		return octahedral8, nil
	case f.Filter == "OCTAHEDRAL" && f.Stride == 8:
		return octahedral16, nil
	case f.Filter == "QUATERNION" && f.Stride == 8:
		return quaternion, nil
	case f.Filter == "EXPONENTIAL":
		return exponential, nil
	case f.Filter == "COLOR" && f.Stride == 4:
		return color8, nil
	case f.Filter == "COLOR" && f.Stride == 8:
		return color16, nil
	}
	return nil, fmt.Errorf("filter %q with byteStride %d is invalid", f.Filter, f.Stride)
}

// scaled returns v*scale, rounded to even, in its low 16 bits. Unlike a
// conversion, the sum gives the same low bits on every CPU for NaN too.
func scaled(v, scale float32) uint32 {
	return math.Float32bits(float32(v*scale) + 3<<22)
}

func sqrt(v float32) float32 { return float32(math.Sqrt(float64(v))) }

// unfold takes a point of the flattened octahedron back to three dimensions.
// It does not branch, as the signs are hard to predict.
func unfold(u, v, one int32) (x, y, z float32) {
	signU, signV := u>>31, v>>31
	w := one - (u ^ signU - signU) - (v ^ signV - signV)
	fold := w & (w >> 31)
	return float32(u + (fold ^ signU - signU)), float32(v + (fold ^ signV - signV)), float32(w)
}

func squaredLength(x, y, z float32) float32 {
	return float32(x*x) + (float32(y*y) + float32(z*z))
}

//go:generate go run ../../../../internal/kernelgen

// octahedral8 takes one block.
func octahedral8(data []byte) {
	var elements [maxBlock]int32
	n := len(data) / 4
	for i := range elements[:n] {
		elements[i] = int32(le.Uint32(data[4*i : 4*i+4 : 4*i+4]))
	}
	unfoldBytes(elements[:])
	for i, e := range elements[:n] {
		put32(data, 4*i, uint32(e))
	}
}

func signed16(b []byte) int32 { return int32(int16(le.Uint16(b))) }

func octahedral16(data []byte) {
	for ; len(data) >= 8; data = data[8:] {
		x, y, z := unfold(signed16(data), signed16(data[2:]), signed16(data[4:]))
		scale := math.MaxInt16 / sqrt(squaredLength(x, y, z))
		le.PutUint16(data, uint16(scaled(x, scale)))
		le.PutUint16(data[2:], uint16(scaled(y, scale)))
		le.PutUint16(data[4:], uint16(scaled(z, scale)))
	}
}

func quaternion(data []byte) {
	for ; len(data) >= 8; data = data[8:] {
		x, y, z := float32(signed16(data)), float32(signed16(data[2:])), float32(signed16(data[4:]))
		largest, one := int(data[6]&3), float32(signed16(data[6:])|3)
		w := sqrt(max(float32(2*one*one)-squaredLength(x, y, z), 0))
		scale := math.MaxInt16 / float32(math.Sqrt2) / one
		for i, v := range [...]float32{w, x, y, z} {
			le.PutUint16(data[(largest+i)&3*2:], uint16(scaled(v, scale)))
		}
	}
}

func exponential(data []byte) {
	for ; len(data) >= 4; data = data[4:] {
		v := int32(le.Uint32(data))
		power := math.Float32frombits(uint32(v>>24+127) << 23)
		le.PutUint32(data, math.Float32bits(power*float32(v<<8>>8)))
	}
}

// toRGBA converts from YCoCg. Alpha's highest set bit marks the precision.
func toRGBA(y, co, cg, alpha int32, full float32) [4]uint32 {
	top := int32(1)<<bits.Len32(uint32(alpha|1)) - 1
	scale := full / float32(top)
	return [4]uint32{
		scaled(float32(y+co-cg), scale),
		scaled(float32(y+cg), scale),
		scaled(float32(y-co-cg), scale),
		scaled(float32(alpha<<1&top|alpha&1), scale),
	}
}

func color8(data []byte) {
	for ; len(data) >= 4; data = data[4:] {
		for i, v := range toRGBA(int32(data[0]), int32(int8(data[1])), int32(int8(data[2])), int32(data[3]), math.MaxUint8) {
			data[i] = byte(v)
		}
	}
}

func color16(data []byte) {
	for ; len(data) >= 8; data = data[8:] {
		for i, v := range toRGBA(int32(le.Uint16(data)), signed16(data[2:]), signed16(data[4:]), int32(le.Uint16(data[6:])), math.MaxUint16) {
			le.PutUint16(data[2*i:], uint16(v))
		}
	}
}
