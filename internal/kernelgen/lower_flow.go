package main

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// unrollLimit is the largest constant range that is unrolled.
const unrollLimit = 4

func (l *lowering) statements(list []ast.Stmt) {
	for _, statement := range list {
		l.statement(statement)
	}
}

func (l *lowering) statement(statement ast.Stmt) {
	switch s := statement.(type) {
	case nil:
	case *ast.BlockStmt:
		l.statements(s.List)
	case *ast.ExprStmt:
		l.expression(s.X)
	case *ast.DeclStmt:
		l.declare(s.Decl.(*ast.GenDecl))
	case *ast.IncDecStmt:
		operator := map[token.Token]token.Token{token.INC: token.ADD, token.DEC: token.SUB}[s.Tok]
		old := l.expression(s.X)
		l.assign(s.X, l.binary(s, operator, l.info.TypeOf(s.X), old, value{reg: l.constant(old.reg.class, 1)}))
	case *ast.AssignStmt:
		values := l.expressions(s.Rhs)
		if len(values) < len(s.Lhs) {
			values = values[0].fields
		}
		if s.Tok != token.ASSIGN && s.Tok != token.DEFINE {
			operator := s.Tok - token.ADD_ASSIGN + token.ADD
			values[0] = l.binary(s, operator, l.info.TypeOf(s.Lhs[0]), l.expression(s.Lhs[0]), values[0])
		}
		for i, target := range s.Lhs {
			l.assign(target, values[i])
		}
	case *ast.IfStmt:
		l.ifStatement(s)
	case *ast.ForStmt:
		l.statement(s.Init)
		l.repeat(s, func() *reg { return l.expression(s.Cond).reg }, s.Body, func() { l.statement(s.Post) })
	case *ast.RangeStmt:
		l.rangeStatement(s)
	case *ast.BranchStmt:
		if l.active != nil {
			l.fail(s, "only all lanes together can leave a loop")
		}
		l.emit(instr{op: opJump, imm: map[token.Token]int64{token.CONTINUE: l.loop.next, token.BREAK: l.loop.done}[s.Tok]})
	default:
		l.fail(s, "kernels cannot use this statement")
	}
}

func (l *lowering) declare(decl *ast.GenDecl) {
	for _, spec := range decl.Specs {
		spec, ok := spec.(*ast.ValueSpec)
		if !ok || decl.Tok != token.VAR {
			continue
		}
		for i, name := range spec.Names {
			if spec.Values != nil {
				l.assign(name, l.expression(spec.Values[i]))
			} else {
				l.assign(name, l.zero(l.info.TypeOf(name)))
			}
		}
	}
}

func (l *lowering) assign(target ast.Expr, v value) {
	if p := l.locate(target); p != nil {
		l.store(target, *p, l.info.TypeOf(target), v)
		return
	}
	replace := func(whole ast.Expr, i int) {
		fields := slices.Clone(l.expression(whole).fields)
		fields[i] = v
		l.assign(whole, value{fields: fields})
	}
	switch e := target.(type) {
	case *ast.SelectorExpr:
		replace(e.X, l.info.Selections[e].Index()[0])
	case *ast.IndexExpr:
		replace(e.X, l.constantIndex(e.Index))
	case *ast.Ident:
		if defined := l.info.Defs[e]; defined != nil {
			l.variables[defined] = &variable{value: v}
		} else if e.Name != "_" {
			l.set(e, l.variables[l.info.Uses[e]], v)
		}
	}
}

func (l *lowering) set(at ast.Node, target *variable, v value) {
	target.value = v
	if target.home != nil {
		zip(*target.home, v, func(home, r *reg) *reg {
			if home.class != r.class {
				l.fail(at, "a variable cannot be shared on one path and have lanes on another")
			}
			l.emit(instr{op: opMove, dst: home, args: []*reg{r}})
			return home
		})
	}
}

