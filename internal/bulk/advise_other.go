//go:build !linux

package bulk

func preferHugePages(_, _ uintptr) {}

func populate(_, _ uintptr) {}
