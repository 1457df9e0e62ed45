package pipeline

// SetWaveSize makes the bins fill up early, as they would with millions of triangles.
func (f *Frame) SetWaveSize(entries int64) { f.geometry.waveSize = entries }
