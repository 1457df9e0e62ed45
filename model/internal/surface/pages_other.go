//go:build !linux

package surface

func preferHugePages[T any]([]T) {}
