package geom

import "sync"

// DecodeSRGB converts a colour channel from sRGB, 0 to 1, to linear light.
func DecodeSRGB(c float64) float64 {
	if c <= 0.04045 {
		return c / 12.92
	}
	return Pow((c+0.055)/1.055, 2.4)
}

// EncodeSRGB converts a colour channel from linear light to sRGB, 0 to 1.
func EncodeSRGB(c float64) float64 {
	if c <= 0.0031308 {
		return float64(c * 12.92)
	}
	return float64(1.055*Pow(c, 1/2.4)) - 0.055
}

// SRGBTable returns the linear value of each 8-bit sRGB value. The table is shared: do not change it.
func SRGBTable() *[256]float32 { return srgbTable() }

var srgbTable = sync.OnceValue(func() *[256]float32 {
	var table [256]float32
	for i := range table {
		table[i] = float32(DecodeSRGB(float64(i) / 255))
	}
	return &table
})
