package main

import (
	"cmp"
	"fmt"
	"go/token"
	"strings"
)

// x86 is AVX2, or AVX-512 if wide. R14 points at the aligned stack slots, and DX is a temporary.
type x86 struct{ wide bool }

func (m x86) bankOf(c class) bank {
	switch {
	case c == scalar || c == pointer:
		return general
	case c == mask && m.wide:
		return predicate
	}
	return vector
}

func (m x86) registers(b bank) (free, scratch []string) {
	switch {
	case b == general:
		return append([]string{"BX", "SI", "DI"}, numbered("R", 8, 13)...), []string{"AX", "CX"}
	case b == predicate:
		return numbered("K", 1, 5), numbered("K", 6, 7)
	case m.wide:
		return numbered("Z", 3, 31), numbered("Z", 0, 2)
	}
	return numbered("Y", 3, 15), numbered("Y", 0, 2)
}

func (x86) prologue(a *assembler) {
	a.line("LEAQ", "63(SP)", "R14")
	a.line("ANDQ", "$-64", "R14")
}

func (m x86) tables(a *assembler) {
	if m.wide {
		a.constantTable(1)
		return
	}
	a.constantTable(a.width)
	for _, o := range []op{opPack, opUnpack} {
		sources := permutations(a.width, o)
		packed := make([]uint32, len(sources)/4)
		for i, source := range sources {
			packed[i/4] |= source << (i % 4 * 8)
		}
		a.table(string(o), packed)
	}
}

func (m x86) memory(a *assembler, r *reg) string {
	switch {
	case !r.constant:
		return fmt.Sprintf("%d(R14)", a.slot(r))
	case r.class == scalar:
		return immediate(r.imm)
	case r.iota:
		return "numbers" + a.suffix + "<>(SB)"
	case m.wide:
		return fmt.Sprintf("constants%s<>+%d(SB)", a.suffix, 4*a.constantIndex(r))
	}
	return fmt.Sprintf("constants%s<>+%d(SB)", a.suffix, 32*a.constantIndex(r))
}

func (m x86) memoryOperand(a *assembler, in *instr, i int) string {
	r := in.args[i]
	if i != 1 || m.bankOf(r.class) == predicate {
		return ""
	}
	if m.bankOf(r.class) == general {
		if x86Scalar[in.op] != "" || in.op == opBranch || in.op == opCheck || in.op == opCompare {
			return m.memory(a, r)
		}
		return ""
	}
	if m.folds(in) {
		return m.memory(a, r)
	}
	return ""
}

func (m x86) folds(in *instr) bool {
	if in.op == opCompare {
		return m.wide || in.cond == token.EQL || cmp.Or(in.class, in.args[0].class) == float
	}
	return x86Float[in.op] != "" || x86Word[in.op] != "" || in.op == opShuffle
}

// splatMark starts an operand that is one word for all lanes, which only AVX-512 takes.
const splatMark = "*"

func (m x86) foldedOperand(load *instr, address []string) string {
	if load.op == opLoad {
		return x86Address(load.imm, address)
	}
	if m.wide {
		return splatMark + x86Address(load.imm, address)
	}
	return ""
}

func (m x86) move(c class) string {
	return map[bank]string{general: "MOVQ", vector: "VMOVUPS", predicate: "KMOVW"}[m.bankOf(c)]
}

func (m x86) load(a *assembler, r *reg, to string) {
	if m.wide && r.constant && !r.iota && r.class != scalar {
		a.line("VBROADCASTSS", m.memory(a, r), to)
	} else {
		a.line(m.move(r.class), m.memory(a, r), to)
	}
}

func (m x86) spill(a *assembler, r *reg, from string) { a.line(m.move(r.class), from, m.memory(a, r)) }

var (
	x86Scalar = map[op]string{opAdd: "ADDQ", opSub: "SUBQ", opMul: "IMULQ", opAnd: "ANDQ", opOr: "ORQ", opXor: "XORQ"}
	x86Float  = map[op]string{opAdd: "VADDPS", opSub: "VSUBPS", opMul: "VMULPS", opDiv: "VDIVPS", opMin: "VMINPS", opMax: "VMAXPS"}
	x86Word   = map[op]string{
		opAdd: "VPADDD", opSub: "VPSUBD", opMul: "VPMULLD", opMin: "VPMINSD", opMax: "VPMAXSD", opMinUnsigned: "VPMINUD",
		opAnd: "VPAND", opOr: "VPOR", opXor: "VPXOR",
	}
	x86Unary = map[op]string{opSqrt: "VSQRTPS", opToFloat: "VCVTDQ2PS", opInt: "VCVTTPS2DQ"}
	x86Shift = map[op][2]string{opShl: {"SHLQ", "VPSLLD"}, opShr: {"SHRQ", "VPSRLD"}, opSar: {"SARQ", "VPSRAD"}}
	x86Zip   = map[op]string{
		opZipLow32: "VUNPCKLPS", opZipHigh32: "VUNPCKHPS", opZipLow64: "VUNPCKLPD", opZipHigh64: "VUNPCKHPD",
		opEvens: "VSHUFPS $0x88,", opOdds: "VSHUFPS $0xdd,",
	}
	conditions = map[token.Token]string{token.EQL: "EQ", token.NEQ: "NE", token.LSS: "LT", token.LEQ: "LE", token.GTR: "GT", token.GEQ: "GE"}
)

