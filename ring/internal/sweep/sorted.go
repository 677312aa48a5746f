package sweep

import (
	"math/bits"
	"slices"
)

// bucketLen is about the most records wanted in a bucket: it and its copy
// should fit in the second-level cache.
const bucketLen = 1 << 15

// A sortedStream first counts the points in each bucket of its stretch. It
// then scans once for each slab of buckets. A bucket too full for a page, or
// for the memory allowed, gets a stream of its own.
type sortedStream struct {
	job         *Job
	first, span uint64
	shift       uint // a bucket has 2^shift slots
	capacity    int  // records in a slab

	counts  [][]uint32 // by worker and bucket; then where each writes next
	catches []catch    // by worker, if the first scan is remembered
	planned int        // buckets already given to a slab or an inner stream

	writers []scatterer // by worker
	slab    slab
	inner   stream
	rest    []uint64 // unread records of the current bucket
	base    uint64   // what to add to their offsets
}

func newSortedStream(j *Job, first, span uint64, points float64) *sortedStream {
	s := &sortedStream{job: j, first: first, span: span, capacity: min(j.Memory/recordBytes, 1<<30)}
	// At least four buckets, so that splitting a full one comes to an end.
	split := max(bits.Len64(uint64(points)/uint64(min(bucketLen, s.capacity/4))), 2)
	s.shift = uint(min(max(bits.Len64(span)-split, 0), offsetBits))
	if j.worthCatching(points) {
		s.catches = make([]catch, j.crew())
		for w := range s.catches {
			s.catches[w].room = int(2*points) + 1024
			s.catches[w].offsets = make([]uint64, 0, int(points)/len(s.catches)*9/8)
		}
	}
	return s
}

func (s *sortedStream) fill(dst *Batch) (bool, error) {
	if s.counts == nil {
		if err := s.count(); err != nil {
			return false, err
		}
	}
	for room := batchLen; room > 0; {
		if s.inner != nil {
			more, err := s.inner.fill(dst)
			if !more {
				s.inner.close()
				s.inner = nil
			}
			return true, err
		}
		if len(s.rest) > 0 {
			room -= s.emit(dst, room)
		} else if b := s.slab.take(); b != nil {
			s.rest = s.slab.records(b)
			s.base = s.first + s.slab.start + uint64(b.index)<<s.shift&^(1<<offsetBits-1)
		} else if s.planned == len(s.counts[0]) {
			return false, nil
		} else if err := s.advance(); err != nil {
			return false, err
		}
	}
	return true, s.job.Meter.Add(batchLen * orderWork)
}

func (s *sortedStream) count() error {
	s.counts = make([][]uint32, s.job.crew())
	for w := range s.counts {
		// The spare capacity keeps workers off each other's cache lines.
		n := int(s.span>>s.shift) + 1
		s.counts[w] = make([]uint32, n, n+16)
	}
	err := s.job.scan(len(s.counts), s.first, s.span, func(worker, server int, offsets []uint64) {
		countBuckets(s.counts[worker], s.shift, offsets)
		if s.catches != nil {
			s.catches[worker].add(server, offsets)
		}
	})
	if slices.ContainsFunc(s.catches, func(c catch) bool { return c.overflowed() }) {
		s.catches = nil
	}
	return err
}

//go:noinline
func countBuckets(counts []uint32, shift uint, offsets []uint64) {
	for _, offset := range offsets {
		counts[offset>>(shift&63)]++
	}
}

func (s *sortedStream) bucketSize(index int) (n int) {
	for _, counts := range s.counts {
		n += int(counts[index])
	}
	return n
}

// advance loads the next slab, or opens an inner stream.
func (s *sortedStream) advance() error {
	s.slab.stopSorting()
	from := s.planned
	used := s.plan()
	overfull := s.planned == from
	if overfull {
		s.planned++
	}
	start := uint64(from) << s.shift
	span := min(uint64(s.planned)<<s.shift-1, s.span) - start
	if overfull {
		s.slab.pages.release()
		s.inner = s.job.open(s.first+start, span, float64(s.bucketSize(from)))
		return nil
	}
	if used == 0 {
		return nil
	}

	s.slab.pages.grow(used)
	s.slab.start, s.slab.shift = start, s.shift
	if s.writers == nil {
		s.writers = make([]scatterer, len(s.counts))
	}
	for w, counts := range s.counts {
		s.writers[w].reset(s.slab.pages, s.shift, counts[from:s.planned], used > pageLen)
	}
	scatter := func(worker, server int, offsets []uint64) { s.writers[worker].add(uint64(server), offsets) }
	if s.catches != nil {
		for w := range s.catches {
			s.catches[w].replay(w, start, span, scatter)
		}
	} else if err := s.job.scan(len(s.counts), s.first+start, span, scatter); err != nil {
		return err
	}
	for w := range s.writers {
		s.writers[w].flush()
	}
	s.slab.startSorting(min(len(s.counts)-1, used/pointsPerWorker))
	return nil
}

// plan lays out as many further buckets as fit in a slab, and returns its length.
func (s *sortedStream) plan() (used int) {
	s.slab.buckets, s.slab.taken = s.slab.buckets[:0], 0
	for from := s.planned; s.planned < len(s.counts[0]); s.planned++ {
		size := s.bucketSize(s.planned)
		if size == 0 {
			continue
		}
		at := used
		if at%pageLen+size > pageLen {
			at += pageLen - at%pageLen
		}
		if size > pageLen || at+size > s.capacity {
			break
		}
		s.slab.buckets = append(s.slab.buckets, bucket{index: uint32(s.planned - from), at: uint32(at), len: uint32(size)})
		for _, counts := range s.counts {
			counts[s.planned], at = uint32(at), at+int(counts[s.planned])
		}
		used = at
	}
	return used
}

// emit turns about limit records into points, and returns how many it read.
func (s *sortedStream) emit(dst *Batch, limit int) int {
	records, mask := s.rest, s.job.Mask()
	limit = min(limit, len(records))
	for limit < len(records) && sameSlot(records[limit-1], records[limit]) {
		limit++
	}
	records, s.rest = records[:limit], records[limit:]

	n := len(dst.Points)
	points := slices.Grow(dst.Points, limit)[:n+limit]
	var tickets [MaxLosers + 1]uint64
	best := tickets[:s.job.Losers+1]
	for len(records) > 0 {
		alone := emitUntilTie(points[n:], records, s.base, mask)
		n, records = n+alone, records[alone:]
		if len(records) == 0 {
			break
		}
		var c contest
		first := records[0]
		pos := (s.base + first>>serverBits) & mask
		for ; len(records) > 0 && sameSlot(records[0], first); records = records[1:] {
			s.job.enter(&c, best, pos, uint16(records[0]))
		}
		points[n] = dst.outcome(&c, best, pos)
		n++
	}
	dst.Points = points[:n]
	return limit
}

func sameSlot(a, b uint64) bool { return a^b <= serverMask }

// emitUntilTie converts records until it meets one that shares its slot, and
// returns how many came before that one.
//
//go:noinline
func emitUntilTie(points []Point, records []uint64, base, mask uint64) int {
	points = points[:len(records)]
	previous := ^records[0]
	for i, r := range records {
		if sameSlot(r, previous) {
			return i - 1
		}
		points[i] = Point{Pos: (base + r>>serverBits) & mask, Server: uint16(r)}
		previous = r
	}
	return len(records)
}

func (s *sortedStream) close() {
	if s.inner != nil {
		s.inner.close()
	}
	s.slab.stopSorting()
	s.slab.pages.release()
}
