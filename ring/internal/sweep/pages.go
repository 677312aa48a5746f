package sweep

import "sync"

// A record is a point awaiting its sort: the low 48 bits of its offset above
// its server. Its bucket supplies the rest of the offset.
const (
	recordBytes = 8
	serverBits  = 16
	serverMask  = 1<<serverBits - 1
	offsetBits  = 64 - serverBits
)

const pageLen = 1 << 18

type page [pageLen]uint64

// Scratch comes in pages of one size, so that any sweep can reuse what another
// left. WebAssembly memory never shrinks, and large blocks would fragment it.
var pagePool = sync.Pool{New: func() any { return new(page) }}

// pages is one long array of records.
type pages [][]uint64

func (p *pages) grow(records int) {
	for len(*p)*pageLen < records {
		*p = append(*p, pagePool.Get().(*page)[:])
	}
}

func (p *pages) release() {
	for _, pg := range *p {
		pagePool.Put((*page)(pg))
	}
	*p = nil
}
