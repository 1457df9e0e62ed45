package main

import (
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	module    = "github.com/trigon/trigon"
	directive = "//trigon:kernel"
)

// A source holds the module's packages, type-checked with the kernel build tag.
type source struct {
	root      string
	files     *token.FileSet
	info      *types.Info
	packages  map[string]*types.Package
	functions map[types.Object]*ast.FuncDecl
	kernels   map[*types.Package][]*ast.FuncDecl
}

// A sourceError is a construct that kernels may not use.
type sourceError struct{ error }

func newSource(dir string) (*source, error) {
	for {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
		if dir == filepath.Dir(dir) {
			return nil, errors.New("not inside a module")
		}
		dir = filepath.Dir(dir)
	}
	return &source{
		root:  dir,
		files: token.NewFileSet(),
		info: &types.Info{
			Types:      map[ast.Expr]types.TypeAndValue{},
			Defs:       map[*ast.Ident]types.Object{},
			Uses:       map[*ast.Ident]types.Object{},
			Selections: map[*ast.SelectorExpr]*types.Selection{},
		},
		packages:  map[string]*types.Package{},
		functions: map[types.Object]*ast.FuncDecl{},
		kernels:   map[*types.Package][]*ast.FuncDecl{},
	}, nil
}

// Import implements types.Importer. Other modules are loaded too, since a
// struct's layout depends on all of its fields, but only for their declarations.
func (s *source) Import(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	if rest, ours := strings.CutPrefix(path, module); ours {
		return s.load(filepath.Join(s.root, rest))
	}
	return s.load(filepath.Join(build.Default.GOROOT, "src", path))
}

func (s *source) load(dir string) (*types.Package, error) {
	if pkg := s.packages[dir]; pkg != nil {
		return pkg, nil
	}
	context := build.Default
	context.GOOS, context.GOARCH, context.CgoEnabled, context.BuildTags = "linux", "amd64", false, []string{"kernel"}
	names, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		return nil, err
	}
	var files []*ast.File
	for _, name := range names {
		base := filepath.Base(name)
		if strings.HasPrefix(base, outputPrefix) || strings.HasSuffix(base, "_test.go") {
			continue
		}
		if match, err := context.MatchFile(dir, base); err != nil || !match {
			continue
		}
		file, err := parser.ParseFile(s.files, name, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	if files == nil {
		return nil, fmt.Errorf("no Go files in %s", dir)
	}
	return s.check(dir, files)
}

// check type-checks a package. Only errors in kernel files count: the rest is the compiler's job.
func (s *source) check(dir string, files []*ast.File) (*types.Package, error) {
	path, ours := strings.CutPrefix(dir, s.root)
	var problems []error
	config := types.Config{Importer: s, IgnoreFuncBodies: !ours, Error: func(err error) {
		if strings.Contains(err.Error(), "kernel.go:") {
			problems = append(problems, err)
		}
	}}
	if ours {
		path = module + filepath.ToSlash(path)
	} else {
		_, path, _ = strings.Cut(filepath.ToSlash(dir), "/src/")
	}
	pkg, _ := config.Check(path, s.files, files, s.info)
	s.packages[dir] = pkg
	for _, file := range files {
		for _, decl := range file.Decls {
			function, ok := decl.(*ast.FuncDecl)
			if !ok || !ours {
				continue
			}
			s.functions[s.info.Defs[function.Name]] = function
			if function.Doc != nil && slices.ContainsFunc(function.Doc.List, func(c *ast.Comment) bool { return c.Text == directive }) {
				s.kernels[pkg] = append(s.kernels[pkg], function)
			}
		}
	}
	return pkg, errors.Join(problems...)
}

func (s *source) signature(function *ast.FuncDecl) *types.Signature {
	return s.info.Defs[function.Name].Type().(*types.Signature)
}

// sizes gives the layout of amd64 and arm64, which agree.
var sizes = types.SizesFor("gc", "amd64")

func fieldOffset(record *types.Struct, field int) int64 {
	return sizes.Offsetsof(slices.Collect(record.Fields()))[field]
}
