//go:build !linux

package sweep

func preferHugePages([]byte) {}
