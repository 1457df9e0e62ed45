package ply

import (
	"fmt"

	"github.com/trigon/trigon/model/internal/text"
)

// readText takes a record from each line. A record may run over several
// lines, and numbers that the header does not declare may follow it.
func (r *reader) readText() error {
	elements := r.elements
	toCome, consume := elements[0].count, r.consumers[elements[0]]
	var rec record
	var carried []float64
	var need int
	err := text.Rows(r.File, r.size, func(row []float64) (err error) {
		if len(carried) > 0 {
			if carried = append(carried, row...); len(carried) < need {
				return nil
			}
			row = carried
		}
		if need, err = rec.layOut(elements[0], row); err != nil {
			return err
		}
		if len(row) < need {
			carried = append(carried[:0], row...)
			return nil
		}
		if len(carried) > 0 && len(row) > need {
			return fmt.Errorf("the line before this one has too few numbers for the element %q", elements[0].name)
		}
		carried = carried[:0]
		if consume != nil {
			if err := consume(&rec, toCome); err != nil {
				return err
			}
		}
		if toCome--; toCome == 0 {
			if elements = elements[1:]; len(elements) == 0 {
				return text.ErrEnough
			}
			toCome, consume = elements[0].count, r.consumers[elements[0]]
		}
		return nil
	})
	if err == nil && len(elements) > 0 {
		return r.cutOff(elements[0], toCome)
	}
	return err
}

// layOut finds the properties in a row. It returns how many numbers they take, as far as the row tells.
func (r *record) layOut(e *element, row []float64) (need int, _ error) {
	r.numbers, r.starts = row, r.starts[:0]
	for i := range e.properties {
		r.starts = append(r.starts, need)
		if e.properties[i].isList() && need < len(row) {
			length, ok := text.Count(row[need])
			if !ok {
				return 0, badLength(row[need])
			}
			need += min(length, len(row)+1<<20)
		}
		need++
	}
	return need, nil
}

func badLength(number float64) error {
	return fmt.Errorf("%g is no length of a list; the header may not match the data", number)
}
