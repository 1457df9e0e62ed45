package main

import "slices"

// hoist moves what is the same in every pass of a loop to just before it, inner loops first.
func (p *program) hoist() {
	for end := range p.code {
		if back := p.code[end]; back.op == opBranch {
			if top := slices.IndexFunc(p.code[:end], func(in *instr) bool { return in.op == opLabel && in.imm == back.imm }); top >= 0 {
				hoistFrom(p.code[top:end])
			}
		}
	}
}

// hoistFrom reorders a loop, which starts with its label. Only what every
// pass runs is moved, since a load or a check may be wrong where it is skipped.
func hoistFrom(loop []*instr) {
	varying, skipping := regSet{}, map[int64]bool{}
	for _, in := range loop {
		varying[in.dst] = true
	}
	seen := map[int64]bool{}
	var before, inside []*instr
	for _, in := range loop {
		switch in.op {
		case opLabel:
			seen[in.imm] = true
			delete(skipping, in.imm)
		case opJump, opBranch:
			if !seen[in.imm] {
				skipping[in.imm] = true
			}
		}
		pure := in.op == opCheck || in.dst != nil && in.dst.def == in && (in.op == opLoadSplat || !in.loadsLanes())
		if pure && len(skipping) == 0 && !slices.ContainsFunc(in.args, func(r *reg) bool { return varying[r] }) {
			before, varying[in.dst] = append(before, in), false
		} else {
			inside = append(inside, in)
		}
	}
	copy(loop, append(before, inside...))
}
