package sweep

// A denseStream holds a contest for every slot, so its memory does not depend
// on the number of points. It covers its stretch a table at a time.
type denseStream struct {
	job         *Job
	first, span uint64 // what no table has covered yet
	covered     bool

	base     uint64 // slot of contests[0]
	contests []contest
	tickets  []uint64
	next     int
}

// cellBytes is the size of one slot in a denseStream.
func (j *Job) cellBytes() int { return contestBytes + 8*(j.Losers+1) }

// worthTable reports whether a stretch with so many points is better served by
// a denseStream. Once its table outgrows the cache, sorting is faster.
func (j *Job) worthTable(span uint64, points float64) bool {
	return (float64(span)+1)*float64(j.cellBytes()) <= min(8*points, cachedBytes)
}

func (s *denseStream) fill(dst *Batch) (bool, error) {
	if s.next == len(s.contests) {
		if err := s.load(); err != nil {
			return false, err
		}
	}
	mask := s.job.Mask()
	for end := min(s.next+batchLen, len(s.contests)); s.next < end; s.next++ {
		if c := &s.contests[s.next]; c.entrants > 0 {
			dst.Points = append(dst.Points, dst.outcome(c, s.best(s.next), (s.base+uint64(s.next))&mask))
		}
	}
	return !s.covered || s.next < len(s.contests), s.job.Meter.Add(batchLen)
}

func (s *denseStream) best(slot int) []uint64 {
	n := s.job.Losers + 1
	return s.tickets[slot*n:][:n]
}

func (s *denseStream) load() error {
	j := s.job
	span := min(s.span, uint64(j.Memory/j.cellBytes()))
	if s.contests == nil {
		s.contests = make([]contest, span+1)
		s.tickets = make([]uint64, len(s.contests)*(j.Losers+1))
	}
	s.contests = s.contests[:span+1]
	clear(s.contests)
	s.base, s.next, s.covered = s.first, 0, span == s.span
	s.first, s.span = s.first+span+1, s.span-span-1

	mask := j.Mask()
	return j.scan(1, s.base, span, func(_, server int, offsets []uint64) {
		for _, offset := range offsets {
			j.enter(&s.contests[offset], s.best(int(offset)), (s.base+offset)&mask, uint16(server))
		}
		j.Meter.done += int64(len(offsets)) * orderWork
	})
}

func (*denseStream) close() {}
