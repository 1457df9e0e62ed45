package main

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"
)

// A machine is an instruction set.
type machine interface {
	bankOf(c class) bank
	// registers returns the names that may be allocated, and the three kept for operands on the stack.
	registers(b bank) (free, scratch []string)
	prologue(a *assembler)
	tables(a *assembler)
	// memoryOperand returns how r is named if in can take it from memory as operand i, or "".
	memoryOperand(a *assembler, in *instr, i int) string
	// folds reports whether in's second operand can be a load; foldedOperand names one, or gives "" if it cannot be.
	folds(in *instr) bool
	foldedOperand(load *instr, address []string) string
	load(a *assembler, r *reg, to string)
	spill(a *assembler, r *reg, from string)
	instruction(a *assembler, in *instr, dst string, args []string)
}

// An assembler prints the kernels of one package for one machine.
type assembler struct {
	machine
	strings.Builder
	suffix    string
	width     int
	constants []int64 // the words in the table named by suffix

	colors map[*reg]int
	slots  [3]int // the number of stack slots in each bank
	folded string // the second operand of the next instruction, if not ""
	result int64  // the offset of the result in the frame
}

func (a *assembler) line(op string, operands ...string) {
	fmt.Fprintf(a, "\t%s\n", strings.TrimSpace(op+" "+strings.Join(operands, ", ")))
}

// register returns r's machine register, or "" if it lives in memory.
func (a *assembler) register(r *reg) string {
	if free, _ := a.registers(a.bankOf(r.class)); !r.constant && a.colors[r] < len(free) {
		return free[a.colors[r]]
	}
	return ""
}

// slot returns the offset of r's stack slot. The first vector of the frame is for opStash.
func (a *assembler) slot(r *reg) int {
	b := a.bankOf(r.class)
	free, _ := a.registers(b)
	index, vectors := a.colors[r]-len(free), 4*a.width*(1+a.slots[vector])
	switch b {
	case vector:
		return 4 * a.width * (1 + index)
	case general:
		return vectors + 8*index
	}
	return vectors + 8*(a.slots[general]+index)
}

// constantIndex returns the place of a constant in the table.
func (a *assembler) constantIndex(r *reg) int {
	if !slices.Contains(a.constants, r.imm) {
		a.constants = append(a.constants, r.imm)
	}
	return slices.Index(a.constants, r.imm)
}

func (a *assembler) kernel(src *source, kernel *ast.FuncDecl) {
	p := lower(src, kernel, a.width)
	p.sinkLoads(a.folds)
	count := func(b bank) int { free, _ := a.registers(b); return len(free) }
	a.colors, a.slots = p.allocate(a.bankOf, count), [3]int{}
	for r, color := range a.colors {
		b := a.bankOf(r.class)
		a.slots[b] = max(a.slots[b], color+1-count(b))
	}
	offsets := frameOffsets(src.signature(kernel))
	a.result = offsets[len(offsets)-1]
	const alignment = 64
	frame := 4*a.width*(1+a.slots[vector]) + 8*(a.slots[general]+a.slots[predicate]) + alignment
	fmt.Fprintf(a, "\nTEXT ·%s(SB), 0, $%d-%d\n", backEndName(kernel, a.suffix), frame, a.result+8)
	a.prologue(a)
	for _, in := range p.code {
		a.translate(in)
	}
	a.WriteString("fault:\n")
	a.translate(&instr{op: opReturn, args: []*reg{p.constant(scalar, -1)}})
}

// translate prints one instruction, with the loads and stores of whatever is not in a register.
func (a *assembler) translate(in *instr) {
	switch {
	case in.op == opLabel:
		fmt.Fprintf(a, "L%d:\n", in.imm)
		return
	case in.op == opJump:
		a.line("JMP", label(in))
		return
	case in.copies() && !in.args[0].constant && a.colors[in.args[0]] == a.colors[in.dst]:
		return
	case in.copies() && a.register(in.args[0]) == "" && a.register(in.dst) != "":
		a.load(a, in.args[0], a.register(in.dst))
		return
	}
	var used [3]int
	args := make([]string, len(in.args))
	for i, r := range in.args {
		if i == 1 && a.folded != "" {
			args[i], a.folded = a.folded, ""
			continue
		}
		if args[i] = a.register(r); args[i] == "" {
			args[i] = a.memoryOperand(a, in, i)
		}
		if b := a.bankOf(r.class); args[i] == "" {
			_, scratch := a.registers(b)
			args[i] = scratch[used[b]]
			used[b]++
			a.load(a, r, args[i])
		}
	}
	if in.folded {
		if a.folded = a.foldedOperand(in, args); a.folded != "" {
			return
		}
	}
	if in.dst == nil {
		a.instruction(a, in, "", args)
	} else if dst := a.register(in.dst); dst != "" {
		a.instruction(a, in, dst, args)
	} else {
		_, scratch := a.registers(a.bankOf(in.dst.class))
		a.instruction(a, in, scratch[0], args)
		a.spill(a, in.dst, scratch[0])
	}
}

func label(in *instr) string { return fmt.Sprint("L", in.imm) }

func immediate(n int64) string { return fmt.Sprint("$", n) }

// table prints read-only data of 32-bit words.
func (a *assembler) table(name string, words []uint32) {
	words = append(words, make([]uint32, 2-len(words)%2)...)
	a.WriteString("\n")
	for i := 0; i < len(words); i += 2 {
		fmt.Fprintf(a, "DATA %s<>+%d(SB)/8, $0x%08x%08x\n", name, 4*i, words[i+1], words[i])
	}
	fmt.Fprintf(a, "GLOBL %s<>(SB), RODATA|NOPTR, $%d\n", name, 4*len(words))
}

// constantTable prints the constants, each repeated some times, and the lane numbers.
func (a *assembler) constantTable(repeat int) {
	var words, numbers []uint32
	for _, c := range a.constants {
		words = append(words, slices.Repeat([]uint32{uint32(c)}, repeat)...)
	}
	for i := range a.width {
		numbers = append(numbers, uint32(i))
	}
	a.table("constants"+a.suffix, words)
	a.table("numbers"+a.suffix, numbers)
}

// permutations returns, for each mask, the lane that each lane takes in opPack or opUnpack.
func permutations(width int, o op) (sources []uint32) {
	for bits := range 1 << width {
		row, kept := make([]uint32, width), 0
		for i := range width {
			if bits>>i&1 == 0 {
				continue
			}
			if o == opPack {
				row[kept] = uint32(i)
			} else {
				row[i] = uint32(kept)
			}
			kept++
		}
		sources = append(sources, row...)
	}
	return sources
}

func numbered(prefix string, from, to int) (names []string) {
	for i := from; i <= to; i++ {
		names = append(names, fmt.Sprint(prefix, i))
	}
	return names
}
