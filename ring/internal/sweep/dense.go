package sweep

// A denseStream keeps the state of every slot in an array, so its memory does not
// depend on the number of points. It scans once for each array's worth of slots.
type denseStream struct {
	job         *Job
	first, span uint64 // the slots that are still to be loaded
	covered     bool   // all slots have been loaded

	base       uint64 // position of slots[0]
	slots      []slotState
	priorities []uint64
	next       int
}

// denseSlotBytes is the size of one slot in a denseStream.
func (j *Job) denseSlotBytes() int { return slotStateBytes + 8*(j.Losers+1) }

// preferDense reports whether a denseStream is the faster way to order the points
// of a range. Once its array outgrows the CPU cache, sorting is faster.
func (j *Job) preferDense(span uint64, points float64) bool {
	return (float64(span)+1)*float64(j.denseSlotBytes()) <= min(8*points, cpuCacheBytes)
}

func (s *denseStream) fill(dst *Batch) (bool, error) {
	if s.next == len(s.slots) {
		if err := s.load(); err != nil {
			return false, err
		}
	}
	mask := s.job.Mask()
	for end := min(s.next+batchLen, len(s.slots)); s.next < end; s.next++ {
		if slot := &s.slots[s.next]; slot.points > 0 {
			dst.Points = append(dst.Points, dst.resolveSlot(slot, s.best(s.next), (s.base+uint64(s.next))&mask))
		}
	}
	return !s.covered || s.next < len(s.slots), s.job.Meter.Add(batchLen)
}

func (s *denseStream) best(slot int) []uint64 {
	n := s.job.Losers + 1
	return s.priorities[slot*n:][:n]
}

func (s *denseStream) load() error {
	j := s.job
	span := min(s.span, uint64(j.Memory/j.denseSlotBytes()))
	if s.slots == nil {
		s.slots = make([]slotState, span+1)
		s.priorities = make([]uint64, len(s.slots)*(j.Losers+1))
	}
	s.slots = s.slots[:span+1]
	clear(s.slots)
	s.base, s.next, s.covered = s.first, 0, span == s.span
	s.first, s.span = s.first+span+1, s.span-span-1

	mask := j.Mask()
	return j.scan(1, s.base, span, func(_, server int, offsets []uint64) {
		for _, offset := range offsets {
			j.addToSlot(&s.slots[offset], s.best(int(offset)), (s.base+offset)&mask, uint16(server))
		}
		j.Meter.done += int64(len(offsets)) * orderWork
	})
}

func (*denseStream) close() {}
