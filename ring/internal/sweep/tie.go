package sweep

import "ringscope/ring/internal/place"

// A slotState tracks the points on one slot, to decide which of them wins it.
// The points must be added grouped by server.
//
// The best priorities so far are in a separate sorted slice, called best. A priority
// has its server in the low 16 bits, and the lowest priority wins.
type slotState struct {
	points      uint32
	repeat      uint32 // earlier points of the latest server on this slot
	latest      uint16
	kept        uint8 // entries of best that are in use
	manyServers bool
}

const (
	slotStateBytes = 12

	serverBits = 16
	serverMask = 1<<serverBits - 1
)

// addToSlot adds one point of a server to the slot at pos.
func (j *Job) addToSlot(s *slotState, best []uint64, pos uint64, server uint16) {
	if s.points > 0 && server == s.latest {
		s.repeat++
	} else {
		s.manyServers = s.points > 0
		s.latest, s.repeat = server, 0
	}
	s.points++

	var priority uint64
	if j.Ranks != nil {
		priority = uint64(j.Ranks[server]) << serverBits
	} else {
		// Each of a server's points on the slot gets its own pseudo-random priority.
		priority = place.Mix(j.Salts[server]+place.Mix(pos)+uint64(s.repeat)*place.Golden) &^ serverMask
	}
	priority |= uint64(server)

	at := int(s.kept)
	if at == len(best) && priority >= best[at-1] {
		return
	}
	if j.Groups != nil {
		for i, other := range best[:at] {
			if j.Groups[uint16(other)] == j.Groups[server] {
				if priority < other {
					insertAt(best, i, priority)
				}
				return
			}
		}
	}
	if at < len(best) {
		s.kept++
	}
	insertAt(best, int(s.kept)-1, priority)
}

// insertAt replaces best[at] with a priority, and moves that forward to keep best sorted.
func insertAt(best []uint64, at int, priority uint64) {
	for ; at > 0 && best[at-1] > priority; at-- {
		best[at] = best[at-1]
	}
	best[at] = priority
}

// resolveSlot returns the winning point of a slot, and adds its tie to b.
func (b *Batch) resolveSlot(s *slotState, best []uint64, pos uint64) Point {
	p := Point{Pos: pos, Server: uint16(best[0])}
	if s.points > 1 {
		b.Ties = append(b.Ties, Tie{Lost: s.points - 1, Contested: s.manyServers, Named: s.kept - 1})
		p.Tie = int32(len(b.Ties))
		for i, priority := range best[1:s.kept] {
			b.Ties[p.Tie-1].Losers[i] = uint16(priority)
		}
	}
	return p
}
