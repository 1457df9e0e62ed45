package main

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"slices"
)

func (l *lowering) expressions(list []ast.Expr) (values []value) {
	for _, e := range list {
		values = append(values, l.expression(e))
	}
	return values
}

func (l *lowering) expression(expr ast.Expr) value {
	t := l.info.TypeOf(expr)
	if c := l.info.Types[expr].Value; c != nil {
		return value{reg: l.literal(t, c)}
	}
	if p := l.locate(expr); p != nil {
		return l.load(expr, *p, t)
	}
	switch e := expr.(type) {
	case *ast.ParenExpr:
		return l.expression(e.X)
	case *ast.Ident:
		if v := l.variables[l.info.Uses[e]]; v != nil {
			return v.value
		}
	case *ast.SelectorExpr:
		return l.expression(e.X).fields[l.info.Selections[e].Index()[0]]
	case *ast.IndexExpr:
		return l.expression(e.X).fields[l.constantIndex(e.Index)]
	case *ast.SliceExpr:
		if e.Low == nil && e.High == nil {
			return l.elements(e.X)
		}
	case *ast.CompositeLit:
		return l.composite(e, t)
	case *ast.UnaryExpr:
		return l.unary(e)
	case *ast.BinaryExpr:
		return l.binary(e, e.Op, l.info.TypeOf(e.X), l.expression(e.X), l.expression(e.Y))
	case *ast.CallExpr:
		return l.call(e)
	}
	return l.fail(expr, "kernels cannot use this expression")
}

func (l *lowering) literal(t types.Type, c constant.Value) *reg {
	switch {
	case c.Kind() == constant.Bool && constant.BoolVal(c):
		return l.constant(scalar, 1)
	case c.Kind() == constant.Bool:
		return l.constant(scalar, 0)
	case classOf(t) == float:
		f, _ := constant.Float32Val(c)
		return l.float(f)
	}
	n, _ := constant.Int64Val(constant.ToInt(c))
	return l.constant(classOf(t), n)
}

func (l *lowering) float(f float32) *reg { return l.constant(float, int64(math.Float32bits(f))) }

func (l *lowering) constantIndex(e ast.Expr) int {
	index := l.expression(e).reg
	if !index.constant {
		l.fail(e, "a local array needs a constant index")
	}
	return int(index.imm)
}

func (l *lowering) composite(e *ast.CompositeLit, t types.Type) value {
	v := l.zero(t)
	for i, element := range e.Elts {
		if pair, keyed := element.(*ast.KeyValueExpr); keyed {
			fields := slices.Collect(t.Underlying().(*types.Struct).Fields())
			i, element = slices.Index(fields, l.info.Uses[pair.Key.(*ast.Ident)].(*types.Var)), pair.Value
		}
		v.fields[i] = l.expression(element)
	}
	return v
}

func (l *lowering) unary(e *ast.UnaryExpr) value {
	if e.Op == token.AND {
		if p := l.locate(e.X); p != nil {
			return value{place: p}
		}
		l.fail(e, "a local variable has no address")
	}
	r := l.expression(e.X).reg
	switch {
	case e.Op == token.NOT && r.class == mask:
		r = l.apply(opNot, r)
	case e.Op == token.NOT:
		r = l.compare(token.EQL, r, l.constant(scalar, 0))
	case e.Op == token.XOR:
		r = l.apply(opXor, r, l.constant(r.class, -1))
	case r.class == float:
		r = l.cast(float, l.apply(opXor, l.cast(word, r), l.constant(word, 1<<31)))
	default:
		r = l.apply(opSub, l.constant(r.class, 0), r)
	}
	return value{reg: r}
}

var operators = map[token.Token]op{
	token.ADD: opAdd, token.SUB: opSub, token.MUL: opMul, token.QUO: opDiv, token.AND: opAnd, token.LAND: opAnd,
	token.OR: opOr, token.LOR: opOr, token.XOR: opXor, token.AND_NOT: opAndNot,
}

