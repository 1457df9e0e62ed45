package obj

import (
	"cmp"
	"strings"
)

const (
	// maxNames bounds the nodes: some exporters open a group for every face, and each node costs a draw.
	maxNames    = 1000
	longestName = 200
)

// names follows the o and g statements.
type names struct {
	object, current string
	used            map[string]bool
}

func (n *names) setObject(name string) {
	n.object = meantName(name)
	n.current = n.object
}

func (n *names) setGroup(name string) {
	if name = meantName(name); name != "" && n.object != "" && name != n.object {
		name = n.object + "/" + name
	}
	n.current = cmp.Or(name, n.object)
}

// node returns the name for the faces that come next, or "" if there are too many.
func (n *names) node() string {
	if !n.used[n.current] {
		if len(n.used) >= maxNames {
			return ""
		}
		if n.used == nil {
			n.used = map[string]bool{}
		}
		n.used[n.current] = true
	}
	return n.current
}

// meantName leaves out the words that exporters write for no name.
func meantName(name string) string {
	if strings.EqualFold(name, "default") || name == "(null)" || strings.HasPrefix(name, "#") {
		return ""
	}
	return name[:min(len(name), longestName)]
}
