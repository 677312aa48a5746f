package sweep

import (
	"syscall"
	"unsafe"
)

// adviseHuge asks for huge pages. Scattering writes to thousands of places at
// once, and with small pages most of its time goes on faults and TLB misses.
func adviseHuge(p *page) {
	// It is only advice: a kernel without huge pages refuses, and all is well.
	_ = syscall.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(p)), unsafe.Sizeof(*p)), syscall.MADV_HUGEPAGE)
}
