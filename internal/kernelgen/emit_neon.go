package main

import (
	"fmt"
	"go/token"
	"strconv"
)

// neon is arm64. R19 points at the stack slots and R20 at the constants; R2 and
// V31 are temporaries. Go's assembler lacks most vector instructions, so they
// are given as words, from the Arm Architecture Reference Manual.
type neon struct{}

func (neon) bankOf(c class) bank {
	if c == scalar || c == pointer {
		return general
	}
	return vector
}

func (neon) registers(b bank) (free, scratch []string) {
	if b == general {
		return append(numbered("R", 3, 15), numbered("R", 21, 25)...), numbered("R", 0, 1)
	}
	return numbered("F", 3, 30), numbered("F", 0, 2)
}

func (neon) prologue(a *assembler) {
	a.line("ADD", "$16", "RSP", "R19")
	a.line("MOVD", "$constants"+a.suffix+"<>(SB)", "R20")
}

func (neon) tables(a *assembler) {
	a.constantTable(a.width)
	a.table("lanebits", []uint32{1, 2, 4, 8})
	for _, o := range []op{opPack, opUnpack} {
		bytes := permutations(a.width, o)
		for i, source := range bytes {
			bytes[i] = 0x03020100 + 0x04040404*source
		}
		a.table(string(o), bytes)
	}
}

func (neon) memoryOperand(_ *assembler, in *instr, i int) string {
	takesImmediate := in.op == opAdd || in.op == opSub || in.op == opBranch || in.op == opCheck || in.op == opCompare
	if r := in.args[i]; i == 1 && takesImmediate && r.constant && r.class == scalar {
		return immediate(r.imm)
	}
	return ""
}

func (neon) folds(*instr) bool { return false }

func (neon) foldedOperand(*instr, []string) string { return "" }

func (m neon) load(a *assembler, r *reg, to string) {
	switch {
	case r.constant && r.class == scalar:
		a.line("MOVD", immediate(r.imm), to)
	case r.iota:
		a.line("MOVD", "$numbers"+a.suffix+"<>(SB)", "R2")
		a.line("FMOVQ", "(R2)", to)
	case r.constant:
		a.line("FMOVQ", fmt.Sprintf("%d(R20)", 16*a.constantIndex(r)), to)
	default:
		a.line(m.move(r.class), fmt.Sprintf("%d(R19)", a.slot(r)), to)
	}
}

func (m neon) move(c class) string {
	if m.bankOf(c) == general {
		return "MOVD"
	}
	return "FMOVQ"
}

func (m neon) spill(a *assembler, r *reg, from string) {
	a.line(m.move(r.class), from, fmt.Sprintf("%d(R19)", a.slot(r)))
}

var (
	neonScalar = map[op]string{opAdd: "ADD", opSub: "SUB", opMul: "MUL", opAnd: "AND", opOr: "ORR", opXor: "EOR", opShl: "LSL", opShr: "LSR", opSar: "ASR"}
	neonFloat  = map[op]string{opAdd: "fadd", opSub: "fsub", opMul: "fmul", opDiv: "fdiv"}
	neonOther  = map[op]string{
		opAdd: "add", opSub: "sub", opMul: "mul", opMin: "smin", opMax: "smax", opMinUnsigned: "umin",
		opAnd: "and", opOr: "orr", opXor: "eor", opAndNot: "bic", opNot: "not", opSplat: "dup",
		opSqrt: "fsqrt", opFloor: "frintm", opToFloat: "scvtf", opInt: "fcvtzs",
		opZipLow32: "zip1", opZipHigh32: "zip2", opZipLow64: "zip1.2d", opZipHigh64: "zip2.2d", opEvens: "uzp1", opOdds: "uzp2",
	}
	neonWords = map[string]uint32{
		"fadd": 0x4e20d400, "fsub": 0x4ea0d400, "fmul": 0x6e20dc00, "fdiv": 0x6e20fc00,
		"fcmeq": 0x4e20e400, "fcmge": 0x6e20e400, "fcmgt": 0x6ea0e400, "cmeq": 0x6ea08c00, "cmgt": 0x4ea03400,
		"fsqrt": 0x6ea1f800, "frintm": 0x4e219800, "scvtf": 0x4e21d800, "fcvtzs": 0x4ea1b800,
		"add": 0x4ea08400, "sub": 0x6ea08400, "mul": 0x4ea09c00, "smin": 0x4ea06c00, "smax": 0x4ea06400, "umin": 0x6ea06c00,
		"and": 0x4e201c00, "orr": 0x4ea01c00, "eor": 0x6e201c00, "bic": 0x4e601c00, "bsl": 0x6e601c00, "not": 0x6e205800,
		"zip1": 0x4e803800, "zip2": 0x4e807800, "zip1.2d": 0x4ec03800, "zip2.2d": 0x4ec07800, "uzp1": 0x4e801800, "uzp2": 0x4e805800,
		"dup": 0x4e040c00, "smov": 0x4e042c00, "addv": 0x4eb1b800, "cnt": 0x0e205800, "tbl": 0x4e000000, "ld1r": 0x4d40c800,
	}
)

