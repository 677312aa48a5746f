package sweep

const (
	trayLen  = 64
	maxTrays = 4096
)

// A scatterer writes one worker's records to their buckets. Where it pays, it
// gathers them on a small tray for each bucket first: memory takes a run of
// records in little more time than it takes one.
type scatterer struct {
	pages  pages
	shift  uint
	next   []uint32 // by bucket: where its next record goes
	trays  []uint64 // trayLen for each bucket
	filled []uint8  // by bucket; empty if trays are not in use
}

func (s *scatterer) reset(p pages, shift uint, next []uint32, useTrays bool) {
	s.pages, s.shift, s.next, s.filled = p, shift, next, s.filled[:0]
	if n := len(next); useTrays && n <= maxTrays {
		if cap(s.filled) < n {
			room := n + n/8 + 64 // for a longer slab, and clear of other workers' cache lines
			s.filled, s.trays = make([]uint8, room), make([]uint64, room*trayLen)
		}
		s.filled = s.filled[:n]
	}
}

func (s *scatterer) add(server uint64, offsets []uint64) {
	if len(s.filled) == 0 {
		s.addDirectly(server, offsets)
		return
	}
	for len(offsets) > 0 {
		n, full := fillTrays(s.trays, s.filled, s.shift, server, offsets)
		if offsets = offsets[n:]; full >= 0 {
			s.empty(full)
		}
	}
}

// fillTrays stops when a tray is full, and returns how many offsets it took and
// that tray's bucket, or −1.
//
//go:noinline
func fillTrays(trays []uint64, filled []uint8, shift uint, server uint64, offsets []uint64) (taken, full int) {
	for i, offset := range offsets {
		bucket := offset >> (shift & 63)
		n := filled[bucket]
		filled[bucket] = n + 1
		trays[bucket*trayLen+uint64(n)] = offset<<serverBits | server
		if n == trayLen-1 {
			return i + 1, int(bucket)
		}
	}
	return len(offsets), -1
}

func (s *scatterer) empty(bucket int) {
	at, n := s.next[bucket], s.filled[bucket]
	copy(s.pages[at/pageLen][at%pageLen:], s.trays[bucket*trayLen:][:n])
	s.next[bucket], s.filled[bucket] = at+uint32(n), 0
}

// flush writes out what is left on the trays.
func (s *scatterer) flush() {
	for bucket, n := range s.filled {
		if n > 0 {
			s.empty(bucket)
		}
	}
}

//go:noinline
func (s *scatterer) addDirectly(server uint64, offsets []uint64) {
	p, next, shift := s.pages, s.next, s.shift&63
	for _, offset := range offsets {
		at := next[offset>>shift]
		next[offset>>shift] = at + 1
		p[at/pageLen][at%pageLen] = offset<<serverBits | server
	}
}