// assigned returns the variables from outside node that it assigns to.
func (l *lowering) assigned(nodes ...ast.Node) (found []*variable) {
	var note func(ast.Expr)
	note = func(target ast.Expr) {
		switch e := target.(type) {
		case *ast.SelectorExpr:
			note(e.X)
		case *ast.IndexExpr:
			note(e.X)
		case *ast.Ident:
			object := l.info.Uses[e]
			if v := l.variables[object]; v != nil && v.place == nil && !slices.Contains(found, v) {
				found = append(found, v)
			}
		}
	}
	for _, node := range nodes {
		ast.Inspect(node, func(n ast.Node) bool {
			switch s := n.(type) {
			case *ast.AssignStmt:
				for _, target := range s.Lhs {
					note(target)
				}
			case *ast.IncDecStmt:
				note(s.X)
			}
			return true
		})
	}
	return found
}

// branching lowers control flow. The variables that it changes get homes,
// and reload reads them back wherever paths join.
func (l *lowering) branching(at ast.Node, changed []*variable, lower func(reload func())) {
	copyOf := func(v value) value {
		return zip(v, v, func(r, _ *reg) *reg { return l.fresh(r.class, instr{op: opMove, args: []*reg{r}}) })
	}
	if l.active != nil {
		l.fail(at, "an if on lanes cannot contain a branch or loop")
	}
	for _, v := range changed {
		if v.home == nil {
			v.home = new(copyOf(v.value))
			defer func() { v.home = nil }()
		}
	}
	reload := func() {
		for _, v := range changed {
			v.value = copyOf(*v.home)
		}
	}
	lower(reload)
	reload()
}

var opposite = map[token.Token]token.Token{
	token.EQL: token.NEQ, token.NEQ: token.EQL, token.LSS: token.GEQ,
	token.GEQ: token.LSS, token.GTR: token.LEQ, token.LEQ: token.GTR,
}

// skipUnless jumps to label if the shared bool c is false.
func (l *lowering) skipUnless(c *reg, label int64) {
	switch {
	case c.def != nil && c.def.op == opAnd && c.def.args[0].class == scalar:
		l.skipUnless(c.def.args[0], label)
		l.skipUnless(c.def.args[1], label)
	case c.def != nil && c.def.op == opCompare:
		l.emit(instr{op: opBranch, cond: opposite[c.def.cond], args: c.def.args, imm: label})
	default:
		l.emit(instr{op: opBranch, cond: token.EQL, args: []*reg{c, l.constant(scalar, 0)}, imm: label})
	}
}

func (l *lowering) ifStatement(s *ast.IfStmt) {
	l.statement(s.Init)
	c := l.expression(s.Cond).reg
	switch {
	case c.constant && c.imm != 0:
		l.statement(s.Body)
	case c.constant:
		l.statement(s.Else)
	case c.class == mask && l.width > 1:
		l.selectArms(s, c)
	default:
		if c.class == mask {
			c = l.convert(opMaskBits, scalar, c)
		}
		otherwise, done := l.newLabel(), l.newLabel()
		l.branching(s, l.assigned(s), func(reload func()) {
			l.skipUnless(c, otherwise)
			l.scoped(func() { l.statement(s.Body) })
			if s.Else != nil {
				l.emit(instr{op: opJump, imm: done})
			}
			l.emit(instr{op: opLabel, imm: otherwise})
			reload()
			l.scoped(func() { l.statement(s.Else) })
			l.emit(instr{op: opLabel, imm: done})
		})
	}
}

// selectArms runs both arms of an if, and keeps in each lane the results of its own.
func (l *lowering) selectArms(s *ast.IfStmt, c *reg) {
	changed, outer := l.assigned(s), l.active
	arm := func(body ast.Stmt, lanes *reg) (results []value) {
		if l.active = lanes; outer != nil {
			l.active = l.apply(opAnd, outer, lanes)
		}
		before := make([]variable, len(changed))
		for i, v := range changed {
			before[i], v.home = *v, nil
		}
		l.statement(body)
		for i, v := range changed {
			results, *v = append(results, v.value), before[i]
		}
		l.active = outer
		return results
	}
	then, otherwise := arm(s.Body, c), arm(s.Else, l.apply(opNot, c))
	for i, v := range changed {
		l.set(s, v, l.choose(s, c, then[i], otherwise[i]))
	}
}

