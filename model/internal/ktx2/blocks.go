package ktx2

import "image"

// A block is 4x4 texels, row by row, each with red in its low byte.
type block = [16]uint32

// A blockGrid is an image's size in pixels. Its last blocks may overhang.
type blockGrid struct{ width, height int }

func (g blockGrid) columns() int { return (g.width + 3) / 4 }
func (g blockGrid) rows() int    { return (g.height + 3) / 4 }

// assemble asks for every block in reading order, and returns the image.
func (g blockGrid) assemble(decode func(column, row int, texels *block) error) (*image.NRGBA, error) {
	img := image.NewNRGBA(image.Rect(0, 0, g.width, g.height))
	var texels block
	for row := range g.rows() {
		for column := range g.columns() {
			if err := decode(column, row, &texels); err != nil {
				return nil, err
			}
			width := min(4, g.width-4*column)
			for y := range min(4, g.height-4*row) {
				at, line := (4*row+y)*img.Stride+16*column, texels[4*y:][:4]
				if width == 4 {
					dst := img.Pix[at : at+16 : at+16]
					le.PutUint32(dst, line[0])
					le.PutUint32(dst[4:], line[1])
					le.PutUint32(dst[8:], line[2])
					le.PutUint32(dst[12:], line[3])
					continue
				}
				for x, texel := range line[:width] {
					le.PutUint32(img.Pix[at+4*x:], texel)
				}
			}
		}
	}
	return img, nil
}
