package sweep

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// A bucket is the records of 2^shift consecutive slots. It lies in one page.
type bucket struct {
	index   uint32 // counting from the start of the slab, empty ones too
	at, len uint32 // in the pages
	sorted  uint32 // read and written atomically
}

// A slab is as many buckets as fit in memory. Helpers sort them ahead of the
// reader, which joins in when it has to wait.
type slab struct {
	pages   pages
	buckets []bucket
	start   uint64 // where in the stream's stretch its records' offsets count from
	shift   uint
	taken   int // by the reader

	claimed atomic.Int64
	helpers sync.WaitGroup
	sorter  sorter
}

func (s *slab) records(b *bucket) []uint64 {
	return s.pages[b.at/pageLen][b.at%pageLen:][:b.len]
}

func (s *slab) startSorting(helpers int) {
	s.taken = 0
	s.claimed.Store(0)
	for range helpers {
		s.helpers.Go(func() {
			for own := new(sorter); s.sortNext(own); {
			}
		})
	}
}

func (s *slab) stopSorting() {
	s.claimed.Store(int64(len(s.buckets)))
	s.helpers.Wait()
}

// sortNext sorts the first bucket that nobody has claimed, if there is one.
func (s *slab) sortNext(with *sorter) bool {
	i := int(s.claimed.Add(1)) - 1
	if i >= len(s.buckets) {
		return false
	}
	b := &s.buckets[i]
	with.sort(s.records(b), s.shift)
	atomic.StoreUint32(&b.sorted, 1)
	return true
}

// take returns the next bucket, sorted, or nil after the last.
func (s *slab) take() *bucket {
	if s.taken == len(s.buckets) {
		return nil
	}
	b := &s.buckets[s.taken]
	s.taken++
	for atomic.LoadUint32(&b.sorted) == 0 {
		if !s.sortNext(&s.sorter) {
			runtime.Gosched()
		}
	}
	return b
}
