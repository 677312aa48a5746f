package sweep

import (
	"sync"
	"sync/atomic"
)

// A bucket is the records of 2^shift consecutive slots. It lies in one page.
type bucket[R record] struct {
	index   int // counting from the start of the slab, empty ones too
	records []R // once sorted
	sorted  atomic.Bool
}

// A slab is as many buckets as fit in memory. Helpers sort them ahead of the
// reader, which joins in when it has to wait.
type slab[R record] struct {
	packing
	pages   pages[R]
	writers []scatterer[R] // by worker
	buckets []bucket[R]
	start   uint64 // where in the stream's stretch its records' offsets count from
	taken   int    // by the reader

	claimed atomic.Int64
	helpers sync.WaitGroup
	sorter  sorter[R]
}

// plan lays out up to so many buckets, given the room that each worker needs in
// each. It returns how many fit in capacity records, and the records they take.
func (s *slab[R]) plan(buckets, capacity int, room func(worker, bucket int) int) (planned, used int) {
	s.buckets, s.taken = s.buckets[:0], 0
	for w := range s.writers {
		s.writers[w].segments = s.writers[w].segments[:0]
	}
	for perPage := pageLen[R](); planned < buckets; planned++ {
		at, size := used, 0
		for w := range s.writers {
			size += room(w, planned)
		}
		if at%perPage+size > perPage {
			at += perPage - at%perPage
		}
		if size > maxBucketLen || at+size > capacity {
			break
		}
		if size > 0 {
			s.buckets = append(s.buckets, bucket[R]{index: planned})
		}
		for w := range s.writers {
			used = at + room(w, planned)
			s.writers[w].segments = append(s.writers[w].segments, segment{uint32(at), uint32(at), uint32(used)})
			at = used
		}
	}
	return planned, used
}

// fill takes the records that scan finds, and reports whether they all had room.
func (s *slab[R]) fill(used int, scan func(visitor) error) (fitted bool, err error) {
	s.pages.grow(used)
	for w := range s.writers {
		s.writers[w].packing = s.packing
		s.writers[w].reset(s.pages, used*recordBytes[R]() > cachedBytes)
	}
	err = scan(func(worker, server int, offsets []uint64) { s.writers[worker].add(server, offsets) })
	fitted = true
	for w := range s.writers {
		s.writers[w].flush()
		fitted = fitted && !s.writers[w].overflowed
	}
	return fitted, err
}

// gather closes the gaps between a bucket's segments, and returns its records.
func (s *slab[R]) gather(index int) []R {
	first := s.writers[0].segments[index]
	all, n := s.pages.from(first.start), int(first.next-first.start)
	for w := 1; w < len(s.writers); w++ {
		part := s.writers[w].segments[index]
		n += copy(all[n:], all[part.start-first.start:part.next-first.start])
	}
	return all[:n]
}

func (s *slab[R]) startSorting(helpers int) {
	s.claimed.Store(0)
	for range helpers {
		s.helpers.Go(func() {
			for own := new(sorter[R]); s.sortNext(own); {
			}
		})
	}
}

func (s *slab[R]) stopSorting() {
	s.claimed.Store(int64(len(s.buckets)))
	s.helpers.Wait()
}

// sortNext sorts the first bucket that nobody has claimed, if there is one.
func (s *slab[R]) sortNext(with *sorter[R]) bool {
	i := int(s.claimed.Add(1)) - 1
	if i >= len(s.buckets) {
		return false
	}
	b := &s.buckets[i]
	b.records = s.gather(b.index)
	with.sort(b.records, s.packing)
	b.sorted.Store(true)
	return true
}

// take returns the next bucket, sorted, or nil after the last.
func (s *slab[R]) take() *bucket[R] {
	if s.taken == len(s.buckets) {
		return nil
	}
	b := &s.buckets[s.taken]
	s.taken++
	for !b.sorted.Load() {
		if !s.sortNext(&s.sorter) {
			s.helpers.Wait() // each is on its last bucket
		}
	}
	return b
}
