package sweep

import (
	"math/bits"
	"slices"
)

const (
	maxDigitBits = 11
	maxDigit     = 1<<maxDigitBits - 1
)

type digitCounts [maxDigit + 1]uint32

// A sorter sorts buckets, one at a time.
type sorter[R record] struct {
	spare     []R
	low, high digitCounts
}

// sort orders the records of a bucket, which must come in order of server. It
// makes two radix passes over the top bits of the offset. If bits remain, few
// records are still out of order, and insertion sort is fast.
func (s *sorter[R]) sort(records []R, p packing) {
	if len(records) > 24 {
		digit := min(uint(bits.Len(uint(len(records)))+8)/2, maxDigitBits, (p.shift+1)/2)
		unsorted := max(p.shift, 2*digit) - 2*digit
		shift, mask := p.serverBits+unsorted, R(1)<<digit-1
		s.spare = slices.Grow(s.spare[:0], len(records))[:len(records)]
		s.count(records, shift, digit)
		distribute(s.spare, records, &s.low, shift, mask)
		distribute(records, s.spare, &s.high, shift+digit, mask)
		if unsorted == 0 {
			return
		}
	}
	if !finishByInsertion(records) {
		slices.Sort(records)
	}
}

// count finds where each value of the two digits starts.
//
//go:noinline
func (s *sorter[R]) count(records []R, shift, digit uint) {
	clear(s.low[:1<<digit])
	clear(s.high[:1<<digit])
	mask := uint64(1<<digit-1) & maxDigit
	add := func(r R) {
		digits := uint64(r) >> (shift & 63)
		s.low[digits&mask]++
		s.high[digits>>(digit&63)&mask]++
	}
	i := 0
	for ; i < len(records)-3; i += 4 {
		add(records[i])
		add(records[i+1])
		add(records[i+2])
		add(records[i+3])
	}
	for _, r := range records[i:] {
		add(r)
	}
	var low, high uint32
	for i := range mask + 1 {
		s.low[i], low = low, low+s.low[i]
		s.high[i], high = high, high+s.high[i]
	}
}

//go:noinline
func distribute[R record](dst, src []R, next *digitCounts, shift uint, digitMask R) {
	mask := uint64(digitMask) & maxDigit
	put := func(r R) {
		d := uint64(r) >> (shift & 63) & mask
		at := next[d]
		next[d] = at + 1
		dst[at] = r
	}
	i := 0
	for ; i < len(src)-3; i += 4 {
		a, b, c, d := src[i], src[i+1], src[i+2], src[i+3]
		put(a)
		put(b)
		put(c)
		put(d)
	}
	for _, r := range src[i:] {
		put(r)
	}
}

// finishByInsertion sorts nearly sorted records, or gives up if they are not.
func finishByInsertion[R record](records []R) bool {
	movesLeft := 4*len(records) + 300
	var highest R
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
		if movesLeft -= i - at; movesLeft < 0 {
			return false
		}
	}
	return true
}
