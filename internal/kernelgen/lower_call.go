package main

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"
)

// callee returns the function, method or builtin that a call names.
func (l *lowering) callee(call *ast.CallExpr) types.Object {
	switch f := call.Fun.(type) {
	case *ast.Ident:
		return l.info.Uses[f]
	case *ast.SelectorExpr:
		return l.info.Uses[f.Sel]
	}
	return nil
}

// intrinsic returns the name of a builtin or of a function in lane's intrinsics.go, or "".
func (l *lowering) intrinsic(call *ast.CallExpr) string {
	f := l.callee(call)
	if _, builtin := f.(*types.Builtin); builtin || f != nil && strings.HasSuffix(l.files.Position(f.Pos()).Filename, "intrinsics.go") {
		return f.Name()
	}
	return ""
}

func (l *lowering) call(call *ast.CallExpr) value {
	if l.info.Types[call.Fun].IsType() {
		return l.conversion(l.info.TypeOf(call), call.Args[0])
	}
	arguments := l.expressions(call.Args)
	if name := l.intrinsic(call); name != "" {
		return l.builtin(call, name, arguments)
	}
	function := l.functions[l.callee(call)]
	if function == nil {
		l.fail(call, "kernels call only this module's functions")
	}
	if receiver := l.signature(function).Recv(); receiver != nil {
		operand := call.Fun.(*ast.SelectorExpr).X
		if _, byPointer := receiver.Type().(*types.Pointer); byPointer {
			arguments = append([]value{{place: l.container(operand)}}, arguments...)
		} else {
			arguments = append([]value{l.expression(operand)}, arguments...)
		}
	}
	return l.inline(function, arguments)
}

func (l *lowering) builtin(call *ast.CallExpr, name string, arguments []value) value {
	if name == "Width" {
		return value{reg: l.constant(scalar, int64(l.width))}
	}
	r := arguments[0].reg
	bits := func(c *reg) *reg { return l.convert(opMaskBits, scalar, l.toMask(c)) }
	switch name {
	case "len":
		r = arguments[0].length
	case "min", "max":
		o := op(name)
		if r.class == word && isKind(l.info.TypeOf(call), types.IsUnsigned) {
			if o == opMax {
				l.fail(call, "kernels have no unsigned max")
			}
			o = opMinUnsigned
		}
		for _, next := range arguments[1:] {
			r = l.apply(o, r, next.reg)
		}
	case "Sqrt":
		r = l.apply(opSqrt, r)
	case "Floor":
		r = l.apply(opFloor, r)
	case "Bits":
		r = l.cast(word, r)
	case "FromBits":
		r = l.cast(float, r)
	case "Select":
		return l.choose(call, l.toMask(r), arguments[1], arguments[2])
	case "Any":
		r = l.compare(token.NEQ, bits(r), l.constant(scalar, 0))
	case "All":
		r = l.compare(token.EQL, bits(r), l.constant(scalar, 1<<l.width-1))
	case "Start":
	case "First":
		r = l.convert(opFirst, scalar, r)
	case "Count":
		if r = bits(r); l.width > 1 {
			r = l.apply(opPopCount, r)
		}
	case "Pack", "Unpack":
		t := l.info.TypeOf(call.Args[0]).Underlying().(*types.Slice).Elem()
		p := l.element(call, arguments[0], t, value{reg: arguments[1].reg, lanes: true})
		if name == "Unpack" {
			return value{reg: l.permute(opUnpack, l.load(call, p, t).reg, arguments[2].reg)}
		}
		l.store(call, p, t, value{reg: l.permute(opPack, arguments[3].reg, arguments[2].reg)})
		return value{}
	case "Shuffle":
		from := arguments[1].reg
		if l.width == 4 {
			from = l.apply(opAdd, l.apply(opMul, from, l.constant(word, 0x04040404)), l.constant(word, 0x03020100))
		}
		if l.width > 1 {
			r = l.once(r.class, instr{op: opShuffle, args: []*reg{from, r}})
		}
	case "Prefetch":
		if l.width > 1 { // Go has no such operation
			l.emit(instr{op: opPrefetch, args: []*reg{arguments[0].place.base, arguments[1].reg}, imm: arguments[0].place.offset})
		}
		return value{}
	case "Load2", "Load4":
		c := classOf(l.info.TypeOf(call.Args[0]).Underlying().(*types.Slice).Elem())
		count := int64(name[4] - '0')
		return value{fields: l.gather(l.clamped(arguments[0], arguments[1].reg, count), c, count)}
	default:
		l.fail(call, "kernels cannot use "+name+" here")
	}
	return value{reg: r}
}

// permute packs or unpacks. Only AVX-512 does so by a mask; the others look up its bits in a table.
func (l *lowering) permute(o op, r, keep *reg) *reg {
	switch l.width {
	case 1:
		return r
	case 16:
		return l.apply(o, r, l.toMask(keep))
	}
	return l.apply(o, r, l.convert(opMaskBits, scalar, l.toMask(keep)))
}
