package obj

import (
	"bytes"

	"github.com/trigon/trigon/model/internal/surface"
	"github.com/trigon/trigon/model/internal/text"
)

// reserve sizes the lists of a large file from samples of it. The format
// states no counts, and lists that grew by copying would double the peak memory.
func (m *merger) reserve() {
	const probes, probeSize = 256, 512
	step := m.file.Size() / probes
	if step < 8*probeSize {
		return
	}
	var counts surface.Counts
	var b block
	buffer, sampled := make([]byte, probeSize), 1
	for i := range int64(probes) {
		if m.file.Fill(buffer, i*step) != nil {
			return // parsing meets the same fault
		}
		start, end := bytes.IndexAny(buffer, "\r\n"), bytes.LastIndexAny(buffer, "\r\n")
		if start < 0 || parse(&text.Piece{Data: buffer[start : end+1]}, &b) != nil {
			continue
		}
		counts.Add(&b.Batch, &b.faces)
		sampled += end - start
	}
	counts.Scale(1.1 * float64(m.file.Size()) / float64(max(sampled, probes*probeSize/2)))
	counts.Reserve(m.file, &m.lists, &m.faces)
	m.likelyVertices = max(counts.Points, counts.UVs)
}
