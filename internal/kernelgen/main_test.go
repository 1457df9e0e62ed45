package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The probe package tests what generated code does. This tests what the generator refuses.
func TestRefusalsNameTheLineAndTheCause(t *testing.T) {
	for body, want := range map[string]string{
		"switch n {}":                     "cannot use this statement",
		"list[0] = 1":                     "store only to consecutive lanes",
		"n = n << n; _ = n":               "constant count",
		"var a [8]int32; _ = a[n]":        "constant index",
		"_ = undefined":                   "undefined",
		"if list[0] > 0 { n = 1 }; _ = n": "cannot depend on a lane",
	} {
		dir := t.TempDir()
		for name, text := range map[string]string{
			"go.mod":      "module " + module,
			"a_kernel.go": "//go:build kernel\n\npackage a\n\n// k is a kernel.\n//\n//trigon:kernel\nfunc k(list []int32, n int) { " + body + " }\n",
		} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if _, err := generate(dir); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "a_kernel.go:8:") {
			t.Errorf("%s: got %v, want %q", body, err, want)
		}
	}
}
