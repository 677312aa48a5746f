// Package hugepage asks the system for large pages. They avoid a page fault for every
// 4 kB first touched, and a page-table walk on most random reads.
package hugepage

// Prefer requests large pages for a whole allocation. Call it before the first use.
// It does nothing if the allocation is small or the system declines.
func Prefer(memory []byte) {
	if len(memory) >= 4<<20 {
		advise(memory)
	}
}
