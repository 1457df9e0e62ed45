package main

import (
	"go/token"
	"math"
	"slices"
)

// A class is what a register holds.
type class uint8

const (
	scalar  class = iota // an int or a bool that all lanes share
	pointer              // an address
	float                // a float32 in each lane
	word                 // an int32 or uint32 in each lane
	mask                 // a bool in each lane
)

// A reg is a virtual register or a constant.
type reg struct {
	id       int
	class    class
	constant bool
	iota     bool   // the constant that holds each lane's number
	imm      int64  // a constant's value or bits
	def      *instr // the one instruction that sets it, where that is pure
}

// An op names an operation. The operands' classes tell its forms apart.
type op string

const (
	opArg    op = "arg" // the argument called name, of size bytes at offset imm
	opMove   op = "move"
	opLabel  op = "label"
	opJump   op = "jump"
	opBranch op = "branch" // to label imm if a cond b
	opCheck  op = "check"  // fault unless 0 <= a < b
	opReturn op = "return"

	opAdd, opSub, opMul, opDiv        op = "add", "sub", "mul", "div"
	opAnd, opOr, opXor, opAndNot      op = "and", "or", "xor", "andnot"
	opShl, opShr, opSar               op = "shl", "shr", "sar" // by imm
	opMin, opMax, opMinUnsigned       op = "min", "max", "minu"
	opSqrt, opFloor, opToFloat, opInt op = "sqrt", "floor", "tofloat", "toint"
	opCast                            op = "cast"    // the same bits in another class
	opCompare                         op = "compare" // a cond b; lanes use only ==, <, for floats <=, and in AVX-512 !=
	opNot                             op = "not"
	opSelect                          op = "select" // a ? b : c

	opSplat    op = "splat"    // a scalar in each lane
	opFirst    op = "first"    // the first lane as a scalar
	opMaskBits op = "maskbits" // a bit for each lane
	opPopCount op = "popcount"

	opLoad      op = "load"      // from a + imm, plus 4*b if there is a b; a scalar has size bytes
	opLoadSplat op = "loadsplat" // the word at a + imm in each lane
	opStore     op = "store"     // a to b + imm, plus 4*c if there is a c
	opPrefetch  op = "prefetch"  // a + 4*b
	opPack      op = "pack"      // the lanes of a that mask or bits b keeps, moved to the front
	opUnpack    op = "unpack"    // the inverse
	opShuffle   op = "shuffle"   // the lanes of b that a numbers; in NEON, the bytes
	opStoreIf   op = "storeif"   // in AVX-512, opStore with a mask as the second operand

	// A gather is loads by scalar index, which beat the gather instructions on most processors.
	opStash op = "stash" // an address that holds the indices a: that of c + imm + 4*d, if b is there and equals a
	opFetch op = "fetch" // fill each 16 bytes with items of size bytes at a + imm + 4*index, from that group's lane first at b
	// These work within each 16 bytes.
	opZipLow32, opZipHigh32, opZipLow64, opZipHigh64 op = "ziplow32", "ziphigh32", "ziplow64", "ziphigh64"
	opEvens, opOdds                                  op = "evens", "odds"
)

// An instr is one operation.
type instr struct {
	op     op
	dst    *reg
	args   []*reg
	imm    int64
	size   int64
	first  int
	signed bool
	cond   token.Token
	name   string
	class  class // see operandClass
	stale  bool  // a load whose memory may have changed since
	folded bool  // a load that the next instruction makes as its second operand
}

// A program is one kernel, lowered for one vector width.
type program struct {
	width  int
	code   []*instr
	regs   []*reg
	labels int64
	pure   []*instr // those whose results are available here
}

func (p *program) newReg(c class) *reg {
	r := &reg{id: len(p.regs), class: c}
	p.regs = append(p.regs, r)
	return r
}

func (p *program) constant(c class, imm int64) *reg {
	if c == float || c == word {
		imm = int64(uint32(imm))
	}
	for _, r := range p.regs {
		if r.constant && !r.iota && r.class == c && r.imm == imm {
			return r
		}
	}
	r := p.newReg(c)
	r.constant, r.imm = true, imm
	return r
}

func (p *program) newLabel() int64 {
	p.labels++
	return p.labels
}

func (p *program) emit(in instr) { p.code = append(p.code, &in) }

// fresh emits an instruction into a new register.
func (p *program) fresh(c class, in instr) *reg {
	in.dst = p.newReg(c)
	p.emit(in)
	return in.dst
}

// once emits a pure instruction, unless its result is at hand already.
func (p *program) once(c class, in instr) *reg {
	for _, old := range p.pure {
		if !old.stale && old.op == in.op && old.imm == in.imm && old.cond == in.cond && old.size == in.size &&
			slices.Equal(old.args, in.args) && (old.dst == nil || old.dst.class == c) {
			return old.dst
		}
	}
	if in.op != opCheck {
		in.dst = p.newReg(c)
		in.dst.def = &in
	}
	p.code, p.pure = append(p.code, &in), append(p.pure, &in)
	return in.dst
}

// apply returns the result of an operation, in the class of its first operand.
func (p *program) apply(o op, args ...*reg) *reg {
	a, b := args[0], args[len(args)-1]
	if a.class == scalar && a.constant && b.constant {
		switch o {
		case opAdd:
			return p.constant(scalar, a.imm+b.imm)
		case opSub:
			return p.constant(scalar, a.imm-b.imm)
		case opMul:
			return p.constant(scalar, a.imm*b.imm)
		}
	}
	if a.class != float && (o == opAdd || o == opSub || o == opOr) && b.constant && !b.iota && b.imm == 0 {
		return a
	}
	if o == opAnd && a.class == mask && b.def != nil && b.def.op == opNot {
		return p.apply(opAndNot, a, b.def.args[0])
	}
	if o == opAnd && a.class == mask && a.def != nil && a.def.op == opNot {
		return p.apply(opAndNot, b, a.def.args[0])
	}
	if o.commutes() && a.constant && !b.constant {
		return p.apply(o, b, a) // only a second operand can be an immediate or in memory
	}
	if o == opMul && a.class == float && b.constant && b.imm == int64(math.Float32bits(1)) {
		return a
	}
	if o == opMul && a.class != float && b.constant && b.imm > 0 && b.imm&(b.imm-1) == 0 {
		shift := int64(0)
		for 1<<shift < b.imm {
			shift++
		}
		return p.shift(opShl, a, shift)
	}
	return p.once(a.class, instr{op: o, args: args})
}

func (p *program) shift(o op, a *reg, by int64) *reg {
	if by == 0 {
		return a
	}
	return p.once(a.class, instr{op: o, args: []*reg{a}, imm: by})
}

func (p *program) convert(o op, c class, a *reg) *reg {
	return p.once(c, instr{op: o, args: []*reg{a}})
}

// forgetLoads makes lanes be loaded again, after something that may store to them.
func (p *program) forgetLoads() {
	for _, in := range p.pure {
		in.stale = in.stale || in.loadsLanes()
	}
}

func (in *instr) loadsLanes() bool {
	return in.op == opLoadSplat || in.op == opLoad && (in.dst.class == float || in.dst.class == word)
}

func (o op) commutes() bool { return o == opAdd || o == opMul || o == opAnd || o == opOr || o == opXor }

// scoped runs lower, whose instructions may be skipped at run time, and then forgets their results.
func (p *program) scoped(lower func()) {
	known := len(p.pure)
	lower()
	p.pure = p.pure[:known]
}
