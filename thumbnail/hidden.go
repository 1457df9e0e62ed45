package thumbnail

import (
	"fmt"
	"math"

	"github.com/trigon/trigon/geom"
	"github.com/trigon/trigon/mesh"
	"github.com/trigon/trigon/pipeline"
)

// warnings says why a picture may show less than was expected, given what became of its triangles.
func (t take) warnings(stats pipeline.Stats) (warnings []string) {
	if hidden := t.cullingWarning(t.shot, t.Options); hidden != "" {
		warnings = append(warnings, hidden)
	} else if stats.Drawn == 0 && t.Turntable == 0 && t.Views == "" {
		warnings = append(warnings, "the picture is blank: the model is outside the camera's view, or is seen edge on")
	}
	if t.Lights == "file" && (t.Mode == Shaded || t.Mode == Edges) && t.unlighted() {
		warnings = append(warnings, "the file has no lights, so with --lights file its surfaces are black")
	}
	return warnings
}

// unlighted reports whether some surface needs a light, and the file has none.
func (st *stage) unlighted() (needed bool) {
	for node := range st.scene.Nodes() {
		if node.Light != nil {
			return false
		}
		for _, part := range node.Parts {
			needed = needed || part.Mesh.Topology() == pipeline.Triangles && (part.Material == nil || !part.Material.Unlit)
		}
	}
	return needed
}

// cullingWarning says so if culling hides most of the model, and is otherwise empty.
func (st *stage) cullingWarning(s shot, o Options) string {
	// A closed surface hides exactly half of its area, and shows all of its shape.
	const most = .75
	const advice = "--cull none draws both sides, and --mode winding shows which is which"
	if o.Mode == Winding || o.Mode == Wireframe || o.Turntable > 0 || o.Cull == "none" {
		return ""
	}
	if share := st.hiddenShare(s, o, surveyed); !(share > most) {
		if share > 0 && st.cullsMiswound(o) {
			return "culling leaves holes where triangles are wound against their neighbours: " + advice
		}
		return ""
	}
	share := st.hiddenShare(s, o, math.MaxInt)
	if !(share > most) {
		return ""
	}
	return fmt.Sprintf("culling hides %.0f%% of the surface in view: %s", 100*share, advice)
}

// cullsMiswound reports whether over a tenth of the culled triangles' edges are between opposite windings.
// That is a slip of meshes made by hand, so only small models pay for the search.
func (st *stage) cullsMiswound(o Options) bool {
	const small = 5000
	if st.primitives[pipeline.Triangles] > small {
		return false
	}
	var miswound, edges int
	for part := range st.scene.Instances(st.root) {
		if o.Cull != "" || part.Material != nil && !part.Material.DoubleSided {
			found := mesh.Inspect(part.Mesh)
			if found.BranchedEdges == 0 { // or some are the two sides of one sheet
				miswound += found.MiswoundEdges
			}
			edges += 3 * part.Mesh.Len() / 2
		}
	}
	return 10*miswound > edges
}

// hiddenShare returns the part of the projected area that is culled, judged by about so many triangles.
func (st *stage) hiddenShare(s shot, o Options, about int) float64 {
	var hidden, total float64
	for f := range st.facets(about) {
		inFront, box := true, geom.EmptyBox()
		for i, corner := range f.corners {
			corner = s.view.Point(corner)
			inFront = inFront && corner[2] < 0
			f.corners[i] = s.projection.Point(corner)
			box = box.Include(f.corners[i])
		}
		if !inFront || max(box.Min[0], box.Min[1]) > 1 || min(box.Max[0], box.Max[1]) < -1 {
			continue
		}
		signed := f.area()[2]
		area, front := math.Abs(signed), signed > 0 == (o.FrontFace == "ccw")
		total += area
		if front && o.Cull == "front" || !front && (o.Cull == "back" || o.Cull == "" && f.oneSided) {
			hidden += area
		}
	}
	return hidden / total
}