func x86Address(offset int64, args []string) string {
	if len(args) == 2 {
		return fmt.Sprintf("%d(%s)(%s*4)", offset, args[0], args[1])
	}
	return fmt.Sprintf("%d(%s)", offset, args[0])
}

func (m x86) instruction(a *assembler, in *instr, dst string, args []string) {
	switch {
	case in.copies():
		a.line(m.move(in.class), args[0], dst)
	case in.op == opStash:
		m.stash(a, in, dst, args)
	case in.op == opFirst:
		a.line("VMOVD", low(args[0]), dst)
		a.line("MOVLQSX", dst, dst)
	case in.op == opMaskBits && m.wide:
		a.line("KMOVW", args[0], dst)
	case in.op == opMaskBits:
		a.line("VMOVMSKPS", args[0], dst)
	case m.bankOf(in.class) == general:
		m.scalar(a, in, dst, args)
	case m.bankOf(in.class) == predicate && in.op == opNot:
		a.line("KNOTW", args[0], dst)
	case m.bankOf(in.class) == predicate && in.op == opAndNot:
		a.line("KANDNW", args[0], args[1], dst)
	case m.bankOf(in.class) == predicate:
		a.line("K"+strings.ToUpper(string(in.op))+"W", args[1], args[0], dst)
	default:
		m.vector(a, in, dst, args)
	}
}

func (x86) scalar(a *assembler, in *instr, dst string, args []string) {
	// twoOperand computes dst = args[0] in a register that steps may change.
	twoOperand := func(steps func(r string)) {
		r := dst
		if len(args) > 1 && dst == args[1] {
			r = "DX"
		}
		if r != args[0] {
			a.line("MOVQ", args[0], r)
		}
		steps(r)
		if r != dst {
			a.line("MOVQ", r, dst)
		}
	}
	load := map[int64]string{1: "MOVBQZX", 2: "MOVWQZX", 4: "MOVL", 8: "MOVQ"}[in.size]
	if in.signed && in.size < 8 {
		load = map[int64]string{1: "MOVBQSX", 2: "MOVWQSX", 4: "MOVLQSX"}[in.size]
	}
	switch in.op {
	case opArg:
		a.line(load, fmt.Sprintf("%s+%d(FP)", in.name, in.imm), dst)
	case opLoad:
		a.line(load, x86Address(in.imm, args), dst)
	case opPrefetch:
		a.line("PREFETCHT0", x86Address(in.imm, args))
	case opReturn:
		a.line("MOVQ", args[0], fmt.Sprintf("ret+%d(FP)", a.result))
		a.line("VZEROUPPER")
		a.line("RET")
	case opBranch:
		a.line("CMPQ", args...)
		a.line("J"+conditions[in.cond], label(in))
	case opCheck:
		a.line("CMPQ", args...)
		a.line("JCC", "fault")
	case opCompare:
		a.line("CMPQ", args...)
		a.line("SET"+conditions[in.cond], "DX")
		a.line("MOVBQZX", "DX", dst)
	case opPopCount:
		a.line("POPCNTQ", args[0], dst)
	case opMin, opMax:
		twoOperand(func(r string) {
			a.line("CMPQ", r, args[1])
			a.line(map[op]string{opMin: "CMOVQGT", opMax: "CMOVQLT"}[in.op], args[1], r)
		})
	case opShl, opShr, opSar:
		twoOperand(func(r string) { a.line(x86Shift[in.op][0], immediate(in.imm), r) })
	default:
		if in.op == opAdd && dst != args[0] && !strings.ContainsAny(args[1], "$(") {
			a.line("LEAQ", "("+args[0]+")("+args[1]+"*1)", dst)
			return
		}
		twoOperand(func(r string) { a.line(x86Scalar[in.op], args[1], r) })
	}
}

// low names the first 16 bytes of a vector register.
func low(r string) string { return "X" + r[1:] }