// binary lowers x operator y, where x has type t.
func (l *lowering) binary(at ast.Node, operator token.Token, t types.Type, x, y value) value {
	a, b, unsigned := x.reg, y.reg, isKind(t, types.IsUnsigned)
	if (x.lanes || y.lanes) && (operator != token.ADD || x.lanes == y.lanes) {
		l.fail(at, "a lane index can only be added to; convert it to int32 first")
	}
	if operator == token.SHL || operator == token.SHR {
		if !b.constant {
			l.fail(at, "a shift needs a constant count")
		}
		o := map[bool]op{true: opShr, false: opSar}[unsigned]
		if operator == token.SHL {
			o = opShl
		}
		return value{reg: l.shift(o, a, b.imm)}
	}
	if a.class == scalar && a.constant && (operator == token.LAND && a.imm != 0 || operator == token.LOR && a.imm == 0) {
		return y
	}
	if a.class == scalar && a.constant && b.class == scalar && operator == token.LAND {
		return x
	}
	if a.class == mask || b.class == mask {
		a, b = l.toMask(a), l.toMask(b)
	}
	if o, arithmetic := operators[operator]; arithmetic {
		if o == opDiv && a.class != float || o == opAndNot && a.class == scalar {
			l.fail(at, "kernels cannot use this operator on this type")
		}
		return value{reg: l.apply(o, a, b), lanes: x.lanes || y.lanes}
	}
	if unsigned && a.class == word && operator != token.EQL && operator != token.NEQ {
		sign := l.constant(word, 1<<31)
		a, b = l.apply(opXor, a, sign), l.apply(opXor, b, sign)
	}
	return value{reg: l.compare(operator, a, b)}
}

func (l *lowering) toMask(r *reg) *reg {
	if r.class == mask {
		return r
	}
	return l.compare(token.LSS, l.constant(word, 0), l.convert(opSplat, word, r))
}

func (l *lowering) compare(cond token.Token, a, b *reg) *reg {
	switch {
	case a.class == scalar && a.constant && b.constant:
		return l.literal(types.Typ[types.Bool], constant.MakeBool(constant.Compare(constant.MakeInt64(a.imm), cond, constant.MakeInt64(b.imm))))
	case a.class == scalar:
		return l.once(scalar, instr{op: opCompare, cond: cond, args: []*reg{a, b}})
	case a.class == mask && cond == token.NEQ:
		return l.apply(opXor, a, b)
	case cond == token.NEQ && l.width != 16:
		return l.apply(opNot, l.compare(token.EQL, a, b))
	case a.class == mask:
		return l.apply(opNot, l.apply(opXor, a, b))
	case cond == token.GTR:
		return l.compare(token.LSS, b, a)
	case cond == token.GEQ:
		return l.compare(token.LEQ, b, a)
	case cond == token.LEQ && a.class == word:
		return l.apply(opNot, l.compare(token.LSS, b, a))
	}
	return l.once(mask, instr{op: opCompare, cond: cond, args: []*reg{a, b}})
}

// conversion lowers to(e).
func (l *lowering) conversion(to types.Type, e ast.Expr) value {
	from := l.info.TypeOf(e)
	if !isKind(to, types.IsNumeric) {
		return l.expression(e)
	}
	if classOf(to) == scalar && classOf(from) == word {
		p := l.locate(e)
		if p == nil || p.lanes != nil || p.gather != nil {
			l.fail(e, "only memory that all lanes share converts to int; see lane.First")
		}
		return value{reg: l.loadScalar(*p, from)}
	}
	v := l.expression(e)
	r := v.reg
	if r.class == classOf(to) {
		return v
	}
	if r.class == scalar && r.constant {
		r = l.constant(word, r.imm)
	} else if r.class == scalar {
		r = l.convert(opSplat, word, r)
	}
	if v.lanes && l.width > 1 {
		numbers := l.newReg(word)
		numbers.constant, numbers.iota = true, true
		r = l.apply(opAdd, numbers, r)
	}
	switch {
	case r.class == word && classOf(to) == float:
		r = l.convert(opToFloat, float, r)
	case r.class == float && classOf(to) == word:
		r = l.convert(opInt, word, l.apply(opMin, l.apply(opMax, r, l.float(-1<<30)), l.float(1<<30)))
	case r.class != classOf(to):
		l.fail(e, "kernels cannot use this conversion")
	}
	return value{reg: r}
}
