package main

import (
	"go/ast"
	"go/types"
	"slices"
)

// A place is an address whose bounds have been checked.
type place struct {
	base   *reg
	offset int64
	lanes  *reg // if not nil, the lanes lie at consecutive words from this one
	gather *reg // if not nil, each lane lies at this word of its own
}

func (p place) plus(offset int64) place {
	p.offset += offset
	return p
}

// inMemory reports whether e names memory, and not a local variable or a part of one.
func (l *lowering) inMemory(expr ast.Expr) bool {
	through := func(e ast.Expr) bool {
		switch l.info.TypeOf(e).Underlying().(type) {
		case *types.Pointer, *types.Slice:
			return true
		}
		return l.inMemory(e)
	}
	switch e := expr.(type) {
	case *ast.ParenExpr:
		return l.inMemory(e.X)
	case *ast.StarExpr:
		return true
	case *ast.SelectorExpr:
		return l.info.Selections[e] != nil && through(e.X)
	case *ast.IndexExpr:
		return through(e.X)
	}
	return false
}

// locate returns the place that expr names, or nil if it is not in memory.
func (l *lowering) locate(expr ast.Expr) *place {
	if !l.inMemory(expr) {
		return nil
	}
	switch e := ast.Unparen(expr).(type) {
	case *ast.SelectorExpr:
		p, t := *l.container(e.X), l.info.TypeOf(e.X)
		if pointerType, ok := t.Underlying().(*types.Pointer); ok {
			t = pointerType.Elem()
		}
		for _, field := range l.info.Selections[e].Index() {
			record, ok := t.Underlying().(*types.Struct)
			if !ok {
				l.fail(e, "kernels cannot reach through an embedded pointer")
			}
			p, t = p.plus(fieldOffset(record, field)), record.Field(field).Type()
		}
		return &p
	case *ast.IndexExpr:
		return new(l.element(e, l.elements(e.X), l.info.TypeOf(e), l.expression(e.Index)))
	case *ast.StarExpr:
		return l.expression(e.X).place
	}
	return nil
}

// container returns where a struct or array lies, given it or a pointer to it.
func (l *lowering) container(e ast.Expr) *place {
	if _, ok := l.info.TypeOf(e).Underlying().(*types.Pointer); ok {
		return l.expression(e).place
	}
	p := l.locate(e)
	if p == nil {
		l.fail(e, "a local variable has no address")
	}
	return p
}

// elements returns a slice, an array or a pointer to one as a slice.
func (l *lowering) elements(e ast.Expr) value {
	t := l.info.TypeOf(e).Underlying()
	if pointerType, ok := t.(*types.Pointer); ok {
		t = pointerType.Elem().Underlying()
	}
	if array, ok := t.(*types.Array); ok {
		return value{place: l.container(e), length: l.constant(scalar, array.Len())}
	}
	return l.expression(e)
}

func (l *lowering) check(index, length *reg) {
	if !index.constant || !length.constant || index.imm < 0 || index.imm >= length.imm {
		l.once(scalar, instr{op: opCheck, args: []*reg{index, length}})
	}
}

// element returns the place of list[index].
func (l *lowering) element(at ast.Node, list value, t types.Type, index value) place {
	size, p := sizes.Sizeof(t), *list.place
	if index.reg.class == word && index.reg.constant && !index.reg.iota {
		index.reg = l.constant(scalar, index.reg.imm)
	}
	if (index.lanes || index.reg.class == word) && size != 4 {
		l.fail(at, "lanes index only lists of 32-bit values")
	}
	if index.reg.class == word {
		return l.clamped(list, index.reg, 1)
	}
	beyond := int64(0)
	if index.lanes {
		beyond = int64(l.width - 1)
	}
	switch {
	case list.length.constant && index.bound != 0 && index.bound <= list.length.imm:
	case list.length.constant:
		l.check(index.reg, l.constant(scalar, max(list.length.imm-beyond, 0)))
	default:
		l.check(index.reg, list.length)
		l.check(l.apply(opAdd, index.reg, l.constant(scalar, beyond)), list.length)
	}
	switch {
	case index.lanes:
		p.lanes = index.reg
	case index.reg.constant:
		p.offset += index.reg.imm * size
	default:
		p.base = l.apply(opAdd, p.base, l.apply(opMul, index.reg, l.constant(scalar, size)))
	}
	return p
}

// clamped returns the place of count words from each lane's index, moved to lie inside list.
func (l *lowering) clamped(list value, index *reg, count int64) place {
	l.check(l.constant(scalar, count-1), list.length)
	last := l.apply(opSub, list.length, l.constant(scalar, count))
	if last.constant {
		last = l.constant(word, last.imm)
	} else {
		last = l.convert(opSplat, word, last)
	}
	p := *list.place
	p.gather = l.apply(opMinUnsigned, index, last)
	return p
}

