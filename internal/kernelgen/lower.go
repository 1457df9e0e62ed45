package main

import (
	"fmt"
	"go/ast"
	"go/types"
)

// A value is what an expression stands for while a kernel is lowered.
type value struct {
	reg    *reg
	fields []value // of a struct, an array or several results
	place  *place  // what a pointer points to, or a slice's first element
	length *reg    // of a slice
	lanes  bool    // an int that counts up from reg across the lanes
	bound  int64   // if not 0, every lane of that int is below it
}

// A variable is a local variable's present value. Inside a branch or loop that
// assigns to it, home holds it too, for whichever path runs next.
type variable struct {
	value
	home *value
}

// A lowering turns one kernel into a program.
type lowering struct {
	*program
	*source
	variables map[types.Object]*variable
	active    *reg // inside an if on lanes, those that take this arm
	loop      loopLabels
}

type loopLabels struct{ next, done int64 }

func lower(src *source, kernel *ast.FuncDecl, width int) *program {
	l := &lowering{program: &program{width: width}, source: src, variables: map[types.Object]*variable{}}
	signature := src.signature(kernel)
	var arguments []value
	for i, offset := range frameOffsets(signature)[:signature.Params().Len()] {
		if name := signature.Params().At(i).Name(); name == "g" || name == "ret" || name == "result" {
			l.fail(kernel, "generated code reserves the parameter name "+name)
		}
		arguments = append(arguments, l.argument(signature.Params().At(i), offset))
	}
	result := l.inline(kernel, arguments).reg
	if result == nil {
		result = l.constant(scalar, 0)
	}
	l.emit(instr{op: opReturn, args: []*reg{result}})
	l.prune()
	l.hoist()
	return l.program
}

// frameOffsets returns where each parameter lies in an assembly function's frame, and then the result.
func frameOffsets(signature *types.Signature) []int64 {
	var slots []*types.Var
	for parameter := range signature.Params().Variables() {
		slots = append(slots, parameter)
	}
	return sizes.Offsetsof(append(slots, types.NewVar(0, nil, "ret", types.Typ[types.Int])))
}

func (l *lowering) argument(parameter *types.Var, offset int64) value {
	arg := func(c class, suffix string, offset, size int64) *reg {
		return l.fresh(c, instr{op: opArg, name: parameter.Name() + suffix, imm: offset, size: size})
	}
	switch t := parameter.Type().Underlying().(type) {
	case *types.Pointer:
		return value{place: &place{base: arg(pointer, "", offset, 8)}}
	case *types.Slice:
		return value{place: &place{base: arg(pointer, "_base", offset, 8)}, length: arg(scalar, "_len", offset+8, 8)}
	default:
		r := arg(scalar, "", offset, sizes.Sizeof(t))
		if c := classOf(t); c != scalar {
			r = l.cast(c, l.convert(opSplat, word, r))
		}
		return value{reg: r}
	}
}

// inline lowers a call of function.
func (l *lowering) inline(function *ast.FuncDecl, arguments []value) value {
	outer, loop := l.variables, l.loop
	defer func() { l.variables, l.loop = outer, loop }()
	l.variables = map[types.Object]*variable{}
	signature := l.signature(function)
	if receiver := signature.Recv(); receiver != nil {
		l.variables[receiver], arguments = &variable{value: arguments[0]}, arguments[1:]
	}
	for i, argument := range arguments {
		l.variables[signature.Params().At(i)] = &variable{value: argument}
	}
	for result := range signature.Results().Variables() {
		l.variables[result] = &variable{value: l.zero(result.Type())}
	}
	body := function.Body.List
	last, returns := body[len(body)-1].(*ast.ReturnStmt)
	if !returns {
		l.statements(body)
		return value{}
	}
	l.statements(body[:len(body)-1])
	results := l.expressions(last.Results)
	if len(results) == 1 {
		return results[0]
	}
	return value{fields: results}
}

func (l *lowering) fail(at ast.Node, message string) value {
	panic(sourceError{fmt.Errorf("%s: %s", l.files.Position(at.Pos()), message)})
}

func classOf(t types.Type) class {
	switch t.Underlying().(*types.Basic).Kind() {
	case types.Float32, types.UntypedFloat:
		return float
	case types.Int32, types.Uint32:
		return word
	}
	return scalar
}

func isKind(t types.Type, kinds types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&kinds != 0
}

// members returns the type and offset of each field of a struct or element of an array.
func members(t types.Type) (memberTypes []types.Type, offsets []int64) {
	switch t := t.Underlying().(type) {
	case *types.Struct:
		for i := range t.NumFields() {
			memberTypes, offsets = append(memberTypes, t.Field(i).Type()), append(offsets, fieldOffset(t, i))
		}
	case *types.Array:
		for i := range t.Len() {
			memberTypes, offsets = append(memberTypes, t.Elem()), append(offsets, i*sizes.Sizeof(t.Elem()))
		}
	}
	return memberTypes, offsets
}

func (l *lowering) zero(t types.Type) (v value) {
	if _, basic := t.Underlying().(*types.Basic); basic {
		return value{reg: l.constant(classOf(t), 0)}
	}
	memberTypes, _ := members(t)
	for _, member := range memberTypes {
		v.fields = append(v.fields, l.zero(member))
	}
	return v
}

// zip applies combine to each pair of corresponding registers in two values of one type.
func zip(a, b value, combine func(a, b *reg) *reg) (v value) {
	if a.reg != nil {
		return value{reg: combine(a.reg, b.reg)}
	}
	for i := range a.fields {
		v.fields = append(v.fields, zip(a.fields[i], b.fields[i], combine))
	}
	return v
}

func (l *lowering) cast(c class, r *reg) *reg {
	switch {
	case r.class == c:
		return r
	case r.constant && !r.iota:
		return l.constant(c, r.imm)
	}
	return l.convert(opCast, c, r)
}
