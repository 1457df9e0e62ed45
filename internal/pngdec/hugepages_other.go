//go:build !linux

package pngdec

func preferHugePages([]byte) {}