// word prints a vector instruction from its destination and sources.
func (neon) word(a *assembler, name string, operands ...string) {
	encoding := neonWords[name]
	for i, r := range operands {
		number, _ := strconv.Atoi(r[1:])
		encoding |= uint32(number) << [...]int{0, 5, 16}[i]
	}
	a.line(fmt.Sprintf("WORD $0x%08x // %s", encoding, name), operands...)
}

func (neon) address(a *assembler, offset int64, args []string) string {
	if len(args) == 2 {
		a.line("ADD", args[1]+"<<2", args[0], "R2")
		return fmt.Sprintf("%d(R2)", offset)
	}
	return fmt.Sprintf("%d(%s)", offset, args[0])
}

func (m neon) instruction(a *assembler, in *instr, dst string, args []string) {
	switch {
	case in.op == opStash:
		a.line("FMOVQ", args[0], "(R19)")
		a.line("MOVD", "R19", dst)
	case in.op == opFirst:
		m.word(a, "smov", dst, args[0])
	case in.op == opMaskBits:
		a.line("MOVD", "$lanebits<>(SB)", "R2")
		a.line("FMOVQ", "(R2)", "F31")
		m.word(a, "and", "F31", "F31", args[0])
		m.word(a, "addv", "F31", "F31")
		m.word(a, "smov", dst, "F31")
	case in.op == opPopCount: // of at most four bits, so one byte
		a.line("FMOVD", args[0], "F31")
		m.word(a, "cnt", "F31", "F31")
		a.line("FMOVD", "F31", dst)
	case m.bankOf(in.class) == general:
		m.scalar(a, in, dst, args)
	default:
		m.vector(a, in, dst, args)
	}
}

func (m neon) scalar(a *assembler, in *instr, dst string, args []string) {
	load := map[int64]string{1: "MOVB", 2: "MOVH", 4: "MOVW", 8: "MOVD"}[in.size]
	if !in.signed && in.size < 8 {
		load += "U"
	}
	switch in.op {
	case opMove:
		a.line("MOVD", args[0], dst)
	case opArg:
		a.line(load, fmt.Sprintf("%s+%d(FP)", in.name, in.imm), dst)
	case opLoad:
		a.line(load, m.address(a, in.imm, args), dst)
	case opPrefetch:
		a.line("PRFM", m.address(a, in.imm, args), "PLDL1KEEP")
	case opReturn:
		a.line("MOVD", args[0], fmt.Sprintf("ret+%d(FP)", a.result))
		a.line("RET")
	case opBranch:
		a.line("CMP", args[1], args[0])
		a.line("B"+conditions[in.cond], label(in))
	case opCheck:
		a.line("CMP", args[1], args[0])
		a.line("BHS", "fault")
	case opCompare:
		a.line("CMP", args[1], args[0])
		a.line("CSET", conditions[in.cond], dst)
	case opMin, opMax:
		a.line("CMP", args[1], args[0])
		a.line("CSEL", map[op]string{opMin: "LT", opMax: "GT"}[in.op], args[0], args[1], dst)
	case opShl, opShr, opSar:
		a.line(neonScalar[in.op], immediate(in.imm), args[0], dst)
	default:
		a.line(neonScalar[in.op], args[1], args[0], dst)
	}
}

