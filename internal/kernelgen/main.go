// Kernelgen compiles the kernels of the package in the current folder to
// portable Go and to AVX2, AVX-512 and NEON assembly. Package lane describes
// the language. It never reads its own output, so that may be missing or broken.
//
// A kernel is lowered once for each target to instructions on virtual
// registers (lower*.go), which are pruned, tidied (hoist.go, fold.go) and given
// machine registers (allocate.go), and then printed (emit*.go).
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
)

func main() {
	log.SetFlags(0)
	files, err := generate(".")
	if err != nil {
		log.Fatal("kernelgen: ", err)
	}
	for name, text := range files {
		if err := os.WriteFile(name, text, 0o644); err != nil {
			log.Fatal("kernelgen: ", err)
		}
	}
}

// generate returns the output files for the package in dir, by name.
func generate(dir string) (files map[string][]byte, err error) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case sourceError:
			err = failure
		default:
			panic(failure)
		}
	}()
	dir, err = filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	src, err := newSource(dir)
	if err != nil {
		return nil, err
	}
	pkg, err := src.load(dir)
	if err != nil {
		return nil, err
	}
	if len(src.kernels[pkg]) == 0 {
		return nil, fmt.Errorf("no function in %s is marked %s", dir, directive)
	}
	return writePackage(src, pkg)
}
