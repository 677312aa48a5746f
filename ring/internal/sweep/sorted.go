package sweep

import (
	"math"
	"math/bits"
	"slices"
)

const (
	// bucketLen is about the most records wanted in a bucket: it and its copy
	// should fit in the second-level cache.
	bucketLen    = 1 << 15
	maxBucketLen = 1 << 18

	// cachedBytes is how much memory can be written at random without much waiting.
	cachedBytes = 2 << 20
)

// A packing says how a stretch is cut into buckets, and its points into records.
type packing struct {
	shift      uint // a bucket has 2^shift slots
	serverBits uint
}

// pack chooses the packing for a stretch in which so many points are expected.
func (j *Job) pack(span uint64, points float64) packing {
	width, serverBits := bits.Len64(span), bits.Len(uint(len(j.Counts)-1))
	// At least four buckets, so that splitting a full one comes to an end.
	split := max(bits.Len64(uint64(points)/uint64(min(bucketLen, j.Memory/32))), 2)
	// Records of half the size are worth more buckets, if these stay few and large.
	if narrow := width + serverBits - 32; narrow > split && narrow <= split+3 && 1<<narrow <= maxTrays {
		split = narrow
	}
	return packing{shift: uint(min(max(width-split, 0), 64-serverBits, 63)), serverBits: uint(serverBits)}
}

// recordBytes is the size of the smaller kind of record that will do.
func (p packing) recordBytes() float64 {
	if p.shift+p.serverBits <= 32 {
		return 4
	}
	return 8
}

// A sortedStream scans once for each slab of buckets in its stretch. It guesses
// the room that a bucket needs, and spends a scan on counting only if buckets
// are small or a guess fails. A bucket too full to sort, or for the memory
// allowed, gets a stream of its own.
type sortedStream[R record] struct {
	job         *Job
	first, span uint64
	buckets     int
	planned     int // buckets already given to a slab or an inner stream

	guesses []int      // by worker, for any bucket; nil if they will not do
	counts  [][]uint32 // by worker and bucket, in place of guesses
	catches []catch    // by worker, if the counting scan is remembered

	slab  slab[R]
	inner stream
	rest  []R    // unread records of the current bucket
	base  uint64 // what to add to their offsets
}

func newSortedStream[R record](j *Job, first, span uint64, points float64, p packing) *sortedStream[R] {
	s := &sortedStream[R]{job: j, first: first, span: span, buckets: int(span>>p.shift) + 1}
	s.slab.packing, s.slab.writers = p, make([]scatterer[R], j.crew())
	s.guesses = j.guess(span, points, p)
	if s.guesses == nil && j.worthCatching(points) {
		s.catches = make([]catch, j.crew())
		for w := range s.catches {
			s.catches[w].room = int(2*points) + 1024
			s.catches[w].offsets = make([]uint64, 0, int(points)/len(s.catches)*9/8)
		}
	}
	return s
}

// guess returns the room that each worker all but surely needs in a bucket if
// points fall at random, or nil if too much of it would be left empty.
func (j *Job) guess(span uint64, points float64, p packing) []int {
	const deviations, leastMean = 6, 512
	perBucket := math.Ldexp(points/(float64(span)+1), int(p.shift))
	if perBucket < float64(leastMean*j.crew()) {
		return nil
	}
	var guesses []int
	for _, hand := range j.deal(j.crew()) {
		mean := perBucket * float64(hand.points) / float64(j.Total)
		guesses = append(guesses, int(math.Ceil(mean+deviations*math.Sqrt(mean))))
	}
	return guesses
}

func (s *sortedStream[R]) fill(dst *Batch) (bool, error) {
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
			inRecord := ^uint64(0) >> (64 - 8*uint(recordBytes[R]()) + s.slab.serverBits)
			s.rest, s.base = b.records, s.first+s.slab.start+uint64(b.index)<<s.slab.shift&^inRecord
		} else if s.planned == s.buckets {
			return false, nil
		} else if err := s.advance(); err != nil {
			return false, err
		}
	}
	return true, s.job.Meter.Add(batchLen * orderWork)
}

