package sweep

import (
	"sync"
	"unsafe"

	"ringscope/ring/internal/hugepage"
)

// A record is a point packed for sorting: its server in the low bits, and the low
// bits of its offset above that. Its bucket supplies the rest of the offset.
type record interface{ uint32 | uint64 }

func recordBytes[R record]() int { return int(unsafe.Sizeof(R(0))) }

const pageBytes = 4 << 20

type page [pageBytes / 8]uint64

// pageLen is how many records a page holds.
func pageLen[R record]() int { return pageBytes / int(unsafe.Sizeof(R(0))) }

// Scratch memory comes in pages of one size, so that any sweep can reuse it.
// WebAssembly memory never shrinks, and large blocks would fragment it.
var pagePool = sync.Pool{New: func() any { return new(page) }}

// pages is one long array of records.
type pages[R record] []*page

// from returns the records from an index to the end of its page.
func (p pages[R]) from(at uint32) []R {
	n := uint32(pageBytes / unsafe.Sizeof(R(0)))
	return unsafe.Slice((*R)(unsafe.Pointer(p[at/n])), n)[at%n:]
}

func (p *pages[R]) grow(records int) {
	for len(*p)*pageLen[R]() < records {
		fresh := pagePool.Get().(*page)
		if records > pageLen[R]() {
			hugepage.Prefer(unsafe.Slice((*byte)(unsafe.Pointer(fresh)), pageBytes))
		}
		*p = append(*p, fresh)
	}
}

func (p *pages[R]) release() {
	for _, pg := range *p {
		pagePool.Put(pg)
	}
	*p = nil
}
