package main

import (
	"maps"
	"slices"
)

type regSet map[*reg]bool

func (s regSet) sorted() []*reg {
	return slices.SortedFunc(maps.Keys(s), func(a, b *reg) int { return a.id - b.id })
}

// walkLive visits the instructions backwards, each with the registers that are
// needed after it. An instruction whose result is not needed needs nothing itself.
func (p *program) walkLive(visit func(in *instr, live regSet)) {
	atLabel := map[int64]regSet{}
	pass := func(visit func(*instr, regSet)) (changed bool) {
		live := regSet{}
		for _, in := range slices.Backward(p.code) {
			switch in.op {
			case opLabel:
				changed = changed || len(live) != len(atLabel[in.imm])
				atLabel[in.imm] = maps.Clone(live)
			case opJump:
				clear(live)
				fallthrough
			case opBranch:
				maps.Copy(live, atLabel[in.imm])
			}
			visit(in, live)
			if in.dst != nil && !live[in.dst] {
				continue
			}
			delete(live, in.dst)
			for _, r := range in.args {
				if !r.constant {
					live[r] = true
				}
			}
		}
		return changed
	}
	for pass(func(*instr, regSet) {}) {
	}
	pass(visit)
}

// prune removes the instructions whose results are not needed, and the labels that nothing jumps to.
func (p *program) prune() {
	dead, targets := map[*instr]bool{}, map[int64]bool{}
	p.walkLive(func(in *instr, live regSet) {
		dead[in] = in.dst != nil && !live[in.dst]
		if in.op == opJump || in.op == opBranch {
			targets[in.imm] = true
		}
	})
	p.code = slices.DeleteFunc(p.code, func(in *instr) bool { return dead[in] || in.op == opLabel && !targets[in.imm] })
}

// A bank is a kind of machine register.
type bank uint8

const (
	general bank = iota
	vector
	predicate
)

// A graph joins the registers that are needed at the same time.
type graph map[*reg]regSet

func (g graph) join(a, b *reg) { g[a][b], g[b][a] = true, true }

func (p *program) interference(bankOf func(class) bank) graph {
	g := graph{}
	for _, in := range p.code {
		if in.dst != nil {
			g[in.dst] = regSet{}
		}
	}
	p.walkLive(func(in *instr, live regSet) {
		for r := range live {
			if in.dst != nil && r != in.dst && bankOf(r.class) == bankOf(in.dst.class) && (!in.copies() || r != in.args[0]) {
				g.join(r, in.dst)
			}
		}
	})
	return g
}

func (in *instr) copies() bool { return in.op == opMove || in.op == opCast }

// coalesce gives one register to both ends of each copy that allows it.
func (p *program) coalesce(g graph) {
	for _, move := range slices.Backward(p.code) {
		if !move.copies() || move.args[0].constant || move.args[0] == move.dst || g[move.dst][move.args[0]] {
			continue
		}
		keep, gone := move.args[0], move.dst
		for r := range g[gone] {
			delete(g[r], gone)
			g.join(r, keep)
		}
		delete(g, gone)
		for _, in := range p.code {
			if in.dst == gone {
				in.dst = keep
			}
			for i, r := range in.args {
				if r == gone {
					in.args[i] = keep
				}
			}
		}
	}
}

// costs estimates how often each register is touched, counting each enclosing loop four times.
func (p *program) costs() map[*reg]float64 {
	weights, labels := slices.Repeat([]float64{1}, len(p.code)), map[int64]int{}
	for i, in := range p.code {
		if in.op == opLabel {
			labels[in.imm] = i
		} else if top, back := labels[in.imm]; back && in.op == opBranch {
			for j := top; j <= i; j++ {
				weights[j] *= 4
			}
		}
	}
	costs := map[*reg]float64{}
	for i, in := range p.code {
		costs[in.dst] += weights[i]
		for _, r := range in.args {
			costs[r] += weights[i]
		}
	}
	return costs
}

// allocate colours the interference graph, after Chaitin and Briggs. It returns each register's
// number in its bank; those from the bank's count upwards are stack slots.
func (p *program) allocate(bankOf func(class) bank, count func(bank) int) map[*reg]int {
	for _, in := range p.code {
		in.args = slices.Clone(in.args)
		in.class = in.operandClass() // coalescing mixes floats and words
	}
	g := p.interference(bankOf)
	p.coalesce(g)
	costs, degree, remaining := p.costs(), map[*reg]int{}, regSet{}
	for r, neighbours := range g {
		degree[r], remaining[r] = len(neighbours), true
	}
	var order []*reg
	for left := remaining.sorted(); len(left) > 0; {
		next := slices.IndexFunc(left, func(r *reg) bool { return degree[r] < count(bankOf(r.class)) })
		if next < 0 { // some register may have to live on the stack: offer the cheapest
			next = 0
			for i, r := range left {
				if costs[r]/float64(degree[r]) < costs[left[next]]/float64(degree[left[next]]) {
					next = i
				}
			}
		}
		for r := range g[left[next]] {
			degree[r]--
		}
		order, left = append(order, left[next]), slices.Delete(left, next, next+1)
	}
	colors := map[*reg]int{}
	for _, r := range slices.Backward(order) {
		taken := map[int]bool{}
		for neighbour := range g[r] {
			if color, done := colors[neighbour]; done {
				taken[color] = true
			}
		}
		color := 0
		for taken[color] {
			color++
		}
		colors[r] = color
	}
	return colors
}

// operandClass returns the class that chooses among an operation's forms.
func (in *instr) operandClass() class {
	switch {
	case in.op == opCompare || in.op == opStore || in.op == opStoreIf:
		return in.args[0].class
	case in.dst != nil:
		return in.dst.class
	}
	return scalar
}
