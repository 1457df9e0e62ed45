//go:build kernel

package lane

// The sRGB curves are minimax polynomials. Decoding is off by at most 0.06 of an
// 8-bit step and encoding by 0.09, so every 8-bit value survives the round trip.

// DecodeSRGB converts an sRGB channel, 0 to 255, to linear light, 0 to 1.
func DecodeSRGB(c float32) float32 {
	const k = 1. / 255
	curve := 0.00107940085 + c*(0.0276215925*k+c*(0.565396171*k*k+c*(0.515770612*k*k*k-c*(0.10986779*k*k*k*k))))
	return Select(c < 10.5, c*(k/12.92), curve)
}

// EncodeSRGB converts linear light, 0 to 1, to an sRGB channel, 0 to 255.
func EncodeSRGB(c float32) float32 {
	const k = 255
	s := Sqrt(c)
	curve := -0.0399812787*k + s*(1.51483215*k) + c*(-1.38018595*k+s*(1.96660995*k)+c*(-1.5444083*k+s*(0.483133431*k)))
	return Select(c < 0.0031308, c*(12.92*k), curve)
}

// RGBA8 packs a colour and an alpha, each 0 to 1, as the bytes of an image.NRGBA's pixel.
func RGBA8(c Vec3, alpha float32, srgb bool) int32 {
	if srgb {
		c = Vec3{EncodeSRGB(c.X), EncodeSRGB(c.Y), EncodeSRGB(c.Z)}
	} else {
		c = c.Scale(255)
	}
	// Adding 2^23 rounds, and leaves the byte at the bottom.
	return Bits(c.X+0x1p23)&0xff | Bits(c.Y+0x1p23)<<8 | Bits(c.Z+0x1p23)<<16 | Bits(alpha*255+0x1p23)<<24
}
