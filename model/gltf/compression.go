package gltf

import (
	"cmp"
	"maps"
	"slices"

	"github.com/trigon/trigon/internal/parallel"
)

// A task decodes one buffer view, which is already charged. It may run beside others.
type task func() error

// decompress decodes, in parallel, the compressed geometry that lies below roots.
func (l *loader) decompress(roots []ref) error {
	if !slices.ContainsFunc(l.doc.BufferViews, func(v bufferView) bool { return v.meshopt() != nil }) &&
		!slices.ContainsFunc(l.doc.Meshes, func(m mesh) bool { return slices.ContainsFunc(m.Primitives, isDraco) }) {
		return nil
	}
	var tasks []task
	add := func(t task, err error) error {
		if t != nil {
			tasks = append(tasks, t)
		}
		return err
	}
	var stated int64
	for _, p := range l.primitivesBelow(roots) {
		if a := find(l.doc.Accessors, p.Indices); a != nil {
			if stated += int64(a.Count) / 3; stated > l.Limits.Triangles {
				return l.TooManyPrimitives()
			}
		}
		if err := add(l.dracoTask(p)); err != nil {
			return l.within("Draco", err)
		}
		for _, r := range append([]ref{p.Indices}, slices.Sorted(maps.Values(p.Attributes))...) {
			if err := add(l.meshoptTask(r)); err != nil {
				return err
			}
		}
	}
	failures := make([]error, len(tasks))
	parallel.For(len(tasks), func(i int) { failures[i] = tasks[i]() })
	return cmp.Or(failures...)
}

func isDraco(p primitive) bool { return p.Extensions.Draco != nil }

// primitivesBelow lists, once each, the primitives that the visible nodes draw.
func (l *loader) primitivesBelow(roots []ref) (all []*primitive) {
	nodeSeen, meshSeen := make([]bool, len(l.doc.Nodes)), make([]bool, len(l.doc.Meshes))
	for queue := slices.Clone(roots); len(queue) > 0; queue = queue[1:] {
		n := find(l.doc.Nodes, queue[0])
		if n == nil || nodeSeen[queue[0].index()] || n.Extensions != nil && !n.Extensions.Visibility.Visible.or(true) {
			continue
		}
		nodeSeen[queue[0].index()] = true
		queue = append(queue, n.Children...)
		if m := find(l.doc.Meshes, n.Mesh); m != nil && !meshSeen[n.Mesh.index()] {
			meshSeen[n.Mesh.index()] = true
			for i := range m.Primitives {
				all = append(all, &m.Primitives[i])
			}
		}
	}
	return all
}

// find is lookUp with nil for a reference that leads nowhere.
func find[T any](list []T, r ref) *T {
	if r == none || r.index() >= len(list) {
		return nil
	}
	return &list[r.index()]
}

// addUnpackedBuffer charges decoded bytes, which then back accessors as a buffer's do.
func (l *loader) addUnpackedBuffer(bytes int64) error {
	l.credit += bytes
	return l.AddUnpacked(bytes)
}
