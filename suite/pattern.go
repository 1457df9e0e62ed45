package suite

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/trigon/trigon/batch"
)

// A pattern is a name, a folder or a glob, from the suite's folder and with slashes.
type pattern string

type patterns []pattern

func newPatterns(texts []string) patterns {
	list := make(patterns, len(texts))
	for i, text := range texts {
		list[i] = pattern(path.Clean(strings.ReplaceAll(text, `\`, "/")))
	}
	return list
}

// match reports whether the pattern gives the name, or a folder that it is in.
func (p pattern) match(name string) bool {
	for ; ; name = path.Dir(name) {
		if matched, _ := doublestar.Match(string(p), name); matched || string(p) == name {
			return true
		}
		if name == "." || !strings.Contains(name, "/") && p != "." {
			return false
		}
	}
}

func (list patterns) match(name string) bool {
	return slices.ContainsFunc(list, func(p pattern) bool { return p.match(name) })
}

// find returns the indices of the sorted models that match. It looks only at those that start as the
// pattern does, so that a file with a section for each model takes linear time.
func (p pattern) find(models []batch.Input) (found []int) {
	prefix := string(p)
	if wild := strings.IndexAny(prefix, "*?[{"); wild >= 0 {
		prefix = prefix[:wild]
	}
	prefix = strings.TrimRight(prefix, "./")
	i, _ := slices.BinarySearchFunc(models, prefix, func(m batch.Input, name string) int { return strings.Compare(m.Name, name) })
	for ; i < len(models) && strings.HasPrefix(models[i].Name, prefix); i++ {
		if p.match(models[i].Name) {
			found = append(found, i)
		}
	}
	return found
}

// choose returns the indices of the section's models, in order.
func (s *section) choose(models []batch.Input) (chosen []int, err error) {
	for _, p := range s.models {
		found := p.find(models)
		if found == nil {
			return nil, fmt.Errorf("%s: no model matches %q (paths start at the suite's folder, and **/ stands for any folders)", s.where, p)
		}
		chosen = append(chosen, found...)
	}
	for _, p := range s.exclude { // One may match nothing, as drafts that are not checked in do.
		folded := pattern(strings.ToLower(string(p)))
		if p.find(models) != nil {
			continue
		}
		if at := slices.IndexFunc(chosen, func(i int) bool { return folded.match(strings.ToLower(models[i].Name)) }); at >= 0 {
			return nil, fmt.Errorf("%s: exclude %q misses %q only by its letter case", s.where, p, models[chosen[at]].Name)
		}
	}
	slices.Sort(chosen)
	return slices.DeleteFunc(slices.Compact(chosen), func(i int) bool { return s.exclude.match(models[i].Name) }), nil
}