func (s *sortedStream[R]) count() error {
	s.counts = make([][]uint32, s.job.crew())
	for w := range s.counts {
		// The spare capacity keeps workers off each other's cache lines.
		s.counts[w] = make([]uint32, s.buckets, s.buckets+16)
	}
	err := s.job.scan(len(s.counts), s.first, s.span, func(worker, server int, offsets []uint64) {
		countBuckets(s.counts[worker], s.slab.shift, offsets)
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

// room is how many records a worker may put in the i-th bucket still to be planned.
func (s *sortedStream[R]) room(worker, i int) int {
	if s.guesses != nil {
		return s.guesses[worker]
	}
	return int(s.counts[worker][s.planned+i])
}

// advance takes one step towards more points: it counts, loads the next slab,
// opens an inner stream, or gives up guessing.
func (s *sortedStream[R]) advance() error {
	s.slab.stopSorting()
	if s.guesses == nil && s.counts == nil {
		return s.count()
	}
	buckets, used := s.slab.plan(s.buckets-s.planned, min(s.job.Memory/recordBytes[R](), 1<<30), s.room)
	start := uint64(s.planned) << s.slab.shift
	span := min(uint64(s.planned+max(buckets, 1))<<s.slab.shift-1, s.span) - start
	switch {
	case buckets == 0 && s.guesses != nil:
		s.guesses = nil
	case buckets == 0:
		s.openInner(start, span)
	case used == 0:
		s.planned += buckets
	default:
		fitted, err := s.slab.fill(used, func(visit visitor) error { return s.scan(start, span, visit) })
		if err != nil || !fitted {
			s.guesses, s.slab.buckets = nil, nil
			return err
		}
		s.slab.start = start
		s.planned += buckets
		s.slab.startSorting(min(s.job.crew()-1, used/pointsPerWorker))
	}
	return nil
}

func (s *sortedStream[R]) openInner(start, span uint64) {
	var points float64
	for _, counts := range s.counts {
		points += float64(counts[s.planned])
	}
	s.planned++
	s.slab.pages.release()
	s.inner = s.job.open(s.first+start, span, points)
}

// scan visits the points of a part of the stretch.
func (s *sortedStream[R]) scan(start, span uint64, visit visitor) error {
	if s.catches == nil {
		return s.job.scan(s.job.crew(), s.first+start, span, visit)
	}
	for w := range s.catches {
		s.catches[w].replay(w, start, span, visit)
	}
	return nil
}

// emit turns about limit records into points, and returns how many it read.
func (s *sortedStream[R]) emit(dst *Batch, limit int) int {
	records, mask, serverBits := s.rest, s.job.Mask(), s.slab.serverBits&63
	servers := R(1)<<serverBits - 1
	limit = min(limit, len(records))
	for limit < len(records) && records[limit-1]^records[limit] <= servers {
		limit++
	}
	records, s.rest = records[:limit], records[limit:]

	n := len(dst.Points)
	points := slices.Grow(dst.Points, limit)[:n+limit]
	var tickets [MaxLosers + 1]uint64
	best := tickets[:s.job.Losers+1]
	for len(records) > 0 {
		alone := emitUntilTie(points[n:], records, serverBits, s.base, mask)
		n, records = n+alone, records[alone:]
		if len(records) == 0 {
			break
		}
		var c contest
		first := records[0]
		pos := (s.base + uint64(first)>>serverBits) & mask
		for ; len(records) > 0 && records[0]^first <= servers; records = records[1:] {
			s.job.enter(&c, best, pos, uint16(records[0]&servers))
		}
		points[n] = dst.outcome(&c, best, pos)
		n++
	}
	dst.Points = points[:n]
	return limit
}

// emitUntilTie converts records until it meets one that shares its slot, and
// returns how many came before that one.
//
//go:noinline
func emitUntilTie[R record](points []Point, records []R, serverBits uint, base, mask uint64) int {
	points = points[:len(records)]
	servers := R(1)<<(serverBits&31) - 1
	previous := ^(uint64(records[0]) >> (serverBits & 31))
	for i, r := range records {
		offset := uint64(r) >> (serverBits & 31)
		if offset == previous {
			return i - 1
		}
		p := &points[i]
		p.Pos, p.Tie, p.Server = (base+offset)&mask, 0, uint16(r&servers)
		previous = offset
	}
	return len(records)
}

func (s *sortedStream[R]) close() {
	if s.inner != nil {
		s.inner.close()
	}
	s.slab.stopSorting()
	s.slab.pages.release()
}