func (m x86) vector(a *assembler, in *instr, dst string, args []string) {
	form := func(narrow, wide string) string {
		if m.wide {
			return wide
		}
		return narrow
	}
	broadcast := ""
	if m.wide && len(args) > 1 && (strings.HasPrefix(args[1], "constants") || strings.HasPrefix(args[1], splatMark)) {
		broadcast, args[1] = ".BCST", strings.TrimPrefix(args[1], splatMark)
	}
	switch in.op {
	case opLoad:
		a.line("VMOVUPS", x86Address(in.imm, args), dst)
	case opLoadSplat:
		a.line("VBROADCASTSS", x86Address(in.imm, args), dst)
	case opStore:
		a.line("VMOVUPS", args[0], x86Address(in.imm, args[1:]))
	case opStoreIf:
		a.line("VMOVUPS", args[0], args[1], x86Address(in.imm, args[2:]))
	case opShuffle:
		a.line("VPERMPS"+broadcast, args[1], args[0], dst)
	case opSplat:
		if !m.wide {
			a.line("VMOVD", args[0], low(dst))
		}
		a.line("VPBROADCASTD", form(low(dst), args[0]), dst)
	case opSqrt, opToFloat, opInt:
		a.line(x86Unary[in.op], args[0], dst)
	case opFloor:
		a.line(form("VROUNDPS", "VRNDSCALEPS"), "$9", args[0], dst)
	case opShl, opShr, opSar:
		a.line(x86Shift[in.op][1], immediate(in.imm), args[0], dst)
	case opNot:
		a.line("VPXOR", m.memory(a, &reg{class: word, constant: true, imm: 1<<32 - 1}), args[0], dst)
	case opAndNot:
		a.line(form("VPANDN", "VPANDND"), args[0], args[1], dst)
	case opCompare:
		m.compare(a, in, broadcast, dst, args)
	case opSelect:
		if m.wide {
			a.line("VBLENDMPS", args[1], args[2], args[0], dst)
		} else {
			a.line("VBLENDVPS", args[0], args[1], args[2], dst)
		}
	case opPack, opUnpack:
		if m.wide {
			a.line(map[op]string{opPack: "VCOMPRESSPS", opUnpack: "VEXPANDPS"}[in.op], args[0], args[1], m.settled(a, dst, args[0]))
			return
		}
		a.line("LEAQ", string(in.op)+"<>(SB)", "DX")
		a.line("VPMOVZXBD", "(DX)("+args[1]+"*8)", "Y2")
		a.line("VPERMD", args[0], "Y2", dst)
	case opFetch:
		m.fetch(a, in, dst, args[0], args[1])
	case opZipLow32, opZipHigh32, opZipLow64, opZipHigh64, opEvens, opOdds:
		a.line(x86Zip[in.op], args[1], args[0], dst)
	default:
		name := x86Word[in.op]
		if in.class == float {
			name = x86Float[in.op]
		} else if m.wide && (in.op == opAnd || in.op == opOr || in.op == opXor) {
			name += "D"
		}
		a.line(name+broadcast, args[1], args[0], dst)
	}
}

// settled copies from to dst before an instruction that merges into dst, which would otherwise wait for dst's old value.
func (x86) settled(a *assembler, dst, from string) string {
	if dst != from {
		a.line("VMOVUPS", from, dst)
	}
	return dst
}

func (m x86) compare(a *assembler, in *instr, broadcast, dst string, args []string) {
	predicate := map[token.Token]string{token.EQL: "$0", token.LSS: "$1", token.LEQ: "$2", token.NEQ: "$4"}[in.cond]
	switch {
	case in.class == float:
		a.line("VCMPPS"+broadcast, predicate, args[1], args[0], dst)
	case m.wide:
		a.line("VPCMPD"+broadcast, predicate, args[1], args[0], dst)
	case in.cond == token.EQL:
		a.line("VPCMPEQD", args[1], args[0], dst)
	default:
		a.line("VPCMPGTD", args[0], args[1], dst)
	}
}

func (m x86) stash(a *assembler, in *instr, dst string, args []string) {
	if len(args) > 1 {
		a.line("LEAQ", x86Address(in.imm, args[2:]), dst)
		if m.wide {
			a.line("VPCMPD", "$4", args[0], args[1], "K7")
			a.line("KORTESTW", "K7", "K7")
		} else {
			a.line("VPXOR", args[0], args[1], "Y2")
			a.line("VPTEST", "Y2", "Y2")
		}
		a.line("JEQ", "3(PC)")
	}
	a.line("VMOVUPS", args[0], "(R14)")
	a.line("MOVQ", "R14", dst)
}

func (m x86) fetch(a *assembler, in *instr, dst, base, indices string) {
	item := x86Address(in.imm, []string{base, "DX"})
	for group := range a.width / 4 {
		part := "X2"
		if group == 0 {
			part = low(dst)
		}
		for i := range 16 / in.size {
			a.line("MOVL", fmt.Sprintf("%d(%s)", 4*(int64(4*group+in.first)+i), indices), "DX")
			switch {
			case in.size == 16 && group > 0:
				part = item
			case i == 0:
				a.line(map[int64]string{4: "VMOVSS", 8: "VMOVSD", 16: "VMOVUPS"}[in.size], item, part)
			case in.size == 8:
				a.line("VMOVHPS", item, part, part)
			default:
				a.line("VINSERTPS", immediate(i<<4), item, part, part)
			}
		}
		if group > 0 {
			a.line(map[bool]string{true: "VINSERTF32X4", false: "VINSERTF128"}[m.wide], immediate(int64(group)), part, dst, dst)
		}
	}
}