// gather loads 1, 2 or 4 consecutive words for each lane.
func (l *lowering) gather(p place, c class, count int64) (words []value) {
	if l.width == 1 {
		index := l.convert(opFirst, scalar, p.gather)
		for i := range count {
			words = append(words, value{reg: l.fresh(c, instr{op: opLoad, args: []*reg{p.base, index}, imm: p.offset + 4*i})})
		}
		return words
	}
	// Indices that come straight from memory, and need no clamping, are read there: a load waits on a fresh store.
	stash := instr{op: opStash, args: []*reg{p.gather}}
	if load := p.gather.def.args[0].def; l.width > 4 && load != nil && load.op == opLoad && !load.stale {
		stash.args, stash.imm = append([]*reg{p.gather, load.dst}, load.args...), load.imm
	}
	indices := l.fresh(pointer, stash)
	var rows []*reg
	for first := 0; first < 4; first += int(4 / count) {
		rows = append(rows, l.fresh(c, instr{op: opFetch, args: []*reg{p.base, indices}, imm: p.offset, size: 4 * count, first: first}))
	}
	switch count {
	case 2:
		rows = []*reg{l.apply(opEvens, rows...), l.apply(opOdds, rows...)}
	case 4:
		low := []*reg{l.apply(opZipLow32, rows[:2]...), l.apply(opZipLow32, rows[2:]...)}
		high := []*reg{l.apply(opZipHigh32, rows[:2]...), l.apply(opZipHigh32, rows[2:]...)}
		rows = []*reg{l.apply(opZipLow64, low...), l.apply(opZipHigh64, low...), l.apply(opZipLow64, high...), l.apply(opZipHigh64, high...)}
	}
	for _, row := range rows {
		words = append(words, value{reg: row})
	}
	return words
}

// address returns the operands and the offset of a load or store.
func (p place) address() ([]*reg, int64) {
	switch {
	case p.lanes == nil:
		return []*reg{p.base}, p.offset
	case p.lanes.constant:
		return []*reg{p.base}, p.offset + 4*p.lanes.imm
	}
	return []*reg{p.base, p.lanes}, p.offset
}

// loadScalar loads an integer or a bool. Kernels store only lanes, so a pointer or int is loaded once.
func (l *lowering) loadScalar(p place, t types.Type) *reg {
	in := instr{op: opLoad, args: []*reg{p.base}, imm: p.offset, size: sizes.Sizeof(t), signed: !isKind(t, types.IsUnsigned|types.IsBoolean)}
	if in.size == 4 {
		return l.fresh(scalar, in)
	}
	return l.once(scalar, in)
}

func (l *lowering) load(at ast.Node, p place, t types.Type) (v value) {
	loadPointer := func() *place {
		return &place{base: l.once(pointer, instr{op: opLoad, args: []*reg{p.base}, imm: p.offset, size: 8})}
	}
	switch t.Underlying().(type) {
	case *types.Pointer:
		return value{place: loadPointer()}
	case *types.Slice:
		return value{place: loadPointer(), length: l.loadScalar(p.plus(8), types.Typ[types.Int])}
	case *types.Basic:
		args, offset := p.address()
		switch c := classOf(t); {
		case c == scalar:
			return value{reg: l.loadScalar(p, t)}
		case p.gather != nil:
			return l.gather(p, c, 1)[0]
		case p.lanes != nil:
			return value{reg: l.once(c, instr{op: opLoad, args: args, imm: offset})}
		default:
			return value{reg: l.once(c, instr{op: opLoadSplat, args: args, imm: offset})}
		}
	}
	memberTypes, offsets := members(t)
	if memberTypes == nil {
		l.fail(at, "kernels cannot load this type")
	}
	for i, member := range memberTypes {
		v.fields = append(v.fields, l.load(at, p.plus(offsets[i]), member))
	}
	return v
}

func (l *lowering) store(at ast.Node, p place, t types.Type, v value) {
	if p.lanes == nil {
		l.fail(at, "kernels store only to consecutive lanes")
	}
	args, offset := p.address()
	switch {
	case l.active == nil:
		l.emit(instr{op: opStore, args: slices.Insert(args, 0, v.reg), imm: offset})
	case l.width == 16:
		l.emit(instr{op: opStoreIf, args: slices.Insert(args, 0, v.reg, l.active), imm: offset})
	default:
		l.emit(instr{op: opStore, args: slices.Insert(args, 0, l.choose(at, l.active, v, l.load(at, p, t)).reg), imm: offset})
	}
	l.forgetLoads()
}
