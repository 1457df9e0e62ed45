package suite

import (
	"cmp"
	"fmt"
	"image"
	"maps"
	"slices"

	"github.com/trigon/trigon/golden"
	"github.com/trigon/trigon/scene"
	"github.com/trigon/trigon/thumbnail"
)

const wholeModel = "the model"

// partNames has, for messages, the name of each node that has parts. Records hold these too, so their wording is stored data.
type partNames map[*scene.Node]string

// nameParts calls a node by its own name, or else its nearest ancestor's, or else by its place among such nodes.
func nameParts(s *scene.Scene) partNames {
	names, seen := partNames{}, map[*scene.Node]bool{}
	var unnamed []*scene.Node
	var walk func(nodes []*scene.Node, inherited string)
	walk = func(nodes []*scene.Node, inherited string) {
		for _, node := range nodes {
			if seen[node] {
				continue
			}
			seen[node] = true
			name := cmp.Or(node.Name, inherited)
			if len(node.Parts) > 0 && name != "" {
				names[node] = fmt.Sprintf("node %.80q", name)
			} else if len(node.Parts) > 0 {
				unnamed = append(unnamed, node)
			}
			walk(node.Children, name)
		}
	}
	walk(s.Roots, "")
	if len(unnamed)+len(names) > 1 {
		for i, node := range unnamed {
			names[node] = fmt.Sprintf("unnamed node %d", i+1)
		}
	}
	return names
}

// of names one part of a node.
func (names partNames) of(node *scene.Node, part int) string {
	name, own := names[node], fmt.Sprintf("mesh %d", part+1)
	if m := node.Parts[part].Material; m != nil && m.Name != "" {
		own = fmt.Sprintf("material %.80q", m.Name)
	}
	switch {
	case len(node.Parts) == 1:
		return cmp.Or(name, wholeModel)
	case name == "":
		return own
	}
	return own + " of " + name
}

// blame says which parts cover the pixels that differ, the most first.
func blame(result *golden.Result, coverage *thumbnail.Coverage, names partNames) string {
	objects := map[thumbnail.Object]int{}
	for y := result.Bounds.Min.Y; y < result.Bounds.Max.Y; y++ {
		for x := result.Bounds.Min.X; x < result.Bounds.Max.X; x++ {
			if result.Differs(x, y) {
				objects[objectNear(coverage, x, y)]++
			}
		}
	}
	counts := map[string]int{}
	for object, count := range objects {
		name := "the background"
		if object.Node != nil {
			name = names.of(object.Node, object.Part)
		}
		counts[name] += count
	}
	ranked := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	for i, name := range ranked {
		ranked[i] = fmt.Sprintf("%s (%d)", name, counts[name])
	}
	return "the changed pixels show " + someOf(ranked)
}

// objectNear looks around a pixel too, since a smoothed edge colours pixels whose centres it misses.
func objectNear(coverage *thumbnail.Coverage, x, y int) thumbnail.Object {
	for _, step := range [...]image.Point{{0, 0}, {-1, 0}, {1, 0}, {0, -1}, {0, 1}} {
		if object, found := coverage.At(x+step.X, y+step.Y); found {
			return object
		}
	}
	return thumbnail.Object{}
}