func (l *lowering) choose(at ast.Node, c *reg, a, b value) value {
	if c.class != mask {
		l.fail(at, "Select needs a condition on lanes")
	}
	if c.def != nil && c.def.op == opNot {
		c, a, b = c.def.args[0], b, a
	}
	return zip(a, b, func(a, b *reg) *reg {
		switch {
		case a == b:
			return a
		case a.class == scalar || b.class == scalar:
			l.fail(at, "a shared value cannot depend on a lane's condition")
		case a.class == mask:
			return l.apply(opOr, l.apply(opAnd, a, c), l.apply(opAndNot, b, c))
		}
		return l.once(a.class, instr{op: opSelect, args: []*reg{c, a, b}})
	})
}

func (l *lowering) repeat(at ast.Node, condition func() *reg, body *ast.BlockStmt, post func(), counters ...*variable) {
	outer, top := l.loop, l.newLabel()
	l.loop = loopLabels{l.newLabel(), l.newLabel()}
	l.branching(at, append(l.assigned(at), counters...), func(reload func()) {
		// Testing first and then at the bottom leaves a place for what is the same in every pass.
		l.scoped(func() { l.skipUnless(condition(), l.loop.done) })
		l.emit(instr{op: opLabel, imm: top})
		l.forgetLoads()
		reload()
		l.scoped(func() {
			condition() // binds a range's variable
			l.scoped(func() { l.statement(body) })
			l.emit(instr{op: opLabel, imm: l.loop.next})
			reload()
			post()
			l.skipUnless(condition(), l.loop.done)
		})
		// The last test was "leave if not", and becomes "go round if so".
		last := l.code[len(l.code)-1]
		last.cond, last.imm = opposite[last.cond], top
		l.emit(instr{op: opLabel, imm: l.loop.done})
	})
	l.loop = outer
}

func (l *lowering) rangeStatement(s *ast.RangeStmt) {
	over, step, lanes := s.X, int64(1), false
	if call, ok := over.(*ast.CallExpr); ok && l.intrinsic(call) == "Range" {
		over, step, lanes = call.Args[0], int64(l.width), true
	}
	if !isKind(l.info.TypeOf(over), types.IsInteger) {
		l.fail(s, "kernels range only over an int or lane.Range")
	}
	limit := l.expression(over).reg
	bind := func(r *reg) {
		v := value{reg: r, lanes: lanes}
		if limit.constant && limit.imm%step == 0 {
			v.bound = limit.imm
		}
		if s.Key != nil {
			l.assign(s.Key, v)
		}
	}
	if limit.constant && !lanes && limit.imm <= unrollLimit {
		for i := range limit.imm {
			bind(l.constant(scalar, i))
			l.statement(s.Body)
		}
		return
	}
	zero := l.constant(scalar, 0)
	if limit.constant && limit.imm == step { // one vector holds all the lanes
		outer := l.loop
		l.loop.next = l.newLabel()
		l.loop.done = l.loop.next
		l.branching(s, l.assigned(s), func(func()) {
			bind(zero)
			l.scoped(func() { l.statement(s.Body) })
			l.emit(instr{op: opLabel, imm: l.loop.next})
		})
		l.loop = outer
		return
	}
	counter := &variable{reg: zero}
	l.repeat(s, func() *reg {
		bind(counter.reg)
		return l.compare(token.LSS, counter.reg, limit)
	}, s.Body, func() {
		l.set(s, counter, value{reg: l.apply(opAdd, counter.reg, l.constant(scalar, step))})
	}, counter)
}
