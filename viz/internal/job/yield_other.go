//go:build !js

package job

// yield has nothing to do where goroutines are preempted.
func yield() {}