func (m neon) vector(a *assembler, in *instr, dst string, args []string) {
	// blend keeps yes where the mask in F31 is set, and no elsewhere.
	blend := func(yes, no string) {
		m.word(a, "bsl", "F31", yes, no)
		m.word(a, "orr", dst, "F31", "F31")
	}
	lanes := func(r string) string { return "V" + r[1:] }
	switch {
	case in.copies():
		m.word(a, "orr", dst, args[0], args[0])
	case in.op == opLoad:
		a.line("FMOVQ", m.address(a, in.imm, args), dst)
	case in.op == opStore:
		a.line("FMOVQ", args[0], m.address(a, in.imm, args[1:]))
	case in.op == opLoadSplat:
		a.line("ADD", immediate(in.imm), args[0], "R2")
		m.word(a, "ld1r", dst, "R2")
	case in.op == opShl:
		a.line("VSHL", immediate(in.imm), lanes(args[0])+".S4", lanes(dst)+".S4")
	case in.op == opShr:
		a.line("VUSHR", immediate(in.imm), lanes(args[0])+".S4", lanes(dst)+".S4")
	case in.op == opSar:
		d, _ := strconv.Atoi(dst[1:])
		n, _ := strconv.Atoi(args[0][1:])
		a.line(fmt.Sprintf("WORD $0x%08x // sshr", 0x4f000400|(64-in.imm)<<16|int64(n<<5|d)), dst, args[0], immediate(in.imm))
	case in.op == opCompare:
		name := map[token.Token]string{token.EQL: "cmeq", token.LSS: "cmgt", token.LEQ: "cmge"}[in.cond]
		if in.class == float {
			name = "f" + name
		}
		m.word(a, name, dst, args[1], args[0])
	case in.op == opSelect:
		m.word(a, "orr", "F31", args[0], args[0])
		blend(args[1], args[2])
	case in.op == opMin && in.class == float: // fmin treats NaN and zeros otherwise than x86
		m.word(a, "fcmgt", "F31", args[1], args[0])
		blend(args[0], args[1])
	case in.op == opMax && in.class == float:
		m.word(a, "fcmgt", "F31", args[0], args[1])
		blend(args[0], args[1])
	case in.op == opPack || in.op == opUnpack:
		a.line("MOVD", "$"+string(in.op)+"<>(SB)", "R2")
		a.line("ADD", args[1]+"<<4", "R2", "R2")
		a.line("FMOVQ", "(R2)", "F31")
		m.word(a, "tbl", dst, args[0], "F31")
	case in.op == opShuffle:
		m.word(a, "tbl", dst, args[1], args[0])
	case in.op == opFetch:
		for i := range 16 / in.size {
			a.line("MOVWU", fmt.Sprintf("%d(%s)", 4*(int64(in.first)+i), args[1]), "R2")
			item := m.address(a, in.imm, []string{args[0], "R2"})
			if i == 0 {
				a.line(map[int64]string{4: "FMOVS", 8: "FMOVD", 16: "FMOVQ"}[in.size], item, dst)
				continue
			}
			if in.imm != 0 {
				a.line("ADD", immediate(in.imm), "R2")
			}
			a.line("VLD1", "(R2)", fmt.Sprintf("%s.%s[%d]", lanes(dst), map[int64]string{4: "S", 8: "D"}[in.size], i))
		}
	case in.class == float && neonFloat[in.op] != "":
		m.word(a, neonFloat[in.op], append([]string{dst}, args...)...)
	default:
		m.word(a, neonOther[in.op], append([]string{dst}, args...)...)
	}
}
