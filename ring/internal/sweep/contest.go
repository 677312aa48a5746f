package sweep

import "ringscope/ring/internal/place"

// A contest settles who keeps one slot. Its entrants must arrive grouped by
// server. The best of them stand beside it in a slice of tickets: a priority
// above a 16-bit server, lowest first.
type contest struct {
	entrants  uint32
	repeat    uint32 // earlier points of the latest server on this slot
	latest    uint16
	ranked    uint8 // tickets in use
	contested bool
}

const (
	contestBytes = 12

	serverBits = 16
	serverMask = 1<<serverBits - 1
)

// enter adds one point of a server to the contest for slot pos.
func (j *Job) enter(c *contest, best []uint64, pos uint64, server uint16) {
	if c.entrants > 0 && server == c.latest {
		c.repeat++
	} else {
		c.contested = c.entrants > 0
		c.latest, c.repeat = server, 0
	}
	c.entrants++

	var ticket uint64
	if j.Ranks != nil {
		ticket = uint64(j.Ranks[server]) << serverBits
	} else {
		// Each of a server's points on the slot draws its own ticket.
		ticket = place.Mix(j.Salts[server]+place.Mix(pos)+uint64(c.repeat)*place.Golden) &^ serverMask
	}
	ticket |= uint64(server)

	at := int(c.ranked)
	if at == len(best) && ticket >= best[at-1] {
		return
	}
	if j.Groups != nil {
		for i, other := range best[:at] {
			if j.Groups[uint16(other)] == j.Groups[server] {
				if ticket < other {
					promote(best, i, ticket)
				}
				return
			}
		}
	}
	if at < len(best) {
		c.ranked++
	}
	promote(best, int(c.ranked)-1, ticket)
}

// promote replaces best[at] with a ticket that may belong further up.
func promote(best []uint64, at int, ticket uint64) {
	for ; at > 0 && best[at-1] > ticket; at-- {
		best[at] = best[at-1]
	}
	best[at] = ticket
}

// outcome returns the winning point of a contest, and adds its tie to b.
func (b *Batch) outcome(c *contest, best []uint64, pos uint64) Point {
	p := Point{Pos: pos, Server: uint16(best[0])}
	if c.entrants > 1 {
		b.Ties = append(b.Ties, Tie{Lost: c.entrants - 1, Contested: c.contested, Named: c.ranked - 1})
		p.Tie = int32(len(b.Ties))
		for i, ticket := range best[1:c.ranked] {
			b.Ties[p.Tie-1].Losers[i] = uint16(ticket)
		}
	}
	return p
}
