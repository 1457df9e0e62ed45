package pipeline

import "sync"

const drawsPerPage = 32

type drawPage [drawsPerPage]draw

// spareDrawPages lets the passes of one picture, each a Frame, use the same memory in turn.
var spareDrawPages = sync.Pool{New: func() any { return new(drawPage) }}

// A drawList is kept in pages: draws are large, and copying them as a slice grew cost more than drawing them.
type drawList struct {
	pages []*drawPage
	count int
}

func (l *drawList) at(i int) *draw { return &l.pages[uint(i)/drawsPerPage][uint(i)%drawsPerPage] }

// add returns a new, zero draw.
func (l *drawList) add() *draw {
	if l.count == len(l.pages)*drawsPerPage {
		l.pages = append(l.pages, spareDrawPages.Get().(*drawPage))
	}
	l.count++
	return l.at(l.count - 1)
}

// reset empties the list, and keeps one page.
func (l *drawList) reset() {
	for i, page := range l.pages {
		clear(page[:min(l.count-i*drawsPerPage, drawsPerPage)])
		if i > 0 {
			spareDrawPages.Put(page)
			l.pages[i] = nil
		}
	}
	l.pages, l.count = l.pages[:min(len(l.pages), 1)], 0
}
