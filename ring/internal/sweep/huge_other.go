//go:build !linux

package sweep

func adviseHuge(*page) {}
