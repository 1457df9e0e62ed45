package main

import "slices"

// sinkLoads moves each load of lanes that has one use down to that use, which frees a
// register meanwhile. Where the machine can, it makes the load that use's second operand.
func (p *program) sinkLoads(folds func(user *instr) bool) {
	uses := map[*reg]int{}
	for _, in := range p.code {
		for _, r := range in.args {
			uses[r]++
		}
	}
	for i := len(p.code) - 1; i >= 0; i-- {
		load := p.code[i]
		if !load.loadsLanes() || uses[load.dst] != 1 {
			continue
		}
		j := i + 1
		for !slices.Contains(p.code[j].args, load.dst) && !p.code[j].fence() {
			j++
		}
		user := p.code[j]
		if !slices.Contains(user.args, load.dst) {
			continue
		}
		if p.code[j-1].folded { // the other operand got there first
			j--
		} else if len(user.args) == 2 && folds(user) {
			if user.args[0] == load.dst && user.op.commutes() && !user.args[1].constant {
				user.args = []*reg{user.args[1], load.dst}
			}
			load.folded = user.args[1] == load.dst
		}
		copy(p.code[i:], p.code[i+1:j])
		p.code[j-1] = load
	}
}

// fence reports whether a load cannot move past an instruction.
func (in *instr) fence() bool {
	return in.op == opStore || in.op == opStoreIf || in.op == opLabel || in.op == opJump || in.op == opBranch || in.op == opReturn ||
		in.op == opMove && (in.dst.class == scalar || in.dst.class == pointer)
}
