package ring

import "ringscope/ring/internal/sweep"

const nobody = -1

// A probate sweeps a ring and finds the heir of each region: the server of the
// nearest point, in the direction that keys go, that is not of the owner's
// group. A point that lost a tie counts, as it comes back when the winner leaves.
type probate struct {
	job     *sweep.Job
	estates []estate  // by group
	shares  []float64 // by server

	// first and latest are the winners of the first and the latest point, and
	// each rival the nearest server of another group, in the keys' direction.
	first, firstRival   int
	latest, latestRival int
	// waiting is a share whose heir is not known yet. Going forward it is the
	// latest group's; going backward, the first group's.
	waiting float64
}

func (p *probate) run() error {
	p.first, p.firstRival, p.latest, p.latestRival = nobody, nobody, nobody, nobody
	reader := p.job.Read(0, p.job.Mask())
	defer reader.Close()
	for reader.Next() {
		p.read(reader)
	}
	if reader.Err() != nil {
		return reader.Err()
	}
	// What still waits finds its heir across the wrap.
	switch {
	case p.waiting == 0:
	case p.job.Backward:
		p.leave(p.first, p.heir(p.first, p.latest, p.latestRival), p.waiting)
	default:
		p.leave(p.latest, p.heir(p.latest, p.first, p.firstRival), p.waiting)
	}
	return nil
}

func (p *probate) read(reader *sweep.Reader) {
	start, perSlot := reader.Start, p.job.Fraction(0)
	for i, end := range reader.Ends {
		owner, share := int(reader.Owners[i]), (float64(end-start)+1)*perSlot
		start = end + 1
		if owner == sweep.Unowned {
			continue
		}
		p.shares[owner] += share
		if p.job.Tries > 0 {
			p.leave(owner, p.heirWithin(owner, reader.Points[i:i+p.job.Tries]), share)
			continue
		}
		runnerUp := nobody
		if tie := reader.Points[i].Tie; tie != 0 && reader.Ties[tie-1].Named > 0 {
			runnerUp = int(reader.Ties[tie-1].Losers[0])
		}
		if p.first == nobody {
			p.first, p.latest = owner, owner
		}
		if p.job.Backward {
			p.lookBack(owner, runnerUp, share)
		} else {
			p.lookAhead(owner, runnerUp, share)
		}
		p.latest = owner
	}
}

func (p *probate) allied(a, b int) bool { return p.job.Groups[a] == p.job.Groups[b] }

func (p *probate) leave(owner, heir int, share float64) {
	p.estates[p.job.Groups[owner]].leave(heir, share)
}

// heir returns the winner of a point, or its rival if it falls with the owner.
func (p *probate) heir(owner, winner, rival int) int {
	if p.allied(owner, winner) {
		return rival
	}
	return winner
}

// heirWithin is for nginx, where down servers keep their points and their ties.
func (p *probate) heirWithin(owner int, points []sweep.Point) int {
	for _, point := range points {
		if server := int(point.Server); !p.job.Down[server] && !p.allied(owner, server) {
			return server
		}
	}
	return nobody
}

func (p *probate) lookAhead(owner, runnerUp int, share float64) {
	if p.firstRival == nobody {
		p.firstRival = p.heir(p.first, owner, runnerUp)
	}
	if p.waiting > 0 && !p.allied(p.latest, owner) {
		p.leave(p.latest, owner, p.waiting)
		p.waiting = 0
	}
	p.waiting += share
	if runnerUp != nobody {
		p.leave(owner, runnerUp, p.waiting)
		p.waiting = 0
	}
}

func (p *probate) lookBack(owner, runnerUp int, share float64) {
	p.latestRival = p.heir(owner, p.latest, p.latestRival)
	if runnerUp != nobody {
		p.latestRival = runnerUp
	}
	if p.latestRival == nobody {
		p.waiting += share
	} else {
		p.leave(owner, p.latestRival, share)
	}
}
