// Package hugepage asks the system for large pages. They spare a fault for every
// 4 kB first touched, and a page-table walk on most random reads.
package hugepage

// Prefer applies to a whole allocation, and is best called before its first use.
// Where it is too small, or the system declines, nothing changes.
func Prefer(memory []byte) {
	if len(memory) >= 4<<20 {
		advise(memory)
	}
}
