package sweep

import "syscall"

// preferHugePages spares a fault for every 4 kB first touched, which would be a
// fifth of a short sweep. A kernel that declines is only slower.
func preferHugePages(memory []byte) { _ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE) }
