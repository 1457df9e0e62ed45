package suite

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/mesh"
	"github.com/trigon/trigon/pipeline"
	"github.com/trigon/trigon/scene"
)

// A surface sums up which way some triangles face. Its sums do not depend on the triangles' order, and hardly on
// how polygons were cut into them. They are taken with the model's bounds centred and scaled to a diagonal of 1.
type surface struct {
	Name string `json:"name"`

	// Turning a triangle over leaves these two as they are,
	Area   float64   `json:"area"`
	Centre geom.Vec3 `json:"centre"` // of the area
	// and negates its share of these two.
	Normal geom.Vec3 `json:"normal"` // the sum of the areas along their normals, which is zero for a solid
	Volume float64   `json:"volume"` // of the cones to the origin, which is zero for a flat model

	Miswound int `json:"miswound,omitempty"` // edges between triangles that face opposite ways
}

const (
	maxSurfaces = 200 // so that a record stays small
	otherParts  = "the other parts"
)

// measureSurfaces returns a surface for each name that the scene's parts have.
func measureSurfaces(s *scene.Scene, names partNames, bounds geom.Box) (surfaces []surface) {
	scale := 1 / max(bounds.Size().Length(), 1e-100)
	root := geom.Scale(geom.Vec3{scale, scale, scale}).Mul(geom.Translate(bounds.Center().Scale(-1)))
	places, miswound := map[string]int{}, map[*pipeline.Mesh]int{}
	for node, world := range s.Nodes() {
		for i, part := range node.Parts {
			name := names.of(node, i)
			if _, known := places[name]; !known && len(surfaces) >= maxSurfaces {
				name = otherParts
			}
			if _, known := places[name]; !known {
				places[name], surfaces = len(surfaces), append(surfaces, surface{Name: name})
			}
			if _, known := miswound[part.Mesh]; !known {
				miswound[part.Mesh] = mesh.Inspect(part.Mesh).MiswoundEdges
			}
			surfaces[places[name]].add(measure(part.Mesh, root.Mul(world), miswound[part.Mesh]))
		}
	}
	for i := range surfaces {
		surfaces[i].round()
	}
	return surfaces
}

func measure(m *pipeline.Mesh, transform geom.Mat4, miswound int) surface {
	s, positions := surface{Miswound: miswound}, m.Vertices().Positions
	if m.Topology() != pipeline.Triangles {
		return s
	}
	half := math.Copysign(.5, transform.Determinant()) // A mirror keeps the front in front.
	for i := range m.Len() {
		corner := func(c int) geom.Vec3 { return transform.Point(geom.Widen(positions[m.Vertex(i, c)])) }
		a, b, c := corner(0), corner(1), corner(2)
		normal := b.Sub(a).Cross(c.Sub(a)).Scale(half)
		if area := normal.Length(); area < math.MaxFloat64 {
			s.Area, s.Centre = s.Area+area, s.Centre.Add(a.Add(b).Add(c).Scale(area))
			s.Normal, s.Volume = s.Normal.Add(normal), s.Volume+normal.Dot(a)
		}
	}
	if s.Area > 0 {
		s.Centre, s.Volume = s.Centre.Scale(1/(3*s.Area)), s.Volume/3
	}
	return s
}

func (s *surface) add(t surface) {
	if area := s.Area + t.Area; area > 0 {
		s.Area, s.Centre = area, s.Centre.Scale(s.Area/area).Add(t.Centre.Scale(t.Area/area))
	}
	s.Normal, s.Volume, s.Miswound = s.Normal.Add(t.Normal), s.Volume+t.Volume, s.Miswound+t.Miswound
}

// round keeps seven digits, and drops what is left of sums that cancel.
func (s *surface) round() {
	for _, x := range []*float64{&s.Area, &s.Centre[0], &s.Centre[1], &s.Centre[2], &s.Normal[0], &s.Normal[1], &s.Normal[2], &s.Volume} {
		if *x, _ = strconv.ParseFloat(strconv.FormatFloat(*x, 'g', 7, 64), 64); math.Abs(*x) < 1e-12*s.Area {
			*x = 0
		}
	}
}

