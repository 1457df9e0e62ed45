package main

import (
	"fmt"
	"go/ast"
	"go/types"
	"math"
	"strings"
)

var goTypes = map[class]string{scalar: "int", pointer: "unsafe.Pointer", float: "float32", word: "int32", mask: "bool"}

var goOperators = map[op]string{opAdd: "+", opSub: "-", opMul: "*", opDiv: "/", opAnd: "&", opOr: "|", opXor: "^", opAndNot: "&^"}

// portableBody returns a kernel's body in Go, a lane at a time.
func portableBody(src *source, kernel *ast.FuncDecl) string {
	p := lower(src, kernel, 1)
	var text strings.Builder
	declared := regSet{}
	for _, in := range p.code {
		if in.dst != nil {
			declared[in.dst] = true
		}
	}
	for c := range mask + 1 {
		var names []string
		for _, r := range declared.sorted() {
			if r.class == c {
				names = append(names, goOperand(r))
			}
		}
		if names != nil {
			fmt.Fprintf(&text, "var %s %s\n", strings.Join(names, ", "), goTypes[c])
		}
	}
	for _, in := range p.code {
		text.WriteString(goStatement(in, src.signature(kernel)) + "\n")
	}
	return text.String()
}

func goOperand(r *reg) string {
	f := math.Float32frombits(uint32(r.imm))
	switch {
	case !r.constant:
		return fmt.Sprint("r", r.id)
	case r.class == float && (f-f != 0 || f == 0 && r.imm != 0):
		return fmt.Sprintf("math.Float32frombits(%#x)", r.imm)
	case r.class == float:
		return fmt.Sprintf("float32(%x)", f)
	case r.class == word:
		return fmt.Sprintf("int32(%d)", int32(r.imm))
	}
	return fmt.Sprintf("(%d)", r.imm)
}

func goMemory(t string, offset int64, args []string) string {
	if len(args) == 2 {
		return fmt.Sprintf("*(*%s)(unsafe.Add(%s, %d+4*%s))", t, args[0], offset, args[1])
	}
	return fmt.Sprintf("*(*%s)(unsafe.Add(%s, %d))", t, args[0], offset)
}

func goStatement(in *instr, signature *types.Signature) string {
	args := make([]string, len(in.args))
	for i, r := range in.args {
		args[i] = goOperand(r)
	}
	switch in.op {
	case opLabel:
		return label(in) + ":"
	case opJump:
		return "goto " + label(in)
	case opBranch:
		return fmt.Sprintf("if %s %s %s {\ngoto %s\n}", args[0], in.cond, args[1], label(in))
	case opCheck:
		return fmt.Sprintf("if uint(%s) >= uint(%s) {\nreturn -1\n}", args[0], args[1])
	case opReturn:
		return "return " + args[0]
	case opStore:
		return goMemory(goTypes[in.args[0].class], in.imm, args[1:]) + " = " + args[0]
	case opArg:
		return goOperand(in.dst) + " = " + goArgument(in, signature)
	}
	return goOperand(in.dst) + " = " + goExpression(in, args)
}

func goArgument(in *instr, signature *types.Signature) string {
	if name, ok := strings.CutSuffix(in.name, "_base"); ok {
		return "unsafe.Pointer(unsafe.SliceData(" + name + "))"
	}
	if name, ok := strings.CutSuffix(in.name, "_len"); ok {
		return "len(" + name + ")"
	}
	for parameter := range signature.Params().Variables() {
		if parameter.Name() == in.name && isKind(parameter.Type(), types.IsBoolean) {
			return "simd.Bit(" + in.name + ")"
		}
		if parameter.Name() == in.name && isKind(parameter.Type(), types.IsFloat) {
			return "int(math.Float32bits(" + in.name + "))"
		}
	}
	return goTypes[in.dst.class] + "(" + in.name + ")"
}

func goExpression(in *instr, args []string) string {
	c := in.dst.class
	var form string
	switch in.op {
	case opLoad, opLoadSplat:
		if c != scalar {
			return goMemory(goTypes[c], in.imm, args)
		}
		return "int(" + goMemory(fmt.Sprint(map[bool]string{true: "int", false: "uint"}[in.signed], 8*in.size), in.imm, args) + ")"
	case opMove:
		form = "%s"
	case opCast:
		form = map[class]string{float: "math.Float32frombits(uint32(%s))", word: "int32(math.Float32bits(%s))"}[c]
	case opShl:
		form = fmt.Sprintf("%%s << %d", in.imm)
	case opSar:
		form = fmt.Sprintf("%%s >> %d", in.imm)
	case opShr:
		form = fmt.Sprintf("%s(u%[1]s(%%s) >> %d)", goTypes[c], in.imm)
	case opMin, opMax:
		if form = string(in.op) + "(%s, %s)"; c == float {
			form = "simd.Select(%[1]s " + map[op]string{opMin: "<", opMax: ">"}[in.op] + " %[2]s, %[1]s, %[2]s)"
		}
	case opMinUnsigned:
		form = "int32(min(uint32(%s), uint32(%s)))"
	case opSqrt:
		form = "float32(math.Sqrt(float64(%s)))"
	case opFloor:
		form = "float32(math.Floor(float64(%s)))"
	case opToFloat, opInt, opSplat, opFirst:
		form = goTypes[c] + "(%s)"
	case opCompare:
		if form = "%s " + in.cond.String() + " %s"; c == scalar {
			form = "simd.Bit(" + form + ")"
		}
	case opNot:
		form = "!%s"
	case opSelect:
		form = "simd.Select(%s, %s, %s)"
	case opMaskBits:
		form = "simd.Bit(%s)"
	default:
		form = map[class]string{
			scalar:  "%s " + goOperators[in.op] + " %s",
			word:    "%s " + goOperators[in.op] + " %s",
			float:   "float32(%s " + goOperators[in.op] + " %s)", // the conversion forbids fusing
			pointer: "unsafe.Add(%s, %s)",
			mask:    map[op]string{opAnd: "%s && %s", opOr: "%s || %s", opXor: "%s != %s", opAndNot: "%s && !%s"}[in.op],
		}[c]
	}
	operands := make([]any, len(args))
	for i, arg := range args {
		operands[i] = arg
	}
	return fmt.Sprintf(form, operands...)
}
