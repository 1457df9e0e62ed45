package geom

// BatchSize is the most fragments that are shaded together.
const BatchSize = 256

// Lanes holds one number for each fragment of a batch.
type Lanes [BatchSize]float32

// Rows is a matrix as the vector kernels take it: by rows, in single precision.
type Rows [4][4]float32

// Rows returns m rounded for the vector kernels.
func (m *Mat4) Rows() (rows Rows) {
	for r := range rows {
		rows[r] = [4]float32{float32(m[r]), float32(m[4+r]), float32(m[8+r]), float32(m[12+r])}
	}
	return rows
}