// facing returns the signed sums on one scale, whatever the surface's size and place.
func (s surface) facing() (normal geom.Vec3, volume float64) {
	const cubeLike = 15 // gives a cube about 1, as a flat sheet has in its normal
	aboutCentre := s.Volume - s.Normal.Dot(s.Centre)/3
	return s.Normal.Scale(1 / s.Area), cubeLike * aboutCentre / (s.Area * math.Sqrt(s.Area))
}

// A turn is what became of a surface's winding.
type turn int

const (
	unturned turn = iota
	partlyTurned
	insideOut
)

func (s surface) turnTo(now surface) turn {
	if s.Area == 0 || now.Area == 0 {
		return unturned
	}
	wasNormal, wasVolume := s.facing()
	nowNormal, nowVolume := now.facing()
	change := nowNormal.Sub(wasNormal).Length() + math.Abs(nowVolume-wasVolume)
	remainder := nowNormal.Add(wasNormal).Length() + math.Abs(nowVolume+wasVolume)
	reshaping := math.Abs(now.Area/s.Area-1) + now.Centre.Sub(s.Centre).Length()
	switch {
	case change > 1e-4 && remainder < change/10 && reshaping < .1:
		return insideOut
	// Moving vertices changes the signed sums too, but hardly ever without the others.
	case change > 1e-4+float64(1000*reshaping), now.Miswound != s.Miswound && reshaping < .01:
		return partlyTurned
	}
	return unturned
}

// windingChanges compares the surfaces that have kept their names, and then all together.
func windingChanges(was, now []surface) (changes []string) {
	var wasWhole, nowWhole surface
	for _, s := range was {
		wasWhole.add(s)
	}
	turned := map[turn][]string{}
	for _, s := range now {
		nowWhole.add(s)
		if at := indexOf(was, s.Name); at >= 0 && s.Area > 0 {
			turn := was[at].turnTo(s)
			turned[turn] = append(turned[turn], s.Name)
		}
	}
	switch whole := wasWhole.turnTo(nowWhole); {
	case whole == insideOut && (turned[unturned] == nil || turned[insideOut] == nil):
		turned = map[turn][]string{insideOut: {wholeModel}}
	case whole == partlyTurned && turned[insideOut] == nil && turned[partlyTurned] == nil:
		turned[partlyTurned] = []string{wholeModel}
	}
	if names := turned[insideOut]; names != nil {
		changes = append(changes, "turned inside out: "+someOf(names))
	}
	if names := turned[partlyTurned]; names != nil {
		changes = append(changes, "some triangles face the other way in "+someOf(names))
	}
	return changes
}

// presenceChanges names the parts that have come and gone, if the records name every part.
func presenceChanges(was, now []surface) (notes []string) {
	onlyIn := func(these, those []surface) (names []string) {
		for _, s := range these {
			if len(those) <= maxSurfaces && s.Name != wholeModel && s.Name != otherParts && indexOf(those, s.Name) < 0 {
				names = append(names, s.Name)
			}
		}
		return names
	}
	if names := onlyIn(was, now); names != nil {
		notes = append(notes, "gone from the model: "+someOf(names))
	}
	if names := onlyIn(now, was); names != nil {
		notes = append(notes, "new in the model: "+someOf(names))
	}
	return notes
}

func indexOf(surfaces []surface, name string) int {
	return slices.IndexFunc(surfaces, func(s surface) bool { return s.Name == name })
}

// someOf lists the first few.
func someOf(items []string) string {
	const shown = 5
	if len(items) > shown+1 {
		items = append(items[:shown:shown], fmt.Sprintf("and %d more", len(items)-shown))
	}
	return strings.Join(items, ", ")
}
