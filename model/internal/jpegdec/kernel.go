//go:build kernel

package jpegdec

import "github.com/trigon/trigon/internal/lane"

// butterflies is the eight-point inverse transform of Arai, Agui and Nakajima, without its scale factors.
func butterflies(f [8]float32) [8]float32 {
	const root2, twiceCos, twiceSin = 1.414213562, 1.847759065, 0.765366865 // of pi/8
	sum04, difference04, sum26 := f[0]+f[4], f[0]-f[4], f[2]+f[6]
	turned26 := (f[2]-f[6])*root2 - sum26
	even0, even1, even2, even3 := sum04+sum26, difference04+turned26, difference04-turned26, sum04-sum26

	sum17, difference17, sum53, difference53 := f[1]+f[7], f[1]-f[7], f[5]+f[3], f[5]-f[3]
	odd0 := sum17 + sum53
	odd1 := difference17*twiceCos - difference53*twiceSin - odd0
	odd2 := (sum17-sum53)*root2 - odd1
	odd3 := difference17*twiceSin + difference53*twiceCos - odd2
	return [8]float32{even0 + odd0, even1 + odd1, even2 + odd2, even3 + odd3, even3 - odd3, even2 - odd2, even1 - odd1, even0 - odd0}
}

// inverseDCT turns a group's coefficients into 8-bit samples, with four rows to a word.
//
//trigon:kernel
func inverseDCT(samples *[groupWords]int32, work *[64 * groupBlocks]float32, coefficients *group, steps *[64]float32) {
	for y := 0; y < 8; y++ {
		for i := range lane.Range(groupBlocks) {
			var row [8]float32
			for half := range 2 {
				for x := range 4 {
					at := 8*y + 4*half + x
					row[4*half+x] = float32(coefficients[at*groupBlocks+i]) * steps[at]
				}
			}
			row = butterflies(row)
			for half := range 2 {
				for x := range 4 {
					work[(8*y+4*half+x)*groupBlocks+i] = row[4*half+x]
				}
			}
		}
	}
	for x := 0; x < 8; x++ {
		for i := range lane.Range(groupBlocks) {
			var column [8]float32
			for half := range 2 {
				for y := range 4 {
					column[4*half+y] = work[((4*half+y)*8+x)*groupBlocks+i]
				}
			}
			column = butterflies(column)
			for half := range 2 {
				var word int32
				for y := range 4 {
					word = word<<8 | lane.Round(lane.Clamp(column[4*half+y]+128, 0, 255))
				}
				samples[(8*half+x)*groupBlocks+i] = word
			}
		}
	}
}

// spread puts four rows of samples in the order of the pixels, repeating those of a subsampled channel.
//
//trigon:kernel
func spread(band, samples, columns []int32) {
	for i := range lane.Range(len(band)) {
		band[i] = samples[columns[i]]
	}
}

// convertLine writes a row of opaque pixels, with red in the low byte.
//
//trigon:kernel
func convertLine(pixels []uint32, in *line, width int) {
	for i := range lane.Range(width) {
		color := lane.Vec3{X: in.sample(0, i), Y: in.sample(1, i), Z: in.sample(2, i)}
		var rgb [3]float32
		for c := range 3 {
			rgb[c] = lane.Clamp(lane.Vec(in.matrix[c]).Dot(color)+in.offset, 0, 255)
		}
		if in.black != 0 {
			white := (in.sample(3, i) + 128) / 255
			for c := range 3 {
				rgb[c] *= white
			}
		}
		pixels[i] = uint32(lane.Round(rgb[0])|lane.Round(rgb[1])<<8|lane.Round(rgb[2])<<16) | 0xff000000
	}
}

// sample returns a channel's value at a pixel, from -128 to 127.
func (in *line) sample(channel, i int) float32 {
	return float32(in.bands[channel][i]*in.lifts[channel]>>24&255 - 128)
}
