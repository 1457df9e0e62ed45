package suite

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/thumbnail"
)

const (
	recordKey = "trigon:golden" // of the PNG's text chunk
	// recordFormat rises only if a field changes its meaning. Readers pass over fields that they do not know.
	recordFormat = 1
)

// A record is what a golden says of itself, beside its pixels.
type record struct {
	Format   int              `json:"format"`
	Version  string           `json:"version"` // of Trigon
	Options  string           `json:"options"` // as flags
	Camera   thumbnail.Camera `json:"camera"`
	Min      geom.Vec3        `json:"min"` // of the model's bounds
	Max      geom.Vec3        `json:"max"`
	Surfaces []surface        `json:"surfaces"`
}

var errNoRecord = errors.New("the golden does not say where its model stood: it was not made by render test, or a PNG optimiser stripped its text")

func (r *record) bounds() geom.Box { return geom.Box{Min: r.Min, Max: r.Max} }

func (r *record) text() (map[string]string, error) {
	data, err := json.Marshal(r)
	return map[string]string{recordKey: string(data)}, err
}

func parseRecord(text map[string]string) (*record, error) {
	data, found := text[recordKey]
	if !found {
		return nil, errNoRecord
	}
	r := new(record)
	switch err := json.Unmarshal([]byte(data), r); { // It fills in what it can.
	case r.Format > recordFormat:
		return nil, fmt.Errorf("the golden's record has format %d, and this release reads format %d: upgrade Trigon", r.Format, recordFormat)
	case err != nil || r.Format < 1 || r.bounds().Empty():
		return nil, errors.New("the golden's record of its model is damaged")
	}
	return r, nil
}

// hiddenChanges returns what became of the model that its picture may not show.
func (r *record) hiddenChanges(now *record, t Tolerance) (changes []string) {
	if t.PixelsOnly {
		return nil
	}
	if change := boundsChange(r.bounds(), now.bounds(), t.maxMove()); change != "" {
		changes = append(changes, change)
	}
	// The camera turns with a flat model, and with a file's up axis. Only this release is known to aim it alike.
	const turned = 1e-3
	if r.Options == now.Options && r.Version == now.Version &&
		max(r.Camera.Forward.Sub(now.Camera.Forward).Length(), r.Camera.Up.Sub(now.Camera.Up).Length()) > turned {
		changes = append(changes, fmt.Sprintf("the model was turned: the camera looked along %s with %s up, and now along %s with %s up",
			point(r.Camera.Forward, 1), point(r.Camera.Up, 1), point(now.Camera.Forward, 1), point(now.Camera.Up, 1)))
	}
	return append(changes, windingChanges(r.Surfaces, now.Surfaces)...)
}

// boundsChange tells a move from a rescaling from any other change. slack is a share of the diagonal.
func boundsChange(was, now geom.Box, slack float64) string {
	size := was.Size().Length()
	near := func(a, b geom.Vec3, size float64) bool {
		d := a.Sub(b)
		return max(d[0], d[1], d[2], -d[0], -d[1], -d[2]) <= slack*size
	}
	scale := now.Size().Length() / size
	switch {
	case near(was.Min, now.Min, size) && near(was.Max, now.Max, size):
		return ""
	case near(was.Size(), now.Size(), size):
		return "the model was moved by " + point(now.Center().Sub(was.Center()), size)
	case scale > 0 && near(was.Size(), now.Size().Scale(1/scale), size):
		return fmt.Sprintf("the model was rescaled by %.5g, from a size of %s to %s", scale, point(was.Size(), size), point(now.Size(), scale*size))
	}
	return fmt.Sprintf("the model's bounds changed, from %s..%s to %s..%s", point(was.Min, size), point(was.Max, size), point(now.Min, size), point(now.Max, size))
}

// point prints a vector without what is mere rounding in a model of that size.
func point(v geom.Vec3, size float64) string {
	unit := geom.Pow(10, math.Floor(geom.Log(max(size, 1e-30))/math.Ln10)-5)
	for i := range v {
		if v[i] = math.Round(v[i]/unit) * unit; v[i] == 0 {
			v[i] = 0 // not -0
		}
	}
	return fmt.Sprintf("(%.12g, %.12g, %.12g)", v[0], v[1], v[2])
}

// partChanges names the parts whose geometry changed, where others' did not. The changed pixels
// alone may point elsewhere, since a part's shadow falls on its neighbours.
func (r *record) partChanges(now *record) []string {
	inFile := func(r *record, s surface) (area float64, centre geom.Vec3) {
		size := r.bounds().Size().Length()
		return float64(s.Area * size * size), s.Centre.Scale(size).Add(r.bounds().Center())
	}
	var changes []string
	size, kept := r.bounds().Size().Length(), false
	for _, s := range now.Surfaces {
		at := indexOf(r.Surfaces, s.Name)
		if at < 0 || s.Area == 0 {
			continue
		}
		wasArea, wasCentre := inFile(r, r.Surfaces[at])
		area, centre := inFile(now, s)
		switch move := centre.Sub(wasCentre); {
		case math.Abs(area/wasArea-1) > 1e-4:
			changes = append(changes, s.Name+" has another shape or size")
		case move.Length() > defaultMaxMove*size:
			changes = append(changes, s.Name+" moved by "+point(move, size))
		default:
			kept = true
		}
	}
	if !kept || changes == nil {
		return nil
	}
	return []string{someOf(changes)}
}

// areaChange tells of faces that were lost or added within the same bounds, which nothing else would name.
func (r *record) areaChange(now *record) []string {
	area := func(r *record) (sum float64) {
		for _, s := range r.Surfaces {
			sum += s.Area
		}
		return sum
	}
	growth := float64(area(now)/area(r)) - 1
	if area(r) == 0 || math.Abs(growth) <= 1e-4 || boundsChange(r.bounds(), now.bounds(), 1e-5) != "" {
		return nil
	}
	return []string{fmt.Sprintf("the model's surface area changed by %+.3g%%", 100*growth)}
}

// circumstances returns what else differs from when the golden was made, to explain a failure.
func (r *record) circumstances(now *record) (notes []string) {
	notes = append(r.partChanges(now), presenceChanges(r.Surfaces, now.Surfaces)...)
	if notes == nil {
		notes = r.areaChange(now)
	}
	if r.Options != now.Options {
		flags := func(options string) string { return cmp.Or(options, "no options") }
		notes = append(notes, fmt.Sprintf("the golden was drawn with %s, and this picture with %s", flags(r.Options), flags(now.Options)))
	}
	if r.Version != now.Version {
		notes = append(notes, fmt.Sprintf("the golden was made by Trigon %s, and this is %s: the change of version may be the cause", r.Version, now.Version))
	}
	return notes
}
