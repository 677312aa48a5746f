package sweep

import (
	"math/bits"
	"slices"
)

const maxDigitBits = 11

type digitCounts [1 << maxDigitBits]uint32

// A sorter sorts buckets, one at a time.
type sorter struct {
	spare     []uint64
	low, high digitCounts
}

// sort orders records that differ only in their server and in the given number
// of offset bits. Two radix passes on the top bits leave so few out of order
// that insertion finishes the job.
func (s *sorter) sort(records []uint64, width uint) {
	if len(records) > 24 && width > 0 {
		digit := min(uint(bits.Len(uint(len(records)))+6)/2, maxDigitBits, (width+1)/2)
		shift := serverBits + max(width, 2*digit) - 2*digit
		s.spare = slices.Grow(s.spare[:0], len(records))[:len(records)]
		s.count(records, shift, digit)
		distribute(s.spare, records, &s.low, shift, 1<<digit-1)
		distribute(records, s.spare, &s.high, shift+digit, 1<<digit-1)
	}
	if !finishByInsertion(records) {
		slices.Sort(records)
	}
}

// count finds where each value of the two digits starts.
func (s *sorter) count(records []uint64, shift, digit uint) {
	clear(s.low[:1<<digit])
	clear(s.high[:1<<digit])
	mask := uint64(1<<digit-1) % uint64(len(s.low))
	for _, r := range records {
		r >>= shift & 63
		s.low[r&mask]++
		s.high[r>>(digit&63)&mask]++
	}
	var low, high uint32
	for i := range mask + 1 {
		s.low[i], low = low, low+s.low[i]
		s.high[i], high = high, high+s.high[i]
	}
}

//go:noinline
func distribute(dst, src []uint64, next *digitCounts, shift uint, mask uint64) {
	mask %= uint64(len(next))
	for _, r := range src {
		d := r >> (shift & 63) & mask
		at := next[d]
		next[d] = at + 1
		dst[at] = r
	}
}

// finishByInsertion sorts nearly sorted records, or gives up if they are not.
func finishByInsertion(records []uint64) bool {
	patience := 4*len(records) + 300
	var highest uint64
	for i, r := range records {
		if r >= highest {
			highest = r
			continue
		}
		at := i
		for ; at > 0 && records[at-1] > r; at-- {
			records[at] = records[at-1]
		}
		records[at] = r
		if patience -= i - at; patience < 0 {
			return false
		}
	}
	return true
}
