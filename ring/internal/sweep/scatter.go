package sweep

const (
	trayLen  = 64
	maxTrays = 4096
)

// A segment is one worker's room in a bucket, as indices in the pages.
type segment struct{ start, next, end uint32 }

// A scatterer writes one worker's records to their buckets. Where it pays, it
// gathers them on a small tray for each bucket first: memory takes a run of
// records in little more time than it takes one.
type scatterer[R record] struct {
	packing
	pages      pages[R]
	segments   []segment // by bucket
	overflowed bool      // a segment was too short, and records were dropped

	trays  [][trayLen]R    // by bucket; empty if trays are not in use
	filled [maxTrays]uint8 // by bucket
}

func (s *scatterer[R]) reset(p pages[R], useTrays bool) {
	s.pages, s.overflowed, s.trays = p, false, s.trays[:0]
	if n := len(s.segments); useTrays && n <= maxTrays {
		if cap(s.trays) < n {
			s.trays = make([][trayLen]R, n+n/8) // a later slab may be longer
		}
		s.trays = s.trays[:n]
	}
}

func (s *scatterer[R]) add(server int, offsets []uint64) {
	if len(s.trays) == 0 {
		s.addDirectly(R(server), offsets)
		return
	}
	for len(offsets) > 0 {
		n := s.fillTrays(R(server), offsets)
		if n == len(offsets) {
			return
		}
		s.empty(int(offsets[n] >> s.shift))
		offsets = offsets[n:]
	}
}

// fillTrays stops at an offset whose tray is full, and returns how many it took.
//
//go:noinline
func (s *scatterer[R]) fillTrays(server R, offsets []uint64) int {
	trays, shift, scale := s.trays, s.shift&63, R(1)<<s.serverBits
	for i, offset := range offsets {
		bucket := offset >> shift % maxTrays
		n := uint(s.filled[bucket])
		if n >= trayLen {
			return i
		}
		s.filled[bucket] = uint8(n + 1)
		trays[bucket][n] = R(offset)*scale + server
	}
	return len(offsets)
}

func (s *scatterer[R]) empty(bucket int) {
	to, n := &s.segments[bucket], uint32(s.filled[bucket])
	s.filled[bucket] = 0
	if to.next+n > to.end {
		s.overflowed = true
		return
	}
	copy(s.pages.from(to.next), s.trays[bucket][:n])
	to.next += n
}

// flush writes out what is left on the trays.
func (s *scatterer[R]) flush() {
	for bucket := range s.trays {
		if s.filled[bucket] > 0 {
			s.empty(bucket)
		}
	}
}

//go:noinline
func (s *scatterer[R]) addDirectly(server R, offsets []uint64) {
	p, segments, shift, scale := s.pages, s.segments, s.shift&63, R(1)<<s.serverBits
	for _, offset := range offsets {
		to := &segments[offset>>shift]
		if to.next == to.end {
			s.overflowed = true
			return
		}
		p.from(to.next)[0] = R(offset)*scale + server
		to.next++
	}
}
